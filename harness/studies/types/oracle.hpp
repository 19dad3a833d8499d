// A corpus's types as the `types` study uses them, and the right answers about them.
#pragma once

#include <deque>

#include "corpora/random.hpp"
#include "corpora/types/types.hpp"
#include "harness/measure/engine/benchmark.hpp"
#include "harness/studies/types/instance.hpp"

namespace locbench {

class TypeOracle {
 public:
  explicit TypeOracle(const Corpus& source);

  /// Each as likely as any other.
  Queries types(Random& random, uint32_t count) const;
  /// Within one module, or of two modules where there are two. Every second pair is of equal types,
  /// where the first has an equal there.
  Queries pairs(Random& random, uint32_t count, bool across) const;

  /// The checksums that a TypeInstance must give.
  uint64_t compare(std::span<const Query> pairs) const;
  uint64_t fold_types(std::span<const Query> types) const;
  std::span<const TypeRecord> records(const Query& type) const;

  /// Throws WrongAnswer unless the instance gives every record back, and knows which types are
  /// equal.
  void check(const TypeInstance& instance, std::string_view when, bool edited = false) const;

  const TypeCorpus corpus;
  TypeModules trees;
  int64_t nodes = 0;
  Queries all;
  /// The module of median size, and what it is once a line is added at its top and each name of its
  /// every tenth type is changed.
  uint32_t edited_module = 0;
  TypeRecords edited_records;
  PlainTree::Module edited_types;

 private:
  struct Type {
    uint32_t first;
    uint32_t end;
    /// Equal types have the same.
    uint32_t equality_class;
  };

  void make_edit();
  const Type& at(const Query& type) const { return types_[type.file][type.item]; }

  std::vector<std::vector<Type>> types_;
  /// By equality class, in the order of `all`.
  std::vector<Queries> alike_;
  std::deque<std::string> new_names_;
};

/// They refer to the oracle.
std::vector<Benchmark> type_benchmarks(const TypeOracle& oracle);

}  // namespace locbench
