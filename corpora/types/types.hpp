// The type expressions of a corpus. docs/studies.md says which they are.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "corpora/corpus.hpp"
#include "layouts/types/contract.hpp"

namespace locbench {

/// Numbers the kinds of nodes, such as `name` or `infix |`.
class TypeKinds {
 public:
  /// Throws InputError past 65,536 kinds.
  uint16_t number(const std::string& kind);

  std::vector<std::string> names;

 private:
  std::map<std::string, uint16_t> numbers_;
};

/// One type after another, each in post-order. Names are views of the file's text.
using TypeRecords = std::vector<TypeRecord>;

struct TypeCorpus {
  struct Module {
    const SourceFile* file;
    TypeRecords records;
  };

  TypeKinds kinds;
  /// The files that have a type.
  std::vector<Module> modules;
  /// How often a type should have started and no whole one could be read, and the first such place.
  uint64_t unread = 0;
  const SourceFile* first_unread_file = nullptr;
  Offset first_unread{};
};

TypeCorpus types_of(const Corpus& corpus);

}  // namespace locbench
