// The summary of a layout that takes a line index, ending with the name of the one that it has.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>

#include "layouts/about.hpp"

namespace locbench {

class IndexedSummary {
 public:
  consteval IndexedSummary(std::string_view idea, const About& index) {
    for (const auto part :
         std::initializer_list<std::string_view>{idea, "; ", index.name, " index"}) {
      std::copy(part.begin(), part.end(), text_.begin() + size_);
      size_ += part.size();
    }
  }

  constexpr std::string_view view() const { return {text_.data(), size_}; }

 private:
  std::array<char, 120> text_{};
  size_t size_ = 0;
};

}  // namespace locbench
