// Reads a language description, format 1. docs/languages.md is its manual.
#pragma once

#include <span>
#include <string_view>

#include "corpora/front_end/description/vocabulary.hpp"
#include "corpora/front_end/language.hpp"
#include "corpora/json/field.hpp"

namespace locbench {

/// `file` is for messages. Throws InputError.
Language read_description(std::string_view json, std::string_view file);

/// The text of each file in languages/.
std::span<const std::string_view> built_in_descriptions();

// The steps of read_description, in their order.
void read_names(const Field& description, Lexicon& lexicon);
void read_grammar(const Field& description, Vocabulary& vocabulary, Grammar& grammar);
void read_lexicon(const Field& description, Vocabulary& vocabulary, Language& language);
void index_vocabulary(const Vocabulary& vocabulary, Language& language);

/// The node that spells `text` after `from`, added if need be. Letters may match in either case.
uint16_t add_path(SymbolTrie& trie, uint16_t from, std::string_view text, bool any_case);

}  // namespace locbench
