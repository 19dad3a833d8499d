#include <algorithm>
#include <cctype>
#include <map>

#include "corpora/tape/normalise.hpp"

namespace locbench {
namespace {

bool is_word(std::string_view spelling) {
  return !spelling.empty() && std::isdigit(static_cast<uint8_t>(spelling[0])) == 0 &&
         std::ranges::all_of(spelling, [](uint8_t byte) {
           return std::isalnum(byte) != 0 || byte == '_' || byte == '$' || byte >= 0x80;
         });
}

/// FNV-1a, and never 0.
uint32_t symbol_of(std::string_view spelling) {
  uint32_t hash = 0x811C9DC5;
  for (const char byte : spelling) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x01000193;
  return std::max(hash, 1U);
}

void for_each_word(std::span<SourceFile> files, auto visit) {
  for (SourceFile& file : files) {
    for (TokenRecord& token : file.tokens) {
      const auto spelling = file.text.view().substr(raw(token.span.start), token.span.width());
      if (is_word(spelling)) visit(token, spelling);
    }
  }
}

}  // namespace

void find_symbols(std::span<SourceFile> files) {
  struct Kind {
    std::string_view first;
    bool varies = false;
  };
  std::map<uint16_t, Kind> kinds;
  for_each_word(files, [&](const TokenRecord& token, std::string_view spelling) {
    auto& [first, varies] = kinds.try_emplace(token.kind, spelling).first->second;
    const auto folded = [](uint8_t byte) { return std::tolower(byte); };
    varies = varies || !std::ranges::equal(first, spelling, {}, folded, folded);
  });
  for_each_word(files, [&](TokenRecord& token, std::string_view spelling) {
    if (kinds[token.kind].varies) token.symbol = symbol_of(spelling);
  });
}

}  // namespace locbench
