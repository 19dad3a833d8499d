// What only a V8 snapshot says of a heap.
#include <future>

#include <fmt/format.h>

#include "harness/heap/v8/cheap_wins.hpp"

namespace locbench {
namespace {

bool is_storage_of_an_object(const Snapshot& heap, std::span<const uint32_t> owners,
                             uint32_t node) {
  const Type::Kind kind = heap.type_of(node).kind;
  if (kind == Type::Kind::string || heap.bytes_of(node) == 0) return false;
  const uint32_t owner = owners[node];
  if (!heap.is_object(owner)) return kind == Type::Kind::number && heap.is_object(owners[owner]);
  if (kind == Type::Kind::number || kind == Type::Kind::storage) return true;
  const std::string_view name = heap.name(node);
  return name == "system / JSArrayBufferData" || name == "system / OrderedHashMap" ||
         name == "system / OrderedHashSet";
}

std::string node_version_in(const Snapshot& heap) {
  for (TypeId type = 0; type < heap.types.size(); ++type) {
    if (heap.types[type].name != "process") continue;
    for (const uint32_t edge : heap.edges(heap.slots().types[type].example)) {
      if (heap.link_name(edge) == "version")
        return std::string(heap.name(heap.graph.targets[edge]));
    }
  }
  return "";
}

/// Without them, a field that holds a small integer has no edge.
bool has_numeric_values(const Snapshot& heap) {
  for (uint32_t edge = 0; edge < heap.links.size(); ++edge) {
    const uint32_t target = heap.graph.targets[edge];
    if (heap.links[edge] == Heap::Link::field && heap.is(target, Type::Kind::number) &&
        heap.name(target) == "smi number") {
      return true;
    }
  }
  return false;
}

/// The offsets of locations that have more than a start and an end.
struct FurtherOffsets {
  int64_t locations = 0;
  int64_t each = 0;
  /// In words, such as "the array `range`".
  std::string where;
};

FurtherOffsets further_offsets_in(const Snapshot& heap, const LocationFinder& finder,
                                  const ItemForm& form) {
  const auto offsets_among = [&](TypeId type, const LocationFields& found) {
    std::vector<std::string> names;
    for (const uint32_t field : std::span(found.flat).first(found.numbers)) {
      if (finder.rules(type).fields[field].coordinates.has(Coordinates::offset))
        names.push_back(heap.types[type].fields[field].name);
    }
    return FurtherOffsets{form.items, std::ssize(names), fmt::format("`{}`", some_of(names))};
  };
  FurtherOffsets most = offsets_among(form.type, form.found);
  LocationFields own;
  for (const uint32_t field : form.found.pointers) {
    const uint32_t value = form.found.fields.values[field];
    finder.read_numbers(value, own);
    FurtherOffsets held = offsets_among(heap.node_types[value], own);
    if (heap.is(value, Type::Kind::array) && !finder.parts_of(value).has_lines) {
      held = {form.items, numbers_in(heap, value),
              fmt::format("the array `{}`", heap.types[form.type].fields[field].name)};
    }
    if (held.each > most.each) most = std::move(held);
  }
  return most;
}

/// Empty unless a tenth of the items have more than two offsets in one location.
std::string further_offsets_caution(const Snapshot& heap, const LocationFinder& finder) {
  constexpr int64_t least_parts = 10;
  int64_t items = 0;
  int64_t with_more = 0;
  FurtherOffsets commonest;
  for (const ItemForm& form : finder.forms().subspan(1)) {
    FurtherOffsets own = further_offsets_in(heap, finder, form);
    items += form.items;
    if (own.each <= 2) continue;
    with_more += form.items;
    if (own.locations > commonest.locations) commonest = std::move(own);
  }
  if (with_more == 0 || with_more * least_parts < items) return "";
  return fmt::format(
      "Your locations have {} numbers in {}, and each layout keeps only a start and an end. Any "
      "other that you keep takes {} bytes a location off its saving, {:.2f} MB in all.",
      commonest.each, commonest.where, heap.slot_bytes,
      static_cast<double>(with_more * heap.slot_bytes) / 1e6);
}

void add_caution(HeapFindings& found, const std::string& sentence) {
  if (sentence.empty()) return;
  const auto [note, fresh] = found.notes.try_emplace("caution", sentence);
  if (!fresh) std::get<std::string>(note->second) += " " + sentence;
}

/// Among the JavaScript layouts.
std::string nearest_module(const LocationScan& scan) {
  if (scan.objects_per_holder >= 1.75) return scan.have_flat_offsets ? "estree-loc" : "object-tree";
  if (scan.objects_per_holder >= 0.5) return "location-object";
  if (scan.have_one_number) return "span-arrays";
  if (scan.have_lines) return "four-ints";
  return scan.have_file ? "pos-end-source" : "offset-pair";
}

}  // namespace

void Snapshot::describe(const LocationFinder& finder, HeapFindings& found) const {
  found.description = "A V8 heap snapshot";
  found.nearest_layout = nearest_module(found.locations);
  const auto add = [&](const std::vector<CheapWin>& wins) {
    found.wins.insert(found.wins.end(), wins.begin(), wins.end());
  };
  auto repeats = std::async(std::launch::async, [&] { return repeated_positions(*this, finder); });
  add(boxed_numbers(*this));
  add(late_fields(*this));
  add(dictionaries(*this));
  add_caution(found, further_offsets_caution(*this, finder));
  if (has_numeric_values(*this)) {
    add(equal_positions(*this, finder));
  } else {
    add_caution(
        found,
        "This snapshot lacks the values of numbers, which `locbench snapshot` records on "
        "Node 20 and later. So it is unknown which positions are equal, which field a boxed "
        "number is in and whether it needs its box, and whether a start and an end are "
        "offsets or times.");
  }
  // Unlike code and strings, these repeat from run to run.
  const std::span<const uint32_t> owners = tree().owner;
  int64_t& of_objects = found.totals["object_bytes"];
  for (uint32_t node = 0; node < graph.size(); ++node) {
    if (is_object(node) || is_storage_of_an_object(*this, owners, node))
      of_objects += bytes_of(node);
  }
  add(repeats.get());
  if (std::string version = node_version_in(*this); !version.empty())
    found.context["node"] = version;
}

}  // namespace locbench
