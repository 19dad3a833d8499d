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
#include "harness/advice/scenarios.json.hpp"

namespace locbench {
namespace {

constexpr const char* manual = "docs/compiler.md";
constexpr uint64_t most_item_bytes = 65536;
constexpr uint64_t most_alignment = 4096;
constexpr uint64_t most_copies = 1000;
constexpr uint64_t most_heap_bytes = 1'000'000'000'000'000;
constexpr uint64_t most_items = 100'000'000'000;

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

DescribedSize size_in(const Field& item, bool is_location = false) {
  if (!item.is_object()) item.fail(R"(expected a size, such as {"bytes": 64, "align": 8})");
  item.allow({"bytes", "align", is_location ? "file" : "count"});
  const Field bytes =
      required(item, "bytes", is_location ? "its size" : "the size without the location");
  DescribedSize size{static_cast<int64_t>(whole_within(bytes, 0, most_item_bytes)),
                     is_location ? 4 : 8};
  if (const Field align = item["align"]) {
    size.align = whole_within(align, 1, most_alignment);
    if (!std::has_single_bit<uint64_t>(size.align)) {
      align.fail(
          fmt::format("{} is not a power of two; give 4 or 8, as `alignof` does", size.align));
    }
  }
  if (item["count"]) size.count = whole_within(item["count"], 1, most_items);
  size.lacks_file = item["file"] && !item["file"].flag();
  return size;
}

CompilerDescription description_in(const Field& root, std::string name) {
  if (const Field version = required(root, "compiler", "1"); version.number() != 1) {
    version.fail(
        fmt::format("version {} is not known; this locbench reads version 1", version.spelling()));
  }
  root.allow({"compiler", "runtime", "workload", "present", "node", "token", "location", "tree",
              "storage", "text", "trivia", "copies", "heap_bytes", "$schema"});
  root["$schema"].string();
  CompilerDescription read{
      .name = std::move(name),
      .managed = managed_runtime(root["runtime"].text()),
      .workload =
          static_cast<Scenario>(root["workload"].choice({"compile", "sourcemap", "editor"})),
      .present =
          required(root, "present", "the layout that you use, from `locbench list layouts`").text(),
      .node =
          size_in(required(root, "node", R"({"bytes": 64, "align": 8}, with your node's size)")),
      .rewrites_tree = root["tree"].choice({"rewritten", "fixed"}) == 0,
      .drops_text = root["text"].choice({"kept", "dropped"}) == 1,
      .trivia = root["trivia"].flag(),
      .copies = static_cast<double>(root["copies"].number()),
      .json = root.spelling()};
  if (const Field runtime = root["runtime"];
      runtime && !read.managed && runtime.text() != "native") {
    runtime.fail(fmt::format("{} is not one of native, {}", json_string(runtime.text()),
                             fmt::join(runtime_names, ", ")));
  }
  const Field token =
      required(root, "token", "null if tokens are dropped, or a size like the node's");
  if (!token.is_null()) read.token = size_in(token);
  if (root["location"]) read.location = size_in(root["location"], true);
  if (read.copies < 0 || read.copies > most_copies) {
    root["copies"].fail(
        fmt::format("{} is not from 0 to {}; give the number for each node, not the total",
                    root["copies"].spelling(), most_copies));
  }
  if (const Field heap = root["heap_bytes"]; heap && !heap.is_null()) {
    read.heap_bytes = whole_within(heap, 1, most_heap_bytes);
  }
  const Field storage = root["storage"];
  read.has_objects = storage ? storage.choice({"arena", "objects"}) == 1 : read.managed.has_value();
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

const Preset* find_preset(std::string_view name) {
  const auto found =
      std::ranges::find(presets(), name, [](const Preset& one) { return one.description.name; });
  return found != presets().end() ? &*found : nullptr;
}

CompilerDescription read_compiler(const std::string& file_or_preset) {
  if (const Preset* preset = find_preset(file_or_preset)) return preset->description;
  std::vector<std::string_view> names;
  for (const Preset& preset : presets()) names.emplace_back(preset.description.name);
  if (std::error_code error; !std::filesystem::exists(file_or_preset, error)) {
    throw InputError(
        fmt::format("--compiler '{}': no such file or preset; give the path of a "
                    "description (see {}), or one of {}",
                    file_or_preset, manual, fmt::join(names, ", ")));
  }
  const Document document(text_of_file(file_or_preset), {file_or_preset, manual});
  return description_in(document.root(), std::filesystem::path(file_or_preset).filename());
}

std::optional<CompilerDescription> stored_compiler(const Results& run) {
  if (run.compiler.empty()) return std::nullopt;
  const std::string place = run.file + ": compiler";
  const std::string name = run.setting("description");
  return description_in(Document(run.compiler, {place, manual}).root(),
                        name.empty() ? "your description" : name);
}

uint32_t scenario_count(std::string_view key) {
  static const Document counts(scenarios_json, {"scenarios.json"});
  return counts.root().required(key).whole_number();
}

}  // namespace locbench
