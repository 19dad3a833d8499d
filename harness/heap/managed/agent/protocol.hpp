// What locbench and its agents share: a private folder with a control block, a journal and heaps.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace locbench::agent {

inline constexpr const char* folder_variable = "LOCBENCH_AGENT_FOLDER";
inline constexpr const char* control_name = "control";
inline constexpr const char* journal_name = "journal";

enum class Mode : uint8_t {
  /// Keeps the highest heap, and the lower ones that follow it.
  peak_and_later,
  peak,
  /// Does nothing until it is asked.
  request
};

/// While the program has allocated `clock` bytes in all, the agent looks at its stack again after
/// so many more. A call that allocates less may come and go unseen.
constexpr uint64_t gap_between_looks(uint64_t clock, uint64_t highest) {
  return std::max<uint64_t>(8 << 10, std::min(clock / 32, std::max(highest / 8, clock / 256)));
}

/// Mapped by every process. It starts as zeros.
struct Control {
  int32_t locbench;
  Mode mode;
  /// The name of the only runtime whose agent starts.
  char runtime[16];
  std::atomic<bool> is_requested;
  /// The last number that a heap or a copy was given. The first heap is 1.
  std::atomic<uint32_t> last_number;
  /// The most live bytes of any heap but the first.
  std::atomic<uint64_t> highest_of_others;
};

/// Why a copy of a heap was kept.
enum class Occasion : char {
  /// It falls elsewhere in each run.
  sample = 's',
  /// Another run may not watch this call.
  brief_call = 'b',
  /// The call has lasted a good part of the run, so every run watches it.
  long_call = 'l',
  exit = 'e',
  request = 'q'
};

/// A record of the journal is "VERB HEAP FIRST SECOND TEXT", and ends with a zero byte.
enum class Verb : char {
  /// FIRST is 1 for a worker thread. TEXT names the heap's owner.
  started = 'S',
  /// FIRST and SECOND are the fewest and the most live bytes so far.
  ranged = 'H',
  /// FIRST is the copy's number, which is its file's name, and SECOND its live bytes. TEXT is the
  /// occasion, and then the process that writes the file on SIGUSR2, or 0 if the file is written.
  kept = 'K',
  /// FIRST is the copy.
  dropped = 'D',
  /// FIRST is the copy. A later one has replaced it, but may have lost the trees.
  outgrown = 'G',
  /// FIRST is a sample, and SECOND the most that the heap has fallen below it since.
  fell = 'V',
  /// FIRST is the copy.
  written = 'W',
  /// The program has ended, or the request is answered. FIRST is all that it allocated.
  ended = 'E',
  /// The program is ending with an exception that nothing caught.
  threw = 'T',
  /// The program has started a worker thread, which should start a heap.
  spawned = 'P',
  /// TEXT is why the agent can't go on, and the remedy.
  failed = 'F',
  /// TEXT is a file that was opened for reading, or the standard input.
  opened = 'O',
  /// TEXT is a file that was opened once to be run, or a folder of such files that ends in a slash.
  loaded = 'L'
};

}  // namespace locbench::agent
