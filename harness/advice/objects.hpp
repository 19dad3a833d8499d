// The size of an object on each runtime: the one model behind every footprint and every price.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/results/intervals.hpp"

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
constexpr bool is_cruby(Runtime runtime) {
  return runtime == Runtime::cruby || runtime == Runtime::cruby_3_2;
}

std::optional<Runtime> managed_runtime(std::string_view name);

struct RuntimeFacts {
  /// As people know it.
  std::string_view label;
  /// The bytes of an object's header, a reference, a 32-bit number and a 16-bit one.
  int64_t header, reference, word, half;
};

const RuntimeFacts& facts_of(Runtime runtime);

/// A chunk of glibc's heap: a header of 8 bytes, rounded up to 16, and 32 at least. What glibc
/// reports for one block depends on the holes that it was cut from, and so doesn't repeat.
constexpr int64_t glibc_footprint(uint64_t request) {
  return std::max<int64_t>(32, rounded_up(request + 8, 16));
}

/// Past 64 bytes, jemalloc has four size classes for each doubling.
constexpr int64_t jemalloc_footprint(uint64_t request) {
  return request <= 8 ? 8 : rounded_up(request, std::max<int64_t>(16, std::bit_ceil(request) / 8));
}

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
