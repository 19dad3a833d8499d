// What becomes of JavaScript objects whose properties are removed, or replaced by numbers. The
// numbers are set where the first of those properties is set today: in the constructor, or later.
#include <algorithm>
#include <cmath>

#include "harness/heap/v8/object_slots.hpp"
#include "harness/heap/what_if.hpp"

namespace locbench {
namespace {

class Editor {
 public:
  explicit Editor(const Snapshot& heap)
      : heap_(heap), slots_(heap.slots()), tallies_(heap.types.size()) {}

  /// Of so many objects like this one. Their new size depends on the edits of their whole family.
  void add(uint32_t object, const Edit& edit, int64_t objects) {
    const TypeId type = heap_.node_types[object];
    const TypeSlots& slots = slots_.types[type];
    heap_.read_properties(object, fields_);
    values_.clear();
    size_t boxes = fields_.unnamed_boxes.size();
    int64_t gained = 0;
    for (const Edit::Swap& swap : edit.swaps) {
      const int64_t added = rounded_up(swap.data.bytes, heap_.slot_bytes) / heap_.slot_bytes;
      bool is_early = swap.fields.empty();
      gained += added;
      for (const uint32_t field : swap.fields) {
        uint32_t value = fields_.values[field];
        if (value == 0 && boxes > 0) value = fields_.unnamed_boxes[--boxes];
        if (value != 0 && (heap_.is_box(value) || !heap_.is(value, Type::Kind::number)))
          values_.push_back(value);
        if (slots.family != 0 && is_accessor(heap_, value)) continue;
        --gained;
        if (slots.room == 0 || (slots.stored() > 0 && field >= slots.data_fields[slots.room]))
          continue;
        tallies_[type].gained_in_object -= objects;
        is_early = true;
      }
      if (is_early) tallies_[type].gained_in_object += objects * added;
    }
    tallies_[type].objects += objects;
    const bool has_accessor = heap_.shape_of(object).is_dictionary &&
                              std::ranges::any_of(fields_.values, [&](uint32_t value) {
                                return is_accessor(heap_, value);
                              });
    edited_.push_back({object, fields_.store, has_accessor, gained});
  }

  /// Of the object that was added last.
  void cut_edges(const Edit& edit, std::vector<bool>& cut) {
    if (values_.empty()) return;
    const uint32_t object = edited_.back().object;
    std::ranges::sort(values_);
    for (const uint32_t edge : heap_.edges(object)) {
      const uint32_t target = heap_.graph.targets[edge];
      if (!std::ranges::binary_search(values_, target)) continue;
      if (heap_.links[edge] == Heap::Link::field) {
        const auto field = heap_.field_of(object, edge);
        if (!field || !edit.removes(*field)) continue;
      }
      cut[edge] = true;
      if (is_accessor(heap_, target)) cut_accessor(object, target, cut);
    }
    // A store repeats its object's edges, so a value that another field holds too stays alive.
    if (fields_.store != 0) cut_own_edges(fields_.store, heap_.shape_of(object).is_dictionary, cut);
  }

  /// Once all edits have been added.
  void resize() {
    more_room_.resize(slots_.families.size());
    for (uint32_t family = 1; family < more_room_.size(); ++family)
      more_room_[family] = room_gained_by(slots_.families[family]);
  }

  /// By each object of the type, whether it was edited or not.
  int64_t lost_in_object(TypeId type) const {
    return -more_room_[slots_.types[type].family] * heap_.slot_bytes;
  }

  /// By the object that was added in this place.
  int64_t lost_in_store(size_t place) const {
    const Edited& edited = edited_[place];
    const TypeSlots& slots = slots_.types[heap_.node_types[edited.object]];
    const int64_t bytes = edited.store != 0 ? heap_.bytes_of(edited.store) : 0;
    if (heap_.shape_of(edited.object).is_dictionary) {
      const int64_t keys = std::ssize(heap_.type_of(edited.object).fields);
      const int64_t spare = spare_entries(keys, bytes,
                                          !slots.has_prototype  ? 0
                                          : edited.has_accessor ? 2
                                                                : 3);
      return std::min(bytes, heap_.store_bytes(true, keys + spare) -
                                 heap_.store_bytes(true, keys + spare + edited.gained));
    }
    const int64_t stored = slots.used() + edited.gained - slots.room - more_room_[slots.family];
    if (stored <= 0) return bytes;
    return std::min(bytes,
                    heap_.store_bytes(false, slots.stored()) - heap_.store_bytes(false, stored));
  }

  struct Edited {
    uint32_t object;
    uint32_t store;
    bool has_accessor;
    /// Fields, less those that it loses.
    int64_t gained;
  };
  std::span<const Edited> edited() const { return edited_; }

 private:
  /// Of the edited objects of one type.
  struct Tally {
    int64_t objects = 0;
    int64_t gained_in_object = 0;
  };

