// Any text, in the language that its first byte picks, gives records that keep every promise, and
// the lexer restarts at every token.
#include <stdexcept>

#include "corpora/front_end/front_end.hpp"
#include "corpora/front_end/languages.hpp"
#include "corpora/front_end/lexer.hpp"
#include "corpora/input/encoding.hpp"
#include "corpora/promises.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  using namespace locbench;
  static const Languages plain(false);
  static const Languages with_trivia(true);
  if (size == 0) return 0;
  std::string text(bytes + 1, size - 1);
  if (decode(text, "")) return 0;
  const auto pick = static_cast<uint8_t>(bytes[0]);
  const auto languages = (pick % 2 == 0 ? plain : with_trivia).all();
  const SourceFile file = parse_file("", text, *languages[pick / 2 % languages.size()]);
  if (const std::string broken(broken_promise(file)); !broken.empty())
    throw std::logic_error(broken);
  for (const TokenRecord& token : file.tokens) {
    TokenRecord again;
    Lexer(*file.language, file.text.view(), token.span.start, token.state).next(again);
    if (again.span != token.span || again.kind != token.kind) throw std::logic_error("no restart");
  }
  return 0;
}
