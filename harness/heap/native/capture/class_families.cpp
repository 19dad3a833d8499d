// What an object is, beyond its declared type: its derived class, its union's member, and where its
// virtual bases lie.
#include <algorithm>
#include <functional>
#include <ranges>

#include <dwarf.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/heap/field_names.hpp"
#include "harness/heap/native/capture/type_reader.hpp"

namespace locbench::native {
namespace {

constexpr size_t largest_family = 10000;

/// With a space on both sides of each word.
std::string spaced_words(std::string_view name) {
  return fmt::format(" {} ", fmt::join(words_of(name), " "));
}

/// Each enumerator, with the one of `named` whose words are in its name or have it in theirs. Of
/// several, that is the one with the fewest letters more or less, such as `Call` before `CallExpr`.
std::vector<std::pair<uint64_t, uint32_t>> matches_of(
    Dwarf_Die enumeration, const std::vector<std::pair<std::string, uint32_t>>& named) {
  std::vector<std::pair<uint64_t, uint32_t>> matches;
  for_children(enumeration, [&](Dwarf_Die one) {
    const std::string kind = spaced_words(name_of(one));
    size_t best = SIZE_MAX;
    std::optional<uint32_t> chosen;
    for (const auto& [name, number] : named) {
      const auto& [shorter, longer] =
          std::minmax(name, kind, [](const auto& a, const auto& b) { return a.size() < b.size(); });
      if (shorter.size() < sizeof " a " || longer.find(shorter) == longer.npos) continue;
      const size_t difference = longer.size() - shorter.size();
      if (difference <= best) chosen = difference < best ? std::optional(number) : std::nullopt;
      best = std::min(best, difference);
    }
    if (chosen) matches.emplace_back(number_at(one, DW_AT_const_value).value_or(0), *chosen);
  });
  return matches;
}

}  // namespace

/// An object without a vtable may say in an enum which class it has.
void TypeReader::read_derived(TypeId id) {
  if (types_[id].is_library || member_of(id, {"_vptr"})) return;
  std::vector<Dwarf_Die> family = declarations_.derived_from(entries_[id]);
  std::vector<std::pair<std::string, TypeId>> classes;
  for (size_t at = 0; at < family.size() && at < largest_family; ++at) {
    const TypeId derived = read(family[at]);
    classes.emplace_back(spaced_words(base_name(types_[derived].name)), derived);
    for (const Dwarf_Die further : declarations_.derived_from(family[at]))
      family.push_back(further);
  }
  const HeapField* tag = tag_of(types_, types_[id]);
  if (classes.empty() || tag == nullptr || types_[tag->type].kind != Type::Kind::enumeration)
    return;
  facts_[id].tag_offset = tag->offset;
  facts_[id].tag_bytes = types_[tag->type].bytes;
  facts_[id].derived = matches_of(entries_[tag->type], classes);
}

void TypeReader::read_selected_members(TypeId id) {
  const HeapField* tag = types_[id].is_library ? nullptr : tag_of(types_, types_[id]);
  if (tag == nullptr || types_[tag->type].kind != Type::Kind::enumeration) return;
  for (const HeapField& field : types_[id].fields) {
    if (types_[field.type].kind != Type::Kind::overlay) continue;
    std::vector<std::pair<std::string, uint32_t>> members;
    for (const HeapField& member : types_[field.type].fields)
      members.emplace_back(spaced_words(member.name), members.size());
    facts_[field.type].derived = matches_of(entries_[tag->type], members);
  }
}

/// Each once, in the order in which they lie.
std::vector<TypeId> TypeReader::virtual_bases_of(TypeId id) const {
  std::vector<TypeId> all;
  const auto add = [&](TypeId base, bool is_virtual) {
    if (is_virtual && std::ranges::count(all, base) == 0) all.push_back(base);
    for (const TypeId further : virtual_bases_of(base)) {
      if (std::ranges::count(all, further) == 0) all.push_back(further);
    }
  };
  for (const HeapField& field : types_[id].fields) {
    if (field.is_base) add(field.type, false);
  }
  if (const auto own = virtual_bases_.find(id); own != virtual_bases_.end()) {
    for (const TypeId base : own->second) add(base, true);
  }
  return all;
}

/// A whole object has its virtual bases at its end. As a base of another class it has none, so that
/// is a type of its own.
void TypeReader::add_virtual_bases() {
  if (virtual_bases_.empty()) return;
  std::map<TypeId, std::vector<TypeId>> bases;
  for (TypeId id = 1; id < types_.size(); ++id) {
    if (std::vector<TypeId> own = virtual_bases_of(id); !own.empty()) bases[id] = std::move(own);
  }
  std::map<TypeId, TypeId> parts;
  const std::function<TypeId(TypeId)> as_base = [&](TypeId id) {
    if (!bases.contains(id)) return id;
    if (parts.contains(id)) return parts[id];
    Type part = types_[id];
    part.bytes = 0;
    for (HeapField& field : part.fields) {
      if (field.is_base) field.type = as_base(field.type);
      part.bytes = std::max<uint64_t>(
          part.bytes, rounded_up(field.offset + types_[field.type].bytes, part.align));
    }
    types_[id].fields = part.fields;
    const TypeId own = intern(part, fmt::format("as the base {}", id));
    facts_[own] = facts_[id];
    return parts[id] = own;
  };
  // Each has a vtable's pointer, even where no field says so.
  for (const auto& [id, own] : bases) types_[id].align = std::max<uint32_t>(types_[id].align, word);
  for (const auto& [id, own] : bases) as_base(id);
  for (const auto& [id, own] : bases) {
    const auto declared = std::ssize(types_[id].fields);
    const uint64_t last_declared = declared > 0 ? types_[id].fields.back().offset : 0;
    uint64_t end = types_[id].bytes;
    for (const TypeId base : own | std::views::reverse) {
      const Type& part = types_[as_base(base)];
      // One with only a vtable's pointer shares that of another.
      if (part.bytes <= word || part.bytes + last_declared >= end) continue;
      end = (end - part.bytes) / part.align * part.align;
      types_[id].fields.insert(types_[id].fields.begin() + declared,
                               {.name = std::string(base_name(part.name)),
                                .type = as_base(base),
                                .offset = end,
                                .is_base = true});
    }
  }
}

}  // namespace locbench::native
