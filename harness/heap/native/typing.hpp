// Gives a recording's bytes their types. docs/heap.md ranks the evidence.
#pragma once

#include "harness/heap/native/walker.hpp"

namespace locbench::native {

/// A smaller block is no page of an arena.
inline constexpr uint64_t least_page = 1024;
/// Less than this at a page's end had no room for the next object.
inline constexpr uint64_t longest_page_end = 256;

/// What a whole block holds.
struct Contents {
  enum class Form : uint8_t {
    unknown,
    /// As many as fit after `head` bytes, of which `used` are in use.
    array,
    /// One, with `used` elements in its trailing array.
    with_tail,
    /// A hash table with `used` buckets.
    buckets,
  };
  /// A stronger kind replaces a weaker one.
  enum class Evidence : uint8_t { none, guess, pointer, vtable };

  TypeId type = 0;
  uint32_t used = 0;
  Form form = Form::unknown;
  Evidence evidence = Evidence::none;
  /// Where `new[]` keeps the number of elements.
  uint8_t head = 0;
  /// Other objects may lie in its bytes, as in a `vector<char>` or an arena's page.
  bool is_open : 1 = true;
  bool has_inner : 1 = false;
  /// Its inner objects are of several types, or not side by side. If not, `type` is theirs.
  bool is_mixed : 1 = false;
  bool is_disputed : 1 = false;
  /// A `char*` points into it.
  bool may_be_text : 1 = false;

  bool is_known() const { return form != Form::unknown; }
};

/// Objects that are only a part of a block.
struct InnerObjects {
  uint64_t address;
  TypeId type;
  uint32_t count;
};

struct Typing {
  /// By block.
  std::vector<Contents> blocks;
  /// In order, and none within another.
  std::vector<InnerObjects> inner;
};

/// Rust's hash table has its buckets, and then a control byte for each and a group of them more.
struct HashTable {
  static constexpr uint64_t group = 16;

  uint64_t buckets;
  uint64_t bucket_bytes;

  uint64_t control_offset() const { return rounded_up(buckets * bucket_bytes, group); }
  uint64_t bytes() const { return control_offset() + buckets + group; }
};

/// How many elements fill a block, or 0 if some bytes are left. A chunk's size may be a rounded
/// one.
inline uint64_t capacity_of(const Recording& recording, const Block& block, TypeId element) {
  const uint64_t each = recording.types[element].bytes;
  return each > 0 && block.bytes % each < recording.sites[block.site].chunks.granule
             ? block.bytes / each
             : 0;
}

Typing give_types(const Recording& recording, Walker& walker);

/// Walks each object of a block that is in use.
void walk_block(const Recording& recording, Walker& walker, const Block& block,
                const Contents& contents, auto& visit) {
  const char* bytes = recording.memory.bytes_at(block.address) + contents.head;
  TypeId type = contents.type;
  if (contents.form == Contents::Form::with_tail) {
    walker.walk(walker.plan_of(type), bytes, visit);
    const Tail tail = walker.tail_of(type);
    const uint64_t each = recording.types[tail.element].bytes;
    // The type itself may have room for one.
    bytes += tail.offset + (tail.offset + each <= recording.types[type].bytes ? each : 0);
    type = tail.element;
  }
  Plan& plan = walker.plan_of(type);
  const uint64_t each = recording.types[type].bytes;
  if (contents.form == Contents::Form::buckets) {
    const char* control = bytes + HashTable{contents.used, each}.control_offset();
    for (uint64_t at = 0; at < contents.used; ++at) {
      if ((control[at] & 0x80) == 0) walker.walk(plan, control - (at + 1) * each, visit);
    }
  } else if (plan.slots.empty()) {
    visit.count(plan, contents.used);
  } else {
    for (uint64_t at = 0; at < contents.used; ++at) walker.walk(plan, bytes + at * each, visit);
  }
}

}  // namespace locbench::native
