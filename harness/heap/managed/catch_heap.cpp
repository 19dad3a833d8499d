#include "harness/heap/managed/catch_heap.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include "corpora/corpus.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/heap/managed/agent_folder.hpp"

namespace locbench {
namespace {

using Clock = std::chrono::steady_clock;

/// One run, from its start until the file of its heap is written.
class WatchedRun {
 public:
  WatchedRun(const ProgramRun& run, const ManagedRuntime& runtime, agent::Mode mode)
      : run_(run),
        runtime_(runtime),
        folder_(runtime, mode),
        tree_(run, [&] { folder_.put_in_environment(); }, &stops_) {}

  /// Until the command has ended, or has answered the request. Throws if it gave no heap.
  Journal wait() {
    tree_.check(tree_.wait());
    if (run_.moment.is_request()) request();
    Journal journal(folder_.path);
    if (!journal.failure.empty()) throw std::runtime_error(journal.failure);
    if (journal.heaps.empty()) {
      throw InputError(fmt::format(
          "{} started no {} that locbench could watch; check that it runs by itself and keeps "
          "LD_PRELOAD, or give the compiler's own command",
          printable(run_.command[0]), runtime_.name));
    }
    if (!run_.moment.is_request()) check_ending(journal);
    return journal;
  }

  int status() const { return WEXITSTATUS(tree_.status); }

  std::filesystem::path file_of(const HeapCopy& copy) {
    const auto path = folder_.path / std::to_string(copy.number);
    if (copy.process == 0 || exists(path)) return path;
    kill(copy.process, SIGUSR2);
    // One that has ended has no program, even before it is waited for.
    const std::filesystem::path program = fmt::format("/proc/{}/exe", copy.process);
    std::error_code ignored;
    for (const auto start = Clock::now(); exists(program, ignored);) {
      if (tree_.pause(start)) continue;
      throw std::runtime_error(
          fmt::format("{} did not finish the {} within {} s; raise --time-limit", runtime_.name,
                      runtime_.noun, run_.time_limit.count()));
    }
    for (const auto& [number, heap] : Journal(folder_.path).heaps) {
      for (const HeapCopy& now : heap.copies) {
        if (now.number == copy.number && now.process == 0) return path;
      }
    }
    throw std::runtime_error(fmt::format(
        "{} could not write the {}, which takes several times the heap in memory and in TMPDIR; "
        "free some, or give the program less input",
        runtime_.name, runtime_.noun));
  }

 private:
  void request() {
    // A heap that is blocked, or has gone, is waited for only so long after another has answered.
    constexpr std::chrono::seconds patience{2};
    folder_.control->is_requested = true;
    const auto start = Clock::now();
    for (auto unanswered = start; tree_.pause(start);) {
      const Journal journal(folder_.path);
      const auto count = [&](auto test) {
        return std::ranges::count_if(journal.heaps,
                                     [&](const auto& one) { return test(one.second); });
      };
      const auto answers = count([](const HeapHistory& heap) { return heap.has_ended; });
      // One that has measured itself is writing its copy.
      if (answers == 0 ||
          answers < count([](const HeapHistory& heap) { return heap.highest_bytes > 0; }))
        unanswered = Clock::now();
      if (answers == std::ssize(journal.heaps) || !journal.failure.empty() ||
          Clock::now() > unanswered + patience)
        return;
      if (answers == 0 && tree_.has_ended()) tree_.check(ProcessTree::Event::ended);
    }
    throw std::runtime_error(
        fmt::format("{} did not give its heap within {} s, as it can't while it blocks in a system "
                    "call; choose another moment, or raise --time-limit",
                    runtime_.name, run_.time_limit.count()));
  }

  /// A crash may have left half of the trees.
  void check_ending(const Journal& journal) const {
    const HeapHistory* largest = nullptr;
    for (const auto& [number, heap] : journal.heaps) {
      if (!heap.is_worker && (largest == nullptr || heap.highest_bytes > largest->highest_bytes))
        largest = &heap;
    }
    if (largest == nullptr) return;
    if (largest->has_thrown && status() != 0) {
      throw std::runtime_error(fmt::format("{} crashed, with an exception that nothing caught; {}",
                                           printable(largest->owner), remedy_for_crash));
    }
    if (!largest->has_ended) {
      throw std::runtime_error(
          fmt::format("{} crashed, was killed, was still running or skipped its exit handlers; {}",
                      printable(largest->owner), remedy_for_crash));
    }
  }

  const ProgramRun& run_;
  const ManagedRuntime& runtime_;
  /// In this order, so that the processes end, then the folder goes, and then a signal ends
  /// locbench.
  StopsHeld stops_;
  AgentFolder folder_;
  ProcessTree tree_;
};

void append_facts(const MemoryFile& file, const ManagedRuntime& runtime, std::string text) {
  // A reader may find the end of a snapshot's last array by its bracket.
  for (size_t at = 0; (at = text.find(']', at)) != text.npos;) text.replace(at, 1, "\\u005d");
  const std::string_view bytes = file.view();
  const Ending ending =
      runtime.with_facts(bytes.substr(bytes.size() - std::min<size_t>(bytes.size(), 8)), text);
  if (pwrite(file.descriptor(), ending.text.data(), ending.text.size(),
             static_cast<off_t>(bytes.size() - ending.replaced_bytes)) != std::ssize(ending.text))
    throw std::runtime_error("can't finish the heap's file; set TMPDIR to a folder with more room");
}

}  // namespace

CaughtHeap catch_heap(const ProgramRun& run, const ManagedRuntime& runtime,
                      const WeighFile& weigh) {
  const bool is_request = run.moment.is_request();
  const Moment::Kind kind = run.moment.kind;
  WatchedRun watched(run, runtime,
                     is_request                   ? agent::Mode::request
                     : kind == Moment::Kind::peak ? agent::Mode::peak
                                                  : agent::Mode::peak_and_later);
  const Journal journal = watched.wait();
  const ChosenCopy choice =
      choose_copy(journal, kind, runtime.prefers_exit,
                  [&](const HeapCopy& copy) { return weigh(watched.file_of(copy)); });
  CaughtHeap caught;
  caught.weighed_as = watched.file_of(*choice.copy);
  caught.file = std::make_unique<MemoryFile>(MemoryFile::Adopted{caught.weighed_as});

  nlohmann::json facts{{"moment", choice.moment}};
  const TextCounts input = journal.input_before(*choice.copy, runtime.settings_file);
  if (input.files > 0)
    facts.update({{"files", input.files}, {"source_bytes", input.bytes}, {"lines", input.lines}});
  if (input.gone_files > 0) facts["gone_files"] = input.gone_files;
  if (!is_request) facts["exit_status"] = watched.status();
  if (choice.heap->is_worker) facts["thread"] = choice.heap->owner;
  const std::string warning = fmt::format("{}", fmt::join(choice.warnings, " "));
  if (!warning.empty()) facts["warning"] = warning;
  if (!choice.partial.empty()) facts["partial"] = choice.partial;
  caught.facts = facts.dump();
  append_facts(*caught.file, runtime, caught.facts);

  caught.description = fmt::format("a {} of {:.1f} MB, of {} at the {}", runtime.noun,
                                   static_cast<double>(caught.file->view().size()) / 1e6,
                                   printable(choice.heap->owner), choice.moment);
  if (!is_request && watched.status() != 0)
    caught.description += fmt::format("; the command ended with status {}", watched.status());
  if (!warning.empty()) caught.description += ". " + printable(warning);
  return caught;
}

}  // namespace locbench
