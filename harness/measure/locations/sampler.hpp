// Seeded samples of a job's files and items. Every item of the chosen files is as likely as any
// other.
#pragma once

#include <array>
#include <vector>

#include "corpora/random.hpp"
#include "harness/measure/subjects/query.hpp"
#include "harness/measure/subjects/subject.hpp"

namespace locbench {

class Sampler {
 public:
  /// From the files at `places` in the job's list, or from all if none is given.
  explicit Sampler(const Job& whole, std::vector<uint32_t> places = {});

  /// Places of files whose `weight_of` is at least `items` together. A small corpus repeats itself.
  std::vector<uint32_t> files(Random& random, uint64_t items) const;

  /// Whether a random item, of those that the host keeps, is a node.
  bool is_node(Random& random) const;
  Query item(Random& random, bool is_node) const;

  /// How many items of the query's kind its file has.
  uint32_t items_like(const Query& query) const;
  const SourceFile& file_of(const Query& query) const { return *job.files[query.file]; }

  const Job job;

 private:
  std::vector<uint32_t> places_;
  /// The tokens, and the nodes, that come before each of the files and after the last.
  std::array<std::vector<uint64_t>, 2> before_{{{0}, {0}}};
};

/// Some files of a job as a job of their own, in which their places start from 0.
class Slice {
 public:
  Slice(const Job& whole, const std::vector<uint32_t>& places);
  Slice(const Slice&) = delete;
  Slice& operator=(const Slice&) = delete;
  ~Slice() = default;

  Job job;
  uint64_t tokens = 0;
  uint64_t nodes = 0;
  uint64_t bytes = 0;

 private:
  std::vector<const SourceFile*> files_;
};

}  // namespace locbench
