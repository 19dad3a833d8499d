#include "corpora/front_end/keystroke.hpp"

#include <cctype>
#include <string>

#include "corpora/front_end/lexer.hpp"

namespace locbench {
namespace {

std::string with_byte_doubled(std::string_view text, size_t after) {
  return std::string(text.substr(0, after)).append(text.substr(after - 1));
}

/// A longer name may be a keyword, or the prefix of a string.
bool lexes_alike(const SourceFile& file, const TokenRecord& token) {
  constexpr size_t lookahead = 16;
  const uint32_t width = token.span.width();
  const PaddedText typed(
      with_byte_doubled(file.text.view().substr(raw(token.span.start), width + lookahead), width));
  TokenRecord again;
  return Lexer(*file.language, typed.view()).next(again) && again.kind == token.kind &&
         again.span == Span{Offset{}, Offset{width + 1}};
}

}  // namespace

TokenEdit keystroke_in(const SourceFile& file, TokenId token) {
  return {token, file.tokens[raw(token)].span.end, 1};
}

std::optional<TokenEdit> random_keystroke(const SourceFile& file, bool lexed, Random& random) {
  for (int tries = 0; tries < 64 && !file.tokens.empty(); ++tries) {
    const auto id = static_cast<TokenId>(random.below(file.tokens.size()));
    const TokenRecord& token = file.tokens[raw(id)];
    if (token.symbol == 0 || token.span.width() == 0) continue;
    const auto last = static_cast<unsigned char>(file.text.view()[raw(token.span.end) - 1]);
    if (std::isalpha(last) != 0 && (!lexed || lexes_alike(file, token))) {
      return keystroke_in(file, id);
    }
  }
  return std::nullopt;
}

SourceFile after_keystroke(const SourceFile& file, const TokenEdit& edit) {
  const auto moved = [&](auto records) {
    for (auto& record : records) {
      for (Offset* offset : {&record.span.start, &record.span.end}) {
        if (*offset >= edit.end) *offset = Offset{raw(*offset) + edit.growth};
      }
    }
    return records;
  };
  SourceFile edited;
  edited.uri = file.uri;
  edited.text = PaddedText(with_byte_doubled(file.text.view(), raw(edit.end)));
  edited.language = file.language;
  edited.tokens = moved(file.tokens);
  edited.nodes = moved(file.nodes);
  edited.named = moved(file.named);
  for (NodeRecord& node : edited.nodes) {
    if (node.named.empty()) continue;
    node.named =
        std::span(edited.named).subspan(node.named.data() - file.named.data(), node.named.size());
  }
  return edited;
}

}  // namespace locbench
