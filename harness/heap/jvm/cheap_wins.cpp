// Each win concerns one field of the program's own classes, with all the classes that inherit it.
#include <map>

#include <fmt/format.h>

#include "harness/heap/jvm/dump.hpp"

namespace locbench::jvm {
namespace {

/// Which of the library's classes a type is.
enum class Role : uint8_t { none, string, collection, box };

Role role_of(const Type& type) {
  const std::string_view name = type.name;
  if (name == "java.lang.String") return Role::string;
  if (name == "java.lang.Integer" || name == "java.lang.Long" || name == "java.lang.Double")
    return Role::box;
  constexpr auto collections = std::to_array<std::string_view>(
      {"java.util.ArrayList", "java.util.LinkedList", "java.util.ArrayDeque", "java.util.Vector",
       "java.util.HashMap", "java.util.LinkedHashMap", "java.util.IdentityHashMap",
       "java.util.TreeMap", "java.util.HashSet", "java.util.LinkedHashSet", "java.util.TreeSet",
       "java.util.concurrent.ConcurrentHashMap", "java.util.Collections$SetFromMap"});
  return std::ranges::count(collections, name) > 0 ? Role::collection : Role::none;
}

class WinFinder {
 public:
  explicit WinFinder(const Dump& heap) : heap_(heap), fields_by_place_(heap.places.size()) {
    std::ranges::transform(heap.types, std::back_inserter(roles_), role_of);
    std::map<std::pair<TypeId, uint32_t>, uint32_t> numbers;
    for (uint32_t place = 1; place < heap.places.size(); ++place) {
      const Place& own = heap.places[place];
      const TypeId holder = heap.places[own.parent].type;
      if (own.parent == 0 || heap.types[holder].is_library) continue;
      const auto [known, fresh] = numbers.try_emplace({holder, own.field}, fields_.size());
      if (fresh) fields_.push_back(known->first);
      fields_by_place_[place] = known->second;
    }
  }

  std::vector<CheapWin> run() && {
    shared_strings();
    empty_collections();
    spare_capacity();
    boxed_numbers();
    return std::move(wins_);
  }

 private:
  /// By field.
  using Waste = std::map<uint32_t, CheapWin>;

  uint32_t field_of(uint32_t edge) const { return fields_by_place_[heap_.labels[edge]]; }
  uint32_t target_of(uint32_t edge) const { return heap_.graph.targets[edge]; }

  /// Calls `visit` with each edge from a live object's own field to an object with this role.
  void for_edges_to(Role role, const auto& visit) const {
    for (uint32_t node = 0; node < heap_.graph.size(); ++node) {
      for (const uint32_t edge : heap_.edges(node)) {
        if (field_of(edge) != 0 && roles_[heap_.node_types[target_of(edge)]] == role &&
            heap_.bytes[node] > 0)
          visit(edge);
      }
    }
  }

  void count(Waste& waste, uint32_t edge, uint64_t bytes) const {
    CheapWin& win = waste[field_of(edge)];
    ++win.objects;
    win.bytes += static_cast<int64_t>(bytes);
  }

  /// `exact` gives the saving for a field whose estimate is among the largest.
  void add(const Waste& waste, const CheapWin& words, const auto& exact) {
    std::vector<CheapWin> wins;
    std::map<std::string, uint32_t> by_name;
    for (const auto& [number, sum] : waste) {
      const Type& holder = heap_.types[fields_[number].first];
      CheapWin& win = wins.emplace_back(words);
      std::tie(win.objects, win.bytes, win.owner) = std::tie(sum.objects, sum.bytes, holder.name);
      win.property = holder.name + "." + holder.fields[fields_[number].second].name;
      by_name[win.property] = number;
    }
    keep_worthwhile(wins, heap_);
    for (CheapWin& win : wins) {
      const uint32_t number = by_name[win.property];
      win.property = short_name(win.owner) + win.property.substr(win.owner.size());
      win.change = fmt::format(fmt::runtime(win.change), win.property);
      win.bytes = exact(number, win.bytes);
    }
    keep_worthwhile(wins, heap_);
    wins_.insert(wins_.end(), wins.begin(), wins.end());
  }

  /// For edges that could be null, or lead to an object that is there anyway.
  void add_needless(const std::vector<bool>& is_needless, Role role, const CheapWin& words) {
    Waste waste;
    for_edges_to(role, [&](uint32_t edge) {
      if (!is_needless[edge]) return;
      uint64_t bytes = heap_.bytes[target_of(edge)];
      for (const uint32_t part : heap_.graph.from(target_of(edge))) bytes += heap_.bytes[part];
      count(waste, edge, bytes);
    });
    add(waste, words, [&](uint32_t field, int64_t /*estimate*/) {
      Change change;
      for (uint32_t edge = 0; edge < is_needless.size(); ++edge) {
        if (is_needless[edge] && field_of(edge) == field) change.cut.push_back(edge);
      }
      return saving_of(heap_, change).bytes();
    });
  }

