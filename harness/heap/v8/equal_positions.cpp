// Position objects with the same numbers as one of the item's children has.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "harness/heap/v8/cheap_wins.hpp"

namespace locbench {
namespace {

class EqualPositions {
 public:
  EqualPositions(const Snapshot& heap, const LocationFinder& finder)
      : heap_(heap), finder_(finder), freed_(heap.types.size()), is_holder_(heap.graph.size()) {
    std::vector<uint8_t> has_objects;
    for (const ItemForm& form : finder.forms()) {
      has_objects.push_back(std::ranges::any_of(form.found.pointers, [&](uint32_t field) {
        return !heap.is(form.found.fields.values[field], Type::Kind::array);
      }));
    }
    for (uint32_t node = 0; node < heap.graph.size(); ++node) {
      if (has_objects[finder.form_of(node)] == 0) continue;
      own_.clear();
      collect(node, own_);
      // A position that something else holds too would not be freed.
      std::erase_if(own_, [&](const Found& one) { return !one.is_exclusive; });
      if (!own_.empty()) compare_with_children(node);
    }
  }

  CheapWin win() const {
    WinSum sum;
    for (TypeId type = 0; type < freed_.size(); ++type)
      sum.add(heap_.types[type], freed_[type].objects, freed_[type].bytes);
    std::vector<std::string> names;
    names.reserve(edges_.size());
    for (const uint32_t edge : edges_) names.emplace_back(heap_.link_name(edge));
    std::ranges::sort(names);
    CheapWin win = sum.win("equal-positions", some_of(names));
    win.change = fmt::format("Share the equal positions in `{}`", win.property);
    win.cause = "The item has its own copy of a position that one of its children has too.";
    win.remedy = "Point to the child's position object, and never change a position in place.";
    return win;
  }

 private:
  struct Found {
    uint32_t position;
    /// The edge that leads to it.
    uint32_t edge;
    bool is_exclusive;
  };
  struct Freed {
    int64_t objects = 0;
    int64_t bytes = 0;
  };

  void collect(uint32_t node, std::vector<Found>& found, int depth = 0) const {
    constexpr int deepest = 3;
    constexpr size_t most = 8;
    for (const uint32_t edge : heap_.edges(node) | std::views::take(most_edges)) {
      if (heap_.links[edge] != Snapshot::Link::field || found.size() == most) continue;
      const uint32_t target = heap_.graph.targets[edge];
      const LocationParts parts = finder_.parts_of(target);
      if (parts.ends == 1) found.push_back({target, edge, tree_.owner[target] == node});
      if (parts.ends == 2 && depth < deepest) collect(target, found, depth + 1);
    }
  }

  /// Objects of one type list their fields in one order, and equal small integers are one node.
  bool are_equal(uint32_t one, uint32_t other) const {
    if (heap_.node_types[one] != heap_.node_types[other] || !heap_.is(one, Type::Kind::record))
      return false;
    const auto theirs = heap_.graph.from(other);
    if (heap_.graph.from(one).size() != theirs.size()) return false;
    size_t at = 0;
    size_t fields = 0;
    for (const uint32_t edge : heap_.edges(one)) {
      const uint32_t left = heap_.graph.targets[edge];
      const uint32_t right = theirs[at++];
      if (heap_.links[edge] != Snapshot::Link::field) continue;
      ++fields;
      if (left != right && !(heap_.is_box(left) && heap_.is_box(right) &&
                             heap_.spelling_of(left) == heap_.spelling_of(right))) {
        return false;
      }
    }
    return fields >= heap_.type_of(one).fields.size();
  }

  /// The position that stays, of all that were found to be equal to this one.
  uint32_t kept_for(uint32_t position) {
    while (kept_[position] != position) position = kept_[position] = kept_[kept_[position]];
    return position;
  }

  void share(const Found& mine, uint32_t theirs) {
    if (kept_.empty()) {
      kept_.resize(heap_.graph.size());
      std::iota(kept_.begin(), kept_.end(), 0);
    }
    // A parent link gives the same pair from its other side.
    if (kept_[mine.position] != mine.position || kept_for(theirs) == mine.position) return;
    kept_[mine.position] = theirs;
    Freed& freed = freed_[heap_.node_types[mine.position]];
    ++freed.objects;
    freed.bytes += static_cast<int64_t>(tree_.retained[mine.position]);
    const auto label = [&](uint32_t edge) { return heap_.labels[edge]; };
    if (edges_.size() <= most_listed_names &&
        std::ranges::count(edges_, label(mine.edge), label) == 0)
      edges_.push_back(mine.edge);
  }

  void compare_with(uint32_t child) {
    theirs_.clear();
    collect(child, theirs_);
    for (const Found& mine : own_) {
      for (const Found& other : theirs_) {
        if (are_equal(mine.position, other.position)) share(mine, other.position);
      }
    }
  }

  /// A child is a property's value, or lies in arrays, lists or other objects that only the item
  /// has.
  void compare_with_children(uint32_t item) {
    for (holders_ = {item}; !holders_.empty();) {
      const uint32_t holder = holders_.back();
      holders_.pop_back();
      for (const uint32_t edge : heap_.edges(holder)) {
        if (heap_.links[edge] != Heap::Link::field && heap_.links[edge] != Heap::Link::element)
          continue;
        const uint32_t child = heap_.graph.targets[edge];
        if (finder_.form_of(child) != 0) {
          if (child != item) compare_with(child);
        } else if (heap_.is_object(child) && !finder_.parts_of(child) && !is_holder_[child] &&
                   (tree_.owner[child] == item || is_holder_[tree_.owner[child]])) {
          is_holder_[child] = true;
          holders_.push_back(child);
        }
      }
    }
  }

  /// Of an item's edges, since a table that many items point to would be read for each.
  static constexpr size_t most_edges = 48;

  const Snapshot& heap_;
  const DominatorTree& tree_ = heap_.tree();
  const LocationFinder& finder_;
  /// By the type of the position.
  std::vector<Freed> freed_;
  /// By node: it has been searched for an item's children.
  std::vector<bool> is_holder_;
  std::vector<uint32_t> holders_;
  /// By node, a position that takes its place. Empty until the first is found.
  std::vector<uint32_t> kept_;
  /// One of each name.
  std::vector<uint32_t> edges_;
  std::vector<Found> own_;
  std::vector<Found> theirs_;
};

}  // namespace

std::vector<CheapWin> equal_positions(const Snapshot& heap, const LocationFinder& finder) {
  std::vector<CheapWin> wins{EqualPositions(heap, finder).win()};
  keep_worthwhile(wins, heap);
  return wins;
}

}  // namespace locbench
