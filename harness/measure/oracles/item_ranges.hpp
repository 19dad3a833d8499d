// Where every token and node of a corpus is, worked out once before any worker is forked.
#pragma once

#include <vector>

#include "harness/measure/oracles/positions.hpp"
#include "harness/measure/subjects/query.hpp"
#include "harness/measure/subjects/subject.hpp"

namespace locbench {

class ItemRanges {
 public:
  /// With `named`, it knows the named children too.
  ItemRanges(const Corpus& corpus, Encoding encoding, bool named = false);

  /// `file` is one of the corpus's. A synthetic item has its place here too.
  Range range(const SourceFile& file, bool is_node, uint32_t item) const;
  Range range(const SourceFile& file, const NamedChild& child) const;

  /// A synthetic item has none.
  Location locate(const SourceFile& file, bool is_node, uint32_t item) const;

 private:
  struct Ranges {
    std::vector<Range> tokens;
    std::vector<Range> nodes;
    std::vector<Range> named;
  };

  const SourceFile* first_file_;
  std::vector<Ranges> ranges_;
};

/// The checksum that a layout's build of the job must give.
uint64_t build_checksum(const Job& job);

}  // namespace locbench
