#include <fmt/format.h>

#include "harness/runtimes/modules.hpp"
#include "harness/runtimes/scripts.hpp"

namespace locbench {
namespace {

bool is_module_path(std::string_view word) {
  return word.ends_with(".mjs") || word.ends_with(".js");
}

}  // namespace

bool is_only_a_module(std::string_view layout) {
  return find_subject("spans", layout) == nullptr &&
         std::ranges::any_of(built_in_layouts(),
                             [&](const BuiltIn& one) { return one.about.name == layout; });
}

ModuleChoice::ModuleChoice(Names& layouts) {
  for (const std::string& word : layouts) {
    if (!is_module_path(word)) continue;
    if (std::error_code error; !std::filesystem::is_regular_file(word, error)) {
      throw InputError(fmt::format("--layouts {}: no such file; check the path", word));
    }
    if (std::ranges::count(own_paths_, word) == 0) own_paths_.push_back(word);
  }
  std::erase_if(layouts, is_module_path);
  const auto named = [&](std::string_view name) { return std::ranges::count(layouts, name) > 0; };
  for (const BuiltIn& layout : built_in_layouts()) {
    if (layouts.empty() ? layout.not_advised.empty() : named("all") || named(layout.about.name))
      add(layout.about.name);
  }
  needs_v8_ = std::erase_if(layouts, is_only_a_module) > 0 || !own_paths_.empty();
}

void ModuleChoice::add(std::string_view name) { built_in_.emplace_back(name); }

ModulePlan ModuleChoice::plan() const {
  ModulePlan plan;
  for (const BuiltIn& layout : built_in_layouts()) {
    std::string file(layout.about.name);
    if (!layout.has_module || (file != "none" && std::ranges::count(built_in_, file) == 0))
      continue;
    std::ranges::replace(file, '-', '_');
    plan.modules.push_back({home_folder() / "layouts/javascript" / (file + ".mjs")});
  }
  for (const std::string& path : own_paths_) plan.modules.push_back({path, true});
  return plan;
}

}  // namespace locbench
