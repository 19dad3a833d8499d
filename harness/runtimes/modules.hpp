// Layouts as JavaScript modules, measured on a real V8. docs/contract.md has the method.
#pragma once

#include <chrono>
#include <filesystem>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "corpora/corpus.hpp"
#include "harness/advice/models.hpp"
#include "harness/advice/view.hpp"
#include "harness/measure/option.hpp"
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
};

/// Adds the rows and the new subjects to `results`. Where the runtime isn't installed and need not
/// be, it says that nothing was timed. Throws InputError for a file that is no layout module.
void add_modules(Results& results, Runtime runtime, const Corpus& corpus, const ModulePlan& plan,
                 bool required);

/// A seeded sample of the corpus's files, with about `most_items` tokens and nodes at most. A file
/// that is larger by itself is cut short. Adds the sample's size to `items`.
nlohmann::json module_files(const Corpus& corpus, uint64_t most_items, uint64_t seed,
                            uint64_t& items);

/// Each has a `name` and its `files`.
nlohmann::json module_edge_cases();

/// The JavaScript modules that `--layouts` names, and their measurement for `run`, `probe` and
/// `heap`.
class ModuleChoice {
 public:
  ModuleChoice() = default;
  /// Takes out of `layouts` what C++ doesn't have: the paths of modules, and the names of the
  /// layouts that are only modules. Throws InputError for a missing file.
  explicit ModuleChoice(Names& layouts);

  /// If there is a built-in module of that name.
  void add(std::string_view name);

  /// Something was asked for that only V8 can measure.
  bool needs_v8() const { return needs_v8_; }
  const Names& own_paths() const { return own_paths_; }

  /// With the modules, and all else at its default.
  ModulePlan plan() const;

 private:
  Names built_in_;
  Names own_paths_;
  bool needs_v8_ = false;
};

bool is_only_a_module(std::string_view layout);

}  // namespace locbench
