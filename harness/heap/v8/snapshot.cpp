#include "harness/heap/v8/snapshot.hpp"

#include <fmt/format.h>

#include "harness/heap/v8/snapshot_reader.hpp"

namespace locbench {

uint32_t Snapshot::follow(uint32_t node, std::string_view internal) const {
  // From the end, since an array's or a dictionary's entries come first.
  for (const uint32_t edge : edges(node) | std::views::reverse) {
    if (links[edge] == Link::internal && link_name(edge) == internal) return graph.targets[edge];
  }
  return 0;
}

std::string Snapshot::step(uint32_t edge) const {
  if (links[edge] >= Link::from_key) return "(its value in a WeakMap)";
  if (links[edge] == Link::field) return shown_key(link_name(edge));
  return links[edge] >= Link::element ? fmt::format("[{}]", labels[edge])
                                      : std::string(link_name(edge));
}

std::string_view Snapshot::spelling_of(uint32_t number) const {
  const uint32_t value = number != 0 ? follow(number, "value") : 0;
  return value != 0 ? name(value) : "";
}

std::optional<double> Snapshot::value_of(uint32_t number) const {
  const std::string_view spelling = spelling_of(number);
  return spelling.empty() ? std::nullopt
                          : std::optional(std::strtod(std::string(spelling).c_str(), nullptr));
}

Snapshot::Snapshot(InputFile& file) {
  read_snapshot(file, *this);
  digest = file.digest();
  find_owners();
  find_types();
  find_code_keys();
  name_plain_objects();
  number_edges();
}

}  // namespace locbench
