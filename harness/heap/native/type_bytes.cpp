// Where a native type has its fields, before and after a change.
#include "harness/heap/native/native_heap.hpp"

namespace locbench::native {
namespace {

/// `after` says which fields change. With `is_today` they are where the debug information has them.
void add_placed_fields(const Recording& recording, Relayout& after, bool is_today, TypeId id,
                       int64_t start, std::vector<TypeBytes::Field>& all) {
  std::vector<Relayout::Member> members = after.placed_members(id);
  const auto stays = [&](const HeapField& field) {
    return std::ranges::count(members, &field, &Relayout::Member::field) > 0;
  };
  const auto add = [&](const HeapField& field, uint64_t offset, uint64_t bytes) {
    const int64_t at = start + static_cast<int64_t>(offset);
    if (field.is_base && stays(field) && !after.is_replaced(field.type))
      return add_placed_fields(recording, after, is_today, field.type, at, all);
    all.push_back({field.name, at, static_cast<int64_t>(bytes),
                   !stays(field) || after.is_changed(field.type)});
  };
  if (is_today) {
    for (const HeapField& field : recording.types[id].fields) {
      add(field, field.offset + field.first_bit / 8,
          field.bits > 0 ? (field.first_bit % 8 + field.bits + 7) / 8
                         : recording.types[field.type].bytes);
    }
    return;
  }
  for (const auto& [extent, field, offset, bytes] : members) {
    if (field != nullptr) {
      add(*field, offset, bytes);
    } else {
      all.push_back({new_field_name, start + static_cast<int64_t>(offset),
                     static_cast<int64_t>(bytes), true});
    }
  }
}

}  // namespace

std::optional<ChangedType> NativeHeap::lay_out(TypeId type, const Change& change) const {
  if (type >= recording.types.size() || !layout.is_explained(type)) return std::nullopt;
  Relayout after(layout, change);
  const uint64_t bytes = types[type].bytes;
  const uint64_t new_bytes = after.of(type).bytes;
  ChangedType found{{types[type].name, {}, static_cast<int64_t>(bytes)},
                    {types[type].name, {}, static_cast<int64_t>(new_bytes)}};
  add_placed_fields(recording, after, true, type, 0, found.before.fields);
  add_placed_fields(recording, after, false, type, 0, found.after.fields);
  const std::vector<Block>& blocks = recording.memory.blocks;
  for (uint32_t at = 0; at < blocks.size(); ++at) {
    if (node_types[1 + at] != type || typing.blocks[at].has_inner) continue;
    found.before.block_bytes = footprint_at(blocks[at].site, bytes);
    found.after.block_bytes = footprint_at(blocks[at].site, new_bytes);
    break;
  }
  return found;
}

}  // namespace locbench::native
