#include "harness/measure/processes/debug_info.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <stdexcept>

#include <cxxabi.h>
#include <dwarf.h>
#include <fmt/format.h>

namespace locbench {

std::optional<Dwarf_Die> entry_at(Dwarf_Die entry, unsigned attribute) {
  Dwarf_Attribute value;
  Dwarf_Die target;
  if (dwarf_formref_die(dwarf_attr_integrate(&entry, attribute, &value), &target) == nullptr)
    return std::nullopt;
  return target;
}

std::optional<uint64_t> number_at(Dwarf_Die entry, unsigned attribute) {
  Dwarf_Attribute value;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&entry, attribute, &value), &number) != 0)
    return std::nullopt;
  return number;
}

std::string_view name_of(Dwarf_Die entry) {
  const char* name = dwarf_diename(&entry);
  return name != nullptr ? name : "";
}

std::string demangled(const char* symbol) {
  const std::unique_ptr<char, void (*)(void*)> name(
      std::string_view(symbol).starts_with("_Z")
          ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
          : nullptr,
      std::free);
  return name ? name.get() : symbol;
}

DebugInfo::DebugInfo(pid_t process) : session_(nullptr, dwfl_end) {
  static constexpr Dwfl_Callbacks finders{dwfl_linux_proc_find_elf, dwfl_standard_find_debuginfo};
  // With it, libdw would tell a server which programs these are.
  unsetenv("DEBUGINFOD_URLS");
  session_.reset(dwfl_begin(&finders));
  if (!session_ || dwfl_linux_proc_report(session(), process) != 0 ||
      dwfl_report_end(session(), nullptr, nullptr) != 0) {
    throw std::runtime_error(fmt::format(
        "can't list the libraries of process {}; check that /proc is mounted", process));
  }
}

std::vector<Dwfl_Module*> DebugInfo::modules() const {
  std::vector<Dwfl_Module*> all;
  const auto add = [](Dwfl_Module* module, void** /*own*/, const char* /*name*/,
                      Dwarf_Addr /*start*/, void* list) -> int {
    static_cast<decltype(all)*>(list)->push_back(module);
    return DWARF_CB_OK;
  };
  dwfl_getmodules(session(), add, &all, 0);
  return all;
}

std::vector<Dwarf_Die> DebugInfo::units_of(Dwfl_Module* module) {
  std::vector<Dwarf_Die> units;
  Dwarf_Addr bias = 0;
  Dwarf* dwarf = dwfl_module_getdwarf(module, &bias);
  for (Dwarf* file : {dwarf, dwarf != nullptr ? dwarf_getalt(dwarf) : nullptr}) {
    Dwarf_CU* unit = nullptr;
    uint8_t kind = 0;
    Dwarf_Die whole;
    Dwarf_Die split;
    while (file != nullptr &&
           dwarf_get_units(file, unit, &unit, nullptr, &kind, &whole, &split) == 0) {
      const Dwarf_Die& own = kind == DW_UT_skeleton && split.addr != nullptr ? split : whole;
      if (own.addr != nullptr) units.push_back(own);
    }
  }
  return units;
}

void DebugInfo::add_ranges(Dwarf_Die entry, Ranges& ranges) {
  Dwarf_Addr base = 0;
  Range range{.entry = entry};
  for (ptrdiff_t at = 0; (at = dwarf_ranges(&entry, at, &base, &range.start, &range.end)) > 0;) {
    // The linker leaves 0 or 1 for code that it has dropped.
    if (range.start > 1) ranges.push_back(range);
  }
}

char* DebugInfo::add_functions(Dwarf_Die scope, Ranges& ranges) {
  return for_children(scope, [&](Dwarf_Die child) -> char* {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_declaration) != 0) return nullptr;
    if (tag == DW_TAG_subprogram) add_ranges(child, ranges);
    // A lambda's code lies in a class within its function.
    const bool may_have_more = tag == DW_TAG_subprogram || tag == DW_TAG_namespace ||
                               tag == DW_TAG_lexical_block || tag == DW_TAG_structure_type ||
                               tag == DW_TAG_class_type;
    return may_have_more ? add_functions(child, ranges) : nullptr;
  });
}

DebugInfo::Scopes DebugInfo::scopes_at(uint64_t address) {
  Scopes scopes;
  Dwfl_Module* module = dwfl_addrmodule(session(), address);
  if (module == nullptr || dwfl_module_getdwarf(module, &scopes.bias) == nullptr) return scopes;
  scopes.address = address - scopes.bias;
  const auto find = [&](auto& cache, auto key, const auto& fill) -> const Range* {
    const auto [known, fresh] = cache.try_emplace(key);
    Ranges& ranges = known->second;
    if (fresh) fill(ranges);
    if (fresh) std::ranges::stable_sort(ranges, {}, &Range::start);
    auto after = std::ranges::upper_bound(ranges, scopes.address, {}, &Range::start);
    if (after == ranges.begin() || scopes.address >= after[-1].end) return nullptr;
    // Of the units that have an inline function, the first gave its code.
    return &*std::ranges::lower_bound(ranges, after[-1].start, {}, &Range::start);
  };
  const Range* unit = find(units_, module, [&](Ranges& ranges) {
    for (const Dwarf_Die one : units_of(module)) {
      const size_t had = ranges.size();
      add_ranges(one, ranges);
      // libdw can't give the addresses of every split unit, but it gives those of its functions.
      if (ranges.size() == had) add_functions(one, ranges);
      for (Range& range : std::span(ranges).subspan(had)) range.entry = one;
    }
  });
  if (unit == nullptr) return scopes;
  const Range* function = find(functions_, unit->entry.addr,
                               [&](Ranges& ranges) { add_functions(unit->entry, ranges); });
  if (function == nullptr) return scopes;
  scopes.entries = {function->entry};
  for (size_t depth = 0; depth < scopes.entries.size(); ++depth) {
    for_children(scopes.entries[depth], [&](Dwarf_Die child) {
      const int tag = dwarf_tag(&child);
      if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
          depth + 1 == scopes.entries.size() && dwarf_haspc(&child, scopes.address) > 0) {
        scopes.entries.push_back(child);
      }
    });
  }
  return scopes;
}

std::string DebugInfo::function_at(uint64_t address) {
  std::vector<Dwarf_Die> entries = scopes_at(address).entries;
  std::erase_if(entries, [](Dwarf_Die entry) { return dwarf_tag(&entry) == DW_TAG_lexical_block; });
  Dwarf_Attribute value;
  const char* symbol =
      entries.empty()
          ? nullptr
          : dwarf_formstring(dwarf_attr_integrate(&entries.back(), DW_AT_linkage_name, &value));
  if (symbol == nullptr && entries.size() > 1) return std::string(name_of(entries.back()));
  if (symbol == nullptr)
    symbol = dwfl_module_addrname(dwfl_addrmodule(session(), address), address);
  return symbol != nullptr ? demangled(symbol) : "";
}

}  // namespace locbench
