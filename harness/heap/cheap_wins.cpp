#include "harness/heap/cheap_wins.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/heap/removal.hpp"

namespace locbench {
namespace {

/// A win is named if it concerns so many objects, and one part in so many of the heap.
constexpr int64_t fewest_objects = 100;
constexpr uint64_t least_heap_parts = 500;
constexpr size_t most_of_a_kind = 3;
constexpr size_t most_names = 4;

/// What objects waste, by property.
class Waste {
 public:
  explicit Waste(const Heap& heap) : heap_(heap) {}

  void add(const std::string& property, uint32_t object, int64_t bytes) {
    Sum& sum = sums_[property];
    ++sum.objects;
    sum.bytes += bytes;
    ++sum.by_shape[heap_.shapes.number_of(object)];
  }

  /// Without their words.
  std::vector<CheapWin> largest(std::string_view kind) const {
    std::vector<CheapWin> wins;
    for (const auto& [property, sum] : sums_) {
      if (sum.objects < fewest_objects ||
          sum.bytes < static_cast<int64_t>(heap_.retained[0] / least_heap_parts)) {
        continue;
      }
      const auto commonest =
          std::ranges::max_element(sum.by_shape, {}, [](const auto& one) { return one.second; });
      wins.push_back(
          {kind, property, heap_.shapes.all()[commonest->first].label, sum.objects, sum.bytes});
    }
    std::ranges::stable_sort(wins, std::greater(), &CheapWin::bytes);
    wins.resize(std::min(wins.size(), most_of_a_kind));
    return wins;
  }

 private:
  struct Sum {
    int64_t objects = 0;
    int64_t bytes = 0;
    std::map<uint32_t, int64_t> by_shape;
  };

