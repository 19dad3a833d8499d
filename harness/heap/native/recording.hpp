// A native program's heap at one moment, with all that its debug information said of it. It needs
// nothing else, so it outlives the build. docs/heap.md gives the format's limits.
#pragma once

#include <array>
#include <streambuf>

#include "harness/advice/objects.hpp"
#include "harness/heap/native/memory.hpp"
#include "harness/heap/source_text.hpp"
#include "harness/heap/types.hpp"
#include "harness/results/intervals.hpp"

namespace locbench::native {

inline constexpr std::string_view recording_mark = "locbench heap recording\n";
inline constexpr size_t deepest_type = 200;

/// What a type is besides its fields: how its compiler lays it out, and what it keeps elsewhere.
struct TypeFacts {
  enum class Container : uint8_t {
    none,
    /// `offsets` has the pointers to the first element, past the last, and past the capacity.
    pointers,
    /// `offsets` has the pointer and the length. If it `can_grow`, the block's size is the
    /// capacity.
    counted,
    /// libc++'s string.
    short_string,
    /// Rust's hash table. `offsets` has the pointer to its control bytes, and their number less
    /// one.
    buckets,
    /// Its pointers to a base of `content` lead to nodes of that type.
    nodes,
    /// `offsets` has the pointer, and that to the table of functions which gives its type.
    dynamic,
  };

  Container container = Container::none;
  TypeId content = 0;
  std::array<uint64_t, 3> offsets{};
  bool can_grow = false;
  /// Its elements are text, whatever their type.
  bool is_string = false;
  /// The compiler chooses the order of its fields, and may hide a variant's tag in one, as in Rust.
  bool is_reordered = false;
  /// It does so even if other cases have fields, as rustc does since 1.65.
  bool overlaps_cases = false;
  /// A class that derives from it may use the padding at its end.
  bool lends_tail = false;
  /// How many of its bit patterns are no value, and so can stand for the cases of a variant.
  uint64_t spare_values = 0;
  /// Where a variant has its tag, or a base class the kind of its object. No bytes for none.
  uint64_t tag_offset = 0;
  uint64_t tag_bytes = 0;
  /// For such a base class: each kind, and the class that has it. For a union: each tag of its
  /// holder, and the place of the member that it selects.
  std::vector<std::pair<uint64_t, TypeId>> derived;
};

/// The field that says which class an object has, or which member of its union is in use, or null.
const HeapField* tag_of(const std::vector<Type>& types, const Type& holder);

/// How an arena lays out the blocks that it makes within its pages. No header for other blocks.
struct ChunkLayout {
  uint8_t header = 0;
  uint8_t granule = 1;

  uint64_t footprint(uint64_t request) const { return rounded_up(header + request, granule); }
};

/// Where blocks were allocated: a stack, as far up as the first function that is the program's own
/// and no mere wrapper of the allocator, with that function's caller.
struct Site {
  struct Candidate {
    TypeId type = 0;
    bool may_be_array = false;
    /// The language's library was asked for this type, and it is not just named nearby.
    bool is_requested = false;
  };

  std::string name;
  /// The first site that differs from this one only in that function's caller.
  uint32_t origin = 0;
  /// The types that its frames name, the likeliest first.
  std::vector<Candidate> candidates;
  /// Its blocks are mappings, which no allocator rounds.
  bool is_mapping = false;
  /// Not in the file, since only the types show it.
  ChunkLayout chunks;

  bool has_chunks() const { return chunks.header != 0; }
};

/// A global, or a local of a frame that was on the stack.
struct Variable {
  std::string name;
  TypeId type = 0;
  bool is_global = false;
  /// 0 for one in registers.
  uint64_t address = 0;
  /// Empty if it lies in a block.
  std::string bytes;
};

struct Recording {
  /// Its file's name, without the folder.
  std::string program;
  /// `peak`, `exit` or `request`.
  std::string moment;
  /// Of the command, unless locbench stopped it.
  uint32_t status = 0;
  /// A process that the command started, and not the command itself.
  bool is_child = false;
  Runtime allocator = Runtime::glibc;
  /// The most that the process ever held, as the recorder counts. Only at the moment `peak`.
  uint64_t peak_bytes = 0;
  /// Those that allocated more than a little. 0 in a file of version 1.
  uint32_t threads = 0;
  TextCounts text;

  std::vector<Type> types{{.kind = Type::Kind::unknown}};
  std::vector<TypeFacts> facts{{}};
  std::vector<Site> sites;
  std::vector<Variable> variables;
  /// The value of a pointer to a table of virtual functions, and the class. In order.
  std::vector<std::pair<uint64_t, TypeId>> vtables;
  /// All that the process had mapped, in order. A pointer to anything else is none.
  std::vector<std::pair<uint64_t, uint64_t>> address_space;
  Memory memory;
  /// Of its file, if it was read from one.
  uint32_t checksum = 0;
};

/// The parts of its file, of which the first lies in `header`.
std::vector<std::string_view> parts_of(Recording& recording, std::string& header);

/// Throws InputError for a file that is cut short, damaged or past a limit. Unpacked, the file is
/// known to have at most `most_bytes`.
Recording read_recording(std::streambuf& file, const std::string& name, uint64_t most_bytes);

}  // namespace locbench::native
