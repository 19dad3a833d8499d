// A way to store types, as the harness sees it. A virtual call starts a whole loop.
#pragma once

#include <string>
#include <vector>

#include "harness/measure/subjects/query.hpp"
#include "harness/measure/subjects/subject.hpp"
#include "layouts/types/type_tree.hpp"

namespace locbench {

inline constexpr std::string_view types_study = "types";

/// What every subject compacts: each module's types as plain trees.
using TypeModules = std::vector<PlainTree::Module>;

inline PlainTree::Module trees_of(std::span<const TypeRecord> records) {
  PlainTree plain;
  PlainTree::Writer writer(plain);
  for (const TypeRecord& record : records) writer.add(record);
  return writer.finish();
}

/// Of a type's records, locations aside.
inline uint64_t fold(const TypeRecord& record) {
  return record.kind + (uint64_t{record.arity} << 16) + (record.name.size() << 32);
}

/// A Query names a type by its module in `file` and its number in `item`.
class TypeInstance : public Instance {
 public:
  virtual Locations locations() const = 0;

  /// Compacts all modules, and seals.
  virtual void build(const TypeModules& modules) = 0;

  /// Compacts a module again, and then drops its old form. It doesn't seal.
  virtual void replace(uint32_t module, const PlainTree::Module& types) = 0;
  virtual void seal() = 0;

  /// Adds each type to `trees`, which has room.
  virtual void decompact(std::span<const Query> types,
                         std::vector<PlainTree::Type>& trees) const = 0;
  /// The queries are pairs. The checksum tells which were equal.
  virtual uint64_t compare(std::span<const Query> pairs) const = 0;
  /// All of a module's. Their names are views of what the instance holds.
  virtual std::vector<TypeRecord> records(uint32_t module) const = 0;
  /// How many it holds.
  virtual int64_t nodes() const = 0;

  /// In CBOR. Where there is one more than there are modules, the first is the shared table.
  virtual std::vector<std::string> files() const = 0;
  /// Into an instance that has built nothing. `names` are for messages, and may be empty.
  virtual void load(std::span<const std::string> files, std::span<const std::string> names) = 0;
};

/// What `compare` adds for the pair that starts at `place`.
inline uint64_t fold_pair(size_t place, bool equal) { return equal ? place * place + 1 : 0; }

}  // namespace locbench
