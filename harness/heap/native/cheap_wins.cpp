#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/heap/members.hpp"
#include "harness/heap/native/native_heap.hpp"
#include "harness/results/table.hpp"

namespace locbench::native {
namespace {

/// Pricing takes a pass over the heap, so only the likeliest types get one.
constexpr size_t most_priced = 8;
constexpr PlainData one_pointer{sizeof(void*), sizeof(void*), true};

class WinFinder {
 public:
  explicit WinFinder(const NativeHeap& heap)
      : heap_(heap), types_(heap.recording.types), counts_(types_.size()) {
    for (const Place& place : heap.places) counts_[place.type] += static_cast<int64_t>(place.count);
  }

  std::vector<CheapWin> run() const {
    std::vector<CheapWin> all;
    for (std::vector<CheapWin> wins :
         {shared_strings(), field_orders(), size_classes(), spare_capacity(), large_variants()}) {
      keep_worthwhile(wins, heap_);
      std::ranges::move(wins, std::back_inserter(all));
    }
    // A new order may be all that the smaller size class takes.
    const std::vector<CheapWin> found = all;
    std::erase_if(all, [&](const CheapWin& win) {
      return win.kind == "size-class" && std::ranges::any_of(found, [&](const CheapWin& other) {
               return other.kind == "field-order" && other.owner == win.owner &&
                      other.bytes >= win.bytes;
             });
    });
    return all;
  }

 private:
  struct Candidate {
    int64_t guess;
    TypeId type;
    Edit edit;
  };

  std::string name_of(TypeId type) const { return short_name(types_[type].name); }
  Declared declared_at(uint32_t place) const {
    return {heap_.places[heap_.places[place].parent].type, heap_.places[place].field};
  }

  template <class Guessed>
  static void keep_likeliest(std::vector<Guessed>& candidates, size_t most = most_priced) {
    std::ranges::stable_sort(candidates, std::greater(), &Guessed::guess);
    candidates.resize(std::min(candidates.size(), most));
  }

  uint64_t bytes_after(TypeId type, const Edit& edit) const {
    const Change change{{{type, edit}}};
    return Relayout(heap_.layout, change).of(type).bytes;
  }

  /// Each string becomes a pointer into a hash set that has every text once.
  std::vector<CheapWin> shared_strings() const {
    std::map<Declared, std::vector<uint64_t>> by_field;
    std::vector<Declared> sliced;
    for (const auto& [place, held] : heap_.held) {
      if (heap_.own_field_at(place) != place) continue;
      if (held.has_slices) sliced.push_back(declared_at(place));
      std::vector<uint64_t>& all = by_field[declared_at(place)];
      all.insert(all.end(), held.strings.begin(), held.strings.end());
    }
    for (const Declared& field : sliced) by_field.erase(field);
    struct Shared {
      int64_t guess;
      Declared field;
      int64_t copies;
      int64_t texts;
      int64_t pool;
    };
    std::vector<Shared> candidates;
    for (auto& [field, strings] : by_field) {
      const Type& own = types_[types_[field.first].fields[field.second].type];
      std::ranges::sort(strings);
      int64_t texts = 0;
      int64_t blocks = 0;
      int64_t pool = 0;
      for (size_t at = 0; at < strings.size(); ++at) {
        const auto bytes = static_cast<int64_t>(strings[at] % (1 << NativeHeap::string_size_bits));
        blocks += bytes;
        if (at > 0 && (strings[at] ^ strings[at - 1]) >> NativeHeap::string_size_bits == 0)
          continue;
        ++texts;
        // A node with a link and a hash, and a bucket.
        pool += bytes + heap_.footprint(own.bytes + 2 * sizeof(void*)) +
                static_cast<int64_t>(sizeof(void*));
      }
      const int64_t guess =
          blocks + std::ssize(strings) * static_cast<int64_t>(own.bytes - sizeof(void*)) - pool;
      if (guess > 0 && 2 * texts <= std::ssize(strings))
        candidates.push_back({guess, field, std::ssize(strings), texts, pool});
    }
    keep_likeliest(candidates, most_priced / 2);
    std::vector<CheapWin> wins;
    for (const auto& [guess, field, copies, texts, pool] : candidates) {
      const std::string name = short_name(written_name(types_[field.first])) + "." +
                               types_[field.first].fields[field.second].name;
      const Change change{{{field.first, Edit{{{{field.second}, one_pointer}}}}}};
      wins.push_back({"shared-strings", name, name_of(field.first), copies,
                      saving_of(heap_, change).bytes() - pool,
                      fmt::format("Share `{}`: {} copies of {} {}", name, grouped(copies),
                                  grouped(texts), texts == 1 ? "string" : "strings"),
                      "Each object has its own copy of a string that many others have too.",
                      "Keep each string once in a hash set, and store a pointer to it."});
    }
    return wins;
  }

