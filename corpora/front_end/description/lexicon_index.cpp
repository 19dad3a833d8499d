// Turns a vocabulary into the lexer's hash table, trie and first-byte table.
#include <algorithm>
#include <bit>
#include <cctype>
#include <random>

#include "corpora/front_end/description/description.hpp"
#include "corpora/front_end/literals.hpp"

namespace locbench {
namespace {

bool place_keywords(KeywordTable& table) {
  std::ranges::fill(table.slots, 0);
  for (size_t entry = 1; entry < table.entries.size(); ++entry) {
    uint16_t& slot = table.slots[table.hash(table.entries[entry].word) >> table.shift];
    if (slot != 0) return false;
    slot = static_cast<uint16_t>(entry);
  }
  return true;
}

/// With n^2 / 8 slots for n keywords, one pair of multipliers in e^4 gives no collision.
void find_perfect_hash(KeywordTable& table) {
  const size_t count = table.entries.size();
  table.slots.resize(std::bit_ceil(std::max<size_t>(count * count / 8, 64)));
  table.shift = 64 - std::countr_zero(table.slots.size());
  std::mt19937_64 random(count);
  do {
    table.multipliers = {random() | 1, random() | 1};
  } while (!place_keywords(table));
}

/// Hands each node's longest operator and opener down to the nodes that have none of their own.
/// A node is always added after its parent.
void inherit_matches(SymbolTrie& trie) {
  for (size_t node = SymbolTrie::root; node < trie.edges.size(); ++node) {
    const SymbolTrie::Match& above = trie.matches[node];
    for (const uint16_t child : trie.edges[node]) {
      if (child == 0) continue;
      SymbolTrie::Match& match = trie.matches[child];
      if (match.width == 0) std::tie(match.kind, match.width) = std::tie(above.kind, above.width);
      if (match.opener_width != 0) continue;
      std::tie(match.opener, match.opener_width) = std::tie(above.opener, above.opener_width);
    }
  }
}

bool depends_on_context(const Lexicon& lexicon, char first) {
  return (first == '/' && lexicon.has_regex) || (first == '<' && lexicon.has_markup) ||
         first == lexicon.continuation || first == lexicon.template_open ||
         first == lexicon.template_close || (lexicon.has_unicode_escapes && first == '/') ||
         lexicon.operator_part.has(first);
}

void add_operator(Lexicon& lexicon, std::string_view spelling, uint16_t kind) {
  const uint16_t node = add_path(lexicon.symbols, SymbolTrie::root, spelling, lexicon.ignore_case);
  SymbolTrie::Match& match = lexicon.symbols.matches[node];
  match.kind = kind;
  match.width = static_cast<uint8_t>(spelling.size());
  match.settled = match.opener_width == 0 && !depends_on_context(lexicon, spelling[0]);
}

Lead lead_of(const Lexicon& lexicon, uint8_t code) {
  const auto byte = static_cast<char>(code);
  if (is_line_end(byte)) return Lead::line_end;
  if (blanks.has(byte)) return Lead::blank;
  if (code >= 0x80 || std::isalpha(code) != 0) return Lead::name;
  if (std::isdigit(code) != 0) return Lead::digit;
  const SymbolTrie& trie = lexicon.symbols;
  const uint16_t node = trie.step(SymbolTrie::root, byte);
  if (node == 0 && lexicon.name_start.has(byte) && !depends_on_context(lexicon, byte)) {
    return Lead::name;
  }
  const bool leaf = std::ranges::all_of(trie.edges[node], [](uint16_t next) { return next == 0; });
  return leaf && trie.matches[node].settled ? Lead::single : Lead::symbol;
}

}  // namespace

uint16_t add_path(SymbolTrie& trie, uint16_t from, std::string_view text, bool any_case) {
  for (const char byte : text) {
    const int code = any_case ? std::tolower(byte) : byte;
    if (trie.edges[from][code] == 0) {
      trie.edges[from][code] = static_cast<uint16_t>(trie.edges.size());
      trie.edges.emplace_back();
      trie.matches.emplace_back();
    }
    const uint16_t next = trie.edges[from][code];
    uint16_t& capital = trie.edges[from][std::toupper(code)];
    if (any_case && capital == 0) capital = next;
    from = next;
  }
  return from;
}

void index_vocabulary(const Vocabulary& vocabulary, Language& language) {
  Lexicon& lexicon = language.lexicon;
  lexicon.keywords.entries.emplace_back();
  for (const auto& [spelling, kind] : vocabulary.kinds()) {
    const Syntax& syntax = language.grammar.syntax[kind];
    if (!syntax.word) {
      add_operator(lexicon, spelling, kind);
      continue;
    }
    if (spelling.find(' ') != std::string::npos) continue;
    lexicon.keywords.entries.push_back({Word::of(spelling), kind, syntax.role == Role::name});
  }
  find_perfect_hash(lexicon.keywords);
  inherit_matches(lexicon.symbols);
  for (size_t code = 0; code < lexicon.leads.size(); ++code) {
    lexicon.leads[code] = lead_of(lexicon, static_cast<uint8_t>(code));
    lexicon.single_kinds[code] =
        lexicon.symbols.matches[lexicon.symbols.edges[SymbolTrie::root][code]].kind;
  }
}

}  // namespace locbench
