// Which keys may appear in results. A program's data, such as a path or an identifier of its input,
// becomes a key when an object serves as a table.
#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/heap/field_names.hpp"
#include "harness/heap/v8/snapshot.hpp"

namespace locbench {
namespace {

constexpr size_t names_in_a_label = 6;
/// So many objects with the same keys come from one place in the code. Dictionaries are more often
/// tables, and copies of one table are common.
constexpr uint64_t fewest_of_a_literal = 10;
constexpr uint64_t fewest_of_a_dictionary = 100;

/// It could follow a dot, or is V8's name for an accessor or a symbol with such a name.
bool is_spelled_as_code(std::string_view key) {
  for (const std::string_view prefix : {"get ", "set ", "<symbol "}) {
    if (key.starts_with(prefix)) key.remove_prefix(prefix.size());
  }
  return std::ranges::all_of(key, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter >= 0x80 ||
           std::string_view("_$#<>").find(static_cast<char>(letter)) != std::string_view::npos;
  });
}

/// One of locbench's own words for a location's parts, which tells nothing of the program.
bool is_location_word(std::string_view key, NameReader& names) {
  if (!std::ranges::all_of(key, [](unsigned char letter) { return std::islower(letter) != 0; }))
    return false;
  const FieldName& name = names[key];
  return !name.coordinates.is_empty() || name.names_location;
}

}  // namespace

void Snapshot::find_code_keys() {
  const auto add = [&](std::string_view key) {
    if (!code_keys_.contains(key) && is_spelled_as_code(key)) code_keys_.emplace(key);
  };
  NameReader names_read;
  std::vector<bool> is_seen(types.size());
  for (uint32_t node = 0; node < graph.size(); ++node) {
    if (v8_type(node) == "closure") {
      for (const uint32_t edge : edges(node)) {
        if (links[edge] == Link::field) add(link_name(edge));
      }
    }
    if (is_seen[node_types[node]]) continue;
    is_seen[node_types[node]] = true;
    const Type& type = type_of(node);
    const Shape& shape = shape_of(node);
    const bool is_common =
        shape.objects >= (shape.is_dictionary ? fewest_of_a_dictionary : fewest_of_a_literal);
    const bool is_instance = !shape.is_dictionary && type.name != "Object" && type.name != "Array";
    const bool is_global = follow(node, "global_proxy") != 0 || type.name.starts_with("global");
    for (const HeapField& field : type.fields) {
      if (is_common || is_instance || is_global || is_location_word(field.name, names_read))
        add(field.name);
    }
  }
}

/// By their keys in braces.
void Snapshot::name_plain_objects() {
  for (TypeId id = 0; id < types.size(); ++id) {
    Type& type = types[id];
    if (type.name != "Object") continue;
    std::vector<std::string_view> shown;
    for (const uint32_t field : shapes[id].by_name) {
      if (shown.size() < names_in_a_label && code_keys_.contains(type.fields[field].name))
        shown.emplace_back(type.fields[field].name);
    }
    if (shown.size() < type.fields.size()) shown.emplace_back("...");
    type.name = fmt::format("{{{}}}", fmt::join(shown, ", "));
  }
}

std::string Snapshot::shown_key(std::string_view key) const {
  return std::string(code_keys_.contains(key) ? key : "(a key)");
}

}  // namespace locbench
