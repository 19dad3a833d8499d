#include "harness/measure/processes/program_run.hpp"

#include <cstring>
#include <fstream>
#include <map>
#include <system_error>

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "corpora/corpus.hpp"
#include "corpora/input/encoding.hpp"

namespace locbench {
namespace {

/// The signal stays pending until the tree is gone.
void stop_if_told(int signal) {
  if (signal <= 0 || signal == SIGCHLD || signal == SIGUSR1) return;
  std::raise(signal);
  throw std::runtime_error("interrupted");
}

}  // namespace

Moment Moment::named(const std::string& word) {
  if (word.empty()) return {};
  if (word == "peak") return {Kind::peak};
  if (word == "exit") return {Kind::exit};
  if (word == "signal") return {Kind::signal};
  char* rest = nullptr;
  const double seconds = std::strtod(word.c_str(), &rest);
  if ((*rest != '\0' && std::strcmp(rest, "s") != 0) || !(seconds > 0 && seconds <= 1e6)) {
    throw InputError(fmt::format(
        "--at {}: give peak, exit, signal, or a number of seconds such as 2.5", printable(word)));
  }
  return {Kind::seconds, std::chrono::milliseconds(static_cast<int64_t>(seconds * 1000))};
}

void put_first(const char* variable, const std::string& value) {
  const char* others = std::getenv(variable);
  setenv(variable, (others != nullptr ? value + ":" + others : value).c_str(), 1);
}

std::filesystem::path find_program(const std::string& name) {
  const auto found =
      name.find('/') != name.npos ? std::optional<std::filesystem::path>(name) : on_path(name);
  if (!found) {
    throw InputError(fmt::format("{}: no such program on the PATH; give its path, as in ./{}",
                                 printable(name), printable(name)));
  }
  std::error_code ignored;
  errno = EISDIR;
  if (std::filesystem::is_directory(*found, ignored) || access(found->c_str(), X_OK) != 0) {
    throw InputError(fmt::format("{}: can't run it ({}); check the path", printable(name),
                                 std::strerror(errno)));
  }
  return *found;
}

StopsHeld::StopsHeld() {
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  sigprocmask(SIG_BLOCK, &signals, &earlier_mask);
}

StopsHeld::~StopsHeld() { sigprocmask(SIG_SETMASK, &earlier_mask, nullptr); }

ProcessTree::ProcessTree(const ProgramRun& run, const std::function<void()>& prepare,
                         const StopsHeld* outer)
    : run_(run) {
  Command command = run.command;
  const std::filesystem::path program = find_program(command[0]);
  sigaddset(&awaited_, SIGCHLD);
  if (run.moment.kind == Moment::Kind::signal) sigaddset(&awaited_, SIGUSR1);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited_, nullptr);
  // Orphans come to this process, so that it can end them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  first = start_process([&] {
    sigprocmask(SIG_SETMASK, &(outer != nullptr ? *outer : stops_).earlier_mask, nullptr);
    if (run.diverts_output) dup2(STDERR_FILENO, STDOUT_FILENO);
    prepare();
    replace_process(command, program);
  });
}

std::vector<pid_t> ProcessTree::processes() {
  std::multimap<pid_t, pid_t> children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const pid_t id = std::atoi(entry.path().filename().c_str());
    std::string line;
    if (id <= 0 || !std::getline(std::ifstream(entry.path() / "stat"), line, '\0')) continue;
    // The parent follows the name, which may have any characters, and the state.
    children.emplace(std::atoi(&line[std::min(line.rfind(')') + 4, line.size())]), id);
  }
  std::vector<pid_t> all{getpid()};
  for (size_t at = 0; at < all.size(); ++at) {
    const auto [from, to] = children.equal_range(all[at]);
    for (auto child = from; child != to; ++child) all.push_back(child->second);
  }
  return {all.begin() + 1, all.end()};
}

ProcessTree::~ProcessTree() {
  // One that was started meanwhile is found in the next round. Another user's can't be ended.
  for (bool has_killed = true; has_killed;) {
    has_killed = false;
    for (const pid_t process : processes()) has_killed |= kill(process, SIGKILL) == 0;
    if (has_killed && waitpid(-1, nullptr, __WALL) < 0) break;
    while (waitpid(-1, nullptr, __WALL | WNOHANG) > 0) continue;
  }
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  // A second request must not end locbench.
  if (run_.moment.kind == Moment::Kind::signal) std::signal(SIGUSR1, SIG_IGN);
}

ProcessTree::Event ProcessTree::wait() {
  using std::chrono::nanoseconds;
  const Moment::Kind kind = run_.moment.kind;
  const auto deadline =
      start_ + (kind == Moment::Kind::seconds ? run_.moment.after : run_.time_limit);
  if (kind == Moment::Kind::signal)
    fmt::print(stderr, "locbench: to record the heap, run: kill -USR1 {}\n", getpid());
  for (;;) {
    const int64_t left =
        std::max<int64_t>(0, nanoseconds(deadline - std::chrono::steady_clock::now()).count());
    const timespec timeout{left / 1'000'000'000, left % 1'000'000'000};
    const int signal =
        sigtimedwait(&awaited_, nullptr, kind == Moment::Kind::signal ? nullptr : &timeout);
    if (signal == SIGUSR1) return Event::requested;
    if (signal < 0 && errno == EAGAIN)
      return kind == Moment::Kind::seconds ? Event::requested : Event::timed_out;
    stop_if_told(signal);
    if (has_ended()) return Event::ended;
  }
}

bool ProcessTree::has_ended() {
  for (pid_t ended = 0; !has_ended_ && (ended = waitpid(-1, &status, WNOHANG)) > 0;)
    has_ended_ = ended == first;
  return has_ended_;
}

void ProcessTree::check(Event event) const {
  const std::string name = printable(run_.command[0]);
  if (event == Event::timed_out) {
    throw std::runtime_error(fmt::format(
        "{} did not end within {} s; raise --time-limit, or record a server with --at signal", name,
        run_.time_limit.count()));
  }
  if (event != Event::ended) return;
  if (run_.moment.is_request()) {
    throw std::runtime_error(
        fmt::format("{} ended before the moment of --at; give an earlier one, or --at peak", name));
  }
  if (WIFSIGNALED(status)) {
    throw std::runtime_error(fmt::format("{} crashed, with signal {} ({}); {}", name,
                                         WTERMSIG(status), strsignal(WTERMSIG(status)),
                                         remedy_for_crash));
  }
}

bool ProcessTree::pause(std::chrono::steady_clock::time_point since) {
  const timespec timeout{0, 5'000'000};
  stop_if_told(sigtimedwait(&awaited_, nullptr, &timeout));
  return std::chrono::steady_clock::now() - since < run_.time_limit;
}

}  // namespace locbench
