// Objects that each keep the same keys in a hash table of their own.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "harness/heap/v8/cheap_wins.hpp"

namespace locbench {
namespace {

/// With fewer objects, the keys of a dictionary don't recur, and it is meant as one.
constexpr int64_t fewest_dictionaries = 100;

/// By type, the bytes of the dictionaries with their tables.
std::vector<int64_t> dictionary_bytes(const Snapshot& heap) {
  std::vector<int64_t> bytes(heap.types.size());
  for (uint32_t node = 0; node < heap.graph.size(); ++node) {
    if (!heap.shape_of(node).is_dictionary) continue;
    bytes[heap.node_types[node]] +=
        heap.bytes_of(node) + heap.bytes_of(heap.follow(node, "properties"));
  }
  return bytes;
}

/// What goes when an object's own getters and setters move to its prototype. The variables that
/// they share become fields.
int64_t accessor_bytes(const Snapshot& heap, uint32_t object, const FieldValues& fields) {
  std::vector<uint32_t> parts;
  const auto add_if_own = [&](uint32_t node) {
    const uint32_t owner = heap.tree().owner[node];
    if (node == 0 || std::ranges::count(parts, node) > 0 ||
        (owner != object && owner != fields.store && std::ranges::count(parts, owner) == 0)) {
      return false;
    }
    parts.push_back(node);
    return true;
  };
  int64_t variables = 0;
  for (const uint32_t value : fields.values) {
    if (!is_accessor(heap, value) || !add_if_own(value)) continue;
    for (const uint32_t function : heap.graph.from(value)) {
      if (heap.v8_type(function) != "closure" || !add_if_own(function)) continue;
      // Its hidden class, length, scope and outer context come before the variables.
      constexpr int64_t context_header_slots = 4;
      if (const uint32_t context = heap.follow(function, "context"); add_if_own(context))
        variables += heap.bytes_of(context) / heap.slot_bytes - context_header_slots;
    }
  }
  int64_t bytes = -variables * heap.slot_bytes;
  for (const uint32_t part : parts) bytes += heap.bytes_of(part);
  return bytes;
}

/// What the objects of a type would take as instances of a class, less the accessors that go.
struct AsInstances {
  int64_t bytes = 0;
  bool have_accessors = false;
};

/// Each object counts, since a lazy getter may have become a value in some of them.
void tally_instances(const Snapshot& heap, std::map<TypeId, AsInstances>& types) {
  FieldValues fields;
  for (uint32_t node = 0; !types.empty() && node < heap.graph.size(); ++node) {
    if (!heap.shape_of(node).is_dictionary) continue;
    const auto own = types.find(heap.node_types[node]);
    if (own == types.end()) continue;
    heap.read(node, fields);
    const int64_t accessors = std::ranges::count_if(
        fields.values, [&](uint32_t value) { return is_accessor(heap, value); });
    own->second.bytes +=
        (object_header_slots + std::ssize(fields.values) - accessors) * heap.slot_bytes -
        accessor_bytes(heap, node, fields);
    own->second.have_accessors |= accessors > 0;
  }
}

/// Of an object that `delete` or a getter has turned into a dictionary.
CheapWin win_by_class(const Snapshot& heap, const TypeSlots& slots, int64_t bytes,
                      AsInstances instances) {
  const Type& type = heap.type_of(slots.example);
  std::vector<std::string> keys;
  keys.reserve(type.fields.size());
  for (const HeapField& field : type.fields) keys.push_back(heap.shown_key(field.name));
  return {
      "dictionary-mode",
      some_of(keys),
      type.name,
      slots.objects,
      bytes - instances.bytes,
      fmt::format("Keep `{}` out of dictionary mode", type.name),
      "Each of these objects keeps the same keys in a hash table of its own.",
      instances.have_accessors
          ? "Make them instances of a class, and define their getters and setters once, in it."
          : "Make them with a class or a literal that has just these keys, and never use delete."};
}

/// The field that holds the object, or nothing.
std::string_view holding_field(const Snapshot& heap, uint32_t object) {
  constexpr size_t most_edges = 256;
  for (const uint32_t edge : heap.edges(heap.tree().owner[object]) | std::views::take(most_edges)) {
    if (heap.graph.targets[edge] == object && heap.links[edge] == Heap::Link::field)
      return heap.link_name(edge);
  }
  return {};
}

/// The objects without a prototype that one field holds. One line makes them all, whatever keys
/// they get.
struct BareObjects {
  WinSum recurring;
  int64_t objects = 0;
};

int64_t bytes_as_empty_literal(const Snapshot& heap, int64_t fields) {
  return (object_header_slots + empty_object_room) * heap.slot_bytes +
         heap.store_bytes(false, std::max<int64_t>(0, fields - empty_object_room));
}

}  // namespace

std::vector<CheapWin> dictionaries(const Snapshot& heap) {
  // V8 turns `{}` into a dictionary once computed keys have added more than this.
  constexpr int64_t most_added_keys = 16;
  // Each set of keys costs hidden classes, which a few objects don't repay.
  constexpr int64_t fewest_with_same_keys = 10;
  const std::vector<int64_t> bytes = dictionary_bytes(heap);
  std::vector<CheapWin> wins;
  std::map<std::string_view, BareObjects> bare;
  std::map<TypeId, AsInstances> by_class;
  for (TypeId type = 0; type < bytes.size(); ++type) {
    const TypeSlots& own = heap.slots().types[type];
    // A larger object is one of V8's own, such as an array or a generator.
    if (bytes[type] == 0 || heap.bytes_of(own.example) > object_header_slots * heap.slot_bytes)
      continue;
    const std::string_view field = own.has_prototype ? "" : holding_field(heap, own.example);
    if (!field.empty()) {
      bare[field].objects += own.objects;
      if (own.objects < fewest_with_same_keys || own.used() > most_added_keys) continue;
      bare[field].recurring.add(
          heap.types[type], own.objects,
          bytes[type] - own.objects * bytes_as_empty_literal(heap, own.used()));
    } else if (own.objects >= fewest_dictionaries && !heap.find_field(own.example, "constructor")) {
      by_class.try_emplace(type);
    }
  }
  tally_instances(heap, by_class);
  wins.reserve(by_class.size() + bare.size());
  for (const auto& [type, instances] : by_class)
    wins.push_back(win_by_class(heap, heap.slots().types[type], bytes[type], instances));
  for (const auto& [field, objects] : bare) {
    CheapWin win = objects.recurring.win("dictionary-mode", heap.shown_key(field));
    // Where over a tenth have keys of their own, the field holds tables such as those of symbols.
    if (10 * win.objects < 9 * objects.objects) continue;
    win.change = fmt::format("Keep the objects in `{}` out of dictionary mode", win.property);
    win.cause = "An object without a prototype keeps its keys in a hash table of its own.";
    win.remedy =
        "Make them with {}, or with Object.create(empty), where all share one empty = "
        "Object.create(null).";
    wins.push_back(std::move(win));
  }
  keep_worthwhile(wins, heap);
  return wins;
}

}  // namespace locbench
