#include "harness/heap/v8/capture/agent/frozen_copy.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/heap/managed/agent/link.hpp"

namespace locbench::agent {
namespace {

/// V8 marks its pages as not to be copied by a fork.
void inherit_all_pages() {
  FILE* maps = std::fopen("/proc/self/maps", "re");
  if (maps == nullptr) return;
  std::vector<std::pair<char*, char*>> ranges;
  for (void *start = nullptr, *end = nullptr; std::fscanf(maps, "%p-%p%*[^\n]", &start, &end) == 2;)
    ranges.emplace_back(static_cast<char*>(start), static_cast<char*>(end));
  std::fclose(maps);
  // One by one, since the call stops at the first mapping that refuses it.
  for (const auto& [start, end] : ranges) madvise(start, end - start, MADV_DOFORK);
}

bool is_another_thread_running() {
  DIR* threads = opendir("/proc/self/task");
  if (threads == nullptr) return false;
  int running = 0;
  while (const dirent* entry = readdir(threads)) {
    const std::string path = "/proc/self/task/" + std::string(entry->d_name) + "/stat";
    const int file = entry->d_name[0] != '.' ? open(path.c_str(), O_RDONLY) : -1;
    std::string line(64, '\0');
    // The state follows the name, which may have any characters.
    if (read(file, line.data(), line.size()) > 0 && line[line.rfind(')') + 2] == 'R') ++running;
    close(file);
  }
  closedir(threads);
  return running > 1;
}

/// A lock that another thread holds would stay locked in the copy. V8's own threads soon sleep, but
/// the program's workers may never.
void wait_for_other_threads() {
  constexpr int most_milliseconds = 200;
  for (int waited = 0; waited < most_milliseconds && is_another_thread_running(); ++waited)
    usleep(1000);
}

/// Ends this process if it stops using the processor, as it would on such a lock.
void end_if_stuck() {
  constexpr unsigned seconds = 20;
  std::signal(SIGALRM, [](int) {
    static int64_t earlier = 0;
    timespec now{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    const int64_t milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
    if (milliseconds - std::exchange(earlier, milliseconds) < 2) _exit(1);
    alarm(seconds);
  });
  sigset_t timer;
  sigemptyset(&timer);
  sigaddset(&timer, SIGALRM);
  pthread_sigmask(SIG_UNBLOCK, &timer, nullptr);
  alarm(seconds);
}

/// Or the copy would keep the program's pipes, sockets and locks open. The numbers stay in use,
/// since libuv aborts if it can't write to one.
void release_files() {
  const int nothing = open("/dev/null", O_RDWR);
  DIR* folder = opendir("/proc/self/fd");
  if (folder == nullptr) return;
  while (const dirent* entry = readdir(folder)) {
    const int file = std::atoi(entry->d_name);
    if (nothing >= 0 && file != dirfd(folder)) dup2(nothing, file);
  }
  closedir(folder);
}

}  // namespace

int freeze_copy(const std::function<void()>& write) {
  wait_for_other_threads();
  inherit_all_pages();
  sigset_t signals;
  sigset_t earlier;
  sigfillset(&signals);
  pthread_sigmask(SIG_SETMASK, &signals, &earlier);
  if (const pid_t copy = fork(); copy != 0) {
    pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
    return copy;
  }
  release_files();
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR2);
  const timespec second{1, 0};
  siginfo_t sent{};
  while (sigtimedwait(&signals, &sent, &second) < 0 || sent.si_pid != control().locbench) {
    if (kill(control().locbench, 0) != 0) _exit(1);
  }
  end_if_stuck();
  write();
  _exit(0);
}

}  // namespace locbench::agent
