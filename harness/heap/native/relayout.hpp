// The size of each type once some are changed, by the rules of the Itanium C++ ABI and of rustc.
#pragma once

#include "harness/heap/native/recording.hpp"
#include "harness/heap/what_if.hpp"

namespace locbench::native {

struct TypeSize {
  /// Bit patterns that no value has, in which rustc can keep an enum's tag.
  struct Niche {
    uint64_t values = 0;
    uint64_t offset = 0;
    uint64_t bytes = 0;
  };

  uint64_t bytes = 0;
  uint64_t align = 1;
  /// Without the padding at its end. 0 for an empty class.
  uint64_t used = 0;
  Niche niche;
  /// Of a Rust enum whose tag has bytes of its own.
  uint64_t tag_bytes = 0;
};

/// A changed type's size is its real one, plus the difference that the rules give. So what they
/// don't explain, such as a base without debug information, stays as it is.
class Relayout {
 public:
  struct Member {
    TypeSize extent;
    /// Null for new data.
    const HeapField* field = nullptr;
    /// The bytes that it touches, once it is placed.
    uint64_t offset = 0;
    uint64_t bytes = 0;
  };
  using Members = std::vector<Member>;

  /// Of the types as they are.
  explicit Relayout(const Recording& recording);
  /// Both outlive this.
  Relayout(Relayout& before, const Change& change);

  const TypeSize& of(TypeId type) { return known(type).extent; }
  int64_t shrinkage_of(TypeId type) {
    return static_cast<int64_t>(recording_.types[type].bytes - of(type).bytes);
  }
  /// What one case of a variant would take in a block of its own.
  uint64_t bytes_of_case(TypeId variant, uint32_t field);
  /// Of a record or a union. A case of a Rust enum may start with a tag.
  Members placed_members(TypeId type, uint64_t tag_bytes = 0);
  /// A class that shares its vtable's pointer with a virtual base has no field for that pointer.
  bool hides_vptr(TypeId type) const;
  bool is_changed(TypeId type) { return known(type).is_changed; }
  bool is_replaced(TypeId type) const { return edit_of(type) != nullptr && edit_of(type)->whole; }
  /// The rules give its real size.
  bool is_explained(TypeId type) { return known(type).modelled_bytes == of(type).bytes; }

 private:
  struct Known {
    bool is_known = false;
    bool is_changed = false;
    /// The rules for C fit it, as they do under `repr(C)`. An enum then has no niche.
    bool keeps_order = true;
    uint64_t modelled_bytes = 0;
    TypeSize extent;
  };

  const Known& known(TypeId type);
  const Edit* edit_of(TypeId type) const;
  Members members_of(TypeId type);
  TypeSize model(TypeId type, bool keeps_order);
  TypeSize in_order(TypeId type, Members& members);
  TypeSize as_enum(TypeId type, bool keeps_order);

  const Recording& recording_;
  Relayout* before_ = nullptr;
  const Change* change_ = nullptr;
  std::vector<Known> known_;
};

}  // namespace locbench::native
