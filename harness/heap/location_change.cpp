#include "harness/heap/location_change.hpp"

#include <set>

#include "harness/heap/named_changes.hpp"

namespace locbench {

int64_t overhead_of_slots(const Heap& heap, const LocationScan& scan, int64_t slots) {
  std::vector<GroupEdit> edits;
  edits.reserve(scan.groups.size());
  for (const LocationScan::Group& group : scan.groups) edits.push_back(group.removal);
  int64_t overhead = heap.shrinkage(edits);
  for (size_t at = 0; at < edits.size(); ++at) {
    const int64_t bytes = scan.groups[at].spans_each * slots * heap.slot_bytes;
    edits[at].edit.swaps[0].data.bytes = bytes + scan.groups[at].kept_each * heap.slot_bytes;
    overhead -= edits[at].objects * bytes;
  }
  return overhead - heap.shrinkage(edits);
}

Change change_of_locations(const Heap& heap, const LocationFinder& finder, PlainData span,
                           PlainData position) {
  Change change;
  const auto data_for = [&](LocationParts parts) { return parts.ends == 2 ? span : position; };
  LocationFields found;
  for (TypeId type = 1; type < heap.types.size(); ++type) {
    if (const LocationParts parts = finder.parts_of_type(type)) {
      change.types[type].whole = data_for(parts);
    } else if (finder.read_item_type(type, found)) {
      const auto swap = [&](const std::vector<uint32_t>& members, PlainData data) {
        std::vector<Declared> fields;
        fields.reserve(members.size());
        for (const uint32_t member : members) fields.push_back(finder.declaration(type, member));
        swap_fields(change, fields, data);
      };
      if (found.flat_parts)
        swap(found.flat, finder.has_line_of_span(type) ? PlainData{} : data_for(found.flat_parts));
      if (span.bytes == 0) swap(found.further, {});
      for (const uint32_t field : found.pointers) {
        if (finder.parts_of_type(finder.members_of(type).fields[field].type)) continue;
        swap({field}, data_for(found.held[field].location));
      }
    }
  }
  // What a collector would free with the locations is theirs, but a layout may need their file.
  if (heap.pointers_own && span.bytes == 0) return change;
  std::vector<bool> stays = change.removed_places(heap);
  for (uint32_t at = 1; heap.pointers_own && at < stays.size(); ++at) {
    const Place& place = heap.places[at];
    stays[at] = stays[at] && place.parent != 0 &&
                finder.rules(heap.places[place.parent].type).fields[place.field].names_file;
  }
  std::set<uint32_t> kept;
  for (uint32_t edge = 0; edge < heap.labels.size(); ++edge) {
    const uint32_t target = heap.graph.targets[edge];
    if (stays[heap.labels[edge]] && finder.is_shared(target) && !finder.parts_of(target))
      kept.insert(target);
  }
  change.kept.assign(kept.begin(), kept.end());
  return change;
}

}  // namespace locbench
