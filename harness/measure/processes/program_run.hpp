// A run of the user's program whose heap is to be recorded, on any runtime.
#pragma once

#include <csignal>

#include "harness/measure/processes/tool.hpp"

namespace locbench {

/// The value of `--at`.
struct Moment {
  enum class Kind : uint8_t { usual, peak, exit, seconds, signal };

  /// Empty for the runtime's usual moment. Throws InputError.
  static Moment named(const std::string& word);

  Kind kind = Kind::usual;
  std::chrono::milliseconds after{};
};

struct ProgramRun {
  Command command;
  Moment moment;
  std::chrono::seconds time_limit;
  /// The program's standard output goes to standard error.
  bool diverts_output = false;
};

/// The program's file, along PATH. Throws InputError.
std::filesystem::path find_program(const std::string& name);

/// A command with all the processes that it starts, which end when this does. Until then, signals
/// that would end locbench wait.
class ProcessTree {
 public:
  enum class Event : uint8_t { ended, requested, timed_out };

  /// `prepare` runs in the new process, before it becomes the command.
  ProcessTree(const ProgramRun& run, const std::function<void()>& prepare);
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;
  ~ProcessTree();

  /// Until the command ends, its moment comes, or its time is up. Throws if locbench is told to
  /// stop, which it then does as this is destroyed.
  Event wait();

  /// Parents come before their children.
  static std::vector<pid_t> processes();

  pid_t first = 0;
  /// As `waitpid` gives it.
  int status = 0;

 private:
  const ProgramRun& run_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  sigset_t awaited_{};
  sigset_t earlier_mask_{};
};

}  // namespace locbench
