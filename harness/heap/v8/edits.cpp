// What becomes of a JavaScript object whose properties are removed, or replaced by numbers.
#include <algorithm>

#include "harness/heap/v8/snapshot.hpp"
#include "harness/heap/what_if.hpp"

namespace locbench {
namespace {

/// V8's own edges repeat those of the properties.
void cut_edges_to(const Snapshot& snapshot, uint32_t source, std::span<const uint32_t> targets,
                  std::vector<bool>& cut) {
  for (const uint32_t edge : snapshot.edges(source)) {
    const uint32_t target = snapshot.graph.targets[edge];
    if (snapshot.links[edge] == Heap::Link::field) continue;
    if (std::ranges::binary_search(targets, target)) cut[edge] = true;
    // The global object has a cell for each property.
    if (snapshot.name(target) == "system / PropertyCell" &&
        snapshot.name(source) != snapshot.name(target)) {
      cut_edges_to(snapshot, target, targets, cut);
    }
  }
}

}  // namespace

void Snapshot::apply(const Change& change, Effects& effects) const {
  Properties fields;
  std::vector<uint32_t> values;
  for (uint32_t object = 0; object < graph.size(); ++object) {
    const Edit* edit = is_object(object) ? change.edit_of(*this, object) : nullptr;
    if (edit == nullptr) continue;
    read_properties(object, fields);
    for (const uint32_t edge : edges(object)) {
      if (links[edge] != Link::field) continue;
      const auto field = find_field(object, link_name(edge));
      if (field && edit->removes(*field)) effects.cut[edge] = true;
    }
    values.clear();
    size_t boxes = fields.unnamed_boxes.size();
    int64_t lost_in_object = 0;
    int64_t lost_in_store = 0;
    for (const Edit::Swap& swap : edit->swaps) {
      // New fields are taken to be set in the constructor.
      lost_in_object -= rounded_up(swap.data.bytes, slot_bytes) / slot_bytes;
      for (const uint32_t field : swap.fields) {
        ++(field < fields.first_in_store ? lost_in_object : lost_in_store);
        if (fields.values[field] != 0) {
          values.push_back(fields.values[field]);
        } else if (boxes > 0) {
          values.push_back(fields.unnamed_boxes[--boxes]);
        }
      }
    }
    std::ranges::sort(values);
    cut_edges_to(*this, object, values, effects.cut);
    int64_t shrunk = lost_in_object * slot_bytes;
    if (fields.store != 0) {
      // A store repeats its object's edges, so a value that another field holds too stays alive.
      cut_edges_to(*this, fields.store, values, effects.cut);
      const bool is_dictionary = shape_of(object).is_dictionary;
      const int64_t stored = std::ssize(fields.values) - fields.first_in_store;
      shrunk +=
          std::min(bytes_of(fields.store), store_bytes(is_dictionary, stored) -
                                               store_bytes(is_dictionary, stored - lost_in_store));
    }
    effects.shrunk.emplace_back(object, shrunk);
  }
}

}  // namespace locbench
