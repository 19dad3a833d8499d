#include "harness/heap/type_bytes.hpp"

#include <algorithm>
#include <utility>

#include "harness/heap/members.hpp"

namespace locbench {
namespace {

/// Where pointers own, a location that an array or a collection holds stays an object.
void add_collected_locations(const Heap& heap, const Change& change, std::vector<uint64_t>& bytes) {
  std::vector<bool> uncounted(heap.graph.size());
  for (uint32_t node = 0; node < uncounted.size(); ++node) {
    const auto edit = change.types.find(heap.node_types[node]);
    uncounted[node] = edit != change.types.end() && edit->second.whole &&
                      edit->second.whole->bytes > 0 && !heap.type_of(node).is_library;
  }
  for (uint32_t node = 0; node < uncounted.size(); ++node) {
    if (!heap.type_of(node).is_library) continue;
    for (const uint32_t edge : heap.edges(node)) {
      const uint32_t target = heap.graph.targets[edge];
      if (uncounted[target]) bytes[heap.node_types[target]] += heap.bytes[target];
      uncounted[target] = false;
    }
  }
}

}  // namespace

std::optional<ChangedType> Heap::lay_out(TypeId /*type*/, const Change& /*change*/) const {
  return std::nullopt;
}

std::vector<ChangedType> changed_types(const Heap& heap, const Change& change) {
  constexpr size_t most_types = 3;
  constexpr uint64_t least_heap_parts = 1000;
  const std::vector<bool> removed = change.removed_places(heap);
  // By place: it or a value in it changes. The fields of a base count as those of the class that
  // derives from it, and the fields of a variant as those of its enum or union.
  std::vector<bool> is_concerned(removed.size());
  std::vector<uint64_t> bytes(heap.types.size());
  for (size_t at = removed.size() - 1; at > 0; --at) {
    const Place& place = heap.places[at];
    if (change.types.contains(place.type)) is_concerned[at] = true;
    if (is_concerned[at]) is_concerned[place.parent] = true;
    const Type& type = heap.types[place.type];
    const Type& holder = heap.types[heap.places[place.parent].type];
    const bool is_unnamed_member =
        holder.kind == Type::Kind::overlay && type.name.starts_with(holder.name + '.');
    const bool is_part = is_unnamed_member || is_anonymous(type) ||
                         (holder.kind == Type::Kind::variant && !holder.is_library) ||
                         (place.field < holder.fields.size() && holder.fields[place.field].is_base);
    if (is_concerned[at] && !removed[at] && !is_part && !type.is_library && type.is_composite() &&
        type.kind != Type::Kind::array)
      bytes[place.type] += place.count * type.bytes;
  }
  if (heap.pointers_own) add_collected_locations(heap, change, bytes);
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
