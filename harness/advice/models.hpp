// What a layout's declared shape costs on a managed runtime. docs/methodology.md has the rules.
#pragma once

#include "harness/advice/objects.hpp"
#include "harness/results/row.hpp"
#include "layouts/about.hpp"

namespace locbench {

/// A list of at least so many asks only for models, as `all` does.
inline constexpr size_t runtimes_that_mean_all = 5;

/// What a real heap is charged for a line of a plain line table.
inline constexpr uint64_t bytes_a_line = 4;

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

/// Pointers first, and so without padding.
ObjectType type_of(Slots slots);

/// What more fields add to the item that a probe builds.
int64_t added_to_host(Runtime runtime, const ObjectType& fields);

/// Of one item, above the host's own object.
Cost cost_of(const Shape& shape, Runtime runtime, Trap trap = Trap::none);

/// The mean of a token and a node, which is what a probe builds.
double mean_bytes(const About& about, Runtime runtime, Trap trap);

bool can_fall_into(const About& about, Runtime runtime, Trap trap);

int64_t declared_objects(const Shape& shape);

/// Why no model or probe can build a layout's shape, if none can.
Verdict fitness_of_shapes(const About& about);

/// Such as "p1>p2>p2>w2>w2": the same for layouts that a runtime can't tell apart.
std::string spelling_of_shapes(const About& about);

}  // namespace locbench
