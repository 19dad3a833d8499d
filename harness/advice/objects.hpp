// The size of an object on each runtime: the one model behind every footprint and every price.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/advice/allocators.hpp"

namespace locbench {

/// The managed runtimes, and then the ways in which native code gets its memory.
enum class Runtime : uint8_t {
  v8,
  v8_compressed,
  cruby,
  jvm,
  jvm_uncompressed,
  cruby_3_2,
  jvm_compact,
  glibc,
  jemalloc,
  arena
};
/// Of the managed ones.
inline constexpr std::array<std::string_view, 7> runtime_names{
    "v8", "v8-compressed", "cruby", "jvm", "jvm-uncompressed", "cruby-3.2", "jvm-compact"};

constexpr bool is_v8(Runtime runtime) { return runtime <= Runtime::v8_compressed; }
constexpr bool is_jvm(Runtime runtime) {
  return runtime == Runtime::jvm || runtime == Runtime::jvm_uncompressed ||
         runtime == Runtime::jvm_compact;
}
constexpr bool is_cruby(Runtime runtime) {
  return runtime == Runtime::cruby || runtime == Runtime::cruby_3_2;
}

std::optional<Runtime> managed_runtime(std::string_view name);

/// As rows name it: a managed runtime, or a native allocator.
constexpr std::string_view heap_runtime_name(Runtime runtime) {
  return runtime == Runtime::glibc      ? "glibc"
         : runtime == Runtime::jemalloc ? "jemalloc"
                                        : runtime_names.at(static_cast<size_t>(runtime));
}

struct RuntimeFacts {
  /// As people know it.
  std::string_view label;
  /// The bytes of an object's header, a reference, a 32-bit number and a 16-bit one.
  int64_t header, reference, word, half;
};

const RuntimeFacts& facts_of(Runtime runtime);

/// What CRuby's smallest object takes, and what it adds to a C extension's struct.
inline constexpr int64_t ruby_slot_bytes = 40;

struct TypeField {
  /// The runtime gives the size of the first three. `rest` stands for all that isn't listed,
  /// the object's header included.
  enum class Kind : uint8_t { reference, word, half, data, rest };

  std::string name;
  Kind kind = Kind::data;
  int64_t bytes = 0;
  int64_t align = 1;
};

/// Its fields, in the order of their offsets.
using ObjectType = std::vector<TypeField>;

struct TypeChange {
  std::vector<std::string> removed;
  /// They follow the others.
  ObjectType added;
};

/// The fields side by side, without a header or padding.
int64_t field_bytes(Runtime runtime, const ObjectType& type);

/// What one object takes once it is changed, with all that the runtime rounds it up by.
int64_t object_bytes(Runtime runtime, ObjectType type, const TypeChange& change = {});

}  // namespace locbench
