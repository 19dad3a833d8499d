// A field that is added to a full object goes into a separate store. Setting it in the constructor
// spares that, but gives a slot to every object of the class, also to those that never needed it.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "harness/heap/v8/cheap_wins.hpp"

namespace locbench {
namespace {

using FieldNames = std::vector<std::string>;

/// The objects of one constructor or literal.
class LateFamily {
 public:
  LateFamily(const Snapshot& heap, const ObjectSlots& slots, std::span<const TypeId> types)
      : heap_(heap), slots_(slots) {
    for (const TypeId type : types) {
      objects_ += slots.types[type].objects;
      for (const uint32_t field :
           slots.types[type].data_fields | std::views::take(slots.types[type].room))
        inside_[heap.types[type].fields[field].name] += slots.types[type].objects;
      if (slots.types[type].stored() > 0) with_store_.push_back(type);
    }
    std::ranges::stable_sort(with_store_, std::greater(), [&](TypeId type) {
      return slots.types[type].objects * slots.types[type].store_bytes;
    });
  }

  /// Adds the late fields of one type after another, for as long as that saves a twentieth more.
  FieldNames best_fields() const {
    constexpr int64_t least_gain_parts = 20;
    const std::set<FieldNames> steps = candidate_steps();
    FieldNames chosen;
    for (int64_t saved = 0;;) {
      FieldNames best;
      int64_t most = saved + saved / least_gain_parts;
      for (const FieldNames& step : steps) {
        FieldNames names = chosen;
        for (const std::string& name : step) {
          if (std::ranges::count(chosen, name) == 0) names.push_back(name);
        }
        const int64_t bytes = names.size() <= most_listed_names ? win_with(names).bytes : 0;
        if (bytes > most) std::tie(most, best) = std::pair(bytes, std::move(names));
      }
      if (best.empty()) return chosen;
      std::tie(saved, chosen) = std::pair(most, std::move(best));
    }
  }

  CheapWin win_with(const FieldNames& early) const {
    WinSum sum;
    for (const TypeId type : with_store_) {
      const TypeSlots& slots = slots_.types[type];
      const int64_t moved = std::ranges::count_if(slots.data_fields, [&](uint32_t field) {
        return std::ranges::count(early, heap_.types[type].fields[field].name) > 0;
      });
      if (moved == 0) continue;
      const int64_t left = heap_.store_bytes(false, std::max<int64_t>(0, slots.stored() - moved));
      sum.add(heap_.types[type], slots.objects, slots.objects * (slots.store_bytes - left));
    }
    FieldNames shown = early;
    for (std::string& name : shown) name = heap_.shown_key(name);
    CheapWin win = sum.win("late-fields", some_of(shown));
    win.bytes -= objects_ * std::ssize(early) * heap_.slot_bytes;
    return win;
  }

  int64_t objects() const { return objects_; }

 private:
  /// Most objects have it in themselves. So V8 made room for it, and setting it earlier adds none.
  bool is_usual(std::string_view field) const {
    const auto found = inside_.find(field);
    return found != inside_.end() && 2 * found->second > objects_;
  }

  /// The fields in its store, but in place of a usual one, a rarer one that has pushed it there.
  FieldNames late_fields_of(TypeId type) const {
    const TypeSlots& slots = slots_.types[type];
    FieldNames late;
    for (const uint32_t field : slots.data_fields | std::views::reverse) {
      const std::string& name = heap_.types[type].fields[field].name;
      if (!is_usual(name) && std::ssize(late) < slots.stored()) late.push_back(name);
    }
    std::ranges::reverse(late);
    late.resize(std::min(late.size(), most_listed_names));
    return late;
  }

  /// Of the types with the most in stores: their late fields together, and each alone.
  std::set<FieldNames> candidate_steps() const {
    constexpr size_t most_types = 16;
    std::set<FieldNames> steps;
    for (const TypeId type : with_store_ | std::views::take(most_types)) {
      const FieldNames late = late_fields_of(type);
      for (const std::string& name : late) steps.insert({name});
      steps.insert(late);
    }
    return steps;
  }

  const Snapshot& heap_;
  const ObjectSlots& slots_;
  int64_t objects_ = 0;
  /// By field: how many objects have it in themselves.
  std::map<std::string_view, int64_t> inside_;
  /// The most bytes first.
  std::vector<TypeId> with_store_;
};

/// What the program writes to make one: the class, or the keys of the literal.
std::string maker_of(const Snapshot& heap, const TypeSlots& slots) {
  if (heap.name(slots.example) != "Object") return std::string(heap.name(slots.example));
  FieldNames keys;
  for (const uint32_t field : slots.data_fields | std::views::take(slots.room))
    keys.push_back(heap.shown_key(heap.type_of(slots.example).fields[field].name));
  return fmt::format("{{{}}}", some_of(keys));
}

/// The classes and literals that gain from the same fields, as all the nodes of a parser do that
/// sets `loc` last.
CheapWin joined(std::vector<CheapWin> parts) {
  std::ranges::stable_sort(parts, std::greater(), &CheapWin::bytes);
  CheapWin win = parts[0];
  FieldNames makers{fmt::format("`{}`", win.owner)};
  for (const CheapWin& part : parts | std::views::drop(1)) {
    win.objects += part.objects;
    win.bytes += part.bytes;
    makers.push_back(fmt::format("`{}`", part.owner));
  }
  win.change = fmt::format("Set `{}` when a {} is made{}", win.property, makers[0],
                           makers.size() > 1 ? ", and in others like it" : "");
  win.cause =
      "Fields that are added after an object is made go into a separate array. The saving is less "
      "the slots that objects without these fields gain.";
  if (makers.size() > 1)
    win.cause += fmt::format(" It is for {} kinds of object: {}.", makers.size(), some_of(makers));
  return win;
}

}  // namespace

std::vector<CheapWin> late_fields(const Snapshot& heap) {
  // V8 settles the room of a constructor's objects once it has made seven.
  constexpr int64_t fewest_objects = 8;
  const ObjectSlots& slots = heap.slots();
  std::map<FieldNames, std::vector<CheapWin>> by_fields;
  for (const std::vector<TypeId>& types : slots.families) {
    const LateFamily family(heap, slots, types);
    FieldNames early = family.objects() >= fewest_objects ? family.best_fields() : FieldNames();
    if (early.empty()) continue;
    CheapWin part = family.win_with(early);
    part.owner = maker_of(heap, slots.types[types[0]]);
    part.remedy =
        slots.types[types[0]].is_created
            ? "Make it with new, not Object.create, and set these and its first four "
              "fields in the constructor."
            : "Use the constructor or the object literal, and undefined if there is no value yet.";
    std::ranges::sort(early);
    by_fields[early].push_back(std::move(part));
  }
  std::vector<CheapWin> wins;
  wins.reserve(by_fields.size());
  for (auto& [fields, parts] : by_fields) wins.push_back(joined(std::move(parts)));
  keep_worthwhile(wins, heap);
  return wins;
}

}  // namespace locbench
