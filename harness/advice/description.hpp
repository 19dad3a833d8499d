// A description of the user's compiler: compiler.json, or a preset. docs/compiler.md has the
// format. The report reads it too, and description_test.py holds the two readers and the schema to
// agree.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locbench {

enum class Scenario : uint8_t { compile, sourcemap, editor };
inline constexpr std::array<std::string_view, 3> scenario_names{"compile", "sourcemap", "editor"};

/// What a run takes from a description.
struct CompilerDescription {
  /// The preset's name, or the file's without its folder.
  std::string name;
  std::string runtime;
  Scenario workload = Scenario::compile;
  std::string present;
  bool keeps_tokens = true;
  bool rewrites_tree = true;
  bool has_objects = false;
  bool trivia = false;
  /// All that was read, on one line.
  std::string json;

  bool is_native() const { return runtime == "native"; }
  bool is_on_v8() const { return runtime.starts_with("v8"); }
};

struct Preset {
  std::string summary;
  CompilerDescription description;
};

const std::vector<Preset>& presets();

/// A preset's name, or a file's path. `runtimes` are the managed ones, and `has_layout` says
/// whether `present` names one. Throws InputError.
CompilerDescription read_compiler(
    const std::string& file_or_preset, const std::vector<std::string_view>& runtimes,
    const std::function<bool(const CompilerDescription&)>& has_layout);

/// How slow a layout may be beside the present one, as a ratio of their times. A tape's time has no
/// lexer or parser in it, so there the limit is a time added to each item.
double slowdown_limit(bool on_tape, double present_ns_per_item);

}  // namespace locbench
