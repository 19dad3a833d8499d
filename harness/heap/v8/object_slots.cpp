#include "harness/heap/v8/object_slots.hpp"

#include <algorithm>
#include <map>

namespace locbench {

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
    const uint32_t map = heap.follow(type.example, "map");
    const uint32_t prototype = map != 0 ? heap.follow(map, "prototype") : 0;
    type.has_prototype = prototype != 0 && !heap.is_null(prototype);
    type.store_bytes = fields.store != 0 ? heap.bytes_of(fields.store) : 0;
    if (heap.shapes[id].is_dictionary || heap.is(type.example, Type::Kind::array)) continue;
    type.room = std::max(heap.bytes_of(type.example) / heap.slot_bytes - object_header_slots,
                         fields.store == 0 ? type.used() : 0);
    std::vector<std::string_view> keys;
    if (heap.name(type.example) == "Object") {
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