  /// The order with the least padding. If moving one field is enough, it is that. Empty if no order
  /// is smaller than the present one.
  Edit best_order(TypeId id) const {
    const std::vector<HeapField>& fields = types_[id].fields;
    const auto is_fixed = [](const HeapField& field) {
      return field.is_base || field.name.starts_with("_vptr");
    };
    const auto first = std::ranges::count_if(fields, is_fixed);
    Edit same{.order = std::vector<uint32_t>(fields.size())};
    std::iota(same.order.begin(), same.order.end(), 0);
    const auto align = [&](uint32_t field) { return types_[fields[field].type].align; };
    Edit best;
    uint64_t least = types_[id].bytes;
    const auto offer = [&](const Edit& edit) {
      if (const uint64_t bytes = bytes_after(id, edit); bytes < least) {
        least = bytes;
        best = edit;
      }
    };
    Edit sorted = same;
    const auto movable = std::span(sorted.order).subspan(first);
    std::ranges::stable_sort(movable, std::greater(), align);
    offer(sorted);
    // Small fields first can fill the end of a base.
    std::ranges::stable_sort(movable, {}, align);
    offer(sorted);
    for (auto from = first;
         least < types_[id].bytes && from < std::ssize(fields) && fields.size() <= 40; ++from) {
      for (auto to = first; to < std::ssize(fields) && align(from) < types_[id].align; ++to) {
        Edit moved = same;
        moved.order.erase(moved.order.begin() + from);
        moved.order.insert(moved.order.begin() + to, from);
        if (bytes_after(id, moved) == least) return moved;
      }
    }
    return best;
  }

  std::string order_words(TypeId id, const std::vector<uint32_t>& order) const {
    const auto name_at = [&](size_t turn) {
      return "`" + types_[id].fields[order[turn]].name + "`";
    };
    for (size_t turn = 0; turn < order.size(); ++turn) {
      std::vector<uint32_t> others = order;
      others.erase(others.begin() + static_cast<ptrdiff_t>(turn));
      if (order[turn] == turn || !std::ranges::is_sorted(others)) continue;
      return order[turn] > turn
                 ? fmt::format("Move {} up, to just before {}.", name_at(turn), name_at(turn + 1))
                 : fmt::format("Move {} down, to just after {}.", name_at(turn), name_at(turn - 1));
    }
    const auto align = [&](uint32_t field) { return types_[types_[id].fields[field].type].align; };
    return fmt::format("Sort its fields by their alignment, the {} first.",
                       align(order.back()) < types_[id].align ? "widest" : "narrowest");
  }

  bool is_own_record(TypeId id) const {
    return counts_[id] > 0 && types_[id].kind == Type::Kind::record && !types_[id].is_library &&
           !types_[id].name.empty();
  }

  std::vector<CheapWin> field_orders() const {
    std::vector<Candidate> candidates;
    for (TypeId id = 1; id < types_.size(); ++id) {
      if (!is_own_record(id) || heap_.recording.facts[id].is_reordered) continue;
      auto padding = static_cast<int64_t>(types_[id].bytes);
      for (const HeapField& field : types_[id].fields) {
        const TypeSize& own = heap_.layout.of(field.type);
        padding -= static_cast<int64_t>(field.bits > 0  ? field.bits / 8
                                        : field.is_base ? own.used
                                                        : own.bytes);
      }
      if (padding >= types_[id].align)
        candidates.push_back({padding / types_[id].align * types_[id].align * counts_[id], id});
    }
    keep_likeliest(candidates);
    std::vector<CheapWin> wins;
    for (const Candidate& one : candidates) {
      const Edit edit = best_order(one.type);
      if (edit.order.empty()) continue;
      wins.push_back(
          {"field-order", name_of(one.type), name_of(one.type), counts_[one.type],
           heap_.shrinkage_of({{{one.type, edit}}}),
           fmt::format("Reorder the fields of `{}`, which takes it from {} to {} bytes",
                       name_of(one.type), types_[one.type].bytes, bytes_after(one.type, edit)),
           "Its fields are in an order that needs padding between them.",
           order_words(one.type, edit.order)});
    }
    return wins;
  }

