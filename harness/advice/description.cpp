#include "harness/advice/description.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/corpus.hpp"
#include "corpora/json/document.hpp"
#include "harness/advice/presets.json.hpp"
#include "harness/advice/rule.json.hpp"

namespace locbench {
namespace {

constexpr const char* manual = "docs/compiler.md";
constexpr uint64_t most_item_bytes = 65536;
constexpr uint64_t most_alignment = 4096;
constexpr uint64_t most_copies = 1000;
constexpr uint64_t most_heap_bytes = 1'000'000'000'000'000;

uint64_t whole_within(const Field& field, uint64_t least, uint64_t most) {
  const long double number = field.number();
  if (number < least || number > most || number != std::floor(number)) {
    field.fail(
        fmt::format("{} is not a whole number from {} to {}", field.spelling(), least, most));
  }
  return static_cast<uint64_t>(number);
}

Field required(const Field& holder, std::string_view key, std::string_view example) {
  if (!holder[key])
    holder.fail(fmt::format(R"(the key "{0}" is missing; add "{0}": {1})", key, example));
  return holder[key];
}

void check_item(const Field& item) {
  if (!item.is_object()) item.fail(R"(expected a size, such as {"bytes": 64, "align": 8})");
  item.allow({"bytes", "align"});
  whole_within(required(item, "bytes", "the size without the location"), 0, most_item_bytes);
  if (const Field align = item["align"];
      align && !std::has_single_bit(whole_within(align, 1, most_alignment))) {
    align.fail(
        fmt::format("{} is not a power of two; give 4 or 8, as `alignof` does", align.spelling()));
  }
}

void check_sizes(const Field& root) {
  check_item(required(root, "node", R"({"bytes": 64, "align": 8}, with your node's size)"));
  const Field token =
      required(root, "token", "null if tokens are dropped, or a size like the node's");
  if (!token.is_null()) check_item(token);
  if (const Field copies = root["copies"]; copies.number() < 0 || copies.number() > most_copies) {
    copies.fail(fmt::format("{} is not from 0 to {}; give the number for each node, not the total",
                            copies.spelling(), most_copies));
  }
  if (const Field heap = root["heap_bytes"]; heap && !heap.is_null()) {
    whole_within(heap, 1, most_heap_bytes);
  }
}

CompilerDescription description_in(const Field& root, std::string name) {
  if (const Field version = required(root, "compiler", "1"); version.number() != 1) {
    version.fail(
        fmt::format("version {} is not known; this locbench reads version 1", version.spelling()));
  }
  root.allow({"compiler", "runtime", "workload", "present", "node", "token", "tree", "storage",
              "text", "trivia", "copies", "heap_bytes", "$schema"});
  root["$schema"].string();
  check_sizes(root);
  root["text"].choice({"kept", "dropped"});
  CompilerDescription read{
      .name = std::move(name),
      .runtime = root["runtime"] ? root["runtime"].text() : "native",
      .workload =
          static_cast<Scenario>(root["workload"].choice({"compile", "sourcemap", "editor"})),
      .present =
          required(root, "present", "the layout that you use, from `locbench list layouts`").text(),
      .keeps_tokens = !root["token"].is_null(),
      .rewrites_tree = root["tree"].choice({"rewritten", "fixed"}) == 0,
      .trivia = root["trivia"].flag(),
      .json = root.spelling()};
  const Field storage = root["storage"];
  read.has_objects = storage ? storage.choice({"arena", "objects"}) == 1 : !read.is_native();
  return read;
}

std::vector<Preset> read_presets() {
  const Document document(presets_json, {"presets.json", manual});
  std::vector<std::string> names = document.root().keys();
  // The reader sorts keys, and the list keeps the file's order.
  std::ranges::sort(names, {}, [](const std::string& name) { return presets_json.find(name); });
  std::vector<Preset> all;
  for (const std::string& name : names) {
    const Field preset = document.root()[name];
    all.push_back({preset["summary"].string(), description_in(preset["description"], name)});
  }
  return all;
}

}  // namespace

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all = read_presets();
  return all;
}

CompilerDescription read_compiler(
    const std::string& file_or_preset, const std::vector<std::string_view>& runtimes,
    const std::function<bool(const CompilerDescription&)>& has_layout) {
  std::vector<std::string_view> names;
  for (const Preset& preset : presets()) {
    if (preset.description.name == file_or_preset) return preset.description;
    names.emplace_back(preset.description.name);
  }
  if (std::error_code error; !std::filesystem::exists(file_or_preset, error)) {
    throw InputError(
        fmt::format("--compiler '{}': no such file or preset; give the path of a "
                    "description (see {}), or one of {}",
                    file_or_preset, manual, fmt::join(names, ", ")));
  }
  const Document document(text_of_file(file_or_preset), {file_or_preset, manual});
  const Field root = document.root();
  CompilerDescription read = description_in(root, std::filesystem::path(file_or_preset).filename());
  if (!read.is_native() && std::ranges::count(runtimes, read.runtime) == 0) {
    root["runtime"].fail(fmt::format("{} is not one of native, {}", json_string(read.runtime),
                                     fmt::join(runtimes, ", ")));
  }
  if (!has_layout(read)) {
    root["present"].fail(fmt::format(
        "{} is not a layout that stores locations; name one from `locbench list layouts`, or "
        "add your own with LAYOUT=mine.hpp or, for V8, LAYOUT=mine.mjs",
        json_string(read.present)));
  }
  return read;
}

double slowdown_limit(bool on_tape, double present_ns_per_item) {
  const Document rule(rule_json, {"rule.json"});
  return 1 + static_cast<double>(on_tape ? rule.root()["most_added_ns_per_item"].number() /
                                               present_ns_per_item
                                         : rule.root()["most_slowdown"].number());
}

}  // namespace locbench
