#include "harness/measure/meters/child.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/measure/meters/available_memory.hpp"

namespace locbench {
namespace {

/// No tool that a child becomes exits with it.
constexpr int out_of_memory_status = 99;

[[noreturn]] void live(const std::function<void(Channel&)>& body, int descriptor, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  // The core of a crashed subject would hold the whole corpus.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  try {
    Channel channel(descriptor);
    body(channel);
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

Child::Child(const std::function<void(Channel&)>& body) : kills_before_(out_of_memory_kills()) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "can't reach a worker");
  }
  std::fflush(nullptr);
  const pid_t parent = getpid();
  process_ = fork();
  if (process_ < 0 && errno == ENOMEM) throw OutOfMemory();
  if (process_ < 0) throw std::system_error(errno, std::generic_category(), "can't fork a worker");
  close(ends[process_ == 0 ? 0 : 1]);
  if (process_ == 0) live(body, ends[1], parent);
  channel_ = Channel(ends[0]);
}

Child::~Child() {
  if (process_ > 0) {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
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
  if (process_ > 0) waitpid(std::exchange(process_, 0), &status_, 0);
  const bool killed = WIFSIGNALED(status_) && WTERMSIG(status_) == SIGKILL;
  if (killed ? out_of_memory_kills() > kills_before_
             : WIFEXITED(status_) && WEXITSTATUS(status_) == out_of_memory_status) {
    throw OutOfMemory();
  }
  if (!WIFSIGNALED(status_)) return fmt::format("exited with status {}", WEXITSTATUS(status_));
  return fmt::format("died of signal {} ({})", WTERMSIG(status_), strsignal(WTERMSIG(status_)));
}

void Child::finish(std::chrono::seconds limit) {
  await(limit);
  const std::string end = reap();
  if (status_ != 0) throw ChildLost(end);
}

void Child::guard(const std::function<void()>& exchange) {
  try {
    exchange();
  } catch (const ChildLost&) {
    throw ChildLost(reap());
  }
}

}  // namespace locbench
