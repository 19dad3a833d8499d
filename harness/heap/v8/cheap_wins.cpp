#include "harness/heap/v8/cheap_wins.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace locbench {
namespace {

/// With fewer objects, the keys of a dictionary don't recur.
constexpr uint64_t fewest_dictionaries = 100;
constexpr size_t most_names = 4;

/// What objects waste, by property.
class Waste {
 public:
  explicit Waste(const Snapshot& heap) : heap_(heap) {}

  void add(const std::string& property, uint32_t object, int64_t bytes) {
    Sum& sum = sums_[property];
    ++sum.objects;
    sum.bytes += bytes;
    ++sum.by_shape[heap_.node_types[object]];
  }

  /// Without their words.
  std::vector<CheapWin> largest(std::string_view kind) const {
    std::vector<CheapWin> wins;
    for (const auto& [property, sum] : sums_) {
      const auto commonest =
          std::ranges::max_element(sum.by_shape, {}, [](const auto& one) { return one.second; });
      wins.push_back({kind, property, heap_.types[commonest->first].name, sum.objects, sum.bytes});
    }
    keep_worthwhile(wins, heap_);
    return wins;
  }

 private:
  struct Sum {
    int64_t objects = 0;
    int64_t bytes = 0;
    std::map<uint32_t, int64_t> by_shape;
  };

  const Snapshot& heap_;
  std::map<std::string, Sum> sums_;
};

std::string some_of(std::span<const std::string> names, std::string_view between = ", ") {
  return fmt::format("{}{}", fmt::join(names.first(std::min(names.size(), most_names)), between),
                     names.size() > most_names ? ", ..." : "");
}

bool is_small_integer(std::string_view spelling, int64_t slot_bytes) {
  int32_t value = 0;
  const auto [stop, error] = std::from_chars(spelling.begin(), spelling.end(), value);
  return error == std::errc() && stop == spelling.end() &&
         (slot_bytes == 8 || (-(1 << 30) <= value && value < (1 << 30)));
}

/// Boxed numbers, late fields and dictionaries, which any object may have.
class StorageScan {
 public:
  explicit StorageScan(const Snapshot& heap)
      : heap_(heap), boxes_(heap), late_(heap), tables_(heap) {
    for (uint32_t node = 0; node < heap.graph.size(); ++node) {
      if (heap.type_of(node).fields.empty()) continue;
      heap.read_properties(node, fields_);
      add_boxes(node);
      if (fields_.store != 0) add_store(node);
    }
  }

  void add_to(std::vector<CheapWin>& wins) const {
    for (CheapWin& win : boxes_.largest("boxed-numbers")) {
      win.change = fmt::format("Unbox the numbers in `{}` of `{}`", win.property, win.owner);
      const auto sentinel = sentinels_.find(win.property);
      win.cause = fmt::format(
          "V8 keeps this number in an object of its own, because the property has held {}.",
          sentinel != sentinels_.end() ? sentinel->second : "a value that is not a small integer");
      win.remedy =
          "Store only whole numbers below 2 ** 30 there. Replace a sentinel such as "
          "Number.MAX_VALUE, Infinity or NaN with 2 ** 30 - 1.";
      wins.push_back(std::move(win));
    }
    for (CheapWin& win : late_.largest("late-fields")) {
      win.change = fmt::format("Set `{}` when a `{}` is made", win.property, win.owner);
      win.cause = "Fields that are added after an object is made go into a separate array.";
      win.remedy = "Set them in the constructor or the object literal, to undefined if need be.";
      wins.push_back(std::move(win));
    }
    for (CheapWin& win : tables_.largest("dictionary-mode")) {
      win.change = fmt::format("Keep `{}` out of dictionary mode", win.owner);
      win.cause = "Each of these objects keeps the same keys in a hash table of its own.";
      win.remedy =
          "Assign undefined instead of using delete, define getters on the prototype, and use a "
          "class or a literal instead of Object.create(null).";
      wins.push_back(std::move(win));
    }
  }

