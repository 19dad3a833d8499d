#include <algorithm>
#include <filesystem>

#include <dwarf.h>
#include <fmt/format.h>

#include "harness/heap/native/capture/evidence.hpp"

namespace locbench::native {
namespace {

/// The declaration has a function's template parameters, and its `this`.
void for_parts(Dwarf_Die function, int tag, const auto& visit) {
  for (int step = 0; step < 4; ++step) {
    for_children(function, [&](Dwarf_Die child) {
      if (dwarf_tag(&child) == tag) visit(child);
    });
    Dwarf_Attribute value;
    if ((dwarf_attr(&function, DW_AT_abstract_origin, &value) == nullptr &&
         dwarf_attr(&function, DW_AT_specification, &value) == nullptr) ||
        dwarf_formref_die(&value, &function) == nullptr) {
      return;
    }
  }
}

/// With `-g1` or line tables alone, a unit has functions and no types.
bool has_types(Dwarf_Die function) {
  Dwarf_Die unit;
  bool found = false;
  for_children(*dwarf_diecu(&function, &unit, nullptr, nullptr), [&](Dwarf_Die child) {
    const int tag = dwarf_tag(&child);
    found |= tag == DW_TAG_base_type || tag == DW_TAG_pointer_type || tag == DW_TAG_imported_unit;
  });
  return found;
}

/// Without its folder. `dwarf_decl_file` aborts on a split unit.
std::string file_of(Dwarf_Die function) {
  Dwarf_Attribute value;
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  const char* path = nullptr;
  if (dwarf_attr_integrate(&function, DW_AT_decl_file, &value) != nullptr &&
      dwarf_getsrcfiles(
          dwarf_cu_die(value.cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr),
          &files, nullptr) == 0) {
    path = dwarf_filesrc(files, number_at(function, DW_AT_decl_file).value_or(0), nullptr, nullptr);
  }
  return std::filesystem::path(path != nullptr ? path : "").filename();
}

/// Of the call that the scope at `depth` makes.
int line_in(const DebugInfo::Scopes& scopes, size_t depth) {
  for (Dwarf_Die inner : std::span(scopes.entries).subspan(depth + 1)) {
    if (dwarf_tag(&inner) == DW_TAG_inlined_subroutine)
      return number_at(inner, DW_AT_call_line).value_or(0);
  }
  Dwarf_Die function = scopes.entries[0];
  Dwarf_Die unit;
  int line = 0;
  dwarf_lineno(dwarf_getsrc_die(dwarf_diecu(&function, &unit, nullptr, nullptr), scopes.address),
               &line);
  return line;
}

}  // namespace

/// `allocator<T>::allocate` returns the type, and `make_unique<T>` or `RawVec<T>` has it first.
void SiteReader::add_requested(Dwarf_Die function, const std::string& name, Frame& frame) const {
  TypeReader& types = process_.types;
  const bool is_rust = !name.starts_with("std::") && !name.starts_with("__gnu_cxx::");
  TypeId type = 0;
  if (!is_rust && base_name(name) == "allocate") {
    const TypeId result = types.type_of(function);
    type = types[result].element;
  } else if (base_name(name).starts_with("make_unique") || name.starts_with("alloc::")) {
    for_parts(function, DW_TAG_template_type_parameter, [&](Dwarf_Die parameter) {
      if (type == 0 && (!is_rust || name_of(parameter) == "T")) type = types.type_of(parameter);
    });
  }
  const bool is_one = name.starts_with("alloc::boxed") || name.starts_with("alloc::rc") ||
                      name.starts_with("alloc::sync") || base_name(name).starts_with("make_unique");
  if (type != 0) frame.candidates.push_back({type, !is_one, true});
}

void SiteReader::add_pointee(Dwarf_Die entry, bool may_be_plain, Frame& frame) const {
  TypeReader& types = process_.types;
  const TypeId own = types.type_of(entry);
  if (types[own].kind != Type::Kind::pointer) return;
  const Type& pointee = types[types[own].element];
  if (pointee.bytes > 0 &&
      (may_be_plain || pointee.is_composite() || pointee.kind == Type::Kind::pointer))
    frame.candidates.push_back({types[own].element, true});
}

/// After `new T` comes T's constructor, inlined or called.
void SiteReader::add_constructed(const DebugInfo::Scopes& scopes, Frame& frame) const {
  constexpr uint64_t nearby = 512;
  std::multimap<uint64_t, Dwarf_Die> following;
  for (const Dwarf_Die scope : scopes.entries) {
    for_children(scope, [&](Dwarf_Die child) {
      const int tag = dwarf_tag(&child);
      Dwarf_Addr start = 0;
      Dwarf_Attribute value;
      std::optional<Dwarf_Die> function = child;
      if (tag == DW_TAG_call_site) {
        dwarf_formaddr(dwarf_attr(&child, DW_AT_call_return_pc, &value), &start);
        function = entry_at(child, DW_AT_call_origin);
      } else if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_GNU_call_site) &&
                 dwarf_entrypc(&child, &start) != 0) {
        Dwarf_Addr base = 0;
        Dwarf_Addr end = 0;
        dwarf_ranges(&child, 0, &base, &start, &end);
      }
      if (function && start > scopes.address && start - scopes.address < nearby)
        following.emplace(start, *function);
    });
  }
  for (const auto& [start, function] : following) {
    const std::string owner = process_.declarations.name_around(function);
    // `new T[n]` may go straight to a smart pointer, which libc++ clears before it frees the block.
    if (base_name(owner) == "unique_ptr" && owner.find("[]") != owner.npos) {
      for_parts(function, DW_TAG_formal_parameter, [&](Dwarf_Die parameter) {
        const TypeId pointer = process_.types.type_of(parameter);
        const TypeId element = process_.types[pointer].element;
        if (element != 0 && !process_.types[element].is_library)
          frame.candidates.push_back({element, true, true});
      });
    }
    if (owner.empty() || base_name(owner) != base_name(name_of(function))) continue;
    if (const TypeId type = process_.types.read(process_.declarations.class_named(owner)))
      frame.candidates.push_back({type});
  }
}

