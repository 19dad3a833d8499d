#include "harness/heap/holdings.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/results/row.hpp"

namespace locbench {
namespace {

class HoldingsFinder {
 public:
  HoldingsFinder(const Heap& heap, const LocationFinder& finder, const LocationScan& scan)
      : heap_(heap),
        finder_(finder),
        is_whole_(scan.is_counted),
        is_taken_(heap.graph.size()),
        inside_(heap.types.size()),
        of_place_(heap.places.size()) {}

  Holdings run() && {
    add_forms();
    add_places();
    add_tails();
    // A runtime's own tables lead to the same objects as the fields that they store.
    for (const bool is_field : {true, false}) add_edges(is_field);
    Holdings found{{}, is_whole_, shares()};
    for (auto& [key, holding] : by_name_) {
      if (holding.bytes > 0) found.all.push_back(std::move(holding));
    }
    std::ranges::stable_sort(found.all, std::greater(), &Holding::bytes);
    return found;
  }

 private:
  Holding& named(const std::string& owner, const std::string& property) {
    return by_name_.try_emplace({owner, property}, owner, property).first->second;
  }

  Holding& holding(const Type& owner, const std::string& property) {
    return named(owner.kind == Type::Kind::root ? "(roots)" : written_name(owner), property);
  }

  Holding& holding(const Type& owner, std::span<const uint32_t> fields) {
    std::vector<std::string_view> names;
    for (const uint32_t field : fields) names.emplace_back(owner.fields[field].name);
    return holding(owner, fmt::format("{}", fmt::join(names, ", ")));
  }

  /// Of one value, so many times. `object` is the type of the objects that it lies in.
  void add_inside(Holding& own, TypeId object, int64_t count, int64_t bytes_each) {
    own.locations += count;
    own.bytes += count * bytes_each;
    inside_[object] += count * bytes_each;
  }

  void add_flat(TypeId type, const LocationFields& found, TypeId object, int64_t count) {
    for (const std::vector<uint32_t>* fields : {&found.flat, &found.further}) {
      const int64_t bytes = finder_.bytes_of(type, *fields);
      if (bytes > 0) add_inside(holding(finder_.members_of(type), *fields), object, count, bytes);
    }
  }

  void add_forms() {
    std::vector<int64_t> items(finder_.forms().size());
    for (uint32_t node = 0; node < heap_.graph.size(); ++node)
      items[finder_.form_of(node)] += is_whole_[node] ? 0 : 1;
    for (uint32_t at = 1; at < items.size(); ++at) {
      const ItemForm& form = finder_.forms()[at];
      add_flat(form.type, form.found, form.type, items[at]);
    }
  }

  /// The nearest field above the place that the program's author can edit.
  Holding& holding_at(uint32_t at) {
    const std::vector<Place>& places = heap_.places;
    for (; places[at].parent != 0; at = places[at].parent) {
      const TypeId id = places[places[at].parent].type;
      const Type& owner = heap_.types[id];
      const uint32_t field = places[at].field;
      if (owner.is_library || owner.name.empty() || field >= owner.fields.size()) continue;
      uint32_t above = places[at].parent;
      while (finder_.is_opened(places[above].type)) above = places[above].parent;
      const TypeId item = places[above].type;
      LocationFields found;
      const bool is_flat = finder_.read_item_type(item, found) &&
                           std::ranges::count(found.flat, finder_.member_at(item, {id, field})) > 0;
      return is_flat ? holding(finder_.members_of(item), found.flat)
                     : holding(owner, owner.fields[field].name);
    }
    return holding(heap_.types[places[at].type], "[]");
  }

  void add_places() {
    const std::vector<Place>& places = heap_.places;
    std::vector<TypeId> objects(places.size());
    std::vector<bool> is_inside(places.size());
    LocationFields found;
    for (uint32_t at = 1; at < places.size(); ++at) {
      const Place& place = places[at];
      const auto count = static_cast<int64_t>(place.count);
      objects[at] = place.parent != 0 ? objects[place.parent] : place.type;
      is_inside[at] = is_inside[place.parent] || finder_.parts_of_type(places[place.parent].type);
      if (is_inside[at]) {
        of_place_[at] = of_place_[place.parent];
      } else if (!finder_.parts_of_type(place.type)) {
        if (finder_.read_item_type(place.type, found))
          add_flat(place.type, found, objects[at], count);
      } else if (place.parent != 0) {
        of_place_[at] = &holding_at(at);
        add_inside(*of_place_[at], objects[at], count,
                   static_cast<int64_t>(heap_.types[place.type].bytes));
      }
    }
  }

