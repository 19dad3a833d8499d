// The JavaScript modules that `--layouts` names, and their measurement for `run`, `probe` and
// `heap`.
#pragma once

#include "harness/measure/option.hpp"
#include "harness/runtimes/modules.hpp"

namespace locbench {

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
