#include "harness/heap/v8/object_slots.hpp"

#include <algorithm>
#include <map>

namespace locbench {
namespace {

/// 0 if it has none.
uint32_t prototype_of(const Snapshot& heap, uint32_t object) {
  const uint32_t map = heap.follow(object, "map");
  const uint32_t prototype = map != 0 ? heap.follow(map, "prototype") : 0;
  return heap.is_null(prototype) ? 0 : prototype;
}

/// Its hidden class comes from `Object`, and its prototype doesn't. Each step back is one field.
bool is_created(const Snapshot& heap, uint32_t object) {
  const uint32_t prototype = prototype_of(heap, object);
  if (prototype == 0 || prototype_of(heap, prototype) == 0) return false;
  uint32_t map = heap.follow(object, "map");
  for (size_t step = 0; step <= heap.type_of(object).fields.size(); ++step) {
    if (const uint32_t back = heap.follow(map, "back_pointer")) map = back;
  }
  return heap.name(heap.follow(map, "constructor")) == "Object";
}

}  // namespace

bool is_accessor(const Snapshot& heap, uint32_t value) {
  return heap.is(value, Type::Kind::opaque) && heap.name(value).starts_with("system / Accessor");
}

bool Snapshot::is_null(uint32_t value) const {
  if (!is(value, Type::Kind::opaque) || v8_type(value) == "closure") return false;
  std::string_view spelling = name(value);
  // Older versions give `true` and `null` this one name. The first thing it holds is its spelling.
  if (spelling == "system / Oddball") {
    for (const uint32_t target : graph.from(value)) {
      if (!is(target, Type::Kind::string)) continue;
      spelling = name(target);
      break;
    }
  }
  return spelling == "undefined" || spelling == "null";
}

const ObjectSlots& Snapshot::slots() const {
  std::call_once(finding_slots_, [&] { slots_ = std::make_shared<ObjectSlots>(*this); });
  return *slots_;
}

ObjectSlots::ObjectSlots(const Snapshot& heap) : types(heap.types.size()) {
  for (uint32_t node = 0; node < heap.graph.size(); ++node) {
    const TypeId type = heap.node_types[node];
    if (2 * static_cast<uint64_t>(types[type].objects++) <= heap.shapes[type].objects)
      types[type].example = node;
  }
  // A prototype stands for its constructor. Literals share theirs, and differ in their first keys.
  std::map<std::tuple<uint32_t, int64_t, std::vector<std::string_view>>, uint32_t> known;
  Properties fields;
  for (TypeId id = 0; id < types.size(); ++id) {
    TypeSlots& type = types[id];
    if (type.objects == 0 || !heap.is_object(type.example)) continue;
    heap.read_properties(type.example, fields);
    for (uint32_t field = 0; field < fields.values.size(); ++field) {
      if (!is_accessor(heap, fields.values[field])) type.data_fields.push_back(field);
    }
    const uint32_t prototype = prototype_of(heap, type.example);
    type.has_prototype = prototype != 0;
    type.store_bytes = fields.store != 0 ? heap.bytes_of(fields.store) : 0;
    if (heap.shapes[id].is_dictionary || heap.is(type.example, Type::Kind::array)) continue;
    type.room = std::max(heap.bytes_of(type.example) / heap.slot_bytes - object_header_slots,
                         fields.store == 0 ? type.used() : 0);
    std::vector<std::string_view> keys;
    type.is_created = type.room == empty_object_room && is_created(heap, type.example);
    type.has_fixed_room = type.is_created;
    if (heap.name(type.example) == "Object" && !type.is_created) {
      for (const uint32_t field : type.data_fields | std::views::take(type.room))
        keys.emplace_back(heap.types[id].fields[field].name);
      type.has_fixed_room = type.used() < type.room;
    }
    const auto [family, fresh] = known.try_emplace(
        {prototype != 0 ? prototype : type.example, type.room, std::move(keys)}, families.size());
    if (fresh) families.emplace_back();
    type.family = family->second;
    families[type.family].push_back(id);
  }
}

}  // namespace locbench
