#include "harness/heap/native/capture/declarations.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include <dwarf.h>

#include "harness/heap/types.hpp"

namespace locbench::native {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view one) { return text.starts_with(one); });
}

/// What all spellings of a type share. Compilers differ in `long unsigned int` and `unsigned long`,
/// in where `const` stands, and in how they write a constant.
std::string words_in(std::string_view name) {
  std::string words;
  int unsigned_words = 0;
  for (size_t at = 0; at < name.size();) {
    size_t end = at;
    while (end < name.size() &&
           (std::isalnum(static_cast<unsigned char>(name[end])) != 0 || name[end] == '_')) {
      ++end;
    }
    std::string_view word = name.substr(at, std::max(end, at + 1) - at);
    at += word.size();
    if (const size_t close = name.find(word == "(" ? ')' : ']', at);
        close != name.npos && (word == "(" || word == "[") &&
        (name.substr(at).starts_with("abi:") ||
         (close + 1 < name.size() &&
          std::isdigit(static_cast<unsigned char>(name[close + 1])) != 0))) {
      at = close + 1;
      continue;
    }
    if (std::isdigit(static_cast<unsigned char>(word[0])) != 0)
      word = word.substr(0, word.find_first_not_of("0123456789"));
    if (word == "_S_atomic") {
      words.erase(std::min(words.rfind("__gnu_cxx::"), words.size()));
      word = "2";
    }
    unsigned_words += word == "unsigned" ? 1 : 0;
    if (word != " " && word != "const" && word != "int" && word != "unsigned") words += word;
  }
  return words + std::to_string(unsigned_words);
}

bool is_static(Dwarf_Die variable) {
  Dwarf_Attribute value;
  Dwarf_Block code;
  return dwarf_attr(&variable, DW_AT_location, &value) != nullptr &&
         dwarf_whatform(&value) == DW_FORM_exprloc && dwarf_formblock(&value, &code) == 0 &&
         code.length > 0 && (code.data[0] == DW_OP_addr || code.data[0] == DW_OP_addrx);
}

}  // namespace

bool is_runtime(Dwfl_Module* module) {
  const char* path =
      dwfl_module_info(module, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  return path == nullptr ||
         starts_with_any(
             std::filesystem::path(path).filename().native(),
             {"libc.so", "libc-2.", "ld-", "libm.so", "libm-2.", "libpthread", "libdl", "libgcc_s",
              "libstdc++", "libc++", "libunwind", "liblzma", "libjemalloc", "memfd:", "[vdso"});
}

bool is_library_name(std::string_view name) {
  return starts_with_any(name, {"std::", "__gnu_cxx::", "core::", "alloc::", "hashbrown::",
                                "__rust", "__rdl", "&", "*"}) ||
         (name.starts_with('(') && !name.starts_with("(anonymous"));
}

Declarations::Declarations(const DebugInfo& debug) {
  for (Dwfl_Module* module : debug.modules()) {
    Dwarf_Addr bias = 0;
    if (is_runtime(module) || dwfl_module_getdwarf(module, &bias) == nullptr) continue;
    for (const Dwarf_Die unit : DebugInfo::units_of(module)) add_members(unit, 0, bias);
  }
  std::ranges::sort(starts_);
  for (const auto& [base, derived] : bases_) {
    if (const auto scope = scope_of(base)) derived_.emplace(*scope, derived);
  }
}

uint32_t Declarations::scope_in(uint32_t parent, std::string_view name, bool is_namespace) {
  const auto [known, fresh] = by_name_.try_emplace({parent, name}, scopes_.size());
  if (fresh) scopes_.push_back({parent, name, is_namespace});
  return known->second;
}

/// A function's static variables are globals too. Its others have no address here.
char* Declarations::add_statics(Dwarf_Die function, uint64_t bias) {
  return for_children(function, [&](Dwarf_Die local) {
    const int tag = dwarf_tag(&local);
    if (tag == DW_TAG_variable && is_static(local)) globals.push_back({local, bias});
    return tag == DW_TAG_lexical_block ? add_statics(local, bias) : nullptr;
  });
}

char* Declarations::add_members(Dwarf_Die parent, uint32_t scope, uint64_t bias) {
  const bool is_first_definition = scopes_[scope].definition.addr == parent.addr;
  bool has_started = false;
  // GCC defines a class of a type unit outside its namespace, and refers to a declaration there.
  const size_t first_start = starts_.size();
  return for_children(parent, [&](Dwarf_Die child) -> char* {
    if (!has_started || starts_.back().second != scope) starts_.emplace_back(child.addr, scope);
    has_started = true;
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_variable && dwarf_hasattr(&child, DW_AT_location) != 0) {
      globals.push_back({child, bias});
    } else if (tag == DW_TAG_inheritance && is_first_definition) {
      if (const auto base = entry_at(child, DW_AT_type)) bases_.emplace_back(*base, parent);
    } else if (tag == DW_TAG_namespace) {
      const std::string_view name = name_of(child);
      return add_members(
          child, scope_in(scope, name.empty() ? "(anonymous namespace)" : name, true), bias);
    } else if (tag == DW_TAG_subprogram && scopes_[scope].is_namespace) {
      return add_statics(child, bias);
    } else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
               tag == DW_TAG_union_type) {
      const std::string_view name = name_of(child);
      if (name.empty() || dwarf_haschildren(&child) <= 0) return nullptr;
      uint32_t around = scope;
      if (const auto declared = entry_at(child, DW_AT_specification)) {
        for (size_t at = first_start; at < starts_.size() && starts_[at].first <= declared->addr;
             ++at)
          around = starts_[at].second;
      }
      const uint32_t own = scope_in(around, name, false);
      if (scopes_[own].definition.addr == nullptr && dwarf_hasattr(&child, DW_AT_byte_size) != 0 &&
          dwarf_hasattr(&child, DW_AT_declaration) == 0) {
        scopes_[own].definition = child;
        unspelled_[base_name(name)].push_back(own);
      }
      return add_members(child, own, bias);
    }
    return nullptr;
  });
}