 private:
  void add_boxes(uint32_t node) {
    const Type& shape = heap_.type_of(node);
    std::vector<std::string> unnamed;
    for (uint32_t field = 0; field < fields_.values.size(); ++field) {
      const uint32_t value = fields_.values[field];
      if (value == 0 && !fields_.unnamed_boxes.empty()) unnamed.push_back(shape.fields[field].name);
      if (value == 0 || !heap_.is_box(value) || heap_.tree.owner[value] != node) continue;
      const std::string_view spelling = heap_.spelling_of(value);
      if (spelling.empty() || is_small_integer(spelling, heap_.slot_bytes)) {
        boxes_.add(shape.fields[field].name, node, heap_.bytes_of(value));
      } else if (spelling != "NaN") {
        // V8's own template of an object literal has a NaN in each such field.
        sentinels_.try_emplace(shape.fields[field].name, spelling);
      }
    }
    if (unnamed.empty()) return;
    int64_t bytes = 0;
    for (const uint32_t box : fields_.unnamed_boxes) bytes += heap_.bytes_of(box);
    boxes_.add(some_of(unnamed, fields_.unnamed_boxes.size() < unnamed.size() ? " or " : ", "),
               node, bytes);
  }

  void add_store(uint32_t node) {
    const Snapshot::Shape& shape = heap_.shape_of(node);
    const auto stored = std::span(heap_.type_of(node).fields).subspan(fields_.first_in_store);
    const int64_t bytes = heap_.bytes_of(fields_.store) - std::ssize(stored) * heap_.slot_bytes;
    // An array has no room for properties, and a dictionary whose keys don't recur is meant as one.
    // So is a prototype.
    if (heap_.is(node, Type::Kind::array) || stored.empty() ||
        heap_.find_field(node, "constructor") ||
        (shape.is_dictionary && shape.objects < fewest_dictionaries)) {
      return;
    }
    std::vector<std::string> names;
    for (const HeapField& field : stored | std::views::take(most_names + 1))
      names.push_back(field.name);
    (shape.is_dictionary ? tables_ : late_).add(some_of(names), node, bytes);
  }

  const Snapshot& heap_;
  Properties fields_;
  Waste boxes_;
  Waste late_;
  Waste tables_;
  /// By property, a value that made V8 box it.
  std::map<std::string, std::string> sentinels_;
};

/// An item that has its offsets needs no other form of the same span.
void add_repeated_forms(const Snapshot& heap, const LocationFinder& finder,
                        std::vector<CheapWin>& wins) {
  LocationFields found;
  const auto each_repeat = [&](uint32_t node, const auto& visit) {
    if (!finder.read_item(node, found)) return;
    const bool is_flat = found.flat_parts.has_offsets && found.flat_parts.ends == 2;
    const auto is_array = [&](uint32_t field) {
      return heap.is(found.fields.values[field], Type::Kind::array);
    };
    if (!is_flat && std::ranges::none_of(found.pointers, is_array)) return;
    for (const uint32_t field : found.pointers) {
      // `nameRange` is another span.
      if ((is_flat || !is_array(field)) &&
          finder.rules(heap.node_types[node]).fields[field].names_own_location) {
        visit(field, heap.type_of(node).fields[field].name);
      }
    }
  };
  Waste repeats(heap);
  std::map<std::string, bool> has_lines;
  for (uint32_t node = 0; node < heap.graph.size(); ++node) {
    each_repeat(node, [&](uint32_t field, const std::string& name) {
      const uint32_t value = found.fields.values[field];
      repeats.add(name, node, static_cast<int64_t>(heap.retained[value]));
      has_lines[name] = finder.parts_of(value).has_lines;
    });
  }
  for (CheapWin& win : repeats.largest("repeated-positions")) {
    Edit edit;
    const auto edit_of = [&](uint32_t node) {
      edit.swaps.clear();
      each_repeat(node, [&](uint32_t field, const std::string& name) {
        if (name == win.property) edit.swaps.push_back({{field}});
      });
      return edit.swaps.empty() ? nullptr : &edit;
    };
    win.bytes = saving_of(heap, {.of_object = edit_of}).bytes();
    win.change = fmt::format("Compute `{}` from the offsets", win.property);
    win.cause = "These objects already have their start and end offsets in other fields.";
    win.remedy = has_lines[win.property]
                     ? "Make it a getter on the prototype, which converts the offsets with a table "
                       "of line starts."
                     : "Make it a getter on the prototype, which returns those offsets.";
    wins.push_back(std::move(win));
  }
}

/// Position objects with the same numbers as one of the item's children has. It needs the values.
class EqualPositions {
 public:
  EqualPositions(const Snapshot& heap, const LocationFinder& finder)
      : heap_(heap), finder_(finder), waste_(heap), counted_(heap.graph.size()) {
    LocationFields found;
    for (uint32_t node = 0; node < counted_.size(); ++node) {
      if (!finder.read_item(node, found)) continue;
      own_.clear();
      collect(node, own_);
      if (!own_.empty()) compare_with_children(node, node);
    }
  }

