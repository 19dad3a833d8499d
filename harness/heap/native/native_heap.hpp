// A recording as a heap. Each block is a node, and so is each object inside an arena.
#pragma once

#include "harness/heap/findings.hpp"
#include "harness/heap/native/relayout.hpp"
#include "harness/heap/native/typing.hpp"

namespace locbench::native {

class NativeHeap final : public Heap {
 public:
  /// What the containers at one place hold.
  struct Held {
    /// Those that have room to spare, and what shrinking them would free.
    int64_t roomy = 0;
    int64_t spare_bytes = 0;
    /// For each string: a hash of its text, above the bytes of its block.
    std::vector<uint64_t> strings;
    /// A `char*` there points into a longer text, and so is no string of its own.
    bool has_slices = false;
  };
  static constexpr int string_size_bits = 24;

  explicit NativeHeap(Recording read);

  std::string step(uint32_t edge) const override;
  void apply(const Change& change, Effects& effects) const override;
  void describe(const LocationFinder& finder, HeapFindings& found) const override;
  std::optional<ChangedType> lay_out(TypeId type, const Change& change) const override;

  /// What the allocator spends on a block of this size.
  int64_t footprint(uint64_t request) const;
  /// The same for a block from this site, which may be a mapping or an arena's chunk.
  int64_t footprint_at(uint32_t site, uint64_t request) const;
  /// Without what the change cuts off.
  int64_t shrinkage_of(const Change& change) const;
  /// The nearest place above, or itself, that is a field of one of the program's own types, or 0.
  uint32_t own_field_at(uint32_t place) const;

  Recording recording;
  Typing typing;
  mutable Relayout layout;
  /// By place.
  std::map<uint32_t, Held> held;

 private:
  friend class GraphBuilder;

  bool is_part_of_a_deque(uint32_t block) const;
  void for_shrunk(const Change& change, const auto& visit) const;

  /// By site: what an arena there rounds its objects up to.
  std::vector<uint8_t> granules_;
  /// The rest of the pages that were split into chunks.
  uint64_t bytes_beside_chunks_ = 0;
  int64_t mapped_bytes_ = 0;
};

/// A field order that wastes padding, copies of strings, and the like.
std::vector<CheapWin> cheap_wins(const NativeHeap& heap);

}  // namespace locbench::native
