// What line tables would take for a program's input. Counting lines needs no lexer.
#pragma once

#include <cstdint>
#include <set>
#include <string_view>

#include "corpora/input/load.hpp"

namespace locbench {

struct TextCounts {
  void add(std::string_view text) {
    ++files;
    bytes += text.size();
    lines += count_lines(text);
  }

  uint64_t files = 0;
  uint64_t bytes = 0;
  uint64_t lines = 0;
  /// Inputs whose lines can't be counted: pipes, and files that are gone.
  uint64_t gone_files = 0;
};

/// Of the files that a program read. Binary files and the system's settings are no input.
TextCounts count_text_files(const std::set<std::string_view>& paths);

}  // namespace locbench
