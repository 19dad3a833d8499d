#include "harness/cli/run_options.hpp"

#include <fmt/format.h>

#include "harness/measure/context.hpp"
#include "harness/results/migration.hpp"
#include "harness/runtimes/probe.hpp"

namespace locbench {
namespace {

constexpr std::array<std::string_view, 2> keep_names{"tokens+nodes", "nodes"};
constexpr std::array<std::string_view, 2> host_names{"arrays", "objects"};

/// The setting that the description gives, unless its option was given another.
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

void take_settings(RunOptions& options, const CompilerDescription& compiler) {
  options.keep =
      described_setting("--keep", options.keep, "token", keep_names[compiler.token ? 0 : 1]);
  options.host = described_setting("--host", options.host, "storage",
                                   host_names[compiler.has_objects ? 1 : 0]);
  if (options.reading.trivia && !compiler.trivia) {
    throw InputError(
        "--trivia contradicts the description of the compiler; give it \"trivia\": true");
  }
  options.reading.trivia = compiler.trivia;
  if (compiler.managed) options.runtimes.emplace_back(runtime_names[raw(*compiler.managed)]);
  options.modules.add(compiler.present);
}

/// The words of `--scenarios`.
Names named_scenarios(const Study& study) {
  const auto option = std::ranges::find(study.options, "--scenarios", &Option::name);
  return option != study.options.end() ? *std::get<Option::List>(option->target).words : Names{};
}

/// Makes the plan measure the present layout.
void add_compiler(RunPlan& plan, const CompilerDescription& compiler, bool has_own_modules) {
  if (plan.studies[0]->name != "spans" || !plan.meters.heap) {
    throw InputError(
        "--compiler needs the study spans and the meter heap; add them to --studies and --meters");
  }
  const Subject* present = find_subject("spans", compiler.present);
  // The name of a user's module isn't known until it has run.
  if (present != nullptr
          ? present->is_baseline || present->peer != nullptr
          : !compiler.is_on_v8() || !(has_own_modules || is_only_a_module(compiler.present))) {
    throw InputError(
        fmt::format("{}: present: \"{}\" is not a layout that stores locations; name one from "
                    "`locbench list layouts`, or add your own with LAYOUT=mine.hpp or, for V8, "
                    "LAYOUT=mine.mjs (see docs/compiler.md)",
                    compiler.name, compiler.present));
  }
  if (present != nullptr && std::ranges::count(plan.subjects, present) == 0) {
    const auto after = std::ranges::find_if(plan.subjects, [&](const Subject* subject) {
      return subject->study != present->study || subject->order > present->order;
    });
    plan.subjects.insert(after, present);
  }
  plan.compiler = compiler;
}

}  // namespace

V8Plan v8_plan_of(const RunOptions& options, RunPlan& plan, std::span<const Runtime> runtimes) {
  V8Plan v8{.modules = options.modules.plan(),
            .required = options.modules.needs_v8() ||
                        (plan.compiler && is_only_a_module(plan.compiler->present))};
  // A run for all runtimes is for their models.
  const bool is_for_v8 = plan.compiler && plan.compiler->is_on_v8();
  const bool is_for_all = runtimes.size() >= runtimes_that_mean_all && !is_for_v8;
  if (!v8.required && (!plan.meters.time || is_for_all)) return {};
  std::ranges::copy_if(runtimes, std::back_inserter(v8.runtimes), is_v8);
  if (v8.required) std::ranges::for_each(v8.runtimes, program_of);
  // The preset for V8 is a language server.
  Names scenarios = named_scenarios(*plan.studies[0]);
  scenarios.emplace_back(
      scenario_names[raw(plan.compiler ? plan.compiler->workload : Scenario::editor)]);
  if (plan.meters.time) {
    v8.modules.scenarios = choose_many<Scenario>("scenario", scenarios, scenario_names);
  }
  v8.modules.times_steps = plan.meters.time;
  v8.modules.keeps_tokens = plan.settings.keeps_tokens;
  v8.modules.rounds = plan.rounds;
  v8.modules.seed = plan.seed;
  v8.modules.time_limit = plan.time_limit;
  if (is_for_v8 && plan.studies.size() == 1) {
    plan.meters.time = plan.meters.resident = false;
  }
  return v8;
}

RunPlan plan_of(RunOptions& options) {
  options.modules = ModuleChoice(options.selection.layouts);
  options.selection.with_spans = options.compiler || options.modules.needs_v8();
  RunPlan plan = choose_plan(options.selection);
  if (options.compiler) {
    const CompilerDescription compiler = read_compiler(*options.compiler);
    take_settings(options, compiler);
    add_compiler(plan, compiler, !options.modules.own_paths().empty());
  }
  const auto runtimes = choose_many<Runtime>("runtime", options.runtimes, runtime_names);
  if (options.modules.needs_v8() && std::ranges::none_of(runtimes, is_v8)) {
    options.runtimes.emplace_back("v8");
  }
  plan.arguments = options.arguments;
  plan.settings = {
      options.reading.chosen_encoding(),
      choose("--keep", options.keep.value_or("tokens+nodes"), keep_names) == 0,
      static_cast<ItemStorage>(choose("--host", options.host.value_or("arrays"), host_names))};
  plan.allocators = choose_many<Allocator>("allocator", options.allocators, allocator_names);
  if ((plan.meters.instructions || plan.meters.heaptrack) && !plan.uses(Allocator::glibc)) {
    throw InputError(
        "instructions and heaptrack are measured under glibc; add that to --allocators");
  }
  if (!options.runtimes.empty() && (!plan.meters.heap || !plan.studies[0]->counts_above_baseline)) {
    throw InputError(
        "--runtimes models the heap of layouts; it needs the meter heap and the study spans");
  }
  plan.traces = options.traces.empty()
                    ? std::filesystem::path(options.output.value_or("")).parent_path() / "traces"
                    : std::filesystem::path(options.traces);
  const auto seed = whole_number(options.seed, std::numeric_limits<uint32_t>::max());
  if (!seed) {
    throw InputError(fmt::format("--seed '{}' is not a whole number below 2^32", options.seed));
  }
  plan.seed = *seed;
  plan.rounds = options.rounds;
  plan.quick = options.quick;
  plan.time_limit = std::chrono::seconds(options.time_limit);
  return plan;
}

Context context_of(const RunOptions& options, const RunPlan& plan) {
  Names meters;
  for (const auto& [name, on] : meter_switches) {
    if (plan.meters.*on) meters.emplace_back(name);
  }
  Names allocators;
  for (const Allocator allocator : plan.allocators)
    allocators.emplace_back(allocator_names[raw(allocator)]);
  Context context{{"encoding", options.reading.encoding},
                  {"seed", plan.seed},
                  {"method", method_version},
                  {"keep", std::string(keep_names[plan.settings.keeps_tokens ? 0 : 1])},
                  {"host", std::string(host_names[raw(plan.settings.storage)])},
                  {"trivia", options.reading.trivia},
                  {"meters", meters},
                  {"allocators", allocators}};
  if (plan.compiler) context["description"] = plan.compiler->name;
  context.merge(build_context());
  return context;
}

}  // namespace locbench
