// What the reader made of a tape's untidy items, counted by kind.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace locbench {

struct TapeChanges {
  uint64_t past_the_end = 0;
  uint64_t inside_a_character = 0;
  uint64_t reversed = 0;
  uint64_t tokens_out_of_order = 0;
  uint64_t repeated_tokens = 0;
  uint64_t overlapping_tokens = 0;
  uint64_t snapped_to_tokens = 0;
  uint64_t outside_the_parent = 0;
  uint64_t overlapping_nodes = 0;
  uint64_t added_roots = 0;
  uint64_t added_tokens = 0;
  uint64_t trivia_left_out = 0;
  // These stay as they are, and are charged.
  uint64_t zero_width = 0;
  uint64_t synthetic = 0;

  std::vector<std::pair<std::string, uint64_t>> named() const {
    return {{"past_the_end", past_the_end},
            {"inside_a_character", inside_a_character},
            {"reversed", reversed},
            {"tokens_out_of_order", tokens_out_of_order},
            {"repeated_tokens", repeated_tokens},
            {"overlapping_tokens", overlapping_tokens},
            {"snapped_to_tokens", snapped_to_tokens},
            {"outside_the_parent", outside_the_parent},
            {"overlapping_nodes", overlapping_nodes},
            {"added_roots", added_roots},
            {"added_tokens", added_tokens},
            {"trivia_left_out", trivia_left_out},
            {"zero_width", zero_width},
            {"synthetic", synthetic}};
  }
};

}  // namespace locbench
