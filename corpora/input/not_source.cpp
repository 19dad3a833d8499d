#include <algorithm>
#include <fstream>

#include "corpora/input/plan.hpp"

namespace locbench {
namespace {

std::string opening_of(const std::filesystem::path& path) {
  std::string text(4096, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), std::ssize(text));
  text.resize(file.gcount());
  return text;
}

/// After make's comments, it opens with a file's name and, among further names, a colon. D opens
/// with a comment, or with a word that has no point or slash, as in `import std.stdio : writeln;`
/// and `extern(C):`.
bool opens_with_make_rule(std::string_view text) {
  while (text.starts_with('#') || text.starts_with('\r') || text.starts_with('\n'))
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  for (const std::string_view comment : {"//", "/*", "/+"}) {
    if (text.starts_with(comment)) return false;
  }
  // In a rule, a backslash stands before a space in a name.
  const std::string_view first = text.substr(0, text.find_first_of(" \t\r\n:"));
  const size_t mark = text.find_first_of(":;(){}=\"");
  return first.find_first_of("./\\") != first.npos && mark != text.npos && text[mark] == ':';
}

}  // namespace

std::string_view not_source(const std::filesystem::path& path) {
  if (path.extension() == ".d" &&
      (path.stem().extension() == ".o" || opens_with_make_rule(opening_of(path)))) {
    return "with a compiler's dependency rules";
  }
  if (path.extension() == ".ts" && opening_of(path).starts_with("<?xml"))
    return "with Qt's translations";
  return {};
}

}  // namespace locbench
