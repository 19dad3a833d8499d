#include "harness/measure/option.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/corpus.hpp"

namespace locbench {

size_t choose(std::string_view kind, std::string_view word,
              std::span<const std::string_view> known) {
  const auto found = std::ranges::find(known, word);
  if (found == known.end()) {
    throw InputError(fmt::format("unknown {} '{}'; use {}", kind, word, fmt::join(known, ", ")));
  }
  return found - known.begin();
}

std::optional<uint64_t> whole_number(std::string_view word, uint64_t most) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc() || end != word.end() || number > most) return std::nullopt;
  return number;
}

}  // namespace locbench
