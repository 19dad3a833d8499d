// A description of the user's compiler: compiler.json, or a preset. See docs/compiler.md.
#pragma once

#include "harness/advice/objects.hpp"
#include "harness/results/results.hpp"

namespace locbench {

enum class Scenario : uint8_t { compile, sourcemap, editor };
inline constexpr std::array<std::string_view, 3> scenario_names{"compile", "sourcemap", "editor"};

/// How often a scenario takes a step: a key of scenarios.json.
uint32_t scenario_count(std::string_view key);

struct DescribedSize {
  int64_t bytes = 0;
  int64_t align = 8;
  /// The real number of them on the corpus.
  std::optional<int64_t> count;
  /// Of a location: it doesn't record its file, even if `present` does.
  bool lacks_file = false;
};

struct CompilerDescription {
  /// The preset's name, or the file's without its folder.
  std::string name;
  /// Nothing for native code.
  std::optional<Runtime> managed;
  Scenario workload = Scenario::compile;
  std::string present;
  /// Without their locations. There is no token where tokens are dropped after parsing.
  DescribedSize node;
  std::optional<DescribedSize> token;
  /// Today's, in place of the fields of `present`.
  std::optional<DescribedSize> location;
  bool rewrites_tree = true;
  bool has_objects = false;
  bool drops_text = false;
  bool trivia = false;
  double copies = 0;
  std::optional<int64_t> heap_bytes;
  /// All that was read, on one line.
  std::string json;

  bool is_on_v8() const { return managed && is_v8(*managed); }
};

struct Preset {
  std::string summary;
  CompilerDescription description;
};

const std::vector<Preset>& presets();
const Preset* find_preset(std::string_view name);

/// A preset's name, or a file's path. Throws InputError, as the next does.
CompilerDescription read_compiler(const std::string& file_or_preset);

/// The one that the run was given.
std::optional<CompilerDescription> stored_compiler(const Results& run);

}  // namespace locbench
