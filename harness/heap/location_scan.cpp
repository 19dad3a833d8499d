#include "harness/heap/location_scan.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/heap/location_change.hpp"

namespace locbench {
namespace {

std::string names_at(const Type& type, std::span<const uint32_t> places, std::string_view between) {
  std::vector<std::string_view> names;
  for (const uint32_t place : places) names.emplace_back(type.fields[place].name);
  return fmt::format("{}", fmt::join(names, between));
}

/// With those of its bases, its unnamed members and its cases.
int64_t declared_fields(const Heap& heap, const Type& type) {
  int64_t count = 0;
  for (const HeapField& field : type.fields) {
    const bool is_part = field.is_base || field.name.empty() || type.kind == Type::Kind::variant;
    count += is_part ? declared_fields(heap, heap.types[field.type]) : 1;
  }
  return count;
}

Edit removal_of(const ItemForm& form) {
  std::vector<uint32_t> dropped = form.found.flat;
  dropped.insert(dropped.end(), form.found.further.begin(), form.found.further.end());
  dropped.insert(dropped.end(), form.found.pointers.begin(), form.found.pointers.end());
  return {{{std::move(dropped)}}};
}

class Scanner {
 public:
  Scanner(const Heap& heap, const LocationFinder& finder)
      : heap_(heap), finder_(finder), type_kinds_(heap.types.size()) {}

  LocationScan run() && {
    const Saving saving = heap_.embeds()
                              ? saving_of(heap_, change_of_locations(heap_, finder_, {}, {}))
                              : remove_from_objects();
    scan_.freed_bytes = saving.bytes();
    std::vector<int64_t> items(finder_.forms().size());
    for (uint32_t node = 0; node < heap_.graph.size(); ++node) {
      const bool is_part = finder_.parts_of(node) || is_storage_of_a_location(node);
      scan_.is_counted.push_back(is_part || saving.gone[node]);
      if (scan_.is_counted.back()) {
        add_object(node, is_part, !saving.gone[node] && !heap_.embeds());
      } else if (const uint32_t form = finder_.form_of(node)) {
        ++items[form];
        scan_.tree_bytes += heap_.bytes_of(node);
      }
    }
    for (uint32_t form = 1; form < items.size(); ++form) {
      if (items[form] > 0) add_items(finder_.forms()[form], items[form]);
    }
    name_array_shapes();
    add_embedded();
    for (auto& [name, kind] : kinds_) {
      kind.name = name;
      scan_.kinds.push_back(std::move(kind));
    }
    std::ranges::stable_sort(scan_.kinds, std::greater(), &LocationScan::Kind::bytes);
    const auto most = [&](int64_t count) { return 2 * count > voters_; };
    scan_.have_lines = most(with_lines_);
    scan_.have_offsets = most(with_offsets_);
    scan_.have_file = most(with_file_);
    scan_.have_flat_offsets = most(flat_offsets_);
    scan_.have_one_number = most(one_number_);
    scan_.objects_per_holder = static_cast<double>(objects_of_items_) /
                               static_cast<double>(std::max<int64_t>(scan_.holders, 1));
    return std::move(scan_);
  }

 private:
  /// A file's name or record stays under any layout.
  Saving remove_from_objects() {
    std::vector<Edit> edits;
    for (const ItemForm& form : finder_.forms()) edits.push_back(removal_of(form));
    Change change;
    change.of_object = [&](uint32_t node) -> const Edit* {
      const uint32_t form = finder_.form_of(node);
      if (form != 0 || finder_.parts_of(node)) keep_files(node, change.kept);
      return form != 0 ? &edits[form] : nullptr;
    };
    return saving_of(heap_, change);
  }

  void keep_files(uint32_t node, std::vector<uint32_t>& kept) {
    const LocationRules& rules = finder_.rules(heap_.node_types[node]);
    if (!rules.has_file) return;
    heap_.read(node, found_.fields);
    for (uint32_t field = 0; field < found_.fields.values.size(); ++field) {
      const uint32_t value = found_.fields.values[field];
      if (rules.fields[field].names_file && !finder_.parts_of(value) &&
          (kept.empty() || kept.back() != value)) {
        kept.push_back(value);
      }
    }
  }

