// Layouts as JavaScript modules, measured on a real V8. docs/contract.md has the method.
#pragma once

#include <array>
#include <chrono>
#include <filesystem>
#include <functional>
#include <vector>

#include "corpora/corpus.hpp"
#include "harness/advice/models.hpp"
#include "harness/advice/view.hpp"
#include "harness/results/results.hpp"

namespace locbench {

/// The span layouts in C++ and the modules of layouts/javascript/, each once. The baseline is
/// first.
Catalogue built_in_layouts();

struct ModulePlan {
  struct Module {
    std::filesystem::path path;
    bool is_own = false;
  };

  /// The baseline is first.
  std::vector<Module> modules;
  bool keeps_tokens = true;
  /// Whether to time collections and single queries.
  bool times_steps = true;
  std::vector<Scenario> scenarios;
  /// A smaller corpus is repeated, so that its heap is too large for the caches.
  uint64_t least_items = 100000;
  /// 0 is the default.
  uint32_t rounds = 0;
  uint64_t seed = 1;
  std::chrono::seconds time_limit{600};
  /// Gives the driver a job, and returns its figures. Both are JSON.
  std::function<std::string(const std::string&)> drive;
};

struct ModuleResults {
  std::vector<SubjectFacts> subjects;
  std::vector<Row> rows;
};

/// Throws InputError for a file that is no layout module.
ModuleResults measure_modules(Runtime runtime, const Corpus& corpus, const ModulePlan& plan);

/// For a terminal, of one runtime's rows.
std::string module_tables(std::span<const Row> rows);

}  // namespace locbench
