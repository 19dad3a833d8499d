// Seeded tapes with every kind of untidiness, for tests.
#pragma once

#include <array>
#include <sstream>
#include <string>

#include <fmt/format.h>

#include "corpora/random.hpp"
#include "corpora/tape/reader.hpp"

namespace locbench {

inline Corpus tape_of(const std::string& text, bool trivia = false) {
  std::istringstream lines(text);
  return read_tape(lines, {"t", text.size(), trivia, [](const std::string& path) -> std::string {
                             throw InputError(path + " is missing");
                           }});
}

inline std::string untidy_tape(Random& random) {
  constexpr std::array pieces{"a", "bc", " ", "   ", "é", "😀", "\\n", "\\r\\n", "\\r"};
  constexpr std::array units{"utf-8", "utf-16", "utf-32"};
  std::string text = random.below(4) == 0 ? "\\uFEFF" : "";
  const uint64_t length = random.below(random.below(4) == 0 ? 6 : 300);
  for (uint64_t i = 0; i < length; ++i) text += pieces[random.below(pieces.size())];
  const auto ends = [&](uint64_t widest, const char* between) {
    const uint64_t start = random.below(length * 3 / 2 + 2);
    if (random.below(8) > 0)
      return fmt::format("{}{}{}", start, between, start + random.below(widest));
    return fmt::format("[{},{}]{}[{},{}]", start / 4, random.below(5), between,
                       start / 4 + random.below(2), random.below(9));
  };
  const auto span = [&](uint64_t widest) {
    return random.below(12) == 0 ? "" : R"(,"start":)" + ends(widest, R"(,"end":)");
  };
  std::string tape = fmt::format(R"({{"tape":1,"unit":"{}"}})"
                                 "\n"
                                 R"({{"file":"a","text":"{}"}})"
                                 "\n",
                                 units[random.below(units.size())], text);
  for (uint64_t left = random.below(length + 2); left > 0; --left) {
    tape += fmt::format(R"({{"token":"t{}"{}}})"
                        "\n",
                        random.below(40), span(4));
  }
  for (uint64_t id = random.below(length / 2 + 3); id-- > 0;) {
    const bool root = id == 0 || random.below(60) == 0;
    tape +=
        fmt::format(R"({{"node":"n","id":{},"parent":{}{},"children":{{"a":[{}],"b":null}}}})"
                    "\n",
                    id, root ? "null" : std::to_string(random.below(id)), span(12), ends(4, ","));
  }
  return tape;
}

}  // namespace locbench
