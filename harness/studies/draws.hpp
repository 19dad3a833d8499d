// Seeded draws of files and queries. Every item of the chosen files is as likely as any other.
#pragma once

#include <array>
#include <vector>

#include "corpora/random.hpp"
#include "harness/oracle/oracle.hpp"

namespace locbench {

using Queries = std::vector<Query>;

class Draws {
 public:
  /// From the files at `places` in the job's list, or from all if none is given.
  Draws(const Job& job, const Oracle& oracle, std::vector<uint32_t> places = {});

  /// Places of files that hold at least `items` together. A small corpus repeats itself.
  std::vector<uint32_t> slice(Random& random, uint64_t items) const;

  /// Items that the host keeps, each with a position in it.
  Queries items(Random& random, uint32_t count) const;
  /// Runs of consecutive items, `count` in all.
  Queries runs(Random& random, uint32_t count) const;
  /// Groups that test one position against its own item and against others of its file.
  Queries containments(Random& random, uint32_t count) const;
  /// Positions in tokens, which is where people point.
  Queries hovers(Random& random, uint32_t count) const;
  /// Named children, present or absent.
  Queries children(Random& random, uint32_t count) const;
  /// The offsets and positions at which tokens start, in runs of at most `run` consecutive tokens.
  Queries offsets(Random& random, uint32_t count, uint32_t run) const;

 private:
  bool draw_is_node(Random& random) const;
  Query item(Random& random, bool is_node) const;
  Query pointed_item(Random& random, bool is_node) const;
  uint32_t items_like(const Query& query) const;
  const SourceFile& file_of(const Query& query) const { return *job_.files[query.file]; }

  Job job_;
  const Oracle* oracle_;
  std::vector<uint32_t> places_;
  /// The tokens, and the nodes, that come before each of the files and after the last.
  std::array<std::vector<uint64_t>, 2> before_{{{0}, {0}}};
};

}  // namespace locbench