  /// The object has an edge to its getter too, named "get" and the property.
  void cut_accessor(uint32_t object, uint32_t accessor, std::vector<bool>& cut) const {
    for (const uint32_t edge : heap_.edges(object)) {
      if (heap_.links[edge] == Heap::Link::field &&
          std::ranges::count(heap_.graph.from(accessor), heap_.graph.targets[edge]) > 0) {
        cut[edge] = true;
      }
    }
  }

  /// The global object has a cell for each property.
  void cut_own_edges(uint32_t source, bool may_have_cells, std::vector<bool>& cut) const {
    for (const uint32_t edge : heap_.edges(source)) {
      const uint32_t target = heap_.graph.targets[edge];
      if (std::ranges::binary_search(values_, target)) cut[edge] = true;
      if (may_have_cells && heap_.name(target) == "system / PropertyCell")
        cut_own_edges(target, false, cut);
    }
  }

  /// Where a tenth of a type's objects change, the others have the same field, and hold null in it.
  int64_t gained_in_objects_of(TypeId type) const {
    constexpr int64_t least_parts = 10;
    const Tally& tally = tallies_[type];
    if (tally.objects * least_parts < slots_.types[type].objects) return 0;
    return std::llround(static_cast<double>(tally.gained_in_object) /
                        static_cast<double>(tally.objects));
  }

  int64_t median_gain(std::span<const TypeId> types, bool only_full) const {
    std::vector<std::pair<int64_t, int64_t>> gains;
    int64_t objects = 0;
    for (const TypeId type : types) {
      const TypeSlots& slots = slots_.types[type];
      if (only_full && slots.used() < slots.room) continue;
      gains.emplace_back(gained_in_objects_of(type), slots.objects);
      objects += slots.objects;
    }
    std::ranges::sort(gains);
    for (const auto& [gain, count] : gains) {
      objects -= 2 * count;
      if (objects < 0) return gain;
    }
    return 0;
  }

  /// V8 gives all objects of a constructor the room that the largest of its first seven needed. So
  /// the room follows the fields that most objects have, or else most of those that fill it.
  int64_t room_gained_by(std::span<const TypeId> family) const {
    if (slots_.types[family[0]].has_fixed_room ||
        std::ranges::all_of(family, [&](TypeId type) { return tallies_[type].objects == 0; })) {
      return 0;
    }
    const int64_t usual = median_gain(family, false);
    return usual != 0 ? usual : median_gain(family, true);
  }

  /// For how many more keys a dictionary was sized. An object that turns into one gets a table for
  /// two more than it has: at a getter of its own, or at a `delete`, whose key counts too. One
  /// without a prototype starts empty. The table's size shows whether `spare` still holds.
  int64_t spare_entries(int64_t keys, int64_t bytes, int64_t spare) const {
    // The table's header differs by a slot or two between versions.
    const int64_t leeway = 2 * heap_.slot_bytes;
    while (spare > 0 && heap_.store_bytes(true, keys + spare) > bytes + leeway) --spare;
    const int64_t most = keys + 2;
    while (spare < most && heap_.store_bytes(true, keys + spare) < bytes - leeway) ++spare;
    return spare;
  }

  const Snapshot& heap_;
  const ObjectSlots& slots_;
  /// By type.
  std::vector<Tally> tallies_;
  /// By family, in slots.
  std::vector<int64_t> more_room_;
  std::vector<Edited> edited_;
  Properties fields_;
  /// What the object at hand no longer holds.
  std::vector<uint32_t> values_;
};

}  // namespace

void Snapshot::apply(const Change& change, Effects& effects) const {
  Editor editor(*this);
  for (uint32_t object = 0; object < graph.size(); ++object) {
    const Edit* edit = is_object(object) ? change.edit_of(*this, object) : nullptr;
    if (edit == nullptr) continue;
    editor.add(object, *edit, 1);
    editor.cut_edges(*edit, effects.cut);
  }
  editor.resize();
  for (TypeId type = 0; type < types.size(); ++type)
    effects.shrunk_types.push_back(editor.lost_in_object(type));
  for (size_t place = 0; place < editor.edited().size(); ++place) {
    if (const int64_t lost = editor.lost_in_store(place))
      effects.shrunk.emplace_back(editor.edited()[place].object, lost);
  }
}

int64_t Snapshot::shrinkage(std::span<const GroupEdit> edits) const {
  Editor editor(*this);
  for (const GroupEdit& group : edits) editor.add(group.example, group.edit, group.objects);
  editor.resize();
  int64_t lost = 0;
  for (TypeId type = 0; type < types.size(); ++type)
    lost += static_cast<int64_t>(shapes[type].objects) * editor.lost_in_object(type);
  for (size_t place = 0; place < edits.size(); ++place)
    lost += edits[place].objects * editor.lost_in_store(place);
  return lost;
}

}  // namespace locbench
