#include "harness/measure/engine/reexec.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include "harness/measure/engine/engine.hpp"

namespace locbench {
namespace {

constexpr const char* channel_variable = "LOCBENCH_REEXEC";
/// A process that holds its own subjects to the time limit needs none itself.
constexpr std::chrono::seconds no_limit = std::chrono::years(1);

enum class Message : uint8_t { progress, rows };

void send_rows(const Channel& parent, RunPlan plan, const Corpus& corpus) {
  plan.allocator = Allocator::jemalloc;
  plan.progress = [&](std::string_view step, double share) {
    parent.send(Message::progress);
    parent.send(std::string(step));
    parent.send(share);
  };
  const std::vector<Row> rows = run_studies(plan, corpus);
  parent.send(Message::rows);
  parent.send(rows);
}

}  // namespace

std::unique_ptr<Child> start_reexec(Reexec task, const RunPlan& plan, const Corpus& corpus,
                                    Command tool) {
  const bool jemalloc = task.kind == Reexec::Kind::jemalloc;
  task.corpus = plan.corpus_place;
  tool.push_back(own_program());
  tool.insert(tool.end(), plan.arguments.begin(), plan.arguments.end());
  auto child = std::make_unique<Child>([&](Channel& parent) {
    setenv(channel_variable, std::to_string(parent.descriptor()).c_str(), 1);
    if (jemalloc) preload_jemalloc();
    replace_process(tool, parent);
  });
  child->send(task);
  if (child->receive<Allocator>(plan.time_limit) !=
      (jemalloc ? Allocator::jemalloc : Allocator::glibc)) {
    throw ChildLost("got another allocator than it was given");
  }
  if (child->receive<std::string>(plan.time_limit) != corpus.digest) {
    throw InputError(fmt::format("{}: changed while it was measured; run again", corpus.name));
  }
  return child;
}

std::optional<Channel> reexec_channel() {
  const char* descriptor = std::getenv(channel_variable);
  if (descriptor == nullptr) return std::nullopt;
  const Channel parent(std::stoi(descriptor));
  fcntl(parent.descriptor(), F_SETFD, FD_CLOEXEC);
  unsetenv(channel_variable);
  unsetenv("LD_PRELOAD");
  return parent;
}

std::vector<Row> rows_under_jemalloc(const RunPlan& plan, const Corpus& corpus) try {
  const auto child = start_reexec({Reexec::Kind::jemalloc}, plan, corpus);
  while (child->receive<Message>(no_limit) == Message::progress) {
    const auto step = child->receive<std::string>(no_limit);
    plan.progress("jemalloc, " + step, child->receive<double>(no_limit));
  }
  auto rows = child->receive<std::vector<Row>>(no_limit);
  // The parent may have renamed the corpus.
  for (Row& row : rows) row.corpus = corpus.name;
  return rows;
} catch (const ChildLost& lost) {
  throw std::runtime_error(fmt::format("the process under jemalloc {}", lost.what()));
}

void serve_reexec(const Channel& parent, RunPlan plan,
                  const std::function<Corpus(size_t, RunPlan&)>& load) {
  Reexec task;
  parent.receive(task);
  parent.send(malloc_is(Allocator::jemalloc) ? Allocator::jemalloc : Allocator::glibc);
  const Corpus corpus = load(task.corpus, plan);
  plan.corpus_place = task.corpus;
  parent.send(corpus.digest);
  if (task.kind == Reexec::Kind::jemalloc) {
    send_rows(parent, std::move(plan), corpus);
  } else {
    serve_counts(parent, plan, corpus, *plan.studies.at(task.study), task.dumps);
  }
}

}  // namespace locbench
