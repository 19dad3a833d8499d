// Reads bytes as a value of some type: where its pointers lead, and whether it could be one at all.
#pragma once

#include <deque>
#include <map>

#include "harness/heap/heap.hpp"
#include "harness/heap/native/recording.hpp"

namespace locbench::native {

/// A pointer, with what its holder says of the objects that it leads to.
struct Reference {
  enum class Extent : uint8_t {
    one,
    /// A field beside the pointer is named like its length.
    hinted,
    /// A container gives the length, and perhaps the capacity.
    counted,
    /// `address` is that of a hash table's control bytes, below which its `capacity` elements lie.
    buckets,
  };

  uint64_t address = 0;
  /// 0 for `void`.
  TypeId type = 0;
  uint32_t place = 0;
  Extent extent = Extent::one;
  uint64_t length = 1;
  /// 0 where only the block's size tells.
  uint64_t capacity = 0;
  /// It is in a union, and another member fits just as well.
  bool is_doubtful = false;
};

/// How well bytes fit a type.
struct Fit {
  int64_t good = 0;
  /// Values that the type can't have. A field that was never set may be one.
  int64_t bad = 0;

  bool is_clean() const { return bad == 0; }
  bool is_likely() const { return bad == 0 || good > 2 * bad; }
};

/// A type as the list of its parts that matter, with bases and members flattened.
struct Plan {
  struct Slot {
    enum class Kind : uint8_t { pointer, vptr, flag, container, variant, overlay, repeat, open };

    Kind kind;
    uint8_t length_bytes = 0;
    /// Of the value there.
    TypeId type = 0;
    uint32_t place = 0;
    /// The nodes of the container that it lies in, and for a pointer what it points to.
    TypeId node = 0;
    uint64_t offset = 0;
    /// With `length_bytes`: a pointer's length, or the tag beside an overlay.
    uint64_t length_offset = 0;
    /// For each field of a variant or an overlay, or for an array's element. Null until needed.
    std::vector<Plan*> inner;
    /// For an overlay, by tag: how well each member has fitted the objects so far.
    std::map<uint64_t, std::vector<int64_t>> fits;
  };

  TypeId type = 0;
  std::vector<Slot> slots;
  /// Its places are consecutive.
  uint32_t first_place = 0;
  uint32_t end_place = 0;
  /// How many unions it lies in.
  uint32_t overlays = 0;
  uint64_t count = 0;
};

/// The array at the end of a struct that is allocated with more room than its size.
struct Tail {
  TypeId element = 0;
  uint64_t offset = 0;
};

/// Its element is 0 for a type without one.
Tail find_tail(const std::vector<Type>& types, TypeId id);

/// It takes what a walk meets. A visitor hides those of the functions that it needs.
struct Visitor {
  void reference(const Reference& /*reference*/) {}
  /// `address` is 0 for a short string that lies in its holder.
  void string(uint32_t /*place*/, const char* /*bytes*/, uint64_t /*size*/, uint64_t /*address*/) {}
  void judge(bool /*is_good*/) {}
  void count(Plan& /*plan*/, uint64_t /*values*/) {}
};

class Walker {
 public:
  /// Adds to `places` as types are met.
  Walker(const Recording& recording, std::vector<Place>& places);

  /// For a whole object.
  Plan& plan_of(TypeId type);
  Tail tail_of(TypeId type) const;
  /// The class of an object that starts with this word, or 0.
  TypeId class_at(uint64_t word) const;
  bool has_vptr(TypeId type);
  /// Whether `inner` is `outer`, or lies at its very start.
  bool starts_with(TypeId outer, TypeId inner) const;

  /// `bytes` has room for the type.
  Fit fit_of(TypeId type, const char* bytes) { return fit_of(plan_of(type), bytes); }

  template <class Visit>
  void walk(Plan& plan, const char* bytes, Visit& visit, bool is_doubtful = false);

 private:
  using Slot = Plan::Slot;

