#include "harness/cli/compiler_option.hpp"

#include <fmt/format.h>

#include "harness/cli/module_option.hpp"
#include "harness/runtimes/modelling.hpp"

namespace locbench {
namespace {

ItemFacts item_facts(const About& about, const EmbeddedSize& size, bool is_node) {
  ItemFacts facts{size.bytes, size.align};
  const bool shaped = mean_bytes(about, Runtime::v8, Trap::none) > 0;
  if (!shaped || !fitness_of_shapes(about).has_figures()) return facts;
  for (size_t runtime = 0; runtime < runtime_names.size(); ++runtime) {
    facts.managed.emplace_back(
        runtime_names[runtime],
        cost_of(managed_shape(about, is_node), static_cast<Runtime>(runtime)).bytes);
  }
  return facts;
}

std::optional<SpanFacts> span_facts(const Study& study, const Subject& subject) {
  constexpr std::array units{"none", "bytes", "columns"};
  if (study.name != "spans" || !subject.storage) return std::nullopt;
  const LayoutStorage& storage = *subject.storage;
  return SpanFacts{item_facts(subject.about, storage.token, false),
                   item_facts(subject.about, storage.node, true), units.at(raw(storage.offsets)),
                   subject.is_own};
}

}  // namespace

CompilerDescription read_compiler_option(const std::string& file_or_preset, bool has_own_modules) {
  const auto has_layout = [&](const CompilerDescription& compiler) {
    const Subject* subject = find_subject("spans", compiler.present);
    if (subject != nullptr) return !subject->is_baseline && subject->peer == nullptr;
    // The name of a user's module isn't known until it has run.
    return compiler.is_on_v8() && (has_own_modules || is_only_a_module(compiler.present));
  };
  return read_compiler(file_or_preset, {runtime_names.begin(), runtime_names.end()}, has_layout);
}

std::string described_setting(std::string_view option, const std::optional<std::string>& given,
                              std::string_view key, std::string_view described) {
  if (given && *given != described) {
    throw InputError(
        fmt::format("{} {} contradicts \"{}\" in the description of the compiler, which means {}; "
                    "leave {} out, "
                    "or change the description",
                    option, *given, key, described, option));
  }
  return std::string(described);
}

void add_compiler(RunPlan& plan, const CompilerDescription& compiler) {
  if (plan.studies[0]->name != "spans" || !plan.meters.heap) {
    throw InputError(
        "--compiler needs the study spans and the meter heap; add them to --studies and --meters");
  }
  const Subject* present = find_subject("spans", compiler.present);
  if (present != nullptr && std::ranges::count(plan.subjects, present) == 0) {
    const auto after = std::ranges::find_if(plan.subjects, [&](const Subject* subject) {
      return subject->study != present->study || subject->order > present->order;
    });
    plan.subjects.insert(after, present);
  }
  plan.compiler = compiler;
}

std::vector<SubjectFacts> subject_facts(const RunPlan& plan) {
  std::vector<SubjectFacts> facts;
  for (const Study* study : plan.studies) {
    for (const Subject* subject : plan.subjects_of(*study)) {
      facts.push_back({std::string(study->name), subject->about, study->counts_above_baseline,
                       span_facts(*study, *subject)});
    }
  }
  return facts;
}

}  // namespace locbench
