// Where a class has its fields, before and after a change.
#include "harness/heap/jvm/classes.hpp"
#include "harness/heap/jvm/dump.hpp"

namespace locbench::jvm {
namespace {

/// As `applied` leaves it. The fields that `marked` removes count as changed.
TypeBytes instance_bytes(const Dump& heap, TypeId id, const Change& applied, const Change& marked) {
  const int64_t size = layout_of(heap, heap.mode, id, applied).bytes();
  TypeBytes own{heap.types[id].name, {{"(header)", 0, heap.mode.header}}, size, size};
  const bool is_replaced = marked.types.contains(id) && marked.types.at(id).whole;
  while (id != 0) {
    const std::vector<HeapField>& declared = heap.types[id].fields;
    std::vector<ObjectLayout::Field> placed;
    layout_of(heap, heap.mode, id, applied, &placed);
    const auto edit = marked.types.find(id);
    for (uint32_t at = 0; at < placed.size(); ++at) {
      const bool is_new = at >= declared.size();
      own.fields.push_back(
          {is_new ? new_field_name : declared[at].name, placed[at].offset, placed[at].bytes,
           is_new || is_replaced || (edit != marked.types.end() && edit->second.removes(at))});
    }
    // Plain data keeps no field of its bases.
    if (applied.types.contains(id) && applied.types.at(id).whole) break;
    id = !declared.empty() && declared[0].is_base ? declared[0].type : 0;
  }
  return own;
}

}  // namespace

std::optional<ChangedType> Dump::lay_out(TypeId type, const Change& change) const {
  const Change own = with_pointers_replaced(change);
  return ChangedType{instance_bytes(*this, type, {}, own), instance_bytes(*this, type, own, own)};
}

}  // namespace locbench::jvm
