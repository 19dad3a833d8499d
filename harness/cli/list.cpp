#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/front_end/languages.hpp"
#include "corpora/input/catalogue.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/selection.hpp"
#include "harness/results/metrics.hpp"
#include "harness/runtimes/modules.hpp"

namespace locbench {
namespace {

void print_line(std::string_view name, std::string_view words, bool is_default = false) {
  fmt::print("{:<22} {}{}\n", name, words, is_default ? " (default)" : "");
}

void list_subjects(std::string_view study, const std::string& prefix = "") {
  for (const Subject* subject : subjects_of(study)) {
    print_line(subject->about.name, prefix + std::string(subject->about.summary),
               subject->is_default);
  }
}

int list(const std::string& what) {
  choose("list", what,
         std::to_array<std::string_view>({"layouts", "modules", "indexes", "studies", "languages",
                                          "corpora", "metrics", "compilers"}));
  if (what == "layouts") list_subjects("spans");
  if (what == "modules") {
    for (const BuiltIn& layout : built_in_layouts()) {
      if (layout.has_module && layout.about.name != "none")
        print_line(layout.about.name, layout.about.summary, layout.not_advised.empty());
    }
  }
  if (what == "indexes") list_subjects("indexes");
  if (what == "studies") {
    for (const Study& study : std::span(all_studies()).subspan(1))
      list_subjects(study.name, std::string(study.name) + ": ");
  }
  if (what == "languages") {
    for (const Languages languages; const Language* language : languages.all()) {
      print_line(language->name,
                 fmt::format("{} ({})", language->summary, fmt::join(language->extensions, " ")));
    }
  }
  if (what == "corpora") {
    for (const CatalogueEntry& entry : catalogue())
      print_line(entry.name, entry.summary, entry.is_default);
  }
  if (what == "compilers") {
    for (const Preset& preset : presets()) print_line(preset.description.name, preset.summary);
  }
  if (what == "metrics") {
    for (const Metric& metric : metrics()) {
      print_line(metric.name,
                 fmt::format("{} Unit: {}{}. Gate group: {}.{}", metric.meaning, metric.unit,
                             metric.per.empty() ? "" : " per " + metric.per, metric.gate,
                             metric.column.empty() ? "" : " Column: " + metric.column + "."));
    }
  }
  return 0;
}

}  // namespace

Subcommand list_command() {
  const auto what = std::make_shared<std::string>();
  return {"list",
          "Name what there is, one a line",
          "Example:\n  locbench list layouts",
          {{"WHAT", what.get(),
            "layouts, modules (the layouts in JavaScript), indexes, studies, languages, corpora, "
            "metrics or compilers",
            "", true}},
          [what] { return list(*what); }};
}

}  // namespace locbench
