#include "harness/heap/named_changes.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/corpus.hpp"
#include "harness/measure/option.hpp"

namespace locbench {
namespace {

constexpr uint64_t largest_replacement = 1 << 20;

/// It looks into bases and unnamed members too.
std::optional<Declared> declaration_of(const Heap& heap, TypeId type, std::string_view name) {
  const std::vector<HeapField>& fields = heap.types[type].fields;
  const auto own = std::ranges::find(fields, name, &HeapField::name);
  if (own != fields.end() && !own->is_base) return Declared(type, own - fields.begin());
  for (const HeapField& field : fields) {
    if (field.type == 0 || !(field.is_base || field.name.empty())) continue;
    if (const auto inner = declaration_of(heap, field.type, name)) return inner;
  }
  return std::nullopt;
}

/// A plain object's name has its keys in order, as in `{column, line}`.
std::string with_sorted_keys(std::string_view name) {
  if (!name.starts_with('{') || !name.ends_with('}') || name.ends_with("...}"))
    return std::string(name);
  std::vector<std::string> keys = split_names(name.substr(1, name.size() - 2), ", ");
  std::ranges::sort(keys);
  return fmt::format("{{{}}}", fmt::join(keys, ", "));
}

/// The library's types count only where none of the program's has the name.
std::vector<TypeId> types_named(const Heap& heap, std::string_view spelling) {
  const std::string name = with_sorted_keys(spelling);
  std::vector<TypeId> found;
  for (TypeId type = 1; type < heap.types.size(); ++type) {
    if (is_named(heap.types[type], name)) found.push_back(type);
  }
  const auto is_library = [&](TypeId type) { return heap.types[type].is_library; };
  if (!std::ranges::all_of(found, is_library)) std::erase_if(found, is_library);
  return found;
}

/// For each type that `Type.a+b` names and that has all those fields: where they are declared.
/// `a+b` alone names all the program's types.
std::vector<std::vector<Declared>> fields_named(const Heap& heap, std::string_view what) {
  std::vector<std::vector<Declared>> found;
  const size_t dot = what.rfind('.');
  const std::vector<std::string> names = split_names(what.substr(dot + 1), "+ ");
  std::vector<TypeId> types;
  if (dot != what.npos) types = types_named(heap, what.substr(0, dot));
  for (TypeId type = 1; dot == what.npos && type < heap.types.size(); ++type) {
    if (!heap.types[type].is_library) types.push_back(type);
  }
  for (const TypeId type : types) {
    std::vector<Declared> own;
    for (const std::string& name : names) {
      if (const auto field = declaration_of(heap, type, name)) own.push_back(*field);
    }
    if (!own.empty() && own.size() == names.size()) found.push_back(own);
  }
  return found;
}

NamedSaving priced(const Heap& heap, const Change& change) {
  const Saving saving = saving_of(heap, change);
  std::set<std::string> names;
  for (const auto& [type, edit] : change.types) names.insert(written_name(heap.types[type]));
  return {.gone_bytes = saving.gone_bytes,
          .shrunk_bytes = saving.shrunk_bytes,
          .types = {names.begin(), names.end()},
          .still_held = still_held(heap, saving)};
}

InputError unknown_name(const Heap& heap, const Replacement& replacement) {
  const std::string_view what = replacement.what;
  const std::vector<TypeId> holders = types_named(heap, what.substr(0, what.rfind('.')));
  if (holders.empty()) {
    return InputError(
        fmt::format("--replace {}: the heap has no such type or field; check its spelling, or list "
                    "the largest types "
                    "with --tables",
                    replacement.spelling));
  }
  std::vector<std::string_view> names;
  add_member_names(heap.types, heap.types[holders[0]], names);
  return InputError(fmt::format("--replace {}: {} lacks one of these fields; it declares {}",
                                replacement.spelling, short_name(heap.types[holders[0]].name),
                                fmt::join(names, ", ")));
}

}  // namespace

void swap_fields(Change& change, const std::vector<Declared>& fields, PlainData data) {
  std::map<TypeId, std::vector<uint32_t>> by_type;
  for (const auto& [type, field] : fields) {
    std::vector<uint32_t>& own = by_type[type];
    if (!change.types[type].removes(field) && std::ranges::count(own, field) == 0)
      own.push_back(field);
  }
  for (auto& [type, own] : by_type) {
    if (own.empty()) continue;
    change.types[type].swaps.push_back({own, type == fields[0].first ? data : PlainData{}});
  }
}

Replacement::Replacement(const std::string& argument) : spelling(argument) {
  const size_t equals = argument.rfind('=');
  const std::vector<std::string> sizes =
      split_names(equals == argument.npos ? "" : argument.substr(equals + 1), ": ");
  const auto number = [&](size_t at, uint64_t otherwise) {
    return at < sizes.size() ? whole_number(sizes[at], largest_replacement) : otherwise;
  };
  what = argument.substr(0, equals);
  what.erase(what.find_last_not_of(' ') + 1);
  what.erase(0, what.find_first_not_of(' '));
  if (what.empty() || sizes.empty() || sizes.size() > 2 || !number(0, 0) || !number(1, 0)) {
    throw InputError(
        fmt::format("--replace {}: give WHAT=BYTES or WHAT=BYTES:ALIGN, such as 'Location=8' or "
                    "'Node.line+column=4', with at most {} bytes",
                    argument, largest_replacement));
  }
  data.bytes = *number(0, 0);
  // No type is aligned more widely than its size allows.
  data.align = *number(1, data.bytes % 4 == 0 ? 4 : data.bytes % 2 == 0 ? 2 : 1);
  if (!std::has_single_bit(data.align) || data.bytes % data.align != 0) {
    throw InputError(fmt::format(
        "--replace {}: the alignment must be a power of two that divides the size", argument));
  }
  if (data.bytes == 0) data.align = 1;
}

NamedSaving saving_without(const Heap& heap, std::span<const std::string> names) {
  Change change;
  std::vector<std::string> unknown;
  for (const std::string& name : names) {
    const std::vector<std::vector<Declared>> found = fields_named(heap, name);
    for (const std::vector<Declared>& fields : found) swap_fields(change, fields, {});
    const size_t cuts = change.cut.size();
    for (uint32_t node = 0; !heap.embeds() && node < heap.graph.size(); ++node) {
      if (heap.is_object(node)) continue;
      for (const uint32_t edge : heap.edges(node)) {
        if (heap.links[edge] <= Heap::Link::variable && heap.step(edge) == name)
          change.cut.push_back(edge);
      }
    }
    if (found.empty() && cuts == change.cut.size()) unknown.push_back(name);
  }
  NamedSaving saving = priced(heap, change);
  saving.unknown = unknown;
  return saving;
}

NamedSaving saving_with(const Heap& heap, std::span<const Replacement> replacements) {
  Change change;
  for (const Replacement& replacement : replacements) {
    const std::vector<TypeId> types = types_named(heap, replacement.what);
    for (const TypeId type : types) change.types[type].whole = replacement.data;
    if (!types.empty()) continue;
    const std::vector<std::vector<Declared>> found = fields_named(heap, replacement.what);
    if (found.empty()) throw unknown_name(heap, replacement);
    for (const std::vector<Declared>& fields : found) swap_fields(change, fields, replacement.data);
  }
  // Where types are not embedded, the data takes the place of each slot that points to one.
  Edit edit;
  FieldValues fields;
  change.of_object = [&](uint32_t object) {
    const auto own = change.types.find(heap.node_types[object]);
    edit.swaps = own != change.types.end() ? own->second.swaps : std::vector<Edit::Swap>();
    heap.read(object, fields);
    for (uint32_t field = 0; field < fields.values.size(); ++field) {
      const auto held = change.types.find(heap.node_types[fields.values[field]]);
      if (held != change.types.end() && held->second.whole && !edit.removes(field))
        edit.swaps.push_back({{field}, *held->second.whole});
    }
    return edit.swaps.empty() ? nullptr : &edit;
  };
  NamedSaving saving = priced(heap, change);
  if (!is_jvm(heap.runtime)) saving.number_bytes = heap.slot_bytes;
  return saving;
}

}  // namespace locbench
