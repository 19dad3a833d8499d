// What a layout's declared shape costs on a managed runtime. docs/methodology.md has the rules.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "layouts/about.hpp"

namespace locbench {

enum class Runtime : uint8_t {
  v8,
  v8_compressed,
  cruby,
  jvm,
  jvm_uncompressed,
  cruby_3_2,
  jvm_compact
};
inline constexpr std::array<std::string_view, 7> runtime_names{
    "v8", "v8-compressed", "cruby", "jvm", "jvm-uncompressed", "cruby-3.2", "jvm-compact"};
/// A list of at least so many asks only for models, as `all` does.
inline constexpr size_t runtimes_that_mean_all = 5;

constexpr bool is_cruby(Runtime runtime) {
  return runtime == Runtime::cruby || runtime == Runtime::cruby_3_2;
}
constexpr bool is_v8(Runtime runtime) { return runtime <= Runtime::v8_compressed; }

/// Whether a probe on this version, such as "Ruby 3.1.2, rbs 2.1.0", is of the runtime's model.
bool covers(Runtime runtime, std::string_view version);

/// Ways to write the same shape in JavaScript that cost more.
enum class Trap : uint8_t { none, late_fields, boxed_number };
inline constexpr std::array<std::string_view, 3> trap_names{"", "late-fields", "boxed-number"};

struct Cost {
  int64_t bytes = 0;
  int64_t objects = 0;
};

/// A token's or a node's shape there. Every item is an object, which doesn't know its ordinal.
Shape managed_shape(const About& about, bool is_node);

/// Of one item, above the host's own object.
Cost cost_of(const Shape& shape, Runtime runtime, Trap trap = Trap::none);

/// The mean of a token and a node, which is what a probe builds.
double mean_bytes(const About& about, Runtime runtime, Trap trap);

bool can_fall_into(const About& about, Runtime runtime, Trap trap);

/// What CRuby adds to a C extension's struct.
inline constexpr int64_t ruby_slot_bytes = 40;

/// Such as "p1>p2>p2>w2>w2": the same for layouts that a runtime can't tell apart.
std::string spelling_of_shapes(const About& about);

}  // namespace locbench