const SiteReader::Frame& SiteReader::frame_at(uint64_t address) {
  const auto [known, fresh] = frames_.try_emplace(address);
  Frame& frame = known->second;
  Dwfl_Module* module = fresh ? dwfl_addrmodule(process_.debug.session(), address) : nullptr;
  if (module == nullptr || is_runtime(module)) return frame;
  // A return address is that of the instruction after the call.
  const DebugInfo::Scopes scopes = process_.debug.scopes_at(address - 1);
  if (scopes.entries.empty()) {
    std::string name = without_arguments(process_.debug.function_at(address - 1));
    name.resize(std::min(name.size(), name.find('(', 1)));
    if (is_library_name(name.substr(name.rfind(' ') + 1)) || name.starts_with("operator new"))
      return frame;
    const char* path =
        dwfl_module_info(module, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
    frame.name =
        fmt::format("{} ({}, without debug information)", name.empty() ? "a function" : name,
                    std::filesystem::path(path).filename().native());
    return frame;
  }
  std::vector<Dwarf_Die> locals;
  for (size_t depth = scopes.entries.size(); depth-- > 0;) {
    Dwarf_Die scope = scopes.entries[depth];
    for_parts(scope, DW_TAG_variable, [&](Dwarf_Die local) { locals.push_back(local); });
    if (dwarf_tag(&scope) == DW_TAG_lexical_block) continue;
    const std::string name = process_.declarations.whole_name(scope);
    const TypeId result = process_.types.type_of(scope);
    // It takes a size, and returns `void*`.
    bool is_wrapper = false;
    if (const Type own = process_.types[result];
        own.kind == Type::Kind::pointer && own.element == 0) {
      for_parts(scope, DW_TAG_formal_parameter, [&](Dwarf_Die parameter) {
        const TypeId type = process_.types.type_of(parameter);
        is_wrapper |= process_.types[type].kind == Type::Kind::number;
      });
    }
    if (is_library_name(name)) {
      if (frame.name.empty()) add_requested(scope, name, frame);
    } else if (!is_wrapper) {
      const int line = line_in(scopes, depth);
      const auto is_on_line = [&](Dwarf_Die local) {
        return number_at(local, DW_AT_decl_line) == line;
      };
      if (frame.name.empty()) {
        frame.name = fmt::format("{} ({}:{})", without_arguments(name), file_of(scope), line);
        frame.is_described = result != 0 || !locals.empty() || has_types(scope);
        add_constructed(scopes, frame);
      }
      for (const Dwarf_Die local : locals) {
        if (is_on_line(local)) add_pointee(local, true, frame);
      }
      add_pointee(scope, true, frame);
      for (const Dwarf_Die local : locals) add_pointee(local, false, frame);
    }
    locals.clear();
  }
  return frame;
}

uint32_t SiteReader::site_of(const recorder::Stack& stack, bool is_mapping) {
  constexpr size_t most_candidates = 24;
  const auto& frames = stack.frames;
  const size_t depth = std::ranges::find(frames, 0) - frames.begin();
  size_t own = 0;
  while (own < depth && frame_at(frames[own]).name.empty()) ++own;
  const auto key_of = [&](size_t count) {
    std::vector<uint64_t> key(frames.begin(), frames.begin() + std::min(count, depth));
    key.push_back(is_mapping ? 1 : 0);
    return key;
  };
  const auto [known, fresh] = by_frames_.try_emplace(key_of(own + 2), sites_.size());
  if (!fresh) return known->second;
  Site site{own < depth  ? frame_at(frames[own]).name
            : is_mapping ? "static storage or a library"
                         : "the language's library",
            origins_.try_emplace(key_of(own + 1), known->second).first->second,
            {},
            is_mapping};
  for (size_t at = 0; at < std::min(own + 2, depth); ++at) {
    for (const Site::Candidate& one : frame_at(frames[at]).candidates) {
      // What a library was asked for further up is another block.
      if ((at <= own || !one.is_requested) && site.candidates.size() < most_candidates &&
          std::ranges::count(site.candidates, one.type, &Site::Candidate::type) == 0) {
        site.candidates.push_back(one);
      }
    }
  }
  sites_.push_back(std::move(site));
  is_described.push_back(own < depth ? std::optional(frame_at(frames[own]).is_described)
                                     : std::nullopt);
  return known->second;
}

}  // namespace locbench::native
