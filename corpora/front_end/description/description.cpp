#include "corpora/front_end/description/description.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "corpora/corpus.hpp"
#include "corpora/json/document.hpp"

namespace locbench {
namespace {

constexpr uint64_t format_version = 1;

void check_version(const Field& description) {
  const Field field = description["language"];
  if (!field) description.fail("not a language description, which begins with \"language\": 1");
  const uint64_t version = field.whole_number();
  if (version != format_version) {
    field.fail(fmt::format("format {} is not known: this locbench reads format {}{}", version,
                           format_version, version > format_version ? "; update locbench" : ""));
  }
}

std::string read_name(const Field& field) {
  std::string name = lower_case(field.characters(64));
  if (name.find_first_of("./\\,") != std::string::npos) {
    field.fail("a name holds no point, slash or comma");
  }
  return name;
}

std::string read_extension(const Field& field) {
  std::string extension = lower_case(field.text());
  if (extension.size() < 2 || extension[0] != '.' || extension.find('/') != std::string::npos) {
    field.fail("an extension is a point and the end of a file's name, such as \".rs\"");
  }
  return extension;
}

void read_jsx(const Field& field, const Vocabulary& vocabulary, Language& language) {
  field.allow({"not_in"});
  const auto is_operator = [&](const char* mark) { return vocabulary.kinds().contains(mark); };
  if (!language.lexicon.has_regex || language.lexicon.template_open != '{' ||
      !std::ranges::all_of(std::array{"<", ">", "/", "=", "{", "}"}, is_operator)) {
    field.fail(
        "it needs \"regex\", a string whose \"interpolation\" ends with {, and the operators < > / "
        "= { }");
  }
  auto plain = std::make_shared<Language>(language);
  index_vocabulary(vocabulary, *plain);
  language.without_markup = std::move(plain);
  for (const Field& extension : field["not_in"].items())
    language.extensions_without_markup.push_back(read_extension(extension));
  language.lexicon.has_markup = true;
}

}  // namespace

Language read_description(std::string_view text, std::string_view file) {
  const Document document(text, {file, "docs/languages.md"});
  const Field description = document.root();
  check_version(description);
  description.allow({"language",
                     "name",
                     "summary",
                     "aliases",
                     "extensions",
                     "ignore_case",
                     "names",
                     "numbers",
                     "comments",
                     "strings",
                     "regex",
                     "line_continuation",
                     "unicode_escapes",
                     "keywords",
                     "soft_keywords",
                     "joined_keywords",
                     "operators",
                     "operator_characters",
                     "jsx",
                     "grammar"});
  Language language{.name = read_name(description.required("name")),
                    .summary = description["summary"].text()};
  for (const Field& alias : description["aliases"].items()) {
    language.aliases.push_back(read_name(alias));
  }
  for (const Field& extension : description["extensions"].items()) {
    language.extensions.push_back(read_extension(extension));
  }
  read_names(description, language.lexicon);
  Vocabulary vocabulary(language);
  for (const Field& pair : description["joined_keywords"].items()) vocabulary.join(pair);
  read_grammar(description, vocabulary, language.grammar);
  read_lexicon(description, vocabulary, language);
  if (const Field jsx = description["jsx"]) read_jsx(jsx, vocabulary, language);
  index_vocabulary(vocabulary, language);
  return language;
}

}  // namespace locbench
