#include "harness/heap/native/capture/type_reader.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

#include <dwarf.h>
#include <fmt/format.h>

#include "harness/heap/field_names.hpp"

namespace locbench::native {
namespace {

using enum Type::Kind;

constexpr uint32_t widest_alignment = 16;

uint32_t natural_alignment(uint64_t bytes) {
  return bytes == 0 ? 1
                    : std::min<uint64_t>(uint64_t{1} << std::countr_zero(bytes), widest_alignment);
}

/// The minor version of the rustc that wrote the entry, or 0.
int rustc_version(Dwarf_Die entry) {
  Dwarf_Die unit;
  Dwarf_Attribute value;
  const char* producer = dwarf_formstring(
      dwarf_attr_integrate(dwarf_diecu(&entry, &unit, nullptr, nullptr), DW_AT_producer, &value));
  constexpr std::string_view lead = "rustc version 1.";
  const size_t at = producer != nullptr ? std::string_view(producer).find(lead) : lead.npos;
  return at != lead.npos ? std::atoi(producer + at + lead.size()) : 0;
}

}  // namespace

TypeId TypeReader::intern(Type type, const std::string& detail) {
  const auto [known, fresh] = by_key_.try_emplace(
      fmt::format("{} {} {} {}", type.name, type.bytes, type.element, detail), types_.size());
  if (!fresh) return known->second;
  types_.push_back(std::move(type));
  facts_.emplace_back();
  entries_.emplace_back();
  return known->second;
}

TypeId TypeReader::read(std::optional<Dwarf_Die> entry) {
  if (!entry) return 0;
  // It is 0 while it is being read, which ends any cycle that has no class in it.
  if (const auto [known, fresh] = by_entry_.try_emplace(entry->addr); !fresh) return known->second;
  const TypeId id = read_new(*entry);
  return by_entry_[entry->addr] = id;
}

TypeId TypeReader::type_of(Dwarf_Die entry) { return read(entry_at(entry, DW_AT_type)); }

TypeId TypeReader::read_new(Dwarf_Die entry) {
  if (const auto real = entry_at(entry, DW_AT_signature)) return read(real);
  switch (dwarf_tag(&entry)) {
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
    case DW_TAG_immutable_type:
      return type_of(entry);
    case DW_TAG_typedef:
      return read_alias(entry);
    case DW_TAG_base_type:
    case DW_TAG_enumeration_type:
      return read_number(entry);
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      return pointer_to(type_of(entry), name_of(entry));
    case DW_TAG_ptr_to_member_type:
      return intern({"member pointer",
                     opaque,
                     sizeof(void*),
                     sizeof(void*) * (type_of(entry) == 0 ? 2 : 1),
                     0,
                     {},
                     {},
                     true});
    case DW_TAG_array_type:
      return read_array(entry);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      return read_class(entry);
    default:
      return 0;
  }
}

TypeId TypeReader::read_alias(Dwarf_Die entry) {
  const TypeId id = type_of(entry);
  if (id == 0 || declarations_.is_nested(entry)) return id;
  const std::string name = declarations_.whole_name(entry);
  if (is_library_name(name) || name.starts_with("__")) return id;
  // Such as `typedef unsigned location_t`, which is a type of its own to the program's author.
  if (types_[id].kind == number && TypeName(base_name(name)).is_plain_evidence)
    return intern({name, number, types_[id].align, types_[id].bytes});
  Type& type = types_[id];
  if (!type.is_composite() || type.name == name) return id;
  if (type.name.empty()) {
    type.name = name;
  } else if (std::ranges::count(type.aliases, name) == 0) {
    type.aliases.push_back(name);
  }
  return id;
}

TypeId TypeReader::read_number(Dwarf_Die entry) {
  Dwarf_Word bytes = 0;
  dwarf_aggregate_size(&entry, &bytes);
  const uint64_t encoding = number_at(entry, DW_AT_encoding).value_or(0);
  Type type{declarations_.whole_name(entry), opaque, natural_alignment(bytes), bytes};
  type.is_library = true;
  uint64_t values = 0;
  if (dwarf_tag(&entry) == DW_TAG_enumeration_type) {
    type.kind = type.name == "std::byte" ? character : enumeration;
    for_children(entry, [&](Dwarf_Die one) {
      values = std::max(values, number_at(one, DW_AT_const_value).value_or(0) + 1);
    });
    // Without enumerators, it is a number with a type of its own.
    if (dwarf_haschildren(&entry) <= 0 && bytes > 1) type.kind = number;
  } else if (encoding == DW_ATE_boolean) {
    std::tie(type.kind, values) = std::pair(boolean, 2);
  } else if (encoding == DW_ATE_UTF) {
    std::tie(type.kind, values) = std::pair(character, 0x110000);
  } else if (encoding >= DW_ATE_signed && encoding <= DW_ATE_unsigned_char) {
    type.kind = bytes == 1 || type.name == "wchar_t" ? character : number;
  } else if (encoding == DW_ATE_complex_float) {
    type.align = natural_alignment(bytes / 2);
  }
  const TypeId id = intern(type, type.name.empty() ? std::to_string(values) : "");
  entries_[id] = entry;
  if (values > 0 && bytes <= 4 && values < uint64_t{1} << 8 * bytes)
    facts_[id].spare_values = (uint64_t{1} << 8 * bytes) - values;
  return id;
}

TypeId TypeReader::pointer_to(TypeId element, std::string_view own_name) {
  const std::string name = !own_name.empty() ? std::string(own_name)
                           : element != 0    ? types_[element].name + "*"
                                             : "void*";
  const TypeId id = intern({name, pointer, sizeof(void*), sizeof(void*), element, {}, {}, true});
  // Only Rust names its pointers, and only its raw ones can be null.
  facts_[id].spare_values = own_name.empty() || own_name.starts_with('*') ? 0 : 1;
  return id;
}

TypeId TypeReader::read_array(Dwarf_Die entry) {
  const TypeId element = type_of(entry);
  uint64_t count = 1;
  for_children(entry, [&](Dwarf_Die bounds) {
    count *= number_at(bounds, DW_AT_count)
                 .value_or(number_at(bounds, DW_AT_upper_bound).value_or(UINT64_MAX) + 1);
  });
  if (count > UINT32_MAX || count * types_[element].bytes > largest_heap) count = 0;
  return intern({fmt::format("{}[{}]", types_[element].name, count),
                 array,
                 1,
                 count * types_[element].bytes,
                 element,
                 {},
                 {},
                 true});
}

TypeId TypeReader::read_class(Dwarf_Die entry) {
  Type type{declarations_.whole_name(entry),
            dwarf_tag(&entry) == DW_TAG_union_type ? overlay : record};
  type.is_library = is_library_name(type.name);
  if (dwarf_hasattr(&entry, DW_AT_declaration) != 0) {
    if (const auto definition = declarations_.definition_of(entry)) return read(definition);
    if (const TypeId string = declared_string(type.name)) return string;
    type.kind = opaque;
    return intern(type);
  }
  type.bytes = std::min(number_at(entry, DW_AT_byte_size).value_or(0), largest_heap);
  // Two files of C may use one name for different types.
  std::string members =
      type.name.empty() ? std::to_string(number_at(entry, DW_AT_decl_line).value_or(0)) : "";
  if (!type.is_library) {
    for_children(entry, [&](Dwarf_Die member) {
      if (dwarf_tag(&member) == DW_TAG_member && dwarf_hasattr(&member, DW_AT_declaration) == 0)
        members.append(name_of(member)).append(" ");
    });
  }
  // The unnamed parts of a template differ in nothing else.
  if (type.name.empty()) members += declarations_.name_around(entry);
  const TypeId id = intern(type, members);
  if (entries_[id].addr == nullptr) entries_[id] = entry;
  return id;
}

void TypeReader::add_field(std::vector<HeapField>& fields, Dwarf_Die member) {
  const bool is_base = dwarf_tag(&member) == DW_TAG_inheritance;
  // Where a virtual base lies depends on the whole object.
  if (dwarf_hasattr(&member, DW_AT_declaration) != 0 ||
      number_at(member, DW_AT_virtuality).value_or(0) != 0) {
    return;
  }
  HeapField field{std::string(name_of(member)), type_of(member)};
  field.is_base = is_base;
  if (is_base) field.name = base_name(types_[field.type].name);
  field.align = std::bit_floor(number_at(member, DW_AT_alignment).value_or(0) % (1 << 20));
  field.offset = number_at(member, DW_AT_data_member_location).value_or(0);
  field.bits = number_at(member, DW_AT_bit_size).value_or(0);
  uint64_t bit = number_at(member, DW_AT_data_bit_offset).value_or(8 * field.offset);
  // Before version 5, DWARF counts from the highest bit of the word.
  if (const auto from_top = number_at(member, DW_AT_bit_offset))
    bit += 8 * number_at(member, DW_AT_byte_size).value_or(types_[field.type].bytes) - *from_top -
           field.bits;
  field.offset = bit / 8;
  field.first_bit = bit % 8;
  fields.push_back(std::move(field));
}

void TypeReader::read_cases(TypeId id, Dwarf_Die part) {
  std::vector<HeapField> tags;
  if (const auto tag = entry_at(part, DW_AT_discr)) add_field(tags, *tag);
  const uint64_t tag_bytes = tags.empty() ? 0 : std::min<uint64_t>(types_[tags[0].type].bytes, 8);
  std::vector<HeapField> cases;
  for_children(part, [&](Dwarf_Die one) {
    if (dwarf_tag(&one) != DW_TAG_variant) return;
    for_children(one, [&](Dwarf_Die member) {
      add_field(cases, member);
      const auto tag = number_at(one, DW_AT_discr_value);
      cases.back().is_default = !tag || tag_bytes == 0;
      cases.back().tag =
          tag.value_or(0) & (tag_bytes < 8 ? (uint64_t{1} << 8 * tag_bytes) - 1 : UINT64_MAX);
    });
  });
  types_[id].kind = variant;
  types_[id].fields = std::move(cases);
  facts_[id].tag_offset = tags.empty() ? 0 : tags[0].offset;
  facts_[id].tag_bytes = tag_bytes;
}

void TypeReader::read_fields(TypeId id) {
  const Dwarf_Die entry = entries_[id];
  const std::string own_name(base_name(types_[id].name));
  std::vector<HeapField> fields;
  std::optional<Dwarf_Die> cases;
  // The ABI lends the tail of any class that C++03 doesn't call plain old data.
  bool is_plain = true;
  const bool is_class = dwarf_tag(&entries_[id]) == DW_TAG_class_type;
  for_children(entry, [&](Dwarf_Die member) {
    const int tag = dwarf_tag(&member);
    if (tag == DW_TAG_variant_part) cases = member;
    if (tag == DW_TAG_subprogram) {
      const std::string_view name = name_of(member);
      is_plain &= base_name(name) != own_name && !name.starts_with('~') && name != "operator=";
    }
    if (tag != DW_TAG_member && tag != DW_TAG_inheritance) return;
    if (number_at(member, DW_AT_virtuality).value_or(0) != 0) {
      const TypeId base = type_of(member);
      virtual_bases_[id].push_back(base);
    }
    const size_t had = fields.size();
    add_field(fields, member);
    const uint64_t access = number_at(member, DW_AT_accessibility)
                                .value_or(is_class ? DW_ACCESS_private : DW_ACCESS_public);
    is_plain &= fields.size() == had || (tag == DW_TAG_member && access == DW_ACCESS_public &&
                                         !fields.back().name.starts_with("_vptr"));
  });
  const int rustc = rustc_version(entry);
  std::erase_if(fields, [&](const HeapField& field) { return field.offset > types_[id].bytes; });
  if (rustc == 0) std::ranges::stable_sort(fields, {}, &HeapField::offset);
  types_[id].fields = std::move(fields);
  types_[id].align = std::bit_floor(number_at(entry, DW_AT_alignment).value_or(0) % (1 << 20));
  facts_[id].is_reordered = rustc != 0;
  facts_[id].overlaps_cases = rustc >= 65;
  facts_[id].lends_tail = !is_plain && rustc == 0;
  if (cases) read_cases(id, *cases);
}

void TypeReader::settle_alignment(TypeId id, size_t depth) {
  is_settled_.resize(types_.size());
  if (is_settled_[id] || !types_[id].is_composite()) return;
  is_settled_[id] = true;
  if (depth + 2 >= deepest_type / 2) types_[id] = {types_[id].name, opaque, 1, types_[id].bytes};
  if (types_[id].kind == array) {
    settle_alignment(types_[id].element, depth + 1);
    types_[id].align = types_[types_[id].element].align;
    return;
  }
  std::vector<HeapField> fields = types_[id].fields;
  uint32_t widest = 1;
  // A packed type has less than its fields would ask for.
  uint32_t allowed = types_[id].bytes == 0
                         ? UINT32_MAX
                         : uint32_t{1} << std::min(20, std::countr_zero(types_[id].bytes));
  for (size_t at = 0; at < fields.size(); ++at) {
    HeapField& field = fields[at];
    const uint64_t room =
        (at + 1 < fields.size() ? fields[at + 1].offset : types_[id].bytes) - field.offset;
    if (types_[field.type].kind <= opaque && types_[field.type].bytes == 0 &&
        !facts_[id].is_reordered) {
      field.type = intern({types_[field.type].name,
                           opaque,
                           std::min<uint32_t>(natural_alignment(room | field.offset), 8),
                           room,
                           0,
                           {},
                           {},
                           true});
    }
    settle_alignment(field.type, depth + 1);
    const Type& own = types_[field.type];
    if (field.align <= own.align) field.align = 0;
    widest = std::max({widest, own.align, field.align});
    if (field.bits == 0 && field.offset % own.align != 0)
      allowed = std::min(allowed, uint32_t{1} << std::countr_zero(field.offset));
    if (field.is_base && room < own.bytes) facts_[field.type].lends_tail = true;
    facts_[id].lends_tail |= facts_[field.type].lends_tail;
  }
  types_[id].fields = std::move(fields);
  if (types_[id].align == 0) types_[id].align = std::min(widest, allowed);
}

void TypeReader::finish() {
  const auto is_class = [&](TypeId id) {
    return types_[id].is_composite() && types_[id].kind != array && entries_[id].addr != nullptr;
  };
  // Recognising a type needs the fields of all that it embeds, and may ask for further types.
  for (TypeId filled = 1, recognised = 1; recognised < types_.size();) {
    for (; filled < types_.size(); ++filled) {
      if (is_class(filled)) read_fields(filled);
    }
    for (; recognised < filled; ++recognised) {
      if (!is_class(recognised)) continue;
      facts_[recognised].is_reordered ? recognise_rust(recognised) : recognise_cpp(recognised);
      read_derived(recognised);
      read_selected_members(recognised);
    }
  }
  for (TypeId id = 1; id < types_.size(); ++id) settle_alignment(id, 0);
  add_virtual_bases();
  for (const Type& holder : types_) {
    for (const HeapField& field : holder.fields) {
      if (std::string& name = types_[field.type].name; name.empty() && field.type != 0)
        name = holder.name + "." + (field.name.empty() ? "(unnamed)" : field.name);
    }
  }
  for (Type& type : types_) type.name = without_defaults(std::move(type.name));
}

}  // namespace locbench::native