  /// The boxes of its numbers, its elements, and the array of its late fields.
  bool is_storage_of_a_location(uint32_t node) const {
    return !heap_.embeds() && (heap_.is_box(node) || heap_.is(node, Type::Kind::storage)) &&
           finder_.parts_of(tree_.owner[node]);
  }

  /// A location and the one that it wraps often differ only in their namespaces.
  std::string kind_name(const Type& type) const {
    if (!heap_.embeds()) return type.name;
    return short_name((type.kind == Type::Kind::array ? heap_.types[type.element] : type).name);
  }

  static const char* role_of(LocationParts parts) {
    return parts.ends == 1 ? "a position" : "a span";
  }

  bool is_a_token_at_an_end(uint32_t node) const {
    return finder_.form_of(node) != 0 &&
           std::ranges::any_of(finder_.forms(), [&](const ItemForm& form) {
             return std::ranges::any_of(form.found.pointers, [&](uint32_t field) {
               return heap_.node_types[form.found.fields.values[field]] == heap_.node_types[node];
             });
           });
  }

  void name_role(uint32_t node, bool is_part, LocationScan::Kind& kind) {
    kind.role = is_part || heap_.is_box(node) ? "their elements, boxes or late fields"
                                              : "kept alive only by locations";
    const LocationParts parts = finder_.parts_of(node);
    if (parts) kind.role = role_of(parts);
    if (!parts && is_a_token_at_an_end(node)) kind.role = "a token that serves as a position";
    if (!parts || heap_.embeds()) return;
    finder_.read_numbers(node, found_);
    kind.shape = names_at(heap_.type_of(node), found_.flat, ",");
  }

  /// A span within another's objects, such as an attribute's in an element's, needs a place too.
  bool is_further_span(uint32_t node) {
    if (finder_.parts_of(node).ends != 2) return false;
    const uint32_t owner = tree_.owner[node];
    return (is_bare_span(owner) || (owner != 0 && is_bare_span(tree_.owner[owner]))) &&
           is_bare_span(node);
  }

  /// It has both ends itself, as numbers.
  bool is_bare_span(uint32_t node) {
    if (finder_.parts_of(node).ends != 2 || !finder_.rules(heap_.node_types[node]).may_have_numbers)
      return false;
    finder_.read_numbers(node, found_);
    return found_.flat_parts.ends == 2;
  }

  LocationScan::Kind& kind_of(uint32_t node) {
    const bool is_location = static_cast<bool>(finder_.parts_of(node));
    LocationScan::Kind*& kind = type_kinds_[heap_.node_types[node]].at(is_location ? 1 : 0);
    if (kind == nullptr)
      kind = &kinds_[is_location ? kind_name(heap_.type_of(node)) : heap_.type_of(node).name];
    return *kind;
  }

  void add_object(uint32_t node, bool is_part, bool is_loose) {
    const int64_t bytes = heap_.bytes_of(node);
    if (bytes == 0) return;
    LocationScan::Kind& kind = kind_of(node);
    // Embedded types are counted by their places, also where a block has many.
    kind.count += heap_.embeds() && finder_.parts_of(node) ? 0 : 1;
    // The first may be the runtime's template of a literal, which has no values.
    const bool lacks_shape = !heap_.embeds() && kind.count <= 8 && kind.shape.empty();
    if (kind.role.empty() ||
        (finder_.parts_of(node) && (lacks_shape || !kind.role.starts_with("a ")))) {
      name_role(node, is_part, kind);
    }
    kind.bytes += bytes;
    ++scan_.objects;
    scan_.bytes += bytes;
    (is_loose ? scan_.loose_bytes : scan_.tree_bytes) += bytes;
    if (is_loose || !finder_.parts_of(node) || heap_.embeds()) return;
    ++objects_of_items_;
    scan_.holders += is_further_span(node) ? 1 : 0;
  }

