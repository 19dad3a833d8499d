// The right answer to every query of the `indexes` study, and the check of an index against them.
#pragma once

#include "harness/measure/oracles/check.hpp"
#include "harness/measure/oracles/positions.hpp"
#include "harness/studies/indexes/instance.hpp"

namespace locbench {

/// It takes 8 bytes for each byte of source.
class IndexOracle {
 public:
  IndexOracle(const Corpus& corpus, Encoding encoding);

  /// `file` is one of the corpus's.
  Answer answer(IndexQuery kind, const SourceFile& file, const Query& query) const;

  /// What `TimedIndexes::run` must return.
  uint64_t checksum(IndexQuery kind, const Job& job, std::span<const Query> queries,
                    uint32_t count) const;

  /// An index's items are the offsets of its file.
  void check(const IndexInstance& indexes, Checker& checker) const;

 private:
  const SourceFile* first_file_;
  std::vector<PositionTable> tables_;
};

}  // namespace locbench
