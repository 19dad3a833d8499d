// Turns a typed recording into nodes and edges.
#pragma once

#include "harness/heap/native/native_heap.hpp"

namespace locbench::native {

/// After the root come the blocks, the inner objects, what arenas spend besides, the variables, and
/// last a root for all that nothing else reaches.
class GraphBuilder : public Visitor {
 public:
  GraphBuilder(NativeHeap& heap, Walker& walker);

  void build();

  void reference(const Reference& one);
  void string(uint32_t place, const char* bytes, uint64_t size, uint64_t address);
  void count(Plan& plan, uint64_t values);

 private:
  TypeId array_of(TypeId element);
  TypeId unknown_at(uint32_t site);
  void find_granules();
  void add_nodes();
  void add_arena(uint32_t block, std::span<const InnerObjects> inner,
                 std::vector<uint64_t>& overheads);
  uint32_t node_at(uint32_t block, uint64_t address) const;
  void add_edge(uint32_t target, uint32_t place);
  void add_untyped_edges(uint32_t block);
  void add_spare_room(const Reference& one, uint32_t block);
  NativeHeap::Held& held_at(uint32_t place);
  void add_edges();
  void add_orphans();

  NativeHeap& heap_;
  Walker& walker_;
  const Recording& recording_;
  const Memory& memory_;
  const Typing& typing_;
  std::map<TypeId, TypeId> arrays_;
  std::map<std::string, TypeId> unknowns_;
  std::vector<TypeId> unknown_by_site_;
  /// By block, the place of its first inner object. Empty if no block has any.
  std::vector<uint32_t> first_inner_;
  std::vector<const Variable*> variables_;
  std::vector<Plan*> counted_;
  /// By place.
  std::vector<NativeHeap::Held*> held_;
  bool is_in_heap_ = true;
};

}  // namespace locbench::native