  const Heap& heap_;
  std::map<std::string, Sum> sums_;
};

std::string some_of(std::span<const std::string> names, std::string_view between = ", ") {
  return fmt::format("{}{}", fmt::join(names.first(std::min(names.size(), most_names)), between),
                     names.size() > most_names ? ", ..." : "");
}

/// Empty unless the snapshot has the values of numbers.
std::string_view value_of(const Snapshot& snapshot, uint32_t number) {
  const uint32_t value = number != 0 ? snapshot.follow(number, "value") : 0;
  return value != 0 ? snapshot.name(value) : "";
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
  explicit StorageScan(const Heap& heap) : heap_(heap), boxes_(heap), late_(heap), tables_(heap) {
    for (uint32_t node = 0; node < heap.snapshot.graph.size(); ++node) {
      if (heap.shapes.of(node).objects == 0 || heap.shapes.of(node).fields.empty()) continue;
      heap.shapes.read(node, fields_);
      add_boxes(node);
      if (fields_.store != 0) add_store(node);
    }
  }

  void add_to(std::vector<CheapWin>& wins) const {
    for (CheapWin& win : boxes_.largest("boxed-numbers")) {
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
      win.cause = "Fields that are added after an object is made go into a separate array.";
      win.remedy = "Set them in the constructor or the object literal, to undefined if need be.";
      wins.push_back(std::move(win));
    }
    for (CheapWin& win : tables_.largest("dictionary-mode")) {
      win.cause = "Each of these objects keeps the same keys in a hash table of its own.";
      win.remedy =
          "Assign undefined instead of using delete, define getters on the prototype, and use a "
          "class or a literal instead of Object.create(null).";
      wins.push_back(std::move(win));
    }
  }

 private:
  void add_boxes(uint32_t node) {
    const Snapshot& snapshot = heap_.snapshot;
    const ObjectShape& shape = heap_.shapes.of(node);
    std::vector<std::string> unnamed;
    for (uint32_t field = 0; field < fields_.values.size(); ++field) {
      const uint32_t value = fields_.values[field];
      if (value == 0 && !fields_.unnamed_boxes.empty()) unnamed.push_back(shape.fields[field]);
      if (value == 0 || !snapshot.is_box(value) || heap_.tree.owner[value] != node) continue;
      const std::string_view spelling = value_of(snapshot, value);
      if (spelling.empty() || is_small_integer(spelling, heap_.shapes.slot_bytes())) {
        boxes_.add(shape.fields[field], node, heap_.bytes_of(value));
      } else if (spelling != "NaN") {
        // V8's own template of an object literal has a NaN in each such field.
        sentinels_.try_emplace(shape.fields[field], spelling);
      }
    }
    if (unnamed.empty()) return;
    int64_t bytes = 0;
    for (const uint32_t box : fields_.unnamed_boxes) bytes += heap_.bytes_of(box);
    boxes_.add(some_of(unnamed, fields_.unnamed_boxes.size() < unnamed.size() ? " or " : ", "),
               node, bytes);
  }

  void add_store(uint32_t node) {
    const ObjectShape& shape = heap_.shapes.of(node);
    const auto stored = std::span(shape.fields).subspan(fields_.first_in_store);
    const int64_t bytes =
        heap_.bytes_of(fields_.store) - std::ssize(stored) * heap_.shapes.slot_bytes();
    // An array has no room for properties, and a dictionary whose keys don't recur is meant as one.
    // So is a prototype.
    if (shape.is_array || stored.empty() || shape.find("constructor") ||
        (shape.is_dictionary && shape.objects < static_cast<uint64_t>(fewest_objects))) {
      return;
    }
    (shape.is_dictionary ? tables_ : late_).add(some_of(stored), node, bytes);
  }

  const Heap& heap_;
  Fields fields_;
  Waste boxes_;
  Waste late_;
  Waste tables_;
  /// By property, a value that made V8 box it.
  std::map<std::string, std::string> sentinels_;
};

/// An item that has its offsets needs no other form of the same span.
void add_repeated_forms(const Heap& heap, const LocationFinder& finder,
                        std::vector<CheapWin>& wins) {
  LocationFieldReader reader(heap, finder);
  const auto each_repeat = [&](const auto& visit) {
    for (uint32_t node = 0; node < heap.snapshot.graph.size(); ++node) {
      const LocationFields* found = reader.read(node);
      if (found == nullptr) continue;
      const bool is_flat = found->flat_parts.has_offsets && found->flat_parts.ends == 2;
      const auto is_array = [&](uint32_t field) {
        return heap.shapes.of(found->fields.values[field]).is_array;
      };
      if (!is_flat && std::ranges::none_of(found->pointers, is_array)) continue;
      for (const uint32_t field : found->pointers) {
        const std::string& name = heap.shapes.of(node).fields[field];
        // `nameRange` is another span.
        if ((is_flat || !is_array(field)) && FieldName(name).names_own_location) {
          visit(node, *found, field, name);
        }
      }
    }
  };
  Waste repeats(heap);
  std::map<std::string, bool> has_lines;
  each_repeat([&](uint32_t node, const LocationFields& found, uint32_t field, const auto& name) {
    const uint32_t value = found.fields.values[field];
    repeats.add(name, node, static_cast<int64_t>(heap.retained[value]));
    has_lines[name] = finder.parts_of(value).has_lines;
  });
  for (CheapWin& win : repeats.largest("repeated-positions")) {
    Removal removal(heap);
    each_repeat([&](uint32_t node, const LocationFields& found, uint32_t field, const auto& name) {
      if (name == win.property) removal.drop_fields(node, found.fields, {&field, 1});
    });
    win.bytes = removal.freed().bytes();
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
  EqualPositions(const Heap& heap, const LocationFinder& finder)
      : heap_(heap), finder_(finder), waste_(heap), counted_(heap.snapshot.graph.size()) {
    LocationFieldReader reader(heap, finder);
    for (uint32_t node = 0; node < counted_.size(); ++node) {
      if (reader.read(node) == nullptr) continue;
      own_.clear();
      collect(node, own_);
      if (!own_.empty()) compare_with_children(node, node);
    }
  }

  void add_to(std::vector<CheapWin>& wins) const {
    for (CheapWin& win : waste_.largest("equal-positions")) {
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
    const Snapshot& snapshot = heap_.snapshot;
    for (const uint32_t edge : snapshot.edges(node) | std::views::take(most_edges)) {
      const uint32_t target = snapshot.graph.targets[edge];
      const LocationParts parts = finder_.parts_of(target);
      if (!parts || snapshot.links[edge] != Snapshot::Link::property || found.size() == most) {
        continue;
      }
      if (parts.ends == 1) found.push_back({target, edge});
      if (parts.ends == 2 && depth < deepest) collect(target, found, depth + 1);
    }
  }

  bool are_equal(uint32_t one, uint32_t other) {
    if (heap_.shapes.number_of(one) != heap_.shapes.number_of(other)) return false;
    heap_.shapes.read(one, first_);
    heap_.shapes.read(other, second_);
    return std::ranges::equal(first_.values, second_.values, [&](uint32_t left, uint32_t right) {
      const std::string_view value = value_of(heap_.snapshot, left);
      return (left == right && left != 0) ||
             (!value.empty() && value == value_of(heap_.snapshot, right));
    });
  }

  /// A child is a property's value, or lies in an array or a plain object that only the item has.
  void compare_with_children(uint32_t item, uint32_t holder) {
    for (const uint32_t child : heap_.snapshot.graph.from(holder)) {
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
          waste_.add(std::string(heap_.snapshot.link_name(mine.edge)), mine.position,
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

  const Heap& heap_;
  const LocationFinder& finder_;
  Waste waste_;
  std::vector<bool> counted_;
  std::vector<Found> own_;
  std::vector<Found> theirs_;
  Fields first_;
  Fields second_;
};

}  // namespace

std::vector<CheapWin> cheap_wins(const Heap& heap, const LocationFinder& finder) {
  std::vector<CheapWin> wins;
  StorageScan(heap).add_to(wins);
  add_repeated_forms(heap, finder, wins);
  EqualPositions(heap, finder).add_to(wins);
  std::ranges::stable_sort(wins, std::greater(), &CheapWin::bytes);
  return wins;
}

}  // namespace locbench
