#include <array>
#include <string_view>

#include "corpora/input/generators.hpp"
#include "corpora/random.hpp"

namespace locbench {
namespace {

/// `@` stands for a name, `%` for a string and `#` for a number.
constexpr auto statements = std::to_array<std::string_view>({
    "var @=@(@,%);",
    "function @(@,@){return @.@+@*#}",
    "if(@>#&&!@){@.@(%)}else{@=#}",
    "for(let i=0;i<@.length;i++){@[i]=@(i,#)}",
    "@.@={@:%,@:[#,#,@]};",
    "@=@===%?@.@:null;",
});
constexpr auto names =
    std::to_array<std::string_view>({"a", "b", "e", "n", "r", "t", "key", "node", "push", "value",
                                     "index", "options", "callback", "größe", "名前", "𝑥"});
constexpr auto strings =
    std::to_array<std::string_view>({"\"id\"", "\"click\"", "\"object\"", "\"not found\"",
                                     "\"déjà vu\"", "\"ошибка\"", "\"€ 合計\"", "\"done 🎉\""});

std::string statement(Random& random) {
  const auto pick = [&](const auto& choices) { return choices[random.below(choices.size())]; };
  std::string text;
  for (const char mark : pick(statements)) {
    switch (mark) {
      case '@':
        text += pick(names);
        break;
      case '%':
        text += pick(strings);
        break;
      case '#':
        text += std::to_string(random.below(1000));
        break;
      default:
        text += mark;
    }
  }
  return text;
}

}  // namespace

std::string generate_long_line(uint64_t seed) {
  Random random(seed);
  std::string text;
  for (std::string next; text.size() + next.size() <= long_line_bytes; next = statement(random)) {
    text += next;
  }
  text.resize(long_line_bytes, ' ');
  return text;
}

}  // namespace locbench
