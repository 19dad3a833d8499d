// Who owns which block of the live C++ heap. The blocks are the heap meter's. The edges are what
// each object lists as its own: a scan for pointers would count borrowed ones too.
//
// A value lists what it owns by its type: a vector, a list, a string, a smart pointer or a tuple; a
// struct through `owned()`, which ties the members that own; a class of the harness through
// `list(Lister)`. Whatever no one lists goes to the root.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "harness/measure/meters/heap_meter.hpp"

namespace locbench {

class OwnershipGraph {
 public:
  class Lister;

  /// An object with a label, and all objects that have the same labels above them.
  struct Owner {
    /// The labels from the root down, such as `cache > entry > resolutions`.
    std::string path;
    int64_t count = 0;
    int64_t retained_bytes = 0;
    /// The one that retains most: what it retains, and how to free it for good. Nothing may touch
    /// it afterwards.
    int64_t most_bytes = -1;
    const void* object = nullptr;
    void (*destroy)(const void*) = nullptr;
    const void* block = nullptr;

    void free() const;
  };

  struct Tree {
    /// Each before those below it, and siblings by their bytes.
    std::vector<Owner> owners;
    int64_t unlisted_bytes = 0;
  };

  /// `blocks` are in order of address.
  explicit OwnershipGraph(std::vector<LiveBlock> blocks);

  Lister root();

  /// Lists all that is still to list, at any depth, and finds who dominates whom.
  Tree tree();

 private:
  using Id = uint32_t;

  struct Label {
    Id node;
    std::string_view text;
    const void* object;
    void (*destroy)(const void*);
  };
  struct Pending {
    Id node;
    const void* object;
    void (*list)(Lister, const void*);
  };

  /// Links the block around `address`. Gives its node the first time, and else 0.
  Id reach(Id holder, const void* address);
  Id add_member(Id holder);

  /// Node 0 is the root, then come the blocks, and then the members that have a label.
  std::vector<LiveBlock> blocks_;
  Id nodes_;
  std::vector<bool> reached_;
  std::vector<std::pair<Id, Id>> edges_;
  std::vector<Label> labels_;
  std::vector<Pending> pending_;
};

/// Notes what one object owns.
class OwnershipGraph::Lister {
 public:
  Lister(OwnershipGraph& graph, Id holder) : graph_(&graph), holder_(holder) {}

  template <class T>
  void operator()(const T& value) const {
    if constexpr (requires { value.list(*this); }) {
      value.list(*this);
    } else if constexpr (requires { value.owned(); }) {
      std::apply([&](const auto&... members) { ((*this)(members), ...); }, value.owned());
    }
  }

  template <class T>
  void operator()(const std::vector<T>& values) const {
    if constexpr (std::is_same_v<T, bool>) {
      // The standard gives no address for it. This is libstdc++'s.
      graph_->reach(holder_, values.begin()._M_p);
    } else if (const Id block = graph_->reach(holder_, static_cast<const void*>(values.data()))) {
      for (const T& value : values) Lister(*graph_, block)(value);
    }
  }

  template <class T>
  void operator()(const std::list<T>& values) const {
    for (const T& value : values) object(&value);
  }

  void operator()(const std::string& text) const {
    if (text.capacity() > std::string().capacity()) graph_->reach(holder_, text.data());
  }

  template <class T, class Deleter>
  void operator()(const std::unique_ptr<T, Deleter>& pointer) const {
    object(pointer.get());
  }

  template <class T>
  void operator()(const std::shared_ptr<T>& pointer) const {
    object(pointer.get());
  }

  /// A member that is shown as an owner.
  template <class T>
  void operator()(std::string_view label, const T& member) const {
    const Id node = graph_->add_member(holder_);
    graph_->labels_.push_back({node, label, &member, destroy<T>});
    Lister(*graph_, node)(member);
  }

  /// An object in a block of its own. It is shown as an owner if its class has a `label`.
  template <class T>
  void object(const T* pointer) const {
    const Id block = graph_->reach(holder_, pointer);
    if (block == 0) return;
    if constexpr (requires { T::label; }) {
      graph_->labels_.push_back({block, T::label, pointer, destroy<T>});
    }
    if constexpr (!std::is_trivially_destructible_v<T>) {
      graph_->pending_.push_back({block, pointer, [](Lister lister, const void* own) {
                                    lister(*static_cast<const T*>(own));
                                  }});
    }
  }

 private:
  template <class T>
  static void destroy(const void* object) {
    static_cast<const T*>(object)->~T();
  }

  OwnershipGraph* graph_;
  Id holder_;
};

using Lister = OwnershipGraph::Lister;

/// Of all that is live under the meter. `list` lists the roots.
OwnershipGraph::Tree tree_of(const HeapMeter& meter, const auto& list) {
  std::vector<LiveBlock> blocks = meter.live_blocks();
  const HeapMeter::Pause pause;
  OwnershipGraph graph(std::move(blocks));
  list(graph.root());
  return graph.tree();
}

}  // namespace locbench