  void add_to(std::vector<CheapWin>& wins) const {
    for (CheapWin& win : waste_.largest("equal-positions")) {
      win.change = fmt::format("Share the equal positions in `{}`", win.property);
      win.cause = "The item has its own copy of a position that one of its children has too.";
      win.remedy = "Point to the child's position object, and never change a position in place.";
      wins.push_back(std::move(win));
    }
  }

 private:
  struct Found {
    uint32_t position;
    /// The edge that leads to it.
    uint32_t edge;
  };

  void collect(uint32_t node, std::vector<Found>& found, int depth = 0) const {
    constexpr int deepest = 3;
    constexpr size_t most = 8;
    for (const uint32_t edge : heap_.edges(node) | std::views::take(most_edges)) {
      const uint32_t target = heap_.graph.targets[edge];
      const LocationParts parts = finder_.parts_of(target);
      if (!parts || heap_.links[edge] != Snapshot::Link::field || found.size() == most) {
        continue;
      }
      if (parts.ends == 1) found.push_back({target, edge});
      if (parts.ends == 2 && depth < deepest) collect(target, found, depth + 1);
    }
  }

  bool are_equal(uint32_t one, uint32_t other) {
    if (heap_.node_types[one] != heap_.node_types[other]) return false;
    heap_.read(one, first_);
    heap_.read(other, second_);
    return std::ranges::equal(first_.values, second_.values, [&](uint32_t left, uint32_t right) {
      const std::string_view value = heap_.spelling_of(left);
      return (left == right && left != 0) || (!value.empty() && value == heap_.spelling_of(right));
    });
  }

  /// A child is a property's value, or lies in an array or a plain object that only the item has.
  void compare_with_children(uint32_t item, uint32_t holder) {
    for (const uint32_t child : heap_.graph.from(holder)) {
      if (!heap_.is_object(child) || finder_.parts_of(child) || child == item) continue;
      theirs_.clear();
      collect(child, theirs_);
      for (const Found& mine : own_) {
        for (const Found& other : theirs_) {
          // A parent link gives the same pair from its other side.
          if (counted_[mine.position] || counted_[other.position] ||
              mine.position == other.position || !are_equal(mine.position, other.position)) {
            continue;
          }
          counted_[mine.position] = true;
          waste_.add(std::string(heap_.link_name(mine.edge)), mine.position,
                     static_cast<int64_t>(heap_.retained[mine.position]));
        }
      }
      if (theirs_.empty() && holder == item && heap_.tree.owner[child] == item) {
        compare_with_children(item, child);
      }
    }
  }

  /// Of an item's edges, since a table that many items point to would be read for each.
  static constexpr size_t most_edges = 48;

  const Snapshot& heap_;
  const LocationFinder& finder_;
  Waste waste_;
  std::vector<bool> counted_;
  std::vector<Found> own_;
  std::vector<Found> theirs_;
  FieldValues first_;
  FieldValues second_;
};

}  // namespace

std::vector<CheapWin> cheap_wins(const Snapshot& heap, const LocationFinder& finder) {
  std::vector<CheapWin> wins;
  StorageScan(heap).add_to(wins);
  add_repeated_forms(heap, finder, wins);
  EqualPositions(heap, finder).add_to(wins);
  return wins;
}

}  // namespace locbench
