// Seeded batches of queries for the `spans` study.
#pragma once

#include "harness/measure/locations/sampler.hpp"
#include "harness/measure/oracles/item_ranges.hpp"

namespace locbench {

class SpanSampler : public Sampler {
 public:
  SpanSampler(const Job& whole, const ItemRanges& ranges, std::vector<uint32_t> places = {})
      : Sampler(whole, std::move(places)), ranges_(&ranges) {}

  /// Items that the host keeps, each with a position in it.
  Queries items(Random& random, uint32_t count) const;
  /// Runs of consecutive items, `count` in all.
  Queries runs(Random& random, uint32_t count) const;
  /// Groups that test one position against its own item and against others of its file.
  Queries containments(Random& random, uint32_t count) const;
  /// Positions in tokens, which is where people point.
  Queries hovers(Random& random, uint32_t count) const;

 private:
  Query pointed_item(Random& random, bool of_nodes) const;

  const ItemRanges* ranges_;
};

}  // namespace locbench
