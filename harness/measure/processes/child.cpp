#include "harness/measure/processes/child.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/measure/processes/available_memory.hpp"

namespace locbench {
namespace {

/// No tool that a child becomes exits with it.
constexpr int out_of_memory_status = 99;

[[noreturn]] void live(const std::function<void()>& body, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  try {
    body();
  } catch (const std::bad_alloc&) {
    _exit(out_of_memory_status);
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

/// Repeats `move`, a send or a receive, until all bytes have passed.
void move_all(size_t size, const std::function<ssize_t(size_t)>& move) {
  for (size_t done = 0; done < size;) {
    const ssize_t moved = move(done);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) throw ChildLost("the other process is gone");
    done += moved;
  }
}

}  // namespace

void Channel::write(const void* bytes, size_t size) const {
  move_all(size, [&](size_t done) {
    return ::send(descriptor_, static_cast<const char*>(bytes) + done, size - done, MSG_NOSIGNAL);
  });
}

void Channel::read(void* bytes, size_t size) const {
  move_all(size, [&](size_t done) {
    return recv(descriptor_, static_cast<char*>(bytes) + done, size - done, MSG_WAITALL);
  });
}

pid_t start_process(const std::function<void()>& body) {
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t id = fork();
  if (id < 0 && errno == ENOMEM) throw OutOfMemory();
  if (id < 0) throw std::system_error(errno, std::generic_category(), "can't start a process");
  if (id == 0) live(body, parent);
  return id;
}

Process::Process(const std::function<void()>& body) : id_(start_process(body)) {}

Process::~Process() {
  if (id_ == 0) return;
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Process::has_ended(int wait_options) {
  if (id_ > 0 && waitpid(id_, &status_, wait_options) != 0) id_ = 0;
  return id_ == 0;
}

int Process::wait() {
  has_ended(0);
  return status_;
}

std::optional<int> Process::wait(std::chrono::seconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!has_ended(WNOHANG)) {
    if (std::chrono::steady_clock::now() >= deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return status_;
}

Child::Child(const std::function<void(Channel&)>& body) : kills_before_(out_of_memory_kills()) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "can't reach a worker");
  }
  const auto serve = [&] {
    close(ends[0]);
    // The core of a crashed subject would hold the whole corpus.
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    Channel parent(ends[1]);
    body(parent);
  };
  // By reference, so that the child's heap is the parent's, with no block for the closure.
  process_.emplace(std::cref(serve));
  close(ends[1]);
  channel_ = Channel(ends[0]);
}

Child::~Child() {
  process_.reset();
  close(channel_.descriptor());
}

void Child::await(std::chrono::seconds limit) const {
  pollfd waiting{channel_.descriptor(), POLLIN, 0};
  const timespec timeout{limit.count(), 0};
  if (ppoll(&waiting, 1, &timeout, nullptr) == 0) {
    throw ChildLost(fmt::format("gave no answer in {} s; --time-limit allows more", limit.count()));
  }
}

std::string Child::reap() {
  const int status = process_->wait();
  const bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  if (killed ? out_of_memory_kills() > kills_before_
             : WIFEXITED(status) && WEXITSTATUS(status) == out_of_memory_status) {
    throw OutOfMemory();
  }
  if (!WIFSIGNALED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

void Child::finish(std::chrono::seconds limit) {
  await(limit);
  const std::string end = reap();
  if (process_->wait() != 0) throw ChildLost(end);
}

void Child::guard(const std::function<void()>& exchange) {
  try {
    exchange();
  } catch (const ChildLost&) {
    throw ChildLost(reap());
  }
}

}  // namespace locbench
