// The right answer to every query of the `spans` study, and the check of a layout against them.
#pragma once

#include "harness/measure/oracles/check.hpp"
#include "harness/measure/oracles/item_ranges.hpp"
#include "harness/studies/spans/instance.hpp"

namespace locbench {

class SpanOracle : public ItemRanges {
 public:
  SpanOracle(const Corpus& corpus, Encoding encoding);

  /// `file` is one of the corpus's.
  TextFacts text_facts(const SourceFile& file) const { return texts_[&file - first_file_]; }

  /// The same items, as queries for their offsets.
  Queries for_offsets(const Job& job, std::span<const Query> items) const;

  /// What `SpanInstance::run` must return.
  uint64_t checksum(SpanQuery kind, const Job& job, std::span<const Query> queries,
                    uint32_t count) const;

  /// `offsets` is the unit of those that the layout gives.
  void check(const SpanInstance& layout, OffsetUnit offsets, Checker& checker) const;

  /// `ordered` gives that for `item` alone.
  Answer answer(SpanQuery kind, const SourceFile& file, const Query& query) const;

 private:
  Side side(const SourceFile& file, bool is_node, uint32_t item, Position position) const;
  uint32_t hover(const SourceFile& file, Position position) const;

  const SourceFile* first_file_;
  std::vector<TextFacts> texts_;
};

inline OffsetUnit offsets_of(const Subject& layout) {
  return layout.storage ? layout.storage->offsets : OffsetUnit::none;
}

/// The kind of the query's item, which each query about an item adds to its checksum.
uint32_t kind_of_item(const SourceFile& file, const Query& query);

}  // namespace locbench
