// A dump's classes as types. A class embeds its base, and a reference is a pointer.
#pragma once

#include <array>
#include <unordered_map>

#include "harness/heap/heap.hpp"
#include "harness/heap/jvm/hprof.hpp"
#include "harness/heap/jvm/object_layout.hpp"

namespace locbench::jvm {

/// As the first pass over a dump finds them, by id.
struct Declarations {
  std::unordered_map<uint64_t, std::string> strings;
  std::unordered_map<uint64_t, uint64_t> class_names;
  /// In the dump's order.
  std::vector<std::pair<uint64_t, DumpedClass>> classes;
  /// The bits that are set in any object's id, which is its address.
  uint64_t address_bits = 0;
};

/// Only a strong reference keeps its object alive. But a collection leaves what a soft one leads
/// to, and what waits for its finalizer.
enum class Strength : uint8_t { strong, soft, weak };

/// A reference among the bytes of an instance in the dump.
struct Slot {
  uint32_t offset = 0;
  uint32_t place = 0;
  Strength strength = Strength::strong;
};

struct JavaClass {
  /// Of its instances, and of the class's own object.
  TypeId type = 0;
  TypeId mirror = 0;
  /// The ids that the class's object refers to, with their places.
  std::vector<std::pair<uint64_t, uint32_t>> references;
  /// These are set once it has an instance.
  uint32_t place = 0;
  std::vector<Slot> slots;
  uint32_t dumped_bytes = 0;
  /// In a `java.util.ArrayList`: the offset of `size` in the dump.
  std::optional<uint32_t> size_offset;
};

class Classes {
 public:
  /// Adds the types to `heap`, and later their places. Throws Damage.
  Classes(const Declarations& declared, Heap& heap);

  JavaClass& find(uint64_t id);
  /// The same, for a class that has an instance.
  const JavaClass& of_instance(uint64_t id);
  TypeId array_of(Basic element) const { return arrays_.at(static_cast<size_t>(element)); }

  Mode mode;

 private:
  /// A field as the dump has it.
  struct Dumped {
    uint32_t field;
    Basic type;
  };

  TypeId add_class(const Declarations& declared, uint64_t id, const DumpedClass& own);
  void add_mirror(const Declarations& declared, JavaClass& own, const DumpedClass& dumped,
                  int64_t bare_bytes);
  uint32_t add_places(JavaClass& own, TypeId type, Place where, Strength referent = Strength::soft);

  Heap& heap_;
  std::unordered_map<uint64_t, JavaClass> by_id_;
  std::pair<uint64_t, JavaClass*> last_{};
  std::unordered_map<TypeId, std::vector<Dumped>> dumped_;
  // By `Basic`.
  std::array<TypeId, 12> basics_{};
  std::array<TypeId, 12> arrays_{};
  bool are_fields_reversed_ = false;
};

/// With the edits that `change` has for the class and its bases. It sets `placed`: the declared
/// fields, and then the new data.
ObjectLayout layout_of(const Heap& heap, const Mode& mode, TypeId type, const Change& change,
                       std::vector<ObjectLayout::Field>* placed = nullptr);

}  // namespace locbench::jvm
