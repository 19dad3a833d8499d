// Where a native type has its fields, before and after a change.
#include "harness/heap/members.hpp"
#include "harness/heap/native/native_heap.hpp"

namespace locbench::native {
namespace {

/// Places the fields of one type. With `is_today` they are where the debug information has them,
/// and else where the compiler's rules put them after the change.
class FieldPlacer {
 public:
  FieldPlacer(const Recording& recording, Relayout& after, bool is_today)
      : recording_(recording), after_(after), is_today_(is_today) {}

  TypeBytes place(TypeId id) && {
    const Type& type = recording_.types[id];
    whole_ = {type.name, {}, static_cast<int64_t>(bytes_of(id))};
    if (type.kind == Type::Kind::record) {
      add_record(id, 0);
    } else if (type.kind == Type::Kind::variant) {
      add_enum(id);
    } else {
      add_union(id);
    }
    return std::move(whole_);
  }

 private:
  uint64_t bytes_of(TypeId id) {
    return is_today_ ? recording_.types[id].bytes : after_.of(id).bytes;
  }

  Relayout::Members members_of(TypeId id, uint64_t tag_bytes = 0) {
    if (!is_today_) return after_.placed_members(id, tag_bytes);
    Relayout::Members members;
    for (const HeapField& field : recording_.types[id].fields) {
      members.push_back(
          {{},
           &field,
           field.offset + field.first_bit / 8,
           field.bits > 0 ? (field.first_bit % 8U + field.bits + 7) / 8 : bytes_of(field.type)});
    }
    return members;
  }

  void add(std::string name, uint64_t offset, uint64_t bytes, bool is_changed = false) {
    whole_.fields.push_back(
        {std::move(name), static_cast<int64_t>(offset), static_cast<int64_t>(bytes), is_changed});
  }

  /// With `opens`, a struct shows its own fields.
  void add_member(TypeId holder, const Relayout::Member& member, uint64_t start, bool opens) {
    const HeapField* field = member.field;
    const uint64_t offset = start + member.offset;
    if (field == nullptr) return add(new_field_name, offset, member.bytes, true);
    const bool stays =
        std::ranges::count(after_.placed_members(holder), field, &Relayout::Member::field) > 0;
    if ((opens || field->is_base || is_anonymous(recording_.types[field->type])) && stays &&
        !after_.is_replaced(field->type) &&
        recording_.types[field->type].kind == Type::Kind::record)
      return add_record(field->type, offset);
    add(field->name, offset, member.bytes, !stays || after_.is_changed(field->type));
  }

  void add_record(TypeId id, uint64_t start) {
    if (after_.hides_vptr(id)) add("_vptr", start, sizeof(void*));
    for (const Relayout::Member& member : members_of(id)) add_member(id, member, start, false);
  }

  void add_union(TypeId id) {
    const Relayout::Members members = members_of(id);
    const auto largest = std::ranges::max_element(members, {}, &Relayout::Member::bytes);
    if (largest == members.end()) return;
    whole_.largest_variant = largest->field != nullptr ? largest->field->name : new_field_name;
    add_member(id, *largest, 0, true);
  }

  /// Rust's. A tag that lies in spare values of a field takes no bytes of its own.
  void add_enum(TypeId id) {
    const auto field_bytes = [&](const HeapField& variant) {
      uint64_t sum = 0;
      for (const Relayout::Member& member : members_of(variant.type)) sum += member.bytes;
      return sum;
    };
    const std::vector<HeapField>& variants = recording_.types[id].fields;
    const auto largest = std::ranges::max_element(variants, {}, field_bytes);
    if (largest == variants.end()) return;
    whole_.largest_variant = largest->name;
    const uint64_t tag_offset = is_today_ ? recording_.facts[id].tag_offset : 0;
    uint64_t tag_bytes = is_today_ ? recording_.facts[id].tag_bytes : after_.of(id).tag_bytes;
    for (const Relayout::Member& member : members_of(largest->type, tag_bytes)) {
      if (member.offset <= tag_offset && tag_offset < member.offset + member.bytes) tag_bytes = 0;
      add_member(largest->type, member, 0, false);
    }
    add("(tag)", tag_offset, tag_bytes);
  }

  const Recording& recording_;
  Relayout& after_;
  bool is_today_;
  TypeBytes whole_;
};

}  // namespace

std::optional<ChangedType> NativeHeap::lay_out(TypeId type, const Change& change) const {
  if (type >= recording.types.size() || !layout.is_explained(type)) return std::nullopt;
  Relayout after(layout, change);
  ChangedType found{FieldPlacer(recording, after, true).place(type),
                    FieldPlacer(recording, after, false).place(type)};
  const std::vector<Block>& blocks = recording.memory.blocks;
  for (uint32_t at = 0; at < blocks.size(); ++at) {
    if (node_types[1 + at] != type || typing.blocks[at].has_inner) continue;
    found.before.block_bytes = footprint_at(blocks[at].site, found.before.bytes);
    found.after.block_bytes = footprint_at(blocks[at].site, found.after.bytes);
    break;
  }
  return found;
}

}  // namespace locbench::native
