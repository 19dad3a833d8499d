#include "corpora/front_end/front_end.hpp"
#include "harness/studies/retention/project.hpp"

namespace locbench {

SourceFile with_lines_added(const SourceFile& file, uint32_t lines, bool replayed) {
  std::string text(file.text.view());
  text.insert(byte_order_mark_size(text), lines, '\n');
  if (!replayed) return parse_file(file.uri, std::move(text), *file.language);
  SourceFile moved;
  moved.uri = file.uri;
  moved.text = PaddedText(std::move(text));
  moved.language = file.language;
  const auto shifted = [&](auto records) {
    for (auto& record : records) {
      record.span = {Offset{raw(record.span.start) + lines}, Offset{raw(record.span.end) + lines}};
    }
    return records;
  };
  moved.tokens = shifted(file.tokens);
  moved.nodes = shifted(file.nodes);
  moved.named = shifted(file.named);
  for (NodeRecord& node : moved.nodes) {
    if (node.named.empty()) continue;
    node.named = {moved.named.data() + (node.named.data() - file.named.data()), node.named.size()};
  }
  return moved;
}

SourceFile head_of(const SourceFile& file, uint64_t items) {
  const size_t tokens = file.tokens.size() * items / items_of(file);
  size_t end = tokens < file.tokens.size() ? raw(file.tokens[tokens].span.start) : SIZE_MAX;
  if (weight_of(file) > std::max(items, items_of(file))) {
    const uint64_t most_bytes = file.text.view().size() * items / weight_of(file);
    const auto past = std::ranges::find_if(
        file.tokens, [&](const TokenRecord& token) { return raw(token.span.end) > most_bytes; });
    end = std::min<size_t>(end, past == file.tokens.begin() ? 0 : raw(past[-1].span.end));
  }
  return parse_file(file.uri, std::string(file.text.view().substr(0, end)), *file.language);
}

}  // namespace locbench