  Plan& new_plan(TypeId type, Place place, TypeId node, uint32_t overlays);
  void add_slots(Plan& plan, Place place, uint64_t offset, TypeId node);
  void add_fields(Plan& plan, uint32_t place, uint64_t offset, TypeId node);
  Plan& inner_plan(const Plan& outer, Slot& slot, uint32_t field);
  Fit fit_of(Plan& plan, const char* bytes);
  void add_fit(const Reference& reference, Fit& fit) const;
  /// Null for a tag that no case has.
  Plan* case_of(const Plan& outer, Slot& slot, const char* bytes);
  /// As bits: the member that the tag is named after, or else those that fit this object and the
  /// others with its tag best. With `learns`, this object is one of those from now on.
  uint64_t best_members(const Plan& outer, Slot& slot, const char* holder, bool learns);
  bool is_mapped(uint64_t address) const;
  int score_of_start(const Reference& reference, const Block& block) const;
  /// Nothing if its numbers are impossible.
  std::optional<Reference> content_of(const Slot& slot, const char* bytes) const;

  const Recording& recording_;
  const std::vector<Type>& types_;
  std::vector<Place>& places_;
  std::deque<Plan> plans_;
  /// By type.
  std::vector<Plan*> whole_plans_;
  mutable std::vector<std::optional<Tail>> tails_;
};

template <class Visit>
void Walker::walk(Plan& plan, const char* bytes, Visit& visit, bool is_doubtful) {
  visit.count(plan, 1);
  for (Slot& slot : plan.slots) {
    const char* const own = bytes + slot.offset;
    switch (slot.kind) {
      case Slot::Kind::pointer: {
        Reference reference{number_in(own), slot.node, slot.place};
        if (reference.address == 0) break;
        reference.is_doubtful = is_doubtful;
        if (slot.length_bytes > 0) {
          reference.extent = Reference::Extent::hinted;
          reference.length = number_in(bytes + slot.length_offset, slot.length_bytes);
        }
        visit.reference(reference);
        break;
      }
      case Slot::Kind::vptr:
        // That of a further base points into the same table.
        if (slot.offset == 0) visit.judge(number_in(own) > 0xFFFF && number_in(own) % 8 == 0);
        break;
      case Slot::Kind::flag:
        if (static_cast<uint8_t>(*own) > 1) visit.judge(false);
        break;
      case Slot::Kind::container: {
        std::optional<Reference> content = content_of(slot, own);
        if (!content) {
          visit.judge(false);
          break;
        }
        content->is_doubtful = is_doubtful;
        if (content->address != 0) visit.reference(*content);
        if (!recording_.facts[slot.type].is_string) break;
        const uint64_t width = types_[content->type].bytes;
        visit.string(slot.place, own + width, content->length * width, content->address);
        break;
      }
      case Slot::Kind::variant:
        if (Plan* selected = case_of(plan, slot, own)) {
          walk(*selected, own, visit, is_doubtful);
        } else if (recording_.facts[slot.type].is_reordered) {
          visit.judge(false);
        }
        break;
      case Slot::Kind::overlay: {
        const uint64_t best =
            best_members(plan, slot, bytes, requires { Visit::takes_all_members; });
        for (uint64_t left = best; left != 0; left &= left - 1) {
          walk(*slot.inner[std::countr_zero(left)], own, visit,
               is_doubtful || !std::has_single_bit(best));
          if (!requires { Visit::takes_all_members; }) break;
        }
        break;
      }
      case Slot::Kind::repeat: {
        Plan& element = inner_plan(plan, slot, 0);
        const uint64_t each = types_[element.type].bytes;
        const uint64_t count = types_[slot.type].bytes / each;
        if (element.slots.empty()) visit.count(element, count);
        for (uint64_t at = 0; at < count && !element.slots.empty(); ++at)
          walk(element, own + at * each, visit, is_doubtful);
        break;
      }
      case Slot::Kind::open:
        break;
    }
  }
}

}  // namespace locbench::native
