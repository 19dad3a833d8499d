// Turns the types of the debug information into a recording's: only those that are asked for, and
// all that they lead to. A type that several units describe becomes one.
#pragma once

#include "harness/heap/native/capture/declarations.hpp"
#include "harness/heap/native/recording.hpp"

namespace locbench::native {

/// A type's name without the arguments and the namespaces that no one writes.
std::string without_defaults(std::string name);

class TypeReader {
 public:
  TypeReader(Declarations& declarations, Recording& recording)
      : declarations_(declarations), types_(recording.types), facts_(recording.facts) {}

  /// 0 for `void` and for functions. A class has no fields until `finish`.
  TypeId read(std::optional<Dwarf_Die> entry);
  /// That of its DW_AT_type.
  TypeId type_of(Dwarf_Die entry);
  const Type& operator[](TypeId id) const { return types_[id]; }

  void finish();

 private:
  /// A member at any depth.
  struct Found {
    uint64_t offset = 0;
    TypeId type = 0;

    explicit operator bool() const { return type != 0; }
  };

  TypeId intern(Type type, const std::string& detail = "");
  TypeId read_new(Dwarf_Die entry);
  TypeId read_alias(Dwarf_Die entry);
  TypeId read_number(Dwarf_Die entry);
  TypeId read_array(Dwarf_Die entry);
  TypeId read_class(Dwarf_Die entry);
  TypeId pointer_to(TypeId element, std::string_view own_name);
  void add_field(std::vector<HeapField>& fields, Dwarf_Die member);
  void read_cases(TypeId id, Dwarf_Die part);
  void read_fields(TypeId id);
  /// Also gives sizes to members that are only declared.
  void settle_alignment(TypeId id, size_t depth);

  // class_families.cpp has these.
  void read_derived(TypeId id);
  void read_selected_members(TypeId id);
  std::vector<TypeId> virtual_bases_of(TypeId id) const;
  void add_virtual_bases();

  // library_types.cpp has these.
  /// Clang describes `std::string` only in the debug files of libstdc++.
  TypeId declared_string(const std::string& name);
  /// The nearest that has one of the names.
  Found member_of(TypeId id, std::initializer_list<std::string_view> names) const;
  TypeId argument_of(TypeId id);
  TypeId node_type_of(TypeId id);
  void make_variant(TypeId id, Found tag, std::vector<HeapField> cases);
  void recognise_cpp(TypeId id);
  void recognise_rust(TypeId id);

  Declarations& declarations_;
  std::vector<Type>& types_;
  std::vector<TypeFacts>& facts_;
  /// By type.
  std::vector<Dwarf_Die> entries_{{}};
  std::vector<bool> is_settled_;
  std::map<TypeId, std::vector<TypeId>> virtual_bases_;
  std::unordered_map<const void*, TypeId> by_entry_;
  std::unordered_map<std::string, TypeId> by_key_;
};

}  // namespace locbench::native
