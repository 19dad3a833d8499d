// A command-line option as a command or a study declares it, and the checks of the words that it is
// given. Only cli/parser.cpp knows the library that parses them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace locbench {

using Names = std::vector<std::string>;

struct Option {
  /// Words that commas separate. A plain `Names*` takes each argument whole.
  struct List {
    Names* words;
  };
  struct Number {
    uint32_t* value;
    uint32_t least;
    uint32_t most;
  };

  /// `--flag` or `-f,--flag`, or capitals for a positional argument.
  std::string name;
  /// What it holds before parsing is the default.
  std::variant<bool*, std::string*, std::optional<std::string>*, Names*, List, Number> target;
  std::string help;
  /// What the help calls its value. `FILE` on a string says that the command reads that file.
  std::string value_name;
  bool required = false;
  /// Earlier options that can't be given with it.
  Names excludes;
};

/// The place of `word` among the `known` names of a `kind` of thing. Throws InputError.
size_t choose(std::string_view kind, std::string_view word,
              std::span<const std::string_view> known);

/// Each place once, in order. `all` stands for all.
template <class Choice = size_t>
std::vector<Choice> choose_many(std::string_view kind, const Names& words,
                                std::span<const std::string_view> known) {
  std::vector<bool> named(known.size());
  for (const std::string& word : words) {
    if (word == "all") {
      named.assign(known.size(), true);
    } else {
      named[choose(kind, word, known)] = true;
    }
  }
  std::vector<Choice> choices;
  for (size_t place = 0; place < named.size(); ++place) {
    if (named[place]) choices.push_back(static_cast<Choice>(place));
  }
  return choices;
}

/// Decimal digits alone, up to `most`.
std::optional<uint64_t> whole_number(std::string_view word, uint64_t most);

}  // namespace locbench
