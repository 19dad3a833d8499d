// What only a V8 snapshot says of a heap.
#include "harness/heap/v8/cheap_wins.hpp"

namespace locbench {
namespace {

bool is_storage_of_an_object(const Snapshot& heap, uint32_t node) {
  const std::string_view type = heap.v8_type(node);
  const std::string_view name = heap.name(node);
  if (type != "array" && type != "number" && name != "system / PropertyArray" &&
      name != "system / JSArrayBufferData" && name != "system / OrderedHashMap" &&
      name != "system / OrderedHashSet") {
    return false;
  }
  const uint32_t owner = heap.tree.owner[node];
  return heap.is_object(owner) || (type == "number" && heap.is_object(heap.tree.owner[owner]));
}

std::string node_version_in(const Snapshot& snapshot) {
  for (uint32_t node = 0; node < snapshot.graph.size(); ++node) {
    if (snapshot.name(node) != "process" || snapshot.v8_type(node) != "object") continue;
    for (const uint32_t edge : snapshot.edges(node)) {
      if (snapshot.link_name(edge) != "version") continue;
      return std::string(snapshot.name(snapshot.graph.targets[edge]));
    }
  }
  return "";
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
  found.wins = cheap_wins(*this, finder);
  // Unlike code and strings, these repeat from run to run.
  int64_t& of_objects = found.totals["object_bytes"];
  for (uint32_t node = 0; node < graph.size(); ++node) {
    if (is_object(node) || is_storage_of_an_object(*this, node)) of_objects += bytes_of(node);
  }
  if (std::string version = node_version_in(*this); !version.empty())
    found.context["node"] = version;
}

}  // namespace locbench
