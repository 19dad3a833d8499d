// The contract of a way to keep type expressions. One object of it is the store that all modules
// share. docs/studies.md is the guide.
//
//   about, locations
//   Module                      one module's types, numbered from 0; `size()` counts them
//   Writer{store}
//     add(record)               the nodes of one type after another, each in post-order
//     finish() -> Module
//   seal()                      no more modules are expected: free what only adding needs
//   Walker{store}
//     walk(module, type, emit)  gives the same records back
//     equal(module, type, other module, other type)     locations aside
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

#include "layouts/about.hpp"
#include "layouts/position.hpp"

namespace locbench {

struct TypeRecord {
  uint16_t kind = 0;
  /// Its children are the types that were completed just before it.
  uint32_t arity = 0;
  /// Empty where it has none.
  std::string_view name;
  Span span;

  bool operator==(const TypeRecord&) const = default;
};

/// Where a node's span is: in the node, and so in the key that sharing goes by; in an array beside
/// the nodes; or nowhere, and it reads as empty.
enum class Locations : uint8_t { key, side, dropped };

template <class T>
concept TypeLayout = requires(T store, typename T::Writer writer, typename T::Walker walker,
                              const typename T::Module module, void (*emit)(const TypeRecord&)) {
  { T::about } -> std::convertible_to<About>;
  { T::locations } -> std::convertible_to<Locations>;
  writer.add(TypeRecord{});
  { writer.finish() } -> std::same_as<typename T::Module>;
  store.seal();
  { module.size() } -> std::same_as<uint32_t>;
  walker.walk(module, 0, emit);
  { walker.equal(module, 0, module, 0) } -> std::same_as<bool>;
};

}  // namespace locbench
