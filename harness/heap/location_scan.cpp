#include "harness/heap/location_scan.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/heap/removal.hpp"

namespace locbench {
namespace {

/// With so many properties pointing to it, a value is its file's and not one item's.
constexpr uint8_t shared_references = 4;

std::string names_at(const ObjectShape& shape, std::span<const uint32_t> places,
                     std::string_view between) {
  std::vector<std::string_view> names;
  for (const uint32_t place : places) names.emplace_back(shape.fields[place]);
  return fmt::format("{}", fmt::join(names, between));
}

class Scanner {
 public:
  Scanner(const Heap& heap, const LocationFinder& finder)
      : heap_(heap), finder_(finder), reader_(heap, finder), size_(heap.snapshot.graph.size()) {}

  LocationScan run() && {
    const Freed freed = remove_locations();
    scan_.freed_bytes = freed.bytes();
    for (uint32_t node = 0; node < size_; ++node) {
      const bool is_part = finder_.parts_of(node) || is_storage_of_a_location(node);
      if (is_part || freed.gone[node]) {
        add_object(node, is_part, !freed.gone[node]);
      } else if (const LocationFields* found = reader_.read(node)) {
        add_item(node, *found);
      }
    }
    for (auto& [name, kind] : kinds_) {
      kind.name = name;
      scan_.kinds.push_back(std::move(kind));
    }
    std::ranges::stable_sort(scan_.kinds, std::greater(), &LocationScan::Kind::bytes);
    describe();
    return std::move(scan_);
  }

 private:
  /// A file's name or record stays under any layout.
  Freed remove_locations() {
    Removal removal(heap_);
    std::vector<uint32_t> dropped;
    const auto keep_files = [&](uint32_t node, const Fields& fields) {
      for (uint32_t field = 0; field < fields.values.size(); ++field) {
        const uint32_t value = fields.values[field];
        if (finder_.names_file(node, field) && !finder_.parts_of(value)) removal.keep(value);
      }
    };
    for (uint32_t node = 0; node < size_; ++node) {
      if (finder_.parts_of(node)) {
        heap_.shapes.read(node, fields_);
        keep_files(node, fields_);
      } else if (const LocationFields* found = reader_.read(node)) {
        dropped = found->flat;
        dropped.insert(dropped.end(), found->pointers.begin(), found->pointers.end());
        removal.drop_fields(node, found->fields, dropped);
        keep_files(node, found->fields);
      }
    }
    return removal.freed();
  }

  /// The boxes of its numbers, its elements, and the array of its late fields.
  bool is_storage_of_a_location(uint32_t node) const {
    if (!finder_.parts_of(heap_.tree.owner[node])) return false;
    return heap_.snapshot.is_box(node) || heap_.snapshot.type(node) == "array" ||
           heap_.snapshot.name(node) == "system / PropertyArray";
  }

  void name_role(uint32_t node, bool is_part, LocationScan::Kind& kind) {
    kind.role = is_part || heap_.snapshot.is_box(node) ? "their elements, boxes or late fields"
                                                       : "kept alive only by locations";
    const LocationParts parts = finder_.parts_of(node);
    if (!parts) return;
    kind.role = parts.ends == 1 ? "a position" : "a span";
    heap_.shapes.read(node, fields_);
    std::vector<uint32_t> numbers;
    finder_.own_numbers(node, fields_, numbers);
    kind.shape = names_at(heap_.shapes.of(node), numbers, ",");
  }

  /// A span within another's objects, such as an attribute's in an element's, needs a place too.
  bool is_further_span(uint32_t node) {
    if (!is_bare_span(node)) return false;
    const uint32_t owner = heap_.tree.owner[node];
    return is_bare_span(owner) || (owner != 0 && is_bare_span(heap_.tree.owner[owner]));
  }

  /// It has both ends itself, as numbers.
  bool is_bare_span(uint32_t node) {
    if (!finder_.parts_of(node) || !finder_.may_have_numbers(node)) return false;
    heap_.shapes.read(node, fields_);
    places_.clear();
    return finder_.own_numbers(node, fields_, places_).ends == 2;
  }

  void add_object(uint32_t node, bool is_part, bool is_loose) {
    const int64_t bytes = heap_.bytes_of(node);
    if (bytes == 0) return;
    LocationScan::Kind& kind = kinds_[heap_.class_of(node)];
    if (kind.count++ == 0 || (finder_.parts_of(node) && !kind.role.starts_with("a "))) {
      name_role(node, is_part, kind);
    }
    kind.bytes += bytes;
    ++scan_.objects;
    scan_.bytes += bytes;
    (is_loose ? scan_.loose_bytes : scan_.tree_bytes) += bytes;
    if (is_loose || !finder_.parts_of(node)) return;
    ++objects_of_items_;
    scan_.holders += is_further_span(node) ? 1 : 0;
  }

  void add_flat_fields(uint32_t node, const LocationFields& found) {
    const ObjectShape& shape = heap_.shapes.of(node);
    LocationScan::Kind& kind = kinds_["fields: " + names_at(shape, found.flat, ", ")];
    if (kind.count++ == 0) {
      places_.clear();
      finder_.own_numbers(node, found.fields, places_);
      kind.role = "numbers on the item itself";
      kind.shape = names_at(shape, places_, ",");
    }
    const int64_t bytes = std::ssize(found.flat) * heap_.shapes.slot_bytes();
    kind.bytes += bytes;
    scan_.bytes += bytes;
    one_number_ += found.flat.size() == 1 ? 1 : 0;
    flat_offsets_ += found.flat_parts.has_offsets ? 1 : 0;
  }

