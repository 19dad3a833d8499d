// The right answer to every query about a corpus, worked out once before any worker is forked.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "harness/contenders/registry.hpp"
#include "harness/oracle/positions.hpp"

namespace locbench {

class Oracle {
 public:
  Oracle(const Corpus& corpus, Encoding encoding, Study study);

  Study study() const { return study_; }

  /// The answer about `file`, which is one of the corpus's. `ordered` gives that for `item` alone.
  Answer answer(Ask ask, const SourceFile& file, const Query& query) const;

  /// Where an item is. A synthetic one has its place here too.
  Range range(const SourceFile& file, bool is_node, uint32_t item) const;

  /// A contender that is always right, and so gives the checksum that a workload must have.
  std::unique_ptr<Contender> contender(const Job& job) const;

 private:
  struct Ranges {
    std::vector<Range> tokens;
    std::vector<Range> nodes;
    std::vector<Range> named;
  };

  size_t place(const SourceFile& file) const { return &file - corpus_->files.data(); }
  Location locate(const SourceFile& file, bool is_node, uint32_t item) const;
  Side side(const SourceFile& file, bool is_node, uint32_t item, Position position) const;
  uint32_t hover(const SourceFile& file, Position position) const;
  Location child(const SourceFile& file, const Query& query) const;

  const Corpus* corpus_;
  Study study_;
  std::vector<Ranges> ranges_;
  /// Only in the `indexes` study: they take 8 bytes for each of source.
  std::vector<PositionTable> tables_;
};

}  // namespace locbench
