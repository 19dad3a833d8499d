#include "harness/heap/type_bytes.hpp"

#include <algorithm>
#include <utility>

namespace locbench {

std::optional<ChangedType> Heap::lay_out(TypeId /*type*/, const Change& /*change*/) const {
  return std::nullopt;
}

std::vector<ChangedType> changed_types(const Heap& heap, const Change& change) {
  constexpr size_t most_types = 3;
  constexpr uint64_t least_heap_parts = 1000;
  const std::vector<bool> removed = change.removed_places(heap);
  // By place: it or a value in it changes. A base's fields count as those of the class that derives
  // from it.
  std::vector<bool> is_concerned(removed.size());
  std::vector<uint64_t> bytes(heap.types.size());
  for (size_t at = removed.size() - 1; at > 0; --at) {
    const Place& place = heap.places[at];
    if (change.types.contains(place.type)) is_concerned[at] = true;
    if (is_concerned[at]) is_concerned[place.parent] = true;
    const Type& type = heap.types[place.type];
    const std::vector<HeapField>& beside = heap.types[heap.places[place.parent].type].fields;
    const bool is_base = place.field < beside.size() && beside[place.field].is_base;
    if (is_concerned[at] && !removed[at] && !is_base && !type.is_library &&
        type.kind == Type::Kind::record)
      bytes[place.type] += place.count * type.bytes;
  }
  std::vector<ChangedType> found;
  while (found.size() < most_types) {
    const auto most = std::ranges::max_element(bytes);
    if (std::exchange(*most, 0) <= heap.bytes.sum() / least_heap_parts) break;
    const auto type = static_cast<TypeId>(most - bytes.begin());
    const auto is_same = [&](const ChangedType& one) {
      return one.before.name == heap.types[type].name;
    };
    if (std::ranges::any_of(found, is_same)) continue;
    if (auto one = heap.lay_out(type, change)) found.push_back(std::move(*one));
  }
  return found;
}

}  // namespace locbench
