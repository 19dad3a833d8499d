#include "corpora/types/types.hpp"

#include <algorithm>

#include "corpora/types/dialects.hpp"
#include "corpora/types/marked.hpp"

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
    TypeRecords records =
        corpus.tape ? marked_types(file, types.kinds) : written_types(file, types.kinds);
    if (!records.empty()) types.modules.push_back({&file, std::move(records)});
  }
  return types;
}

std::vector<std::string> outlines_of(std::span<const TypeRecord> records,
                                     std::span<const std::string> kinds) {
  // Backwards and mirrored, so that no text is ever copied into a parent's.
  std::vector<std::string> outlines;
  std::vector<std::pair<const TypeRecord*, uint32_t>> open;
  const auto write = [&](std::string_view text) {
    outlines.back().append(text.rbegin(), text.rend());
  };
  for (auto record = records.rbegin(); record != records.rend(); ++record) {
    if (open.empty()) outlines.emplace_back();
    const bool bare = record->arity == 0 && !record->name.empty();
    write(bare ? record->name : ")");
    if (!bare) open.emplace_back(&*record, record->arity);
    for (bool done = bare; !open.empty(); done = true) {
      auto& [parent, left] = open.back();
      if (done) write(" ");
      if (done ? --left > 0 : left > 0) break;
      write("(" + kinds[parent->kind] + (parent->name.empty() ? "" : " ") +
            std::string(parent->name));
      open.pop_back();
    }
  }
  for (std::string& outline : outlines) std::ranges::reverse(outline);
  std::ranges::reverse(outlines);
  return outlines;
}

}  // namespace locbench
