// The options of `run`, and the plan that they make. Each function throws InputError.
#pragma once

#include "harness/cli/inputs.hpp"
#include "harness/cli/selection.hpp"
#include "harness/runtimes/modules.hpp"
#include "harness/studies/run.hpp"

namespace locbench {

struct RunOptions {
  Names corpora;
  std::optional<std::string> output;
  bool force = false;
  Selection selection;
  Names allocators{"glibc"};
  Names runtimes;
  Names probes;
  std::string traces;
  bool classes = false;
  bool quick = false;
  ReadingOptions reading;
  std::optional<std::string> keep;
  std::optional<std::string> host;
  std::optional<std::string> compiler;
  std::optional<std::string> tables;
  std::string seed = "1";
  uint32_t rounds = 0;
  uint32_t time_limit = 600;
  /// The command line as it was given, after the program's name.
  Names arguments;
  /// What `--layouts` and the description name in JavaScript.
  ModuleChoice modules;
};

/// Also gives the options the settings of the compiler that they name.
RunPlan plan_of(RunOptions& options);

/// Also turns off the timing in C++, if the run is only for a compiler on V8.
V8Plan v8_plan_of(const RunOptions& options, RunPlan& plan, std::span<const Runtime> runtimes);

Context context_of(const RunOptions& options, const RunPlan& plan);

}  // namespace locbench