  /// An item may have the same span in several forms, or several spans in one form.
  void add_item(uint32_t node, const LocationFields& found) {
    const ObjectShape& shape = heap_.shapes.of(node);
    LocationParts all = found.flat_parts;
    // Of arrays, of objects with lines, and of other objects.
    std::array<int64_t, 3> ends{};
    for (const uint32_t field : found.pointers) {
      const uint32_t value = found.fields.values[field];
      const LocationParts parts = finder_.parts_of(value);
      const bool is_array = heap_.shapes.of(value).is_array;
      ends.at(is_array ? 0 : parts.has_lines ? 1 : 2) += parts.ends;
      all += parts;
      if (is_array) kinds_[heap_.class_of(value)].shape = array_shape(shape.fields[field]);
    }
    if (!found.flat.empty()) add_flat_fields(node, found);
    scan_.holders += std::max<int64_t>(1, (std::ranges::max(ends) + 1) / 2);
    ++scan_.items;
    scan_.item_fields +=
        std::ssize(shape.fields) - std::ssize(found.flat) - std::ssize(found.pointers);
    scan_.tree_bytes +=
        heap_.bytes_of(node) + (found.fields.store != 0 ? heap_.bytes_of(found.fields.store) : 0);
    with_lines_ += all.has_lines ? 1 : 0;
    with_offsets_ += all.has_offsets ? 1 : 0;
    with_file_ += all.has_file ? 1 : 0;
  }

  /// The property that has held the most arrays so far.
  std::string array_shape(const std::string& property) {
    if (++arrays_[property] > arrays_[commonest_array_]) commonest_array_ = property;
    return commonest_array_ + "[]";
  }

  void describe() {
    const auto most = [&](int64_t count) { return 2 * count > scan_.items; };
    scan_.have_lines = most(with_lines_);
    scan_.have_offsets = most(with_offsets_);
    scan_.have_file = most(with_file_);
    const double objects = static_cast<double>(objects_of_items_) /
                           static_cast<double>(std::max<int64_t>(scan_.holders, 1));
    if (objects >= 1.75) {
      scan_.nearest_layout = most(flat_offsets_) ? "estree-loc" : "object-tree";
    } else if (objects >= 0.5) {
      scan_.nearest_layout = "location-object";
    } else if (most(one_number_)) {
      scan_.nearest_layout = "span-arrays";
    } else if (scan_.have_lines) {
      scan_.nearest_layout = "four-ints";
    } else {
      scan_.nearest_layout = scan_.have_file ? "pos-end-source" : "offset-pair";
    }
  }

  const Heap& heap_;
  const LocationFinder& finder_;
  LocationFieldReader reader_;
  uint32_t size_;
  Fields fields_;
  std::vector<uint32_t> places_;
  std::map<std::string, LocationScan::Kind> kinds_;
  std::map<std::string, int64_t> arrays_;
  std::string commonest_array_;
  int64_t objects_of_items_ = 0;
  int64_t flat_offsets_ = 0;
  int64_t one_number_ = 0;
  int64_t with_lines_ = 0;
  int64_t with_offsets_ = 0;
  int64_t with_file_ = 0;
  LocationScan scan_;
};

}  // namespace

LocationFieldReader::LocationFieldReader(const Heap& heap, const LocationFinder& finder)
    : heap_(heap), finder_(finder), references_(heap.snapshot.graph.size()) {
  const Snapshot& snapshot = heap.snapshot;
  for (uint32_t edge = 0; edge < snapshot.links.size(); ++edge) {
    uint8_t& count = references_[snapshot.graph.targets[edge]];
    if (snapshot.links[edge] == Snapshot::Link::property && count < shared_references) ++count;
  }
}

bool LocationFieldReader::is_shared(uint32_t value) const {
  const Snapshot& snapshot = heap_.snapshot;
  return value == 0 || snapshot.is_number(value) ||
         (references_[value] == shared_references &&
          (heap_.is_object(value) || snapshot.type(value).ends_with("string")));
}

const LocationFields* LocationFieldReader::read(uint32_t node) {
  if (!heap_.is_object(node) || finder_.parts_of(node) ||
      (!finder_.may_have_numbers(node) && !finder_.points_to_a_location(node))) {
    return nullptr;
  }
  heap_.shapes.read(node, found_.fields);
  found_.flat.clear();
  found_.pointers.clear();
  found_.flat_parts = finder_.own_numbers(node, found_.fields, found_.flat);
  for (uint32_t field = 0; field < found_.fields.values.size(); ++field) {
    const uint32_t value = found_.fields.values[field];
    if (finder_.parts_of(value)) {
      found_.pointers.push_back(field);
    } else if (found_.flat_parts && finder_.names_file(node, field) && is_shared(value) &&
               std::ranges::count(found_.flat, field) == 0) {
      found_.flat.push_back(field);
      found_.flat_parts.has_file = true;
    }
  }
  return found_.flat.empty() && found_.pointers.empty() ? nullptr : &found_;
}

LocationScan scan_locations(const Heap& heap, const LocationFinder& finder) {
  return Scanner(heap, finder).run();
}

}  // namespace locbench
