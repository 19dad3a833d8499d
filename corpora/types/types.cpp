#include "corpora/types/types.hpp"

#include "corpora/types/dialects.hpp"

namespace locbench {

uint16_t TypeKinds::number(const std::string& kind) {
  const auto [place, fresh] = numbers_.try_emplace(kind, names.size());
  if (fresh && names.size() > UINT16_MAX) {
    throw InputError("the types have over 65,536 kinds of node; measure a part of the corpus");
  }
  if (fresh) names.push_back(kind);
  return place->second;
}

TypeCorpus types_of(const Corpus& corpus) {
  TypeCorpus types;
  for (const SourceFile& file : corpus.files) {
    auto [records, unread] = corpus.tape ? WrittenTypes{marked_types(file, types.kinds)}
                                         : written_types(file, types.kinds);
    if (types.unread == 0 && !unread.empty()) {
      types.first_unread_file = &file;
      types.first_unread = unread[0];
    }
    types.unread += unread.size();
    if (!records.empty()) types.modules.push_back({&file, std::move(records)});
  }
  return types;
}

}  // namespace locbench
