// The files that the program reads or maps. One that it only opens is no source.
#include <climits>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/heap/native/recorder/state.hpp"

namespace locbench::recorder {
namespace {

enum class Use : uint8_t { unknown, opened_for_reading, noted };

/// By descriptor. A higher one is always `unknown`, and so is looked at on every use.
std::array<Use, 1 << 16> uses;
int highest_input = STDIN_FILENO;
uint64_t path_room;

Use use_of(int descriptor) {
  return static_cast<size_t>(descriptor) < uses.size() ? shared(uses[descriptor]).load(relaxed)
                                                       : Use::unknown;
}

void set_use(int descriptor, Use use) {
  if (static_cast<size_t>(descriptor) < uses.size()) shared(uses[descriptor]).store(use, relaxed);
}

/// Of pipes, those that the program makes for itself are none.
bool is_input(int descriptor) {
  if (descriptor == STDIN_FILENO || use_of(descriptor) == Use::opened_for_reading) return true;
  struct stat file{};
  return fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
         (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY;
}

/// It needs the lock.
void note_input(int descriptor) {
  if (use_of(descriptor) != Use::noted && is_input(descriptor)) {
    std::array<char, 32> link{};
    std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", descriptor);
    make_room(ledger.paths, path_room, ledger.path_bytes + PATH_MAX + 2);
    const ssize_t length = readlink(link.data(), ledger.paths + ledger.path_bytes, PATH_MAX);
    if (length > 0) ledger.path_bytes += length + 1;
  }
  set_use(descriptor, Use::noted);
}

/// A pipe has no position, so one that the program opened by its path is taken as read.
bool seems_read(int descriptor) {
  const off_t position = lseek(descriptor, 0, SEEK_CUR);
  return position > 0 ||
         (position < 0 && errno == ESPIPE && use_of(descriptor) == Use::opened_for_reading) ||
         (descriptor == STDIN_FILENO && stdin->_IO_buf_base != nullptr);
}

}  // namespace

void open_input(int descriptor, bool is_for_reading) {
  // A child of `vfork` has its parent's memory, but descriptors of its own.
  if (getpid() != own_process) return;
  const Lock lock;
  set_use(descriptor, is_for_reading ? Use::opened_for_reading : Use::unknown);
  if (is_for_reading) highest_input = std::max(highest_input, descriptor);
}

void read_input(int descriptor) {
  if (use_of(descriptor) == Use::noted || getpid() != own_process) return;
  const Lock lock;
  note_input(descriptor);
}

void close_input(int descriptor, bool was_read) {
  if (descriptor < 0 || getpid() != own_process) return;
  const Lock lock;
  if (was_read || seems_read(descriptor)) note_input(descriptor);
  set_use(descriptor, Use::unknown);
}

void note_open_inputs() {
  for (int descriptor = 0; descriptor <= highest_input; ++descriptor) {
    if (use_of(descriptor) != Use::noted && seems_read(descriptor)) note_input(descriptor);
  }
}

}  // namespace locbench::recorder
