// The types of a heap's objects, on any runtime.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locbench {

/// A place in a heap's list of types. 0 is no type.
using TypeId = uint32_t;

struct HeapField {
  std::string name;
  /// What is embedded there. 0 for a slot that may hold any object, or a number.
  TypeId type = 0;
  /// Only if it was declared with a wider alignment than its type has.
  uint32_t align = 0;
  uint64_t offset = 0;
  /// In a variant: the tag that selects this case. With `is_default`, any other tag does.
  uint64_t tag = 0;
  bool is_default = false;
  bool is_base = false;
  /// Of a bit field, from the byte at `offset`. Other fields have no `bits`.
  uint8_t first_bit = 0;
  uint8_t bits = 0;
};

struct Type {
  enum class Kind : uint8_t {
    /// Bytes that no evidence gives a type.
    unknown,
    /// Its parts don't matter, or are not described.
    opaque,
    number,
    character,
    boolean,
    enumeration,
    pointer,
    array,
    record,
    /// Its fields share their bytes, and nothing says which one is in use.
    overlay,
    /// Each field is a case, and a tag selects one.
    variant,
    string,
    /// A runtime's own store for the elements or the further fields of an object.
    storage,
    /// It takes no memory in the heap, and keeps objects alive.
    root,
  };

  std::string name;
  Kind kind = Kind::opaque;
  uint32_t align = 1;
  /// 0 where its objects differ in size.
  uint64_t bytes = 0;
  /// Of an array, or what a pointer or a smart pointer points to.
  TypeId element = 0;
  std::vector<HeapField> fields;
  /// Other names by which the program knows it.
  std::vector<std::string> aliases;
  /// It belongs to the language's own library, which the user can't change.
  bool is_library = false;

  bool is_composite() const { return kind >= Kind::array && kind <= Kind::variant; }
};

/// Without namespaces and template arguments: `ast::List<int>::Node` gives `Node`.
std::string_view base_name(std::string_view name);

/// With all namespaces, and without template arguments.
std::string without_arguments(std::string_view name);

/// Without namespaces, in its template arguments too, and cut to fit a line.
std::string short_name(std::string_view name);

/// Whether a user may mean the type by `name`, which can lack outer namespaces and arguments.
bool is_named(const Type& type, std::string_view name);

/// The parts between `separators`, which separate nothing inside brackets.
std::vector<std::string> split_names(std::string_view list, std::string_view separators);

}  // namespace locbench
