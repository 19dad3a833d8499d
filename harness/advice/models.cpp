#include "harness/advice/models.hpp"

#include <bit>
#include <sstream>

#include <fmt/format.h>

namespace locbench {
namespace {

int64_t numbers_in(Slots slots) { return slots.words + slots.halves; }
int64_t fields_in(Slots slots) { return slots.pointers + numbers_in(slots); }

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

ObjectType type_of(Slots slots) {
  ObjectType type;
  std::istringstream names{std::string(slots.names)};
  for (const auto& [kind, count] : {std::pair{TypeField::Kind::reference, slots.pointers},
                                    {TypeField::Kind::word, slots.words},
                                    {TypeField::Kind::half, slots.halves}}) {
    for (int field = 0; field < count; ++field) {
      std::string name = kind == TypeField::Kind::reference ? "pointer" : "number";
      std::getline(names >> std::ws, name, ',');
      type.push_back({name, kind});
    }
  }
  return type;
}

int64_t added_to_host(Runtime runtime, const ObjectType& fields) {
  const int64_t own = facts_of(runtime).header + (is_cruby(runtime) ? 32 : 12);
  const ObjectType host{{"", TypeField::Kind::rest, own}};
  return object_bytes(runtime, host, {.added = fields}) - object_bytes(runtime, host);
}

Cost cost_of(const Shape& shape, Runtime runtime, Trap trap) {
  const int64_t slot = facts_of(runtime).reference;
  if (is_v8(runtime) && shape.getter) return v8_getter(shape, slot);
  const int64_t fields = fields_in(shape.embedded);
  Cost cost{added_to_host(runtime, type_of(shape.embedded))};
  // Late fields go to an array with a header of two slots, which grows by three.
  if (is_v8(runtime) && trap == Trap::late_fields && fields > 0) {
    cost = {slot * (2 + rounded_up(fields, 3)), 1};
  }
  int64_t boxes = numbers_in(shape.embedded) > 0 ? 1 : 0;
  for (const Slots& object : shape.objects) {
    if (fields_in(object) == 0) continue;
    cost.bytes += shape.native && is_cruby(runtime)
                      ? ruby_slot_bytes + rounded_up(object.bytes(), 8)
                      : object_bytes(runtime, type_of(object));
    ++cost.objects;
    boxes += numbers_in(object) > 0 ? 1 : 0;
  }
  if (!is_v8(runtime) || trap != Trap::boxed_number) return cost;
  return {cost.bytes + boxes * (slot + 8), cost.objects + boxes};
}

int64_t declared_objects(const Shape& shape) {
  return std::ranges::count_if(shape.objects, [](Slots slots) { return slots.bytes() > 0; });
}

Verdict fitness_of_shapes(const About& about) {
  for (const Shape& shape : {about.token, about.node}) {
    int free = shape.embedded.pointers;
    for (const Slots& object : shape.objects) {
      if (object.bytes() == 0) continue;
      if (free == 0) return {Status::unsupported, "its shape has an object that no pointer holds"};
      free += object.pointers - 1;
    }
    if (shape.getter && declared_objects(shape) != 1) {
      return {Status::unsupported, "a shape with a getter has that one object"};
    }
  }
  return {};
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
