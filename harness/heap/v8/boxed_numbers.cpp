// Once a field has held a number that is no small integer, V8 boxes that field of all its objects.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "harness/heap/v8/cheap_wins.hpp"

namespace locbench {
namespace {

/// Of one field of one type, or of those of its fields that the snapshot doesn't tell apart.
struct Boxes {
  int64_t objects = 0;
  int64_t bytes = 0;
  /// Those with a fraction or a large number, which need their box.
  int64_t needed = 0;
  /// A box whose value is no small integer, or 0.
  uint32_t cause = 0;
};

struct TypeBoxes {
  std::vector<Boxes> by_field;
  Boxes unnamed;
  /// The fields that may hold the unnamed boxes, and whether each of them does.
  std::vector<std::string> candidates;
  bool are_all_boxed = false;
};

void add_box(const Snapshot& heap, uint32_t box, Boxes& boxes) {
  ++boxes.objects;
  boxes.bytes += heap.bytes_of(box);
  const double value = heap.value_of(box).value_or(0);
  const double limit = heap.slot_bytes == 8 ? 0x1p31 : 0x1p30;
  // V8's own template of an object literal has a NaN in each such field, so a NaN proves nothing.
  if (std::isnan(value) || (value == std::floor(value) && -limit <= value && value < limit)) return;
  constexpr double least_sentinel = 9e15;
  const double size = std::abs(value);
  if (size < least_sentinel && size != 0x1p31 - 1 && size != 0x1p32 - 1) ++boxes.needed;
  if (boxes.cause == 0) boxes.cause = box;
}

/// By type.
std::vector<TypeBoxes> count_boxes(const Snapshot& heap) {
  const std::vector<uint32_t>& owners = heap.tree().owner;
  std::vector<bool> has_box(heap.graph.size());
  for (uint32_t node = 0; node < heap.graph.size(); ++node) {
    if (!heap.is_box(node)) continue;
    const uint32_t owner = owners[node];
    has_box[heap.is(owner, Type::Kind::storage) ? owners[owner] : owner] = true;
  }
  std::vector<TypeBoxes> types(heap.types.size());
  Properties fields;
  for (uint32_t node = 0; node < heap.graph.size(); ++node) {
    // A dictionary holds small integers as they are.
    if (!has_box[node] || heap.type_of(node).fields.empty() || heap.shape_of(node).is_dictionary)
      continue;
    heap.read_properties(node, fields);
    TypeBoxes& type = types[heap.node_types[node]];
    type.by_field.resize(fields.values.size());
    const bool is_first = type.unnamed.objects == 0 && !fields.unnamed_boxes.empty();
    for (uint32_t field = 0; field < fields.values.size(); ++field) {
      const uint32_t value = fields.values[field];
      if (value == 0 && is_first) type.candidates.push_back(heap.type_of(node).fields[field].name);
      if (heap.is_box(value) && owners[value] == node) add_box(heap, value, type.by_field[field]);
    }
    if (is_first) type.are_all_boxed = fields.unnamed_boxes.size() >= type.candidates.size();
    if (!fields.unnamed_boxes.empty()) ++type.unnamed.objects;
    for (const uint32_t box : fields.unnamed_boxes) type.unnamed.bytes += heap.bytes_of(box);
  }
  return types;
}

/// A number that is copied from a boxed field boxes its new field too. So the fields of one type
/// are one fix, and so are all types that share the name of such a field.
struct Fix {
  std::vector<std::string> names;
  std::vector<std::pair<TypeId, Boxes>> types;
  bool are_all_boxed = true;

  bool overlaps(const Fix& other) const {
    return std::ranges::find_first_of(names, other.names) != names.end();
  }
  void take(const Fix& other) {
    for (const std::string& name : other.names) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    types.insert(types.end(), other.types.begin(), other.types.end());
    are_all_boxed &= other.are_all_boxed;
  }
};

/// Leaves out a field if over a hundredth of its boxes are needed, as those of a literal's value
/// are.
std::vector<Fix> fixes_by_type(const Snapshot& heap, const std::vector<TypeBoxes>& types) {
  constexpr int64_t most_needed_parts = 100;
  // A few objects, such as V8's templates, don't tell which fields the program boxes together.
  constexpr int64_t fewest_objects = 10;
  std::vector<Fix> fixes;
  for (TypeId id = 0; id < types.size(); ++id) {
    Fix fix{types[id].candidates, {}, types[id].candidates.empty() || types[id].are_all_boxed};
    Boxes all = types[id].unnamed;
    for (uint32_t field = 0; field < types[id].by_field.size(); ++field) {
      const Boxes& boxes = types[id].by_field[field];
      if (boxes.objects == 0 || boxes.needed * most_needed_parts > boxes.objects) continue;
      fix.names.push_back(heap.shown_key(heap.types[id].fields[field].name));
      all.objects = std::max(all.objects, boxes.objects);
      all.bytes += boxes.bytes;
      if (all.cause == 0) all.cause = boxes.cause;
    }
    if (all.objects < fewest_objects || fix.names.empty()) continue;
    fix.types.emplace_back(id, all);
    fixes.push_back(std::move(fix));
  }
  return fixes;
}

/// Such as -0, Infinity or the largest number of some width. Any other may be the program's data.
bool is_sentinel(std::optional<double> value) {
  if (!value) return false;
  const double size = std::abs(*value);
  return !std::isfinite(size) || size == 0 || size > 1e308 ||
         std::ranges::any_of(std::array{30, 31, 32, 53},
                             [&](int bits) { return std::abs(size - std::ldexp(1.0, bits)) <= 1; });
}

CheapWin win_of(const Snapshot& heap, const Fix& fix) {
  WinSum sum;
  std::set<std::string_view> owners;
  uint32_t cause = 0;
  for (const auto& [type, boxes] : fix.types) {
    owners.insert(heap.types[type].name);
    sum.add(heap.types[type], boxes.objects, boxes.bytes);
    if (cause == 0) cause = boxes.cause;
  }
  CheapWin win = sum.win("boxed-numbers", some_of(fix.names, fix.are_all_boxed ? ", " : " or "));
  win.change = fmt::format("Unbox the numbers in `{}` of {}", win.property,
                           owners.size() > 1 ? fmt::format("{} kinds of object", owners.size())
                                             : fmt::format("`{}`", win.owner));
  win.cause = fmt::format(
      "V8 keeps each of these numbers in an object of its own, because the property has held {}.",
      is_sentinel(heap.value_of(cause)) ? heap.spelling_of(cause)
                                        : "NaN or another value that is not a small integer");
  win.remedy =
      "Store only whole numbers below 2 ** 30 there. Replace every sentinel, such as NaN, "
      "Infinity or Number.MAX_VALUE, with -1 or 2 ** 30 - 1.";
  return win;
}

}  // namespace

std::vector<CheapWin> boxed_numbers(const Snapshot& heap) {
  std::vector<Fix> joined;
  for (Fix& fix : fixes_by_type(heap, count_boxes(heap))) {
    std::erase_if(joined, [&](const Fix& other) {
      if (!fix.overlaps(other)) return false;
      fix.take(other);
      return true;
    });
    joined.push_back(std::move(fix));
  }
  std::vector<CheapWin> wins;
  wins.reserve(joined.size());
  for (const Fix& fix : joined) wins.push_back(win_of(heap, fix));
  keep_worthwhile(wins, heap);
  return wins;
}

}  // namespace locbench
