// The hooks below must be the only definitions of their names.
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS

#include "harness/heap/managed/agent/link.hpp"

#include <array>
#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdlib>
#include <thread>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace locbench::agent {
namespace {

/// A plain array, since other threads still use it while static objects are destroyed.
std::array<char, PATH_MAX> folder;
Control* shared = nullptr;
std::atomic<bool> notes_files = false;

int open_in_folder(const char* name, int flags) {
  const std::string path = std::string(folder.data()) + "/" + name;
  return static_cast<int>(syscall(SYS_openat, AT_FDCWD, path.c_str(), flags | O_CLOEXEC));
}

std::string target_of(const std::string& link) {
  std::string path(PATH_MAX, '\0');
  path.resize(std::max<ssize_t>(0, readlink(link.c_str(), path.data(), path.size())));
  return path;
}

int open_and_note(int (*next)(const char*, int, ...), const char* name, int flags, mode_t mode) {
  const int file = next(name, flags, mode);
  if (file < 0 || !notes_files || (flags & (O_ACCMODE | O_DIRECTORY)) != O_RDONLY) return file;
  const int earlier_error = errno;
  const std::string path = target_of("/proc/self/fd/" + std::to_string(file));
  if (!path.starts_with("/proc/") && !path.starts_with("/sys/")) {
    note(Verb::opened, 0, 0, 0, path);
    if (on_open != nullptr) on_open(path);
  }
  errno = earlier_error;
  return file;
}

/// The standard input is never opened, so it counts once it has given bytes.
void note_standard_input() {
  static std::atomic<bool> is_noted = false;
  if (notes_files && !is_noted.exchange(true))
    note(Verb::opened, 0, 0, 0, target_of("/proc/self/fd/0"));
}

}  // namespace

thread_local void (*on_open)(std::string_view path) = nullptr;

bool connect(std::string_view runtime) {
  if (shared == nullptr) {
    const char* path = std::getenv(folder_variable);
    if (path == nullptr) return false;
    std::string_view(path).copy(folder.data(), folder.size() - 1);
    const int file = open_in_folder(control_name, O_RDWR);
    void* mapped = mmap(nullptr, sizeof(Control), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapped == MAP_FAILED) return false;
    shared = static_cast<Control*>(mapped);
  }
  return runtime == shared->runtime;
}

Control& control() { return *shared; }

std::string path_of(uint32_t copy) { return folder.data() + ("/" + std::to_string(copy)); }

std::string own_library() {
  Dl_info library{};
  dladdr(&folder, &library);
  return library.dli_fname;
}

std::string program_name() {
  const std::string path = target_of("/proc/self/exe");
  return path.substr(path.rfind('/') + 1);
}

void note(Verb verb, uint32_t heap, uint64_t first, uint64_t second, std::string_view text) {
  std::string record{static_cast<char>(verb), ' '};
  for (const uint64_t number : {uint64_t{heap}, first, second})
    record += std::to_string(number) + ' ';
  record += text;
  // It is opened each time, since the program may close any descriptor. One write is never split.
  const int file = open_in_folder(journal_name, O_WRONLY | O_APPEND);
  [[maybe_unused]] const ssize_t written = write(file, record.c_str(), record.size() + 1);
  close(file);
}

uint32_t start_heap(bool is_worker, std::string_view owner) {
  const uint32_t heap = ++shared->last_number;
  note(Verb::started, heap, is_worker ? 1 : 0, 0, owner);
  notes_files = true;
  return heap;
}

void restart_with(const std::vector<std::string>& options, char** arguments) {
  if (arguments[0] == nullptr || (arguments[1] != nullptr && arguments[1] == options[0])) return;
  std::vector<const char*> words{arguments[0]};
  words.reserve(options.size() + 2);
  for (const std::string& option : options) words.push_back(option.c_str());
  while (*arguments != nullptr) words.push_back(*++arguments);
  execv(target_of("/proc/self/exe").c_str(), const_cast<char* const*>(words.data()));
}

void on_request(std::function<void()> answer) {
  std::thread([answer = std::move(answer)] {
    while (!shared->is_requested) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    answer();
  }).detach();
}

}  // namespace locbench::agent

// Both runtimes open their files by these two names.
#define OPEN_HOOK(name)                                                                  \
  extern "C" [[gnu::visibility("default")]] int name(const char* path, int flags, ...) { \
    static const auto next =                                                             \
        reinterpret_cast<int (*)(const char*, int, ...)>(dlsym(RTLD_NEXT, #name));       \
    va_list rest;                                                                        \
    va_start(rest, flags);                                                               \
    const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;    \
    const mode_t mode = has_mode ? va_arg(rest, mode_t) : 0;                             \
    va_end(rest);                                                                        \
    return locbench::agent::open_and_note(next, path, flags, mode);                      \
  }

OPEN_HOOK(open)
OPEN_HOOK(open64)

extern "C" [[gnu::visibility("default")]] ssize_t read(int file, void* bytes, size_t most) {
  static const auto next = reinterpret_cast<decltype(&read)>(dlsym(RTLD_NEXT, "read"));
  const ssize_t count = next(file, bytes, most);
  if (file == STDIN_FILENO && count > 0) locbench::agent::note_standard_input();
  return count;
}
