// A V8 heap snapshot, as Node and Chromium write it, without the edges that keep nothing alive.
#pragma once

#include <memory>
#include <set>

#include "corpora/json/input_file.hpp"
#include "harness/heap/heap.hpp"

namespace locbench {

/// One object's properties, and where V8 stores them.
struct Properties : FieldValues {
  /// The fields before this place are in the object itself.
  uint32_t first_in_store = 0;
  /// Numbers that are boxed, in fields that the snapshot doesn't name.
  std::vector<uint32_t> unnamed_boxes;
};

struct ObjectSlots;

class Snapshot final : public Heap {
 public:
  /// What the objects of one hidden class share, or dictionaries with the same keys.
  struct Shape {
    /// Places in its type's fields, in the order of their names.
    std::vector<uint32_t> by_name;
    bool is_dictionary = false;
    uint64_t objects = 0;
  };

  /// Throws InputError.
  explicit Snapshot(InputFile& file);

  std::string step(uint32_t edge) const override;
  void apply(const Change& change, Effects& effects) const override;
  void describe(const LocationFinder& finder, HeapFindings& found) const override;
  void read(uint32_t object, FieldValues& fields) const override;
  int64_t shrinkage(std::span<const GroupEdit> edits) const override;
  std::optional<double> value_of(uint32_t number) const override;
  bool is_null(uint32_t value) const override;
  bool is_short_array(uint32_t array) const override;

  std::string_view v8_type(uint32_t node) const { return v8_type_names[v8_types[node]]; }
  std::string_view name(uint32_t node) const { return strings[names[node]]; }
  std::string_view link_name(uint32_t edge) const {
    return links[edge] >= Link::element ? std::string_view() : strings[labels[edge]];
  }
  /// The target of an internal edge. 0, which is the root, if the node has no such edge.
  uint32_t follow(uint32_t node, std::string_view internal) const;
  /// Empty unless the snapshot has the values of numbers.
  std::string_view spelling_of(uint32_t number) const;

  const Shape& shape_of(uint32_t node) const { return shapes[node_types[node]]; }
  std::optional<uint32_t> find_field(uint32_t object, std::string_view name) const;
  /// The same for one of its edges, and quicker.
  std::optional<uint32_t> field_of(uint32_t object, uint32_t edge) const;
  /// Reuses the memory of `fields`.
  void read_properties(uint32_t object, Properties& fields) const;
  /// The bytes of an overflow array, or of a dictionary, with so many fields.
  int64_t store_bytes(bool is_dictionary, int64_t fields) const;

  /// The key, or a stand-in if it may be the program's data, as a file's name in a table is.
  std::string shown_key(std::string_view key) const;

  /// It is worked out on first use.
  const ObjectSlots& slots() const;

  // By node.
  std::vector<uint8_t> v8_types;
  std::vector<uint32_t> names;
  /// By type.
  std::vector<Shape> shapes{{}};
  std::vector<std::string> v8_type_names;
  std::vector<std::string> strings;

 private:
  void find_types();
  void find_code_keys();
  void name_plain_objects();
  void number_edges();
  /// By the rules of Chrome's DevTools.
  void find_owners();

  /// By edge: its place in its object's fields, or what else it is.
  std::vector<uint8_t> edge_fields_;
  /// The keys that are taken for names in the program's code.
  std::set<std::string, std::less<>> code_keys_;
  mutable std::shared_ptr<const ObjectSlots> slots_;
  mutable std::once_flag finding_slots_;
};

}  // namespace locbench
