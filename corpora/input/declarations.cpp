#include <array>
#include <string_view>

#include "corpora/input/generators.hpp"
#include "corpora/random.hpp"

namespace locbench {
namespace {

constexpr size_t declarations_bytes = 24'000;
constexpr int deepest = 3;

/// `T` stands for a type, `N` for the name of one, and `n` for that of a member.
constexpr auto members = std::to_array<std::string_view>(
    {"n: T;", "n?: T;", "readonly n: T;", "n(): T;", "n(n: T): T;", "n(n: T, n?: T): T;"});
constexpr auto compounds =
    std::to_array<std::string_view>({"T | null", "N | N | N", "N[]", "N<T>", "N<T, T>",
                                     "((n: T) => T)", "{ n: T; n?: T }", "[T, T]"});
constexpr auto primitives =
    std::to_array<std::string_view>({"string", "number", "boolean", "void", "any"});
constexpr auto stems = std::to_array<std::string_view>(
    {"Node", "Event", "Buffer", "Stream", "Range", "Token", "Scope", "Layer", "Image", "Query",
     "Frame", "Socket", "Handle", "Options", "Result", "Listener"});

class Declarations {
 public:
  explicit Declarations(uint64_t seed) : random_(seed) {}

  std::string text() && {
    while (text_.size() < declarations_bytes) {
      text_ += "interface ";
      write("N {\n", 0);
      for (uint64_t left = 1 + random_.below(12); left > 0; --left) {
        text_ += "  ";
        write(pick(members), 0);
        text_ += '\n';
      }
      text_ += "}\n\n";
    }
    return std::move(text_);
  }

 private:
  /// The early ones more often, as with real names.
  std::string_view pick(const auto& choices) {
    return choices[random_.below(1 + random_.below(choices.size()))];
  }

  void write(std::string_view pattern, int depth) {
    for (size_t at = 0; at < pattern.size(); ++at) {
      const bool alone = (at == 0 || !is_letter(pattern[at - 1])) &&
                         (at + 1 == pattern.size() || !is_letter(pattern[at + 1]));
      if (alone && pattern[at] == 'T') {
        const uint64_t form = random_.below(depth < deepest ? 10 : 7);
        write(form < 4 ? pick(primitives) : form < 7 ? "N" : pick(compounds), depth + 1);
      } else if (alone && (pattern[at] == 'N' || pattern[at] == 'n')) {
        text_ += pattern[at] == 'n' ? "on" : "";
        for (uint64_t left = 1 + random_.below(3); left > 0; --left) text_ += pick(stems);
      } else {
        text_ += pattern[at];
      }
    }
  }

  static bool is_letter(char byte) { return byte >= 'a' && byte <= 'z'; }

  Random random_;
  std::string text_;
};

}  // namespace

std::string generate_declarations(uint64_t seed) { return Declarations(seed).text(); }

}  // namespace locbench