  /// By edge.
  std::vector<bool> copies_of_strings() const {
    // A hash of the field and the text, and the edge.
    std::vector<std::pair<uint32_t, uint32_t>> values;
    for_edges_to(Role::string, [&](uint32_t edge) {
      constexpr uint32_t golden_ratio = 0x9E3779B9;
      for (const uint32_t text : heap_.graph.from(target_of(edge))) {
        if (const auto hash = heap_.hashes.find(text))
          values.emplace_back(*hash + golden_ratio * field_of(edge), edge);
      }
    });
    std::ranges::sort(values);
    std::vector<bool> is_copy(heap_.labels.size());
    for (size_t at = 0, first = 0; at < values.size(); ++at) {
      if (values[at].first != values[first].first) first = at;
      is_copy[values[at].second] = target_of(values[at].second) != target_of(values[first].second);
    }
    return is_copy;
  }

  void shared_strings() {
    add_needless(copies_of_strings(), Role::string,
                 {.kind = "shared-strings",
                  .change = "Share the equal strings in `{}`",
                  .cause = "Many of these strings are copies of another in the same field.",
                  .remedy = "Call `intern()` on each, whose table is outside the heap."});
  }

  /// A set wraps a map, which has a table and views of itself.
  bool is_empty(uint32_t collection, int depth = 0) const {
    constexpr int deepest = 2;
    return std::ranges::all_of(heap_.graph.from(collection), [&](uint32_t part) {
      if (heap_.is(part, Type::Kind::array)) return heap_.graph.from(part).empty();
      if (roles_[heap_.node_types[part]] == Role::collection)
        return depth < deepest && is_empty(part, depth + 1);
      const std::string_view name = heap_.type_of(part).name;
      return heap_.type_of(part).is_library && (name.ends_with("Set") || name.ends_with("Values"));
    });
  }

  void empty_collections() {
    std::vector<bool> is_needless(heap_.labels.size());
    for_edges_to(Role::collection,
                 [&](uint32_t edge) { is_needless[edge] = is_empty(target_of(edge)); });
    add_needless(
        is_needless, Role::collection,
        {.kind = "empty-collections",
         .change = "Make `{}` only when it gets an element",
         .cause = "Many objects have an empty collection of their own in this field.",
         .remedy = "Start with null, or with a shared empty collection such as `List.of()`."});
  }

  void spare_capacity() {
    Waste waste;
    std::vector<bool> is_counted(heap_.graph.size());
    for_edges_to(Role::collection, [&](uint32_t edge) {
      const uint32_t list = target_of(edge);
      const auto size = heap_.list_sizes.find(list);
      // Empty lists share one array, unless they were given a capacity.
      if (!size || is_counted[list] || heap_.tree().extent[list] == 1 ||
          heap_.graph.from(list).empty())
        return;
      is_counted[list] = true;
      const int64_t spare = heap_.bytes_of(heap_.graph.from(list)[0]) -
                            (*size == 0 ? 0 : heap_.mode.array_bytes(*size, heap_.mode.reference));
      if (spare > 0) count(waste, edge, spare);
    });
    add(waste,
        {.kind = "spare-capacity",
         .change = "Trim the lists in `{}`",
         .cause = "These lists have room for more elements than they hold.",
         .remedy = "Call `trimToSize()` once a list is complete."},
        [](uint32_t /*field*/, int64_t bytes) { return bytes; });
  }

  void boxed_numbers() {
    Waste waste;
    const auto box_at = [&](uint32_t place) {
      return heap_.types[heap_.places[place].type].element;
    };
    std::map<uint32_t, TypeId> boxes;
    for_edges_to(Role::box, [&](uint32_t edge) {
      if (roles_[box_at(heap_.labels[edge])] != Role::box) return;
      count(waste, edge, heap_.bytes[target_of(edge)]);
      boxes[field_of(edge)] = box_at(heap_.labels[edge]);
    });
    add(waste,
        {.kind = "boxed-numbers",
         .change = "Unbox the numbers in `{}`",
         .cause = "Each of these numbers is an object of its own.",
         .remedy = "Declare the field as an int, a long or a double."},
        [&](uint32_t field, int64_t /*estimate*/) {
          const uint32_t bytes = heap_.types[boxes[field]].name.ends_with("Integer") ? 4 : 8;
          Change change;
          change.types[fields_[field].first].swaps = {{{fields_[field].second}, {bytes, bytes}}};
          return saving_of(heap_, change).bytes();
        });
  }

  const Dump& heap_;
  /// By type.
  std::vector<Role> roles_;
  /// The types that declare them, and their places there. The first is none.
  std::vector<std::pair<TypeId, uint32_t>> fields_{{}};
  std::vector<uint32_t> fields_by_place_;
  std::vector<CheapWin> wins_;
};

}  // namespace

std::vector<CheapWin> cheap_wins(const Dump& heap) { return WinFinder(heap).run(); }

}  // namespace locbench::jvm
