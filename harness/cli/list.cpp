#include <fmt/format.h>

#include "corpora/input/catalogue.hpp"
#include "harness/cli/choices.hpp"

namespace locbench {
namespace {

void print_line(std::string_view name, std::string_view words) {
  fmt::print("{:<22} {}\n", name, words);
}

void list_entries(Study study, std::string_view prefix = "") {
  for (const Entry* entry : entries(study)) {
    print_line(entry->about.name, fmt::format("{}{}{}", prefix, entry->about.summary,
                                              entry->headline ? " (default)" : ""));
  }
}

void list_studies() {
  for (const Study study : {Study::children, Study::indexes, Study::retention, Study::types}) {
    list_entries(study, fmt::format("{}: ", study_names[raw(study)]));
  }
}

void list_languages() {
  const Languages languages;
  for (const Language* language : languages.all()) {
    print_line(language->name,
               fmt::format("{} ({})", language->summary, fmt::join(language->extensions, " ")));
  }
}

void list_corpora() {
  for (const CatalogueEntry& entry : catalogue()) {
    print_line(entry.name,
               fmt::format("{}{}", entry.summary, entry.is_default ? " (default)" : ""));
  }
}

}  // namespace

int list(const std::string& what) {
  constexpr auto lists =
      std::to_array<std::string_view>({"layouts", "indexes", "studies", "languages", "corpora"});
  choose("list", what, lists);
  if (what == "layouts") list_entries(Study::spans);
  if (what == "indexes") list_entries(Study::indexes);
  if (what == "studies") list_studies();
  if (what == "languages") list_languages();
  if (what == "corpora") list_corpora();
  return 0;
}

}  // namespace locbench
