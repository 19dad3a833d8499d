// A program's heap on any runtime: its objects, their types, and who keeps what alive. Each reader
// fills one in, and says how its runtime sizes an object.
#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "harness/advice/objects.hpp"
#include "harness/heap/dominators.hpp"
#include "harness/heap/run_facts.hpp"
#include "harness/heap/types.hpp"

namespace locbench {

/// Nodes and edges have 32-bit numbers, and sums of bytes have 63 bits.
inline constexpr uint64_t most_objects = UINT32_MAX - 16;
inline constexpr uint64_t largest_heap = uint64_t{1} << 56;

struct Change;
struct ChangedType;
struct Effects;
struct GroupEdit;
struct HeapFindings;
class LocationFinder;

/// Where a value lies in an object, through the types that embed it. The first place is none.
struct Place {
  /// The place of the value that has it as a field or an element. 0 for the object itself.
  uint32_t parent = 0;
  uint32_t field = 0;
  TypeId type = 0;
  /// How many such values the heap has.
  uint64_t count = 0;
};

/// What one object's slots hold.
struct FieldValues {
  /// A node for each field of its type. 0 for a number that lies in the object itself.
  std::vector<uint32_t> values;
  /// The node that stores the fields which are not in the object, or 0.
  uint32_t store = 0;
};

/// A node is an object, or a block with many of one type. Node 0 is the root.
class Heap {
 public:
  enum class Link : uint8_t {
    field,
    /// A variable that closures share.
    variable,
    internal,
    /// From the root to one of the program's own roots, such as its global object.
    program_root,
    other,
    element,
    hidden,
    /// A weak map's value has one of each, and lives only while both its key and the table do.
    from_key,
    from_table,
  };

  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  virtual ~Heap() = default;

  /// The edge as a step of a path, such as `body` or `[3]`.
  virtual std::string step(uint32_t edge) const = 0;
  /// Which edges the change cuts, and by how much each object shrinks.
  virtual void apply(const Change& change, Effects& effects) const = 0;
  /// Adds what only this runtime knows, such as its cheap wins.
  virtual void describe(const LocationFinder& finder, HeapFindings& found) const = 0;

  /// Where types are embedded. Nothing if the runtime's rules don't explain the type.
  virtual std::optional<ChangedType> lay_out(TypeId type, const Change& change) const;

  // These concern only a runtime whose fields are slots. `read` reuses the memory of `fields`.
  virtual void read(uint32_t /*object*/, FieldValues& /*fields*/) const {}
  /// By how much all objects together would shrink. It takes no pass over the edges.
  virtual int64_t shrinkage(std::span<const GroupEdit> /*edits*/) const { return 0; }
  virtual std::optional<double> value_of(uint32_t /*number*/) const { return std::nullopt; }
  /// It stands for no value, as `null` does.
  virtual bool is_null(uint32_t /*value*/) const { return false; }
  /// It has room for some elements, and no more than a range would have.
  virtual bool is_short_array(uint32_t /*array*/) const { return false; }

  auto edges(uint32_t node) const {
    return std::views::iota(graph.firsts[node], graph.firsts[node + 1]);
  }
  const Type& type_of(uint32_t node) const { return types[node_types[node]]; }
  bool is(uint32_t node, Type::Kind kind) const { return type_of(node).kind == kind; }
  bool is_object(uint32_t node) const { return type_of(node).is_composite(); }
  /// An array, or a part of a collection.
  bool is_container(uint32_t node) const {
    const Type& type = type_of(node);
    return type.kind == Type::Kind::array || type.kind == Type::Kind::storage ||
           (type.is_library && pointers_own && type.kind == Type::Kind::record);
  }
  /// A number that is an object of its own.
  bool is_box(uint32_t node) const { return bytes[node] > 0 && is(node, Type::Kind::number); }
  int64_t bytes_of(uint32_t node) const { return static_cast<int64_t>(bytes[node]); }
  int64_t bytes_of(const HeapField& field) const {
    return field.type != 0 ? static_cast<int64_t>(types[field.type].bytes) : slot_bytes;
  }
  /// One that the reader makes up, or that the user can't change.
  TypeId add_library_type(std::string name, Type::Kind kind, uint32_t size = 0,
                          TypeId element = 0) {
    types.push_back({std::move(name), kind, std::max(size, 1U), size, element, {}, {}, true});
    return types.size() - 1;
  }
  /// Whether types are embedded in types. If not, each field is a slot.
  bool embeds() const { return slot_bytes == 0; }
  /// Calls `find` on another thread, where it may read only the graph, the links and the bytes.
  void find_tree(std::function<DominatorTree()> find) {
    tree_ = std::async(std::launch::async, std::move(find));
  }
  /// Waits for it, so a loop keeps the reference. It has the owners only where fields are slots.
  const DominatorTree& tree() const { return tree_.get(); }

  Runtime runtime = Runtime::v8;
  int64_t slot_bytes = 0;
  /// Where types are embedded. Pointers own what they lead to if a collector frees the rest.
  uint32_t pointer_bytes = sizeof(void*);
  bool pointers_own = false;
  std::vector<Type> types{{.kind = Type::Kind::unknown}};
  /// Only where types are embedded. A parent comes before what it holds.
  std::vector<Place> places{{}};
  /// By their type and then their holder's: how many values lie in trailing arrays, as in Rust's
  /// `Rc<[T]>`. Their places have no parent, although they are no objects of their own.
  std::map<TypeId, std::map<TypeId, int64_t>> in_tails;

  Graph graph;
  // By node.
  std::vector<TypeId> node_types;
  ByteCounts bytes;
  // By edge. The label of a `field` is its pointer's place where types are embedded. That of a weak
  // map's edges is the number of their entry, and other labels are the reader's own.
  std::vector<Link> links;
  std::vector<uint32_t> labels;
  uint32_t weak_map_entries = 0;

  /// By node, once a what-if has needed it.
  mutable std::vector<bool> reachable;
  mutable std::once_flag finding_reachable;
  /// Of what the heap was read from.
  std::string digest;
  RunFacts run;

 private:
  /// Last, so that its thread ends before what it reads goes.
  std::shared_future<DominatorTree> tree_;
};

}  // namespace locbench