  /// The first `numbers` of the fields are numbers.
  LocationScan::Kind& add_fields(TypeId id, std::span<const uint32_t> fields, size_t numbers,
                                 int64_t count) {
    const Type& type = finder_.members_of(id);
    const std::string of = heap_.embeds() ? " of " + type.name : "";
    LocationScan::Kind& kind = kinds_["fields: " + names_at(type, fields, ", ") + of];
    if (kind.count == 0) {
      kind.role = finder_.has_line_of_span(id) ? "numbers for the line of its span"
                                               : "numbers on the item itself";
      kind.shape = names_at(type, fields.first(numbers), ",");
      if (heap_.embeds()) kind.what = short_name(type.name) + "." + names_at(type, fields, "+");
      kind.bytes_each = finder_.bytes_of(id, fields);
    }
    kind.count += count;
    kind.bytes += count * kind.bytes_each;
    scan_.bytes += count * kind.bytes_each;
    return kind;
  }

  void add_flat_fields(TypeId type, int64_t count) {
    if (!found_.further.empty()) add_fields(type, found_.further, found_.further.size(), count);
    if (found_.flat.empty()) return;
    add_fields(type, found_.flat, found_.numbers, count).is_span = found_.flat_parts.ends == 2;
    one_number_ += found_.flat.size() == 1 ? count : 0;
    flat_offsets_ += found_.flat_parts.has_offsets ? count : 0;
  }

  void vote(LocationParts parts, int64_t count) {
    voters_ += count;
    with_lines_ += parts.has_lines ? count : 0;
    with_offsets_ += parts.has_offsets ? count : 0;
    with_file_ += parts.has_file ? count : 0;
  }

  /// An item may have the same span in several forms, or several spans in one form.
  void add_items(const ItemForm& form, int64_t count) {
    const Type& type = heap_.types[form.type];
    found_ = form.found;
    LocationParts all = found_.flat_parts;
    // Of arrays, of objects with lines, and of other objects.
    std::array<int64_t, 3> ends{};
    for (const uint32_t field : found_.pointers) {
      const uint32_t value = found_.fields.values[field];
      const LocationParts parts = found_.held[field].location;
      const bool is_array = heap_.is(value, Type::Kind::array);
      ends.at(is_array ? 0 : parts.has_lines ? 1 : 2) += parts.ends;
      all += parts;
      if (is_array) arrays_[heap_.type_of(value).name][type.fields[field].name] += count;
    }
    add_flat_fields(form.type, count);
    const int64_t spans = std::max<int64_t>(1, (std::ranges::max(ends) + 1) / 2);
    scan_.groups.push_back(
        {{form.example, count, removal_of(form)}, spans, std::ssize(found_.further)});
    scan_.holders += count * spans;
    scan_.items += count;
    scan_.item_fields += count * (std::ssize(type.fields) - std::ssize(found_.flat) -
                                  std::ssize(found_.further) - std::ssize(found_.pointers));
    if (const uint32_t store = found_.fields.store)
      scan_.tree_bytes += count * heap_.bytes_of(store);
    vote(all, count);
  }

  /// A field is left out if it holds under a hundredth of the arrays.
  void name_array_shapes() {
    constexpr int64_t least_parts = 100;
    for (const auto& [name, fields] : arrays_) {
      LocationScan::Kind& kind = kinds_[name];
      std::vector<std::string> shapes;
      for (const auto& [field, count] : fields) {
        if (count * least_parts >= kind.count) shapes.push_back(field + "[]");
      }
      kind.shape = fmt::format("{}", fmt::join(shapes, "\n"));
    }
  }

  int64_t count_in_tails(TypeId type) const {
    const auto holders = heap_.in_tails.find(type);
    if (holders == heap_.in_tails.end()) return 0;
    int64_t sum = 0;
    for (const auto& [holder, count] : holders->second)
      sum += finder_.parts_of_type(holder) ? 0 : count;
    return sum;
  }

