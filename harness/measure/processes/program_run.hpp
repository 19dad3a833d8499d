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

  bool is_request() const { return kind == Kind::seconds || kind == Kind::signal; }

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

inline constexpr std::string_view remedy_for_crash =
    "fix that first, or record before it happens with --at SECONDS";

/// In a new process: puts `value` before what a list such as LD_PRELOAD has already.
void put_first(const char* variable, const std::string& value);

/// The program's file, along PATH. Throws InputError.
std::filesystem::path find_program(const std::string& name);

/// While it lives, signals that would end locbench wait.
struct StopsHeld {
  StopsHeld();
  StopsHeld(const StopsHeld&) = delete;
  StopsHeld& operator=(const StopsHeld&) = delete;
  ~StopsHeld();

  sigset_t signals{};
  sigset_t earlier_mask{};
};

/// A command with all the processes that it starts, which end when this does. Until then, signals
/// that would end locbench wait.
class ProcessTree {
 public:
  enum class Event : uint8_t { ended, requested, timed_out };

  /// `prepare` runs in the new process, before it becomes the command. `outer` is needed if the
  /// caller holds signals back already, since the command must not inherit that.
  ProcessTree(const ProgramRun& run, const std::function<void()>& prepare,
              const StopsHeld* outer = nullptr);
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;
  ~ProcessTree();

  /// Until the command ends, its moment comes, or its time is up. Throws if locbench is told to
  /// stop, which it then does as this is destroyed.
  Event wait();

  /// Throws unless `wait` ended as the run's moment needs, and without a crash.
  void check(Event event) const;

  /// Sleeps a little, and throws as `wait` does. False once the time limit has passed `since`.
  bool pause(std::chrono::steady_clock::time_point since);

  /// Whether the command has. It sets `status`.
  bool has_ended();

  /// Parents come before their children.
  static std::vector<pid_t> processes();

  pid_t first = 0;
  /// As `waitpid` gives it.
  int status = 0;

 private:
  const ProgramRun& run_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  StopsHeld stops_;
  sigset_t awaited_ = stops_.signals;
  bool has_ended_ = false;
};

}  // namespace locbench