  /// The locations in a trailing array lie in the object that has the array.
  void add_tails() {
    std::vector<int64_t> values(heap_.types.size());
    for (const Place& place : heap_.places)
      values[place.type] += place.parent == 0 ? static_cast<int64_t>(place.count) : 0;
    const std::vector<int64_t> before = inside_;
    for (const auto& [element, holders] : heap_.in_tails) {
      for (const auto& [holder, count] : holders) {
        if (!finder_.parts_of_type(element)) {
          const int64_t bytes = std::llround(per(before[element], values[element]) * count);
          inside_[element] -= bytes;
          inside_[holder] += bytes;
        } else if (!finder_.parts_of_type(holder)) {
          add_inside(holding(heap_.types[holder], "[]"), holder, count,
                     static_cast<int64_t>(heap_.types[element].bytes));
        }
      }
    }
  }

  /// An array or a collection can't be edited, so it goes by the field that leads to it.
  Holding& editable_holding(uint32_t node, uint32_t edge) {
    constexpr int most_steps = 6;
    if (!heap_.is_container(node)) return holding_of(node, edge);
    if (referrers_.empty()) find_referrers();
    uint32_t above = node;
    for (int step = 0; step < most_steps && referrers_[above] != 0; ++step) {
      const uint32_t from = referrers_[above];
      above = std::ranges::upper_bound(heap_.graph.firsts, from) - heap_.graph.firsts.begin() - 1;
      if (heap_.is_container(above)) continue;
      const Holding& field = holding_of(above, from);
      return named(field.owner, field.property + "[]");
    }
    return holding_of(node, edge);
  }

  void find_referrers() {
    referrers_.resize(heap_.graph.size());
    for (uint32_t edge = heap_.graph.firsts[1]; edge < heap_.graph.targets.size(); ++edge) {
      uint32_t& known = referrers_[heap_.graph.targets[edge]];
      if (known == 0) known = edge;
    }
  }

  Holding& holding_of(uint32_t node, uint32_t edge) {
    const Heap::Link link = heap_.links[edge];
    const bool is_named = link == Heap::Link::field || link == Heap::Link::variable;
    const uint32_t label = is_named ? heap_.labels[edge] : 0;
    if (heap_.embeds() && label != 0) {
      if (of_place_[label] == nullptr) of_place_[label] = &holding_at(label);
      return *of_place_[label];
    }
    Holding*& known = of_edge_[{heap_.node_types[node], is_named, label}];
    if (known == nullptr) known = &holding(heap_.type_of(node), is_named ? heap_.step(edge) : "[]");
    return *known;
  }

  /// Of the node and all of the locations' that it leads to, unless another holder has taken them.
  int64_t take(uint32_t start) {
    int64_t bytes = 0;
    for (pending_.push_back(start); !pending_.empty();) {
      const uint32_t node = pending_.back();
      pending_.pop_back();
      if (!is_whole_[node] || is_taken_[node]) continue;
      is_taken_[node] = true;
      bytes += heap_.bytes_of(node);
      std::ranges::copy(heap_.graph.from(node), std::back_inserter(pending_));
    }
    return bytes;
  }

  void add_edges(bool is_field) {
    for (uint32_t node = 0; node < heap_.graph.size(); ++node) {
      if (is_whole_[node]) continue;
      for (const uint32_t edge : heap_.edges(node)) {
        const uint32_t target = heap_.graph.targets[edge];
        if (!is_whole_[target] || (heap_.links[edge] == Heap::Link::field) != is_field) continue;
        Holding& own = editable_holding(node, edge);
        own.locations += finder_.parts_of(target) ? 1 : 0;
        own.bytes += take(target);
      }
    }
  }

  /// An array has the share of its elements.
  std::vector<double> shares() const {
    const auto object_of = [&](TypeId type) {
      return heap_.types[type].kind == Type::Kind::array && inside_[type] == 0
                 ? heap_.types[type].element
                 : type;
    };
    std::vector<int64_t> bytes(inside_.size());
    for (uint32_t node = 0; node < heap_.graph.size(); ++node)
      bytes[object_of(heap_.node_types[node])] += is_whole_[node] ? 0 : heap_.bytes_of(node);
    std::vector<double> all;
    all.reserve(bytes.size());
    for (TypeId type = 0; type < bytes.size(); ++type) {
      const TypeId own = object_of(type);
      all.push_back(std::min(1.0, per(inside_[own], bytes[own])));
    }
    return all;
  }

  const Heap& heap_;
  const LocationFinder& finder_;
  const std::vector<bool>& is_whole_;
  std::vector<bool> is_taken_;
  std::vector<uint32_t> pending_;
  /// By node: the first edge to it that is not the root's, or 0.
  std::vector<uint32_t> referrers_;
  /// By type, the bytes of locations that lie in its objects.
  std::vector<int64_t> inside_;
  std::map<std::pair<std::string, std::string>, Holding> by_name_;
  std::vector<Holding*> of_place_;
  std::map<std::tuple<TypeId, bool, uint32_t>, Holding*> of_edge_;
};

}  // namespace

Holdings holdings_of(const Heap& heap, const LocationFinder& finder, const LocationScan& scan) {
  return HoldingsFinder(heap, finder, scan).run();
}

}  // namespace locbench
