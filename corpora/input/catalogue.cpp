#include "corpora/input/catalogue.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include <fmt/format.h>

#include "corpora/front_end/languages.hpp"
#include "corpora/input/encoding.hpp"
#include "corpora/input/generators.hpp"
#include "corpora/input/pinned.hpp"
#include "corpora/input/plan.hpp"

namespace locbench {
namespace {

namespace fs = std::filesystem;

InputError not_installed(std::string_view path, std::string_view package) {
  return InputError(fmt::format(
      "{}: not on this machine; install Debian's {}, or name another corpus", path, package));
}

/// Of the folders named `stem` and a version, the newest that holds `landmark`.
fs::path newest(const fs::path& parent, std::string_view stem, std::string_view landmark,
                std::string_view package) {
  fs::path best;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(parent, error)) {
    const std::string name = entry.path().filename();
    const bool versioned = name.starts_with(stem) &&
                           name.find_first_not_of("0123456789.", stem.size()) == std::string::npos;
    if (versioned && fs::exists(entry.path() / landmark, error) &&
        strverscmp(entry.path().c_str(), best.c_str()) > 0) {
      best = entry.path();
    }
  }
  if (best.empty()) throw not_installed((parent / stem).native() + "N", package);
  return best;
}

Plan cxx_headers(Languages& languages, const LoadOptions& options) {
  return plan_folder(newest("/usr/include/c++", "", "vector", "g++"),
                     only(languages.resolve("cpp"), true), options);
}

Plan python_stdlib(Languages& languages, const LoadOptions& options) {
  LoadOptions own = options;
  own.exclude.insert(own.exclude.end(), {"test", "tests", "idle_test", "site-packages",
                                         "dist-packages", "__pycache__"});
  return plan_folder(newest("/usr/lib", "python3.", "os.py", "python3"),
                     only(languages.resolve("python"), false), own);
}

Plan vulkan_structs(Languages& languages, const LoadOptions&) {
  const char* path = "/usr/include/vulkan/vulkan_structs.hpp";
  if (std::error_code error; !fs::exists(path, error)) throw not_installed(path, "libvulkan-dev");
  return {.files = {plan_file(path, &languages.resolve("cpp"))}};
}

Plan vox_files(uint64_t count, Languages& languages, uint64_t seed) {
  // An odd step this large keeps the files of nearby seeds apart.
  constexpr uint64_t step = 0x9E3779B97F4A7C15;
  Plan plan{.generated = true};
  for (uint64_t index = 0; index < count; ++index) {
    plan.files.push_back({.uri = fmt::format("bindings{:04}.vx", index),
                          .language = &languages.resolve("vox"),
                          .size = vox_bytes,
                          .generate = [=] { return generate_vox(seed + index * step); }});
  }
  return plan;
}

Plan vox_generated(Languages& languages, const LoadOptions& options) {
  return vox_files(1, languages, options.seed);
}

Plan long_line(Languages& languages, const LoadOptions& options) {
  return {.generated = true,
          .files = {{.uri = "long-line.js",
                     .language = &languages.resolve("javascript"),
                     .size = long_line_bytes,
                     .generate = [seed = options.seed] { return generate_long_line(seed); }}}};
}

Plan types_generated(Languages& languages, const LoadOptions& options) {
  constexpr uint64_t files = 40;
  Plan plan{.generated = true};
  for (uint64_t index = 0; index < files; ++index) {
    plan.files.push_back({.uri = fmt::format("module{:02}.d.ts", index),
                          .language = &languages.resolve("javascript"),
                          .generate = [seed = options.seed * files + index] {
                            return generate_declarations(seed);
                          }});
  }
  return plan;
}

struct Recipe {
  CatalogueEntry entry;
  Plan (*plan)(Languages&, const LoadOptions&);
};

constexpr std::array<Recipe, 6> recipes{{
    {{"cxx-headers", "The C++ standard library's headers, as installed", true}, cxx_headers},
    {{"python-stdlib", "Python's standard library without its tests, as installed", true},
     python_stdlib},
    {{"vox-generated", "Generated bindings with the size and tokens per line that Vox published",
      true},
     vox_generated},
    {{"vulkan-structs", "Vulkan's C++ structs, one large file, from libvulkan-dev", false},
     vulkan_structs},
    {{"long-line", "Generated JavaScript: one line of 5 MB with wide characters", false},
     long_line},
    {{"types-generated", "Generated TypeScript declarations", false}, types_generated},
}};

/// N in `vox-generated-xN`, held to what 32-bit offsets can tell apart, or 0 for any other name.
uint64_t vox_copies(std::string_view name) {
  constexpr std::string_view stem = "vox-generated-x";
  if (!name.starts_with(stem)) return 0;
  // A number too large to parse leaves this as it is.
  uint64_t count = max_corpus_offsets;
  const char* end = name.data() + name.size();
  if (name == stem || std::from_chars(name.data() + stem.size(), end, count).ptr != end) return 0;
  check_offsets(name, std::min(count, max_corpus_offsets) * (vox_bytes + 1));
  return count;
}

}  // namespace

std::vector<CatalogueEntry> catalogue() {
  std::vector<CatalogueEntry> entries(recipes.size());
  std::ranges::transform(recipes, entries.begin(), &Recipe::entry);
  for (const PinnedCorpus& pinned : pinned_corpora()) {
    entries.push_back({pinned.name, pinned.summary, false});
  }
  return entries;
}

std::string_view default_types_corpus() {
  constexpr std::string_view real = "typescript-dts";
  return is_fetched(*std::ranges::find(pinned_corpora(), real, &PinnedCorpus::name))
             ? real
             : "types-generated";
}

Plan plan_named(const std::string& name, Languages& languages, const LoadOptions& options) {
  Plan plan;
  const auto* recipe =
      std::ranges::find(recipes, name, [](const Recipe& known) { return known.entry.name; });
  const auto pinned = std::ranges::find(pinned_corpora(), name, &PinnedCorpus::name);
  if (recipe != recipes.end()) {
    plan = recipe->plan(languages, options);
    plan.description = recipe->entry.summary;
  } else if (pinned != pinned_corpora().end()) {
    plan = plan_folder(
        fetched_folder(*pinned), [&](const fs::path& file) { return languages.for_path(file); },
        options);
    plan.description = pinned->summary;
  } else if (const uint64_t count = vox_copies(name)) {
    plan = vox_files(count, languages, options.seed);
    plan.description = "Generated bindings as in vox-generated, each file from its own seed";
  } else {
    throw InputError(fmt::format(
        "{}: no such file, folder or corpus; check the path, or see `locbench list corpora`",
        name.empty() ? "''" : printable(name)));
  }
  plan.name = name;
  return plan;
}

}  // namespace locbench