  std::vector<CheapWin> size_classes() const {
    constexpr uint64_t few_bytes = 8;
    std::vector<int64_t> alone(types_.size());
    for (uint32_t node = 1; node <= heap_.typing.blocks.size(); ++node) {
      const TypeId type = heap_.node_types[node];
      const Block& block = heap_.recording.memory.blocks[node - 1];
      if (type < alone.size() && block.bytes == types_[type].bytes &&
          !heap_.recording.sites[block.site].has_chunks())
        ++alone[type];
    }
    std::vector<Candidate> candidates;
    for (TypeId id = 1; id < types_.size(); ++id) {
      const Type& type = types_[id];
      if (alone[id] == 0 || !is_own_record(id)) continue;
      uint64_t limit = type.bytes;
      while (limit > type.align && heap_.footprint(limit) == heap_.footprint(type.bytes))
        limit -= type.align;
      const uint64_t used = heap_.layout.of(id).used;
      const int64_t gain = heap_.footprint(type.bytes) - heap_.footprint(limit);
      if (gain > 0 && used > limit && used - limit <= std::min(few_bytes, type.bytes / 6))
        candidates.push_back({gain * alone[id], id, {.whole = PlainData{limit, type.align}}});
    }
    keep_likeliest(candidates);
    std::vector<CheapWin> wins;
    for (const auto& [guess, id, edit] : candidates) {
      const uint64_t limit = edit.whole->bytes;
      wins.push_back({"size-class", name_of(id), name_of(id), alone[id],
                      heap_.shrinkage_of({{{id, edit}}}),
                      fmt::format("Take `{}` from {} to {} bytes, which is a smaller size class",
                                  name_of(id), types_[id].bytes, limit),
                      fmt::format("The allocator spends {} bytes on each, and would spend {}.",
                                  heap_.footprint(types_[id].bytes), heap_.footprint(limit)),
                      fmt::format("Free {} of its bytes, by narrowing or removing a field.",
                                  heap_.layout.of(id).used - limit)});
    }
    return wins;
  }

  /// The instances of one generic type count together, since one edit changes them all.
  std::vector<CheapWin> spare_capacity() const {
    std::map<std::string, CheapWin> by_field;
    for (const auto& [place, held] : heap_.held) {
      const uint32_t own = heap_.own_field_at(place);
      if (held.roomy == 0 || own == 0) continue;
      const auto [holder, field] = declared_at(own);
      const std::string owner(base_name(written_name(types_[holder])));
      const std::string name = owner + "." + types_[holder].fields[field].name;
      CheapWin& win =
          by_field.try_emplace(name, CheapWin{"spare-capacity", name, owner}).first->second;
      win.objects += held.roomy;
      win.bytes += held.spare_bytes;
    }
    std::vector<CheapWin> wins;
    for (auto& [name, win] : by_field) {
      win.change = fmt::format("Free the spare capacity of `{}`, in {} containers", name,
                               grouped(win.objects));
      win.cause = "These containers have room for more elements than they hold.";
      win.remedy = "Call `shrink_to_fit` on each once it is complete.";
      wins.push_back(std::move(win));
    }
    return wins;
  }

  std::vector<CheapWin> large_variants() const {
    std::vector<Candidate> candidates;
    for (TypeId id = 1; id < types_.size(); ++id) {
      const Type& type = types_[id];
      if (counts_[id] == 0 || type.kind != Type::Kind::variant || type.fields.size() < 2 ||
          (type.is_library && heap_.recording.facts[id].is_reordered)) {
        continue;
      }
      const uint32_t largest = std::ranges::max(
          std::views::iota(uint32_t{0}, static_cast<uint32_t>(type.fields.size())), {},
          [&](uint32_t field) { return heap_.layout.bytes_of_case(id, field); });
      const Edit edit{{{{largest}, one_pointer}}};
      if (const uint64_t bytes = bytes_after(id, edit); bytes < type.bytes)
        candidates.push_back({static_cast<int64_t>(type.bytes - bytes) * counts_[id], id, edit});
    }
    keep_likeliest(candidates);
    std::vector<CheapWin> wins;
    for (const auto& [guess, id, edit] : candidates) {
      const uint32_t field = edit.swaps[0].fields[0];
      int64_t boxed = 0;
      for (uint32_t place = 1; place < heap_.places.size(); ++place)
        boxed += declared_at(place) == Declared(id, field)
                     ? static_cast<int64_t>(heap_.places[place].count)
                     : 0;
      const std::string& name = types_[id].fields[field].name;
      wins.push_back({"large-variant", name_of(id) + "::" + name, name_of(id), counts_[id],
                      heap_.shrinkage_of({{{id, edit}}}) -
                          boxed * heap_.footprint(heap_.layout.bytes_of_case(id, field)),
                      fmt::format("Box the variant `{}`, which takes `{}` from {} to {} bytes",
                                  name, name_of(id), types_[id].bytes, bytes_after(id, edit)),
                      fmt::format("Each value has room for this variant, which {} of {} are.",
                                  grouped(boxed), grouped(counts_[id])),
                      "Put its fields in a block of their own, behind a `Box` or a `unique_ptr`."});
    }
    return wins;
  }

  const NativeHeap& heap_;
  const std::vector<Type>& types_;
  /// By type, with those that are embedded.
  std::vector<int64_t> counts_;
};

}  // namespace

std::vector<CheapWin> cheap_wins(const NativeHeap& heap) { return WinFinder(heap).run(); }

}  // namespace locbench::native
