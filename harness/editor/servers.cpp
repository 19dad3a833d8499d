#include "harness/editor/servers.hpp"

namespace locbench {
namespace {

/// Its ranges are lines and columns, as F#'s are.
constexpr std::string_view deaf_layout = "four-ints";

void enrol_server(Entry entry, bool reads_policy) {
  const ServerKind kind{entry.shelve, reads_policy, !entry.floor && !entry.about.lossy};
  entry.study = Study::retention;
  entry.make = [kind, name = entry.about.name](const Job& /*job*/) {
    return std::make_unique<ServerContender>(kind, name);
  };
  enrol(entry);
}

}  // namespace

void enrol_servers() {
  for (const Entry* layout : entries(Study::spans)) {
    if (layout->shelve != nullptr) enrol_server(*layout, true);
  }
  if (const Entry* layout = find_entry(Study::spans, deaf_layout)) {
    enrol_server({.about = {deaf_server,
                            "A cache that stores its options and never reads them, on four-ints",
                            "F#'s transparent compiler"},
                  .order = 1000,
                  .headline = true,
                  .shelve = layout->shelve},
                 false);
  }
}

uint64_t ServerContender::build_whole(const Job& job) {
  if (job.session == nullptr) return 0;
  Server& server = start(job);
  uint64_t sum = 0;
  for (const Step& step : job.session->steps) sum += server.serve(step);
  return sum;
}

}  // namespace locbench
