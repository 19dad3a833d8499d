// The right answer to every query of the `children` study, and the check of a layout against them.
#pragma once

#include "harness/measure/oracles/check.hpp"
#include "harness/measure/oracles/item_ranges.hpp"
#include "harness/studies/children/instance.hpp"

namespace locbench {

class ChildrenOracle {
 public:
  ChildrenOracle(const Corpus& corpus, Encoding encoding) : ranges_(corpus, encoding, true) {}

  /// What `ChildrenInstance::run` must return.
  uint64_t checksum(ChildQuery kind, const Job& job, std::span<const Query> queries,
                    uint32_t count) const;

  void check(const ChildrenInstance& layout, Checker& checker) const;

 private:
  Location answer(ChildQuery kind, const SourceFile& file, const Query& query) const;

  ItemRanges ranges_;
};

}  // namespace locbench
