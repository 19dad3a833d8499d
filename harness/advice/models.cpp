#include "harness/advice/models.hpp"

#include <bit>
#include <sstream>

#include <fmt/format.h>

namespace locbench {
namespace {

int64_t numbers_in(Slots slots) { return slots.words + slots.halves; }
int64_t fields_in(Slots slots) { return slots.pointers + numbers_in(slots); }
int64_t rounded_up(int64_t count, int64_t step) { return (count + step - 1) / step * step; }

Cost sum_over_objects(const Shape& shape, int64_t embedded, const auto& bytes_of) {
  Cost cost{embedded};
  for (const Slots& object : shape.objects) {
    if (fields_in(object) > 0) cost = {cost.bytes + bytes_of(object), cost.objects + 1};
  }
  return cost;
}

/// The item turns into a dictionary, and gives up the slots of the host's fields.
Cost v8_getter(const Shape& shape, int64_t slot) {
  constexpr int64_t host_fields = 5;
  constexpr int64_t function = 7;
  constexpr int64_t context = 5;
  constexpr int64_t accessor_pair = 3;
  const int64_t entries = host_fields + fields_in(shape.embedded) - 1 + 2;
  const auto capacity = static_cast<int64_t>(std::bit_ceil<uint64_t>(entries + entries / 2));
  const int64_t dictionary = 8 + 3 * capacity;
  return {slot * (dictionary + function + context + accessor_pair - host_fields), 4};
}

/// Every field is a slot, and an object has three more: its hidden class, properties and elements.
Cost on_v8(const Shape& shape, int64_t slot, Trap trap) {
  if (shape.getter) return v8_getter(shape, slot);
  const int64_t fields = fields_in(shape.embedded);
  // Late fields go to an array with a header of two slots, which grows by three.
  const bool late = trap == Trap::late_fields && fields > 0;
  Cost cost = sum_over_objects(shape, slot * (late ? 2 + rounded_up(fields, 3) : fields),
                               [&](Slots object) { return slot * (3 + fields_in(object)); });
  cost.objects += late ? 1 : 0;
  if (trap != Trap::boxed_number) return cost;
  int64_t boxes = numbers_in(shape.embedded) > 0 ? 1 : 0;
  for (const Slots& object : shape.objects) boxes += numbers_in(object) > 0 ? 1 : 0;
  return {cost.bytes + boxes * (slot + 8), cost.objects + boxes};
}

/// An object holds three fields in its slot, and more in a table of their own. The host has one.
Cost on_cruby(const Shape& shape) {
  return sum_over_objects(shape, 8 * fields_in(shape.embedded), [&](Slots object) {
    if (shape.native) return ruby_slot_bytes + rounded_up(object.bytes(), 8);
    return ruby_slot_bytes + (fields_in(object) > 3 ? 8 * fields_in(object) : 0);
  });
}

/// An object takes the smallest slot of 40, 80, 160, 320 or 640 bytes that holds its header of 16
/// and its fields. The host has four fields.
Cost on_cruby_3_2(const Shape& shape) {
  const auto slot = [](int64_t fields) {
    int64_t bytes = ruby_slot_bytes;
    while (bytes < 16 + 8 * fields) bytes *= 2;
    return bytes;
  };
  return sum_over_objects(shape, slot(4 + fields_in(shape.embedded)) - slot(4), [&](Slots object) {
    return shape.native ? ruby_slot_bytes + rounded_up(object.bytes(), 8) : slot(fields_in(object));
  });
}

/// Objects are at multiples of 8. The host's has 12 bytes of fields.
Cost on_jvm(const Shape& shape, int64_t reference, int64_t header) {
  const auto size = [&](Slots slots, int64_t more) {
    return rounded_up(
        header + more + reference * slots.pointers + 4 * slots.words + 2 * slots.halves, 8);
  };
  return sum_over_objects(shape, size(shape.embedded, 12) - size({}, 12),
                          [&](Slots object) { return size(object, 0); });
}

std::string spelling_of(Slots slots) {
  std::string text;
  for (const auto& [letter, count] :
       {std::pair{'p', slots.pointers}, {'w', slots.words}, {'h', slots.halves}}) {
    if (count > 0) text += fmt::format("{}{}", letter, count);
  }
  return text;
}

std::string spelling_of(const Shape& shape) {
  std::string text = fields_in(shape.embedded) > 0 ? spelling_of(shape.embedded) : "-";
  for (const Slots& object : shape.objects) {
    if (fields_in(object) > 0) text += ">" + spelling_of(object);
  }
  return text + (shape.getter ? " getter" : "") + (shape.native ? " native" : "");
}

}  // namespace

Shape managed_shape(const About& about, bool is_node) {
  Shape shape = is_node ? about.node : about.token;
  shape.embedded.words += about.needs.ordinal ? 1 : 0;
  return shape;
}

Cost cost_of(const Shape& shape, Runtime runtime, Trap trap) {
  if (is_v8(runtime)) return on_v8(shape, runtime == Runtime::v8 ? 8 : 4, trap);
  if (runtime == Runtime::cruby) return on_cruby(shape);
  if (runtime == Runtime::cruby_3_2) return on_cruby_3_2(shape);
  return on_jvm(shape, runtime == Runtime::jvm_uncompressed ? 8 : 4,
                runtime == Runtime::jvm_compact ? 8 : 12);
}

bool covers(Runtime runtime, std::string_view version) {
  if (!is_cruby(runtime) || !version.starts_with("Ruby ")) return true;
  std::istringstream numbers{std::string(version.substr(5))};
  std::pair<int, int> release;
  char point = 0;
  numbers >> release.first >> point >> release.second;
  return (release >= std::pair(3, 2)) == (runtime == Runtime::cruby_3_2);
}

double mean_bytes(const About& about, Runtime runtime, Trap trap) {
  return static_cast<double>(cost_of(managed_shape(about, false), runtime, trap).bytes +
                             cost_of(managed_shape(about, true), runtime, trap).bytes) /
         2;
}

bool can_fall_into(const About& about, Runtime runtime, Trap trap) {
  return trap == Trap::none ||
         mean_bytes(about, runtime, trap) != mean_bytes(about, runtime, Trap::none);
}

std::string spelling_of_shapes(const About& about) {
  const std::string token = spelling_of(managed_shape(about, false));
  const std::string node = spelling_of(managed_shape(about, true));
  return token == node ? token : token + ", " + node;
}

}  // namespace locbench
