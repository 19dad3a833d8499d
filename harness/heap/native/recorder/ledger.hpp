// What the recorder keeps inside the user's program, and what it shares with locbench. locbench
// reads the ledger from a stopped process, so all here is plain data.
#pragma once

#include <array>
#include <cstdint>

namespace locbench::recorder {

inline constexpr const char* control_variable = "LOCBENCH_RECORDER";

enum class Moment : uint32_t { peak, exit, on_request };
enum class Allocator : uint32_t { glibc, jemalloc, other };

/// Linux has no more process numbers.
inline constexpr int process_bits = 22;

/// One file that locbench and all recorded processes map. Most of it is never touched.
struct Control {
  Moment moment;
  int32_t locbench;
  uint32_t has_sanitizer;
  /// The largest heap that any process has had, and that process.
  int32_t highest_process;
  int64_t highest;
  std::array<char, 64> highest_name;
  /// The largest frozen copy: its heap's bytes, shifted, and then its process.
  uint64_t frozen;
  /// By process, the address of its ledger.
  std::array<uint64_t, size_t{1} << process_bits> ledgers;
  /// By process: it has come to an orderly end.
  std::array<bool, size_t{1} << process_bits> has_ended;
  /// By process: how many of its threads have allocated more than a little.
  std::array<uint32_t, size_t{1} << process_bits> threads;
};

/// The return addresses above an allocation, the innermost first. Zeros end a shorter stack.
struct Stack {
  std::array<uint64_t, 8> frames;
  /// Where each lay, in words above the first.
  std::array<uint16_t, 8> places;
  uint64_t hash;
  uint32_t depth;
  uint32_t next_in_bucket;
};

/// A live block. It stands in the entry of the granule where the block starts.
struct Entry {
  uint64_t bytes : 40;
  /// 0 where no block starts.
  uint64_t stack : 22;
  /// Where in its granule, in units of 8 bytes.
  uint64_t start : 2;
};
inline constexpr uint32_t most_stacks = 1 << 22;

/// The entries for one stretch of addresses follow this header.
struct Leaf {
  static constexpr int address_bits = 26;

  Leaf* older;
  uint64_t base;
};

/// Anonymous memory that the program took for itself, and not from the allocator.
struct Mapping {
  uint64_t start;
  uint64_t end;
  /// What it adds to the heap.
  int64_t used;
  uint32_t stack;
};

struct Ledger {
  /// With the allocator's rounding, and the mappings' used pages.
  int64_t live;
  int64_t peak;
  Allocator allocator;
  /// No two blocks start in one granule.
  uint32_t granule_bits;
  Leaf* newest_leaf;
  Stack* stacks;
  uint32_t stack_count;
  uint32_t mapping_count;
  Mapping* mappings;
  /// The files that were read or mapped, each with a zero after it.
  char* paths;
  uint64_t path_bytes;
};

}  // namespace locbench::recorder
