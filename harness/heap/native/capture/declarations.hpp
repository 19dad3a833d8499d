// The classes and globals that a program's debug information declares, by their whole names.
#pragma once

#include <unordered_map>

#include "harness/measure/processes/debug_info.hpp"

namespace locbench::native {

/// The C and C++ libraries, the allocator and the recorder, whose own types say nothing here.
bool is_runtime(Dwfl_Module* module);

/// Whether a whole name is in the namespace of a language's own library.
bool is_library_name(std::string_view name);

class Declarations {
 public:
  explicit Declarations(const DebugInfo& debug);

  /// With its namespaces and classes.
  std::string whole_name(Dwarf_Die entry) const;
  /// Of the namespace or class that it lies in.
  std::string name_around(Dwarf_Die entry) const { return name_of_scope(scope_around(entry)); }
  /// It lies in a class or a function, and not right in a namespace.
  bool is_nested(Dwarf_Die entry) const;
  /// For a class that this unit only declares.
  std::optional<Dwarf_Die> definition_of(Dwarf_Die declared) const;
  /// For a name as any compiler or the demangler spells it.
  std::optional<Dwarf_Die> class_named(std::string_view name);
  /// The program's own classes that have it as a direct base.
  std::vector<Dwarf_Die> derived_from(Dwarf_Die base) const;

  /// Whether there is any debug information at all.
  bool has_any() const { return !starts_.empty(); }

  struct Global {
    Dwarf_Die entry;
    uint64_t bias;
  };
  std::vector<Global> globals;

 private:
  struct Scope {
    uint32_t parent = 0;
    std::string_view name;
    bool is_namespace = true;
    Dwarf_Die definition{};
  };
  using Key = std::pair<uint32_t, std::string_view>;
  struct KeyHash {
    size_t operator()(const Key& key) const {
      return std::hash<std::string_view>()(key.second) * 31 + key.first;
    }
  };

  char* add_members(Dwarf_Die parent, uint32_t scope, uint64_t bias);
  char* add_statics(Dwarf_Die function, uint64_t bias);
  uint32_t scope_in(uint32_t parent, std::string_view name, bool is_namespace);
  uint32_t scope_around(Dwarf_Die entry) const;
  std::optional<uint32_t> scope_of(Dwarf_Die entry) const;
  std::string name_of_scope(uint32_t scope) const;

  /// The first is the global one.
  std::vector<Scope> scopes_{{}};
  std::unordered_map<Key, uint32_t, KeyHash> by_name_;
  /// From this place in the debug information on, entries lie in this scope.
  std::vector<std::pair<const void*, uint32_t>> starts_;
  std::vector<std::pair<Dwarf_Die, Dwarf_Die>> bases_;
  std::unordered_multimap<uint32_t, Dwarf_Die> derived_;
  /// Classes by their base names, until one of that name is looked for, and then by their words.
  std::unordered_map<std::string_view, std::vector<uint32_t>> unspelled_;
  std::unordered_map<std::string, uint32_t> by_words_;
};

}  // namespace locbench::native
