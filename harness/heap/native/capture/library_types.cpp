// What the types of libstdc++, libc++ and Rust's library hold, where their fields don't say.
#include <algorithm>
#include <deque>

#include <dwarf.h>

#include "harness/heap/native/capture/type_reader.hpp"

namespace locbench::native {
namespace {

using Container = TypeFacts::Container;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

/// Empty if it has none.
std::string first_argument(std::string_view name) {
  const std::string_view base = base_name(name);
  const size_t open = base.end() - name.begin();
  if (open + 1 >= name.size()) return "";
  const auto all = split_names(name.substr(open + 1, name.size() - open - 2), ",");
  return all.empty() ? "" : all[0].substr(0, all[0].find_last_not_of(' ') + 1);
}

}  // namespace

std::string without_defaults(std::string name) {
  if (name.find('<') == name.npos) return name;
  for (const std::string_view noise : {"__cxx11::", "__1::", ", alloc::alloc::Global"}) {
    for (size_t at = 0; (at = name.find(noise, at)) != name.npos;) name.erase(at, noise.size());
  }
  for (const std::string_view argument :
       {", std::allocator<", ", std::default_delete<", ", std::char_traits<", ", std::less<"}) {
    for (size_t at = 0; (at = name.find(argument, at)) != name.npos;) {
      size_t end = at + argument.size();
      for (int depth = 1; end < name.size() && depth > 0; ++end)
        depth += name[end] == '<' ? 1 : name[end] == '>' ? -1 : 0;
      name.erase(at, end - at);
    }
  }
  for (const auto& [from, to] : {std::pair<std::string_view, std::string_view>{" >", ">"},
                                 {"basic_string<char>", "string"}}) {
    for (size_t at = 0; (at = name.find(from, at)) != name.npos;) name.replace(at, from.size(), to);
  }
  return name;
}

TypeId TypeReader::declared_string(const std::string& name) {
  if (!is_library_name(name) || base_name(name) != "basic_string") return 0;
  const std::string letter = first_argument(name);
  const uint32_t width = letter == "char16_t"                         ? 2
                         : is_one_of(letter, {"wchar_t", "char32_t"}) ? 4
                                                                      : 1;
  const bool is_gnu = name.starts_with("std::__cxx11::");
  const TypeId content = intern({letter, Type::Kind::character, width, width, 0, {}, {}, true});
  const TypeId id =
      intern({name, Type::Kind::record, sizeof(void*), is_gnu ? 32U : 24U, 0, {}, {}, true});
  facts_[id] = {is_gnu ? Container::counted : Container::short_string, content, {0, 8}, true, true};
  facts_[id].lends_tail = true;
  return id;
}

TypeReader::Found TypeReader::member_of(TypeId id,
                                        std::initializer_list<std::string_view> names) const {
  constexpr size_t most_members = 500;
  std::deque<Found> queue{{0, id}};
  for (size_t seen = 0; !queue.empty() && seen < most_members; queue.pop_front(), ++seen) {
    for (const HeapField& field : types_[queue.front().type].fields) {
      const Found found{queue.front().offset + field.offset, field.type};
      const std::string_view name =
          field.name.starts_with("_vptr") ? "_vptr" : std::string_view(field.name);
      if (!field.is_base && is_one_of(name, names)) return found;
      queue.push_back(found);
    }
  }
  return {};
}

/// GCC leaves some templates' parameters out, but their names have them.
TypeId TypeReader::argument_of(TypeId id) {
  std::optional<Dwarf_Die> parameter;
  for_children(entries_[id], [&](Dwarf_Die child) {
    if (!parameter && dwarf_tag(&child) == DW_TAG_template_type_parameter) parameter = child;
  });
  return parameter ? type_of(*parameter)
                   : read(declarations_.class_named(first_argument(types_[id].name)));
}

/// The container's allocator is one of nodes.
TypeId TypeReader::node_type_of(TypeId id) {
  std::vector<TypeId> parts{id};
  for (size_t at = 0; at < parts.size() && at < 100; ++at) {
    const std::string argument = first_argument(types_[parts[at]].name);
    if (at > 0 && !argument.ends_with('*') &&
        is_one_of(base_name(argument),
                  {"_Rb_tree_node", "_Hash_node", "_List_node", "_Fwd_list_node", "__tree_node",
                   "__hash_node", "__list_node", "__forward_list_node"})) {
      return read(declarations_.class_named(argument));
    }
    for (const HeapField& field : types_[parts[at]].fields) parts.push_back(field.type);
  }
  return 0;
}

void TypeReader::make_variant(TypeId id, Found tag, std::vector<HeapField> cases) {
  if (!tag || cases.empty() || cases[0].type == 0) return;
  facts_[id].tag_offset = tag.offset;
  facts_[id].tag_bytes = std::min<uint64_t>(types_[tag.type].bytes, 8);
  types_[id].kind = Type::Kind::variant;
  types_[id].fields = std::move(cases);
}

void TypeReader::recognise_cpp(TypeId id) {
  if (!types_[id].is_library) return;
  const std::string name(base_name(types_[id].name));
  const auto element_of = [&](Found member) { return types_[member.type].element; };
  const auto set = [&](Container container, TypeId content, std::array<uint64_t, 3> offsets) {
    if (content == 0) return;
    TypeFacts& facts = facts_[id];
    std::tie(facts.container, facts.content, facts.offsets) = std::tie(container, content, offsets);
    facts.can_grow = container != Container::nodes;
    facts.is_string = name == "basic_string";
  };
  if (name == "vector") {
    const Found first = member_of(id, {"_M_start", "__begin_"});
    set(Container::pointers, element_of(first),
        {first.offset, first.offset + 8, first.offset + 16});
  } else if (name == "basic_string") {
    const Found text = member_of(id, {"_M_p"});
    const Found length = member_of(id, {"_M_string_length"});
    if (length) set(Container::counted, element_of(text), {text.offset, length.offset});
    if (!text && types_[id].bytes == 24) set(Container::short_string, argument_of(id), {});
  } else if (is_one_of(name, {"_Rb_tree", "_Hashtable", "_List_base", "_Fwd_list_base", "__tree",
                              "__hash_table", "__list_imp", "__forward_list_base"})) {
    set(Container::nodes, node_type_of(id), {});
  } else if (name == "__aligned_membuf" || name == "__aligned_buffer") {
    if (const TypeId value = argument_of(id);
        value != 0 && types_[value].bytes == types_[id].bytes) {
      types_[id].fields = {{"value", value}};
      types_[id].align = 0;
    }
  } else if (name == "__shared_ptr_emplace" && !types_[id].fields.empty()) {
    const TypeId value = argument_of(id);
    HeapField& storage = types_[id].fields.back();
    if (value != 0 && types_[value].bytes == types_[storage.type].bytes) storage.type = value;
  } else if (name == "unique_ptr" || name == "shared_ptr") {
    const TypeId pointee = argument_of(id);
    if (types_[pointee].kind != Type::Kind::array) types_[id].element = pointee;
  } else if (name == "optional") {
    const Found value = member_of(id, {"_M_value", "__val_"});
    make_variant(id, member_of(id, {"_M_engaged", "__engaged_"}), {{"value", value.type, 0, 0, 1}});
  } else if (name == "variant") {
    std::vector<HeapField> cases;
    for (Found rest = member_of(id, {"_M_u", "__data"}); rest;) {
      const Found first = member_of(rest.type, {"_M_first", "__head"});
      if (!first) break;
      const Found value = member_of(first.type, {"_M_storage", "__value"});
      const std::string& own = types_[value.type].name;
      cases.push_back({short_name(without_defaults(
                           base_name(own) == "__aligned_membuf" ? first_argument(own) : own)),
                       first.type, 0, 0, cases.size()});
      rest = member_of(rest.type, {"_M_rest", "__tail"});
    }
    make_variant(id, member_of(id, {"_M_index", "__index"}), std::move(cases));
  }
}

void TypeReader::recognise_rust(TypeId id) {
  if (!types_[id].is_library) return;
  const std::string name(base_name(types_[id].name));
  const auto own_field = [&](std::string_view wanted) {
    const auto field = std::ranges::find(types_[id].fields, wanted, &HeapField::name);
    return field != types_[id].fields.end() ? Found{field->offset, field->type} : Found{};
  };
  const auto set = [&](Container container, TypeId content, Found first, Found second) {
    TypeFacts& facts = facts_[id];
    std::tie(facts.container, facts.content) = std::tie(container, content);
    facts.offsets = {first.offset, second.offset};
  };
  if (name == "Vec" || (name == "String" && own_field("vec"))) {
    const Found data = member_of(id, {"pointer"});
    const TypeId content = name == "Vec"
                               ? argument_of(id)
                               : intern({"u8", Type::Kind::character, 1, 1, 0, {}, {}, true});
    set(Container::counted, content, data, member_of(id, {"len"}));
    facts_[id].can_grow = true;
    facts_[id].is_string = name == "String";
  } else if (name == "RawTable") {
    set(Container::buckets, argument_of(id), member_of(id, {"ctrl"}),
        member_of(id, {"bucket_mask"}));
  } else if (const Found data = own_field("data_ptr"); data && own_field("length")) {
    // Behind a shared slice's counts lies a trailing array.
    const TypeId content = types_[data.type].element;
    if (!is_one_of(base_name(types_[content].name), {"RcBox", "RcInner", "ArcInner"}))
      set(Container::counted, content, data, own_field("length"));
    facts_[id].is_string = types_[id].name.starts_with("alloc::boxed::Box<str");
    facts_[id].spare_values = types_[id].name.starts_with('*') ? 0 : 1;
  } else if (own_field("pointer") && own_field("vtable")) {
    set(Container::dynamic, 0, own_field("pointer"), own_field("vtable"));
    facts_[id].spare_values = types_[id].name.starts_with('*') ? 0 : 1;
  } else if (name == "Rc" || name == "Arc") {
    const TypeId pointee = argument_of(id);
    types_[id].element = pointee;
  } else if (const std::string argument = first_argument(types_[id].name);
             is_one_of(name, {"RcBox", "RcInner", "ArcInner"}) && !types_[id].fields.empty() &&
             (argument == "str" ||
              (argument.starts_with('[') && argument.find(';') == argument.npos))) {
    // rustc gives the type of one element for the slice at its end.
    const TypeId element = types_[id].fields.back().type;
    const TypeId slice =
        intern({types_[element].name + "[0]", Type::Kind::array, 1, 0, element, {}, {}, true});
    types_[id].fields.back().type = slice;
    types_[id].bytes = types_[id].fields.back().offset;
    facts_[id].is_reordered = false;
  } else if (name == "NonNull" || name.starts_with("NonZero")) {
    facts_[id].spare_values = 1;
  } else if (name == "Cap" || name == "UsizeNoHighBit") {
    facts_[id].spare_values = uint64_t{1} << 63;
  } else if (name == "UnsafeCell") {
    // It hides the spare values of what it holds.
    facts_[id].is_reordered = false;
  }
}

}  // namespace locbench::native