uint32_t Declarations::scope_around(Dwarf_Die entry) const {
  // An entry that completes another has that one's scope.
  for (int step = 0; step < 4; ++step) {
    Dwarf_Attribute value;
    if (dwarf_attr(&entry, DW_AT_abstract_origin, &value) == nullptr &&
        dwarf_attr(&entry, DW_AT_specification, &value) == nullptr) {
      break;
    }
    dwarf_formref_die(&value, &entry);
  }
  const auto after = std::ranges::upper_bound(starts_, entry.addr, std::less<const void*>(),
                                              [](const auto& start) { return start.first; });
  return after != starts_.begin() ? after[-1].second : 0;
}

std::optional<uint32_t> Declarations::scope_of(Dwarf_Die entry) const {
  Dwarf_Die peeled = entry;
  dwarf_peel_type(&entry, &peeled);
  peeled = entry_at(peeled, DW_AT_signature).value_or(peeled);
  const auto known = by_name_.find({scope_around(peeled), name_of(peeled)});
  return known != by_name_.end() ? std::optional(known->second) : std::nullopt;
}

std::string Declarations::name_of_scope(uint32_t scope) const {
  const Scope& own = scopes_[scope];
  return (own.parent != 0 ? name_of_scope(own.parent) + "::" : "").append(own.name);
}

std::string Declarations::whole_name(Dwarf_Die entry) const {
  const uint32_t scope = scope_around(entry);
  const std::string_view name = name_of(entry);
  return (scope != 0 && !name.empty() ? name_of_scope(scope) + "::" : "").append(name);
}

bool Declarations::is_nested(Dwarf_Die entry) const {
  return !scopes_[scope_around(entry)].is_namespace;
}

std::optional<Dwarf_Die> Declarations::definition_of(Dwarf_Die declared) const {
  const auto scope = scope_of(declared);
  if (!scope || scopes_[*scope].definition.addr == nullptr) return std::nullopt;
  return scopes_[*scope].definition;
}

std::optional<Dwarf_Die> Declarations::class_named(std::string_view name) {
  const std::string_view base = base_name(name);
  if (const auto alike = unspelled_.extract(base.substr(0, base.find('[')))) {
    for (const uint32_t scope : alike.mapped())
      by_words_.emplace(words_in(name_of_scope(scope)), scope);
  }
  const auto known = by_words_.find(words_in(name));
  return known != by_words_.end() ? std::optional(scopes_[known->second].definition) : std::nullopt;
}

std::vector<Dwarf_Die> Declarations::derived_from(Dwarf_Die base) const {
  std::vector<Dwarf_Die> found;
  const auto [first, last] = derived_.equal_range(scope_of(base).value_or(0));
  for (auto one = first; one != last; ++one) found.push_back(one->second);
  return found;
}

}  // namespace locbench::native