  /// Says whether the place holds a location, or a pointer to one.
  bool add_place(const Place& place) {
    const Type& type = heap_.types[place.type];
    const auto count = static_cast<int64_t>(place.count);
    LocationParts parts = finder_.parts_of_type(place.type);
    // Where each is an object, most positions are there for the spans that point to them.
    const bool is_part =
        parts && place.parent == 0 && 2 * pointers_[place.type].in_locations > count;
    if (parts) {
      LocationScan::Kind& kind = kinds_[kind_name(type)];
      kind.role = is_part ? "a part of a span" : role_of(parts);
      kind.shape = kind.what = short_name(type.name);
      kind.bytes_each = static_cast<int64_t>(type.bytes);
      kind.is_span = parts.ends == 2;
      // The bytes of one that is an object of its own are counted with its block.
      const int64_t embedded = place.parent != 0 ? count : count_in_tails(place.type);
      kind.count += count;
      kind.bytes += embedded * kind.bytes_each;
      scan_.bytes += embedded * kind.bytes_each;
    } else if (!finder_.read_item_type(place.type, found_)) {
      return false;
    } else {
      parts = found_.flat_parts;
      add_flat_fields(place.type, count);
    }
    if (finder_.has_line_of_span(place.type)) {
      with_lines_ += count;
    } else if (parts && !is_part) {
      scan_.holders += count;
      vote(parts, count);
    }
    if (finder_.parts_of_type(place.type) && !is_part && place.parent == 0 && heap_.pointers_own) {
      // What no field points to stands in for the token or the node that it belongs to.
      const int64_t loose = std::max<int64_t>(0, count - pointers_[place.type].in_items);
      scan_.items += loose;
      scan_.loose_bytes += loose * static_cast<int64_t>(type.bytes);
    }
    return !finder_.parts_of_type(place.type) || place.parent != 0;
  }

  void add_embedded() {
    const std::vector<Place>& places = heap_.places;
    std::vector<bool> is_inside(places.size());
    std::vector<bool> holds(places.size());
    pointers_.resize(heap_.types.size());
    for (uint32_t at = 1; at < places.size(); ++at) {
      const uint32_t parent = places[at].parent;
      is_inside[at] = is_inside[parent] || finder_.parts_of_type(places[parent].type);
      const Type& type = heap_.types[places[at].type];
      if (type.kind != Type::Kind::pointer) continue;
      Pointers& pointers = pointers_[type.element];
      (is_inside[at] ? pointers.in_locations : pointers.in_items) +=
          static_cast<int64_t>(places[at].count);
    }
    for (uint32_t at = 1; at < places.size(); ++at) {
      if (is_inside[at] || places[at].count == 0 || !add_place(places[at])) continue;
      for (uint32_t up = at; up != 0 && !holds[up]; up = places[up].parent) holds[up] = true;
    }
    // Each object is one item, even if it embeds several types that hold locations.
    std::map<std::string, LocationScan::Item> items;
    for (uint32_t at = 1; at < places.size(); ++at) {
      const Type& type = heap_.types[places[at].type];
      if (!holds[at] || finder_.parts_of_type(places[at].type)) continue;
      const auto count = static_cast<int64_t>(places[at].count);
      if (places[at].parent == 0) {
        scan_.items += count;
        scan_.tree_bytes += count * static_cast<int64_t>(type.bytes);
      }
      if (type.is_library || type.kind == Type::Kind::array || type.name.empty() ||
          is_anonymous(type))
        continue;
      LocationScan::Item& item = items[type.name];
      item = {type.name, item.count + count, static_cast<int64_t>(type.bytes),
              declared_fields(heap_, type)};
    }
    for (const auto& [name, item] : items) scan_.item_types.push_back(item);
    std::ranges::stable_sort(scan_.item_types, std::greater(), [](const LocationScan::Item& item) {
      return item.count * item.bytes_each;
    });
  }

  const Heap& heap_;
  const DominatorTree& tree_ = heap_.tree();
  const LocationFinder& finder_;
  LocationFields found_;
  std::map<std::string, LocationScan::Kind> kinds_;
  /// By type, the kinds of its other objects and of its locations, once they are known.
  std::vector<std::array<LocationScan::Kind*, 2>> type_kinds_;
  /// By the arrays' class and the field that holds them, how many are locations.
  std::map<std::string, std::map<std::string, int64_t>> arrays_;
  struct Pointers {
    int64_t in_locations = 0;
    int64_t in_items = 0;
  };
  /// By embedded type, how many point to it.
  std::vector<Pointers> pointers_;
  int64_t objects_of_items_ = 0;
  int64_t voters_ = 0;
  int64_t flat_offsets_ = 0;
  int64_t one_number_ = 0;
  int64_t with_lines_ = 0;
  int64_t with_offsets_ = 0;
  int64_t with_file_ = 0;
  LocationScan scan_;
};

}  // namespace

LocationScan scan_locations(const Heap& heap, const LocationFinder& finder) {
  return Scanner(heap, finder).run();
}

}  // namespace locbench
