#include "harness/heap/jvm/dump.hpp"

#include <map>

#include <fmt/format.h>

#include "corpora/corpus.hpp"
#include "harness/heap/jvm/classes.hpp"
#include "harness/heap/jvm/dump_reader.hpp"

namespace locbench::jvm {
namespace {

/// 0 if it has none, or none with fields.
TypeId base_of(const Type& type) {
  return !type.fields.empty() && type.fields[0].is_base ? type.fields[0].type : 0;
}

/// The narrowest class of which nine in ten of the values are instances, or 0.
TypeId common_class(const Heap& heap, const std::map<TypeId, uint64_t>& values) {
  uint64_t all = 0;
  std::map<TypeId, uint64_t> instances;
  for (const auto& [type, count] : values) {
    all += count;
    for (TypeId at = type; at != 0; at = base_of(heap.types[at])) instances[at] += count;
  }
  // A class comes after its base.
  for (const auto& [type, count] : instances | std::views::reverse) {
    if (10 * count >= 9 * all) return type;
  }
  return 0;
}

std::optional<PlainData> data_of(const Change& change, TypeId type) {
  const auto edit = change.types.find(type);
  return edit != change.types.end() ? edit->second.whole : std::nullopt;
}

/// Of the arrays and collections that hold locations, with all else that only they keep alive. A
/// class with only such fields is a collection too, as a map of two arrays is.
int64_t container_bytes(const Heap& heap, const LocationScan& scan) {
  const auto is_container = [&](uint32_t node) { return heap.is_container(node); };
  const DominatorTree& tree = heap.tree();
  std::vector<bool> is_table(heap.graph.size());
  // From the leaves of the dominator tree, so that a collection's parts are known before it.
  for (const uint32_t node : tree.preorder | std::views::reverse) {
    const auto parts = heap.graph.from(node);
    is_table[node] = !scan.is_counted[node] &&
                     (is_container(node) || std::ranges::all_of(parts, is_container)) &&
                     std::ranges::any_of(parts, [&](uint32_t part) {
                       return scan.is_counted[part] || is_table[part];
                     });
  }
  int64_t bytes = 0;
  for (uint32_t place = 0, end = 0; place < is_table.size(); ++place) {
    const uint32_t node = tree.preorder[place];
    if (is_table[node]) end = std::max(end, place + tree.extent[node]);
    if (place < end && !scan.is_counted[node]) bytes += heap.bytes_of(node);
  }
  return bytes;
}

}  // namespace

Dump::Dump(InputFile& file) try {
  read_dump(file, *this);
  digest = file.digest();
  runtime = mode.header == 8      ? Runtime::jvm_compact
            : mode.reference == 8 ? Runtime::jvm_uncompressed
                                  : Runtime::jvm;
  pointer_bytes = mode.reference;
  pointers_own = true;
  find_pointers_types();
} catch (const Damage& damage) {
  throw InputError(fmt::format(
      "{}: {}; write a whole dump with `jcmd PID GC.heap_dump FILE` or `locbench snapshot`",
      file.name(), damage.what()));
}

/// A dump doesn't have the declared types of fields, so each gets that of its values.
void Dump::find_pointers_types() {
  std::map<const HeapField*, std::map<TypeId, uint64_t>> values;
  // By place: the type of its last values, and their count so far.
  std::vector<std::pair<TypeId, uint64_t*>> last(places.size());
  for (uint32_t edge = 0; edge < labels.size(); ++edge) {
    const uint32_t place = labels[edge];
    if (place == 0 || types[places[places[place].parent].type].is_library) continue;
    const TypeId type = node_types[graph.targets[edge]];
    if (last[place].first != type) last[place] = {type, &values[&field_at(place)][type]};
    ++*last[place].second;
  }
  // By what they point to. Adding types moves no field.
  std::map<TypeId, TypeId> pointers;
  for (Place& place : places) {
    if (place.parent == 0) continue;
    HeapField& field = types[places[place.parent].type].fields[place.field];
    if (const auto own = values.extract(&field)) {
      const TypeId element = common_class(*this, own.mapped());
      const auto [known, fresh] = pointers.try_emplace(element, types.size());
      if (fresh)
        add_library_type(element != 0 ? types[element].name + "&" : "reference",
                         Type::Kind::pointer, pointer_bytes, element);
      field.type = known->second;
    }
    place.type = field.type;
  }
}

std::string Dump::step(uint32_t edge) const {
  return labels[edge] != 0 ? field_at(labels[edge]).name : "[]";
}

/// A class that becomes plain data takes the place of each field that points to one.
Change Dump::with_pointers_replaced(const Change& change) const {
  Change own{change.types};
  for (TypeId type = 1; type < types.size(); ++type) {
    for (uint32_t field = 0; field < types[type].fields.size(); ++field) {
      const auto data = data_of(change, types[types[type].fields[field].type].element);
      if (data && !own.types[type].removes(field))
        own.types[type].swaps.push_back({{field}, *data});
    }
  }
  return own;
}

/// The instances of a class that becomes plain data stay only in arrays and collections, and
/// without data not even there.
void Dump::apply(const Change& change, Effects& effects) const {
  const Change own = with_pointers_replaced(change);
  if (own.types.empty()) return;
  std::vector<bool> vanishes(types.size());
  effects.shrunk_types.resize(types.size());
  for (TypeId type = 1; type < types.size(); ++type) {
    if (types[type].kind != Type::Kind::record) continue;
    const auto data = data_of(change, type);
    vanishes[type] = data && data->bytes == 0;
    effects.shrunk_types[type] =
        static_cast<int64_t>(types[type].bytes) - layout_of(*this, mode, type, own).bytes();
  }
  const std::vector<bool> removed = own.removed_places(*this);
  for (uint32_t edge = 0; edge < labels.size(); ++edge) {
    if (removed[labels[edge]] || vanishes[node_types[graph.targets[edge]]])
      effects.cut[edge] = true;
  }
}

void Dump::describe(const LocationFinder& /*finder*/, HeapFindings& found) const {
  found.description = "A heap dump of the JVM";
  found.nearest_layout = found.locations.have_lines ? "four-ints" : "offset-pair";
  found.wins = cheap_wins(*this);
  const bool are_loose = found.locations.loose_bytes > found.locations.bytes / 10;
  const int64_t tables = are_loose ? container_bytes(*this, found.locations) : 0;
  if (tables > static_cast<int64_t>(bytes.sum() / 1000)) {
    found.totals["container_bytes"] = tables;
    found.notes["caution"] = fmt::format(
        "Many locations lie in arrays or collections, which keep another {:.2f} MB alive. A dump "
        "doesn't "
        "show which of those exist only to hold a location, so the savings are lower bounds, and "
        "may be up to that much larger.",
        static_cast<double>(tables) / 1e6);
  }
  found.context["jvm_objects"] = fmt::format("headers of {} bytes, references of {}, aligned to {}",
                                             mode.header, mode.reference, mode.alignment);
}

}  // namespace locbench::jvm
