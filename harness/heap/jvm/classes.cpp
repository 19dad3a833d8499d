#include "harness/heap/jvm/classes.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "harness/heap/what_if.hpp"

namespace locbench::jvm {
namespace {

constexpr size_t deepest_class = 200;
constexpr size_t most_places = 1 << 24;

struct BasicType {
  Basic basic;
  /// In the name of an array's class.
  char letter;
  const char* name;
  Type::Kind kind;
};

constexpr auto basic_types = std::to_array<BasicType>({
    {Basic::object, 'L', "java.lang.Object", Type::Kind::pointer},
    {Basic::boolean, 'Z', "boolean", Type::Kind::boolean},
    {Basic::character, 'C', "char", Type::Kind::number},
    {Basic::float32, 'F', "float", Type::Kind::opaque},
    {Basic::float64, 'D', "double", Type::Kind::opaque},
    {Basic::int8, 'B', "byte", Type::Kind::number},
    {Basic::int16, 'S', "short", Type::Kind::number},
    {Basic::int32, 'I', "int", Type::Kind::number},
    {Basic::int64, 'J', "long", Type::Kind::number},
});

std::string_view text_of(const Declarations& declared, uint64_t id) {
  const auto found = declared.strings.find(id);
  if (found == declared.strings.end()) throw Damage("a class or a field has no name");
  return found->second;
}

std::string_view internal_name(const Declarations& declared, uint64_t class_id) {
  const auto found = declared.class_names.find(class_id);
  if (found == declared.class_names.end()) throw Damage("a class has no name");
  return text_of(declared, found->second);
}

/// `[[Ljava/lang/String;` gives `java.lang.String[][]`. A lambda's class loses its address.
std::string source_name(std::string_view internal) {
  const size_t depth = std::min(internal.find_first_not_of('['), internal.size());
  std::string name(internal.substr(depth));
  const auto* basic = std::ranges::find(basic_types, name[0], &BasicType::letter);
  if (depth > 0 && basic != basic_types.end())
    name = name.ends_with(';') ? name.substr(1, name.size() - 2) : basic->name;
  name.resize(std::min({name.size(), name.find("+0x"), name.find("/0x")}));
  std::ranges::replace(name, '/', '.');
  for (size_t level = 0; level < depth; ++level) name += "[]";
  return name;
}

/// The JDK's own compilers are programs like any other.
bool is_library(std::string_view name) {
  constexpr auto packages = std::to_array<std::string_view>(
      {"java.", "javax.", "jdk.internal.", "sun.", "scala.collection.", "scala.runtime.",
       "scala.Tuple", "scala.Some", "kotlin.", "clojure.lang.", "com.google.common."});
  return std::ranges::any_of(packages, [&](auto package) { return name.starts_with(package); });
}

const DumpedClass* class_named(const Declarations& declared, std::string_view name) {
  for (const auto& [id, own] : declared.classes) {
    if (internal_name(declared, id) == name) return &own;
  }
  return nullptr;
}

/// A dump states none of it, but `Unsafe` has constants for arrays.
Mode mode_of(const Declarations& declared) {
  const DumpedClass* unsafe = class_named(declared, "jdk/internal/misc/Unsafe");
  if (unsafe == nullptr) unsafe = class_named(declared, "sun/misc/Unsafe");
  if (unsafe == nullptr)
    throw Damage("it lacks the class Unsafe, which gives the sizes of objects");
  const auto constant = [&](std::string_view name, uint64_t least, uint64_t most) {
    for (const DumpedField& field : unsafe->statics) {
      if (text_of(declared, field.name) == name && field.value % 4 == 0 && least <= field.value &&
          field.value <= most)
        return static_cast<int64_t>(field.value);
    }
    throw Damage(fmt::format("Unsafe.{} has no value that HotSpot gives it", name));
  };
  Mode mode{.reference = constant("ARRAY_OBJECT_INDEX_SCALE", 4, 8),
            .alignment = int64_t{1} << std::clamp(std::countr_zero(declared.address_bits), 3, 8),
            .array_header = constant("ARRAY_INT_BASE_OFFSET", 12, 24)};
  // The length follows the header. Before JDK 22, the elements then start at a multiple of 8.
  mode.header = std::min<int64_t>(mode.array_header - 4, 16);
  return mode;
}

void add_data(std::vector<ObjectLayout::Field>& fields, const Mode& mode, PlainData data) {
  if (data.is_pointer) return fields.push_back({mode.reference, true});
  for (auto left = static_cast<int64_t>(data.bytes); left > 0; left -= fields.back().bytes)
    fields.push_back({std::min<int64_t>({data.align, 8, left})});
}

}  // namespace

ObjectLayout layout_of(const Heap& heap, const Mode& mode, TypeId type, const Change& change,
                       std::vector<ObjectLayout::Field>* placed) {
  static const Edit none;
  const Edit& edit = change.types.contains(type) ? change.types.at(type) : none;
  const std::vector<HeapField>& declared = heap.types[type].fields;
  const bool has_base = !edit.whole && !declared.empty() && declared[0].is_base;
  ObjectLayout layout =
      has_base ? layout_of(heap, mode, declared[0].type, change) : ObjectLayout(mode);
  std::vector<ObjectLayout::Field> fields;
  for (uint32_t at = 0; at < declared.size(); ++at) {
    const Type& own = heap.types[declared[at].type];
    const bool is_there = !declared[at].is_base && !edit.removes(at);
    fields.push_back({is_there ? static_cast<int64_t>(own.bytes) : 0,
                      is_there && own.kind == Type::Kind::pointer});
  }
  if (edit.whole) add_data(fields, mode, *edit.whole);
  for (const Edit::Swap& swap : edit.whole ? none.swaps : edit.swaps)
    add_data(fields, mode, swap.data);
  layout.add(fields);
  if (placed != nullptr) *placed = std::move(fields);
  return layout;
}

/// Its base has been added.
TypeId Classes::add_class(const Declarations& declared, uint64_t id, const DumpedClass& own) {
  Type type{source_name(internal_name(declared, id)), Type::Kind::record,
            static_cast<uint32_t>(mode.alignment)};
  type.is_library = is_library(type.name);
  if (type.name.ends_with("[]")) return heap_.add_library_type(type.name, Type::Kind::array);
  // A base without fields, such as `Object`, says nothing.
  if (const TypeId base = own.base != 0 ? find(own.base).type : 0;
      !heap_.types[base].fields.empty())
    type.fields.push_back({.name = heap_.types[base].name, .type = base, .is_base = true});
  const size_t first = type.fields.size();
  type.fields.resize(first + own.fields.size());
  std::vector<Dumped>& dumped = dumped_[heap_.types.size()];
  for (const DumpedField& field : own.fields) {
    const size_t at =
        are_fields_reversed_ ? type.fields.size() - 1 - dumped.size() : first + dumped.size();
    type.fields[at] = {std::string(text_of(declared, field.name)),
                       basics_.at(static_cast<size_t>(field.type))};
    dumped.push_back({static_cast<uint32_t>(at), field.type});
  }
  const TypeId added = heap_.types.size();
  heap_.types.push_back(std::move(type));
  std::vector<ObjectLayout::Field> placed;
  heap_.types[added].bytes = layout_of(heap_, mode, added, {}, &placed).bytes();
  for (size_t at = 0; at < placed.size(); ++at)
    heap_.types[added].fields[at].offset = placed[at].offset;
  return added;
}

/// The class's own object has its static fields.
void Classes::add_mirror(const Declarations& declared, JavaClass& own, const DumpedClass& dumped,
                         int64_t bare_bytes) {
  own.mirror = heap_.add_library_type(
      fmt::format("java.lang.Class<{}>", heap_.types[own.type].name), Type::Kind::opaque);
  Type& mirror = heap_.types[own.mirror];
  mirror.is_library = heap_.types[own.type].is_library;
  const uint32_t place = heap_.places.size();
  heap_.places.push_back({.type = own.mirror});
  int64_t bytes = bare_bytes;
  for (const DumpedField& field : dumped.statics) {
    const TypeId type = basics_.at(static_cast<size_t>(field.type));
    const std::string_view name = text_of(declared, field.name);
    // The dump lists some of the JVM's own references as if they were fields.
    if (!name.starts_with('<')) bytes += static_cast<int64_t>(heap_.types[type].bytes);
    if (field.type != Basic::object || field.value == 0) continue;
    own.references.emplace_back(field.value, heap_.places.size());
    heap_.places.push_back({place, static_cast<uint32_t>(mirror.fields.size()), type});
    mirror.fields.push_back({std::string(name), type});
  }
  for (const uint64_t id : dumped.references) {
    if (id != 0) own.references.emplace_back(id, 0);
  }
  mirror.bytes = rounded_up(bytes, mode.alignment);
}

Classes::Classes(const Declarations& declared, Heap& heap) : mode(mode_of(declared)), heap_(heap) {
  for (const auto& [basic, letter, name, kind] : basic_types) {
    const auto bytes =
        static_cast<uint32_t>(basic == Basic::object ? mode.reference : dumped_bytes(basic));
    const TypeId type = basics_.at(static_cast<size_t>(basic)) =
        heap_.add_library_type(name, kind, bytes);
    arrays_.at(static_cast<size_t>(basic)) =
        heap_.add_library_type(fmt::format("{}[]", name), Type::Kind::array, 0, type);
  }
  // JDK 17 lists fields from the last to the first. A string's first is its `value`.
  const DumpedClass* string = class_named(declared, "java/lang/String");
  are_fields_reversed_ = string != nullptr && !string->fields.empty() &&
                         text_of(declared, string->fields[0].name) != "value";
  std::unordered_map<uint64_t, const DumpedClass*> dumped;
  for (const auto& [id, own] : declared.classes) dumped.emplace(id, &own);
  // The JVM gives each class's object two pointers, two numbers and three references of its own.
  int64_t bare_bytes = 24 + 3 * mode.reference;
  for (const auto& [id, own] : declared.classes) {
    std::vector<uint64_t> line;
    for (uint64_t at = id; at != 0; at = dumped.at(at)->base) {
      if (!dumped.contains(at)) throw Damage("a class's base is missing");
      if (line.size() == deepest_class)
        throw Damage(fmt::format("a class has more than {} bases", deepest_class));
      line.push_back(at);
    }
    for (const uint64_t at : line | std::views::reverse) {
      if (by_id_.contains(at)) continue;
      const TypeId type = by_id_[at].type = add_class(declared, at, *dumped.at(at));
      if (heap_.types[type].name == "java.lang.Class")
        bare_bytes += static_cast<int64_t>(heap_.types[type].bytes);
    }
  }
  for (const auto& [id, own] : declared.classes) add_mirror(declared, find(id), own, bare_bytes);
}

JavaClass& Classes::find(uint64_t id) {
  if (id == last_.first && last_.second != nullptr) return *last_.second;
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) throw Damage("an object's class is missing");
  last_ = {id, &found->second};
  return found->second;
}

uint32_t Classes::add_places(JavaClass& own, TypeId type, Place where, Strength referent) {
  const uint32_t place = heap_.places.size();
  if (place > most_places)
    throw Damage(fmt::format("its classes have more than {} fields", most_places));
  heap_.places.push_back(where);
  const Type& declared = heap_.types[type];
  for (const auto& [field, basic] : dumped_[type]) {
    const std::string_view name = declared.fields[field].name;
    const bool is_of_a_reference = declared.name == "java.lang.ref.Reference";
    // The collector links the references that it finds through `discovered`.
    if (basic == Basic::object && !(is_of_a_reference && name == "discovered")) {
      own.slots.push_back({own.dumped_bytes, static_cast<uint32_t>(heap_.places.size()),
                           is_of_a_reference && name == "referent" ? referent : Strength::strong});
    }
    if (declared.name == "java.util.ArrayList" && name == "size" && basic == Basic::int32)
      own.size_offset = own.dumped_bytes;
    heap_.places.push_back({place, field, declared.fields[field].type});
    own.dumped_bytes += dumped_bytes(basic);
  }
  if (declared.name == "java.lang.ref.WeakReference" ||
      declared.name == "java.lang.ref.PhantomReference")
    referent = Strength::weak;
  if (!declared.fields.empty() && declared.fields[0].is_base)
    add_places(own, declared.fields[0].type, {place, 0, declared.fields[0].type}, referent);
  return place;
}

const JavaClass& Classes::of_instance(uint64_t id) {
  JavaClass& own = find(id);
  if (own.place == 0) own.place = add_places(own, own.type, {.type = own.type});
  return own;
}

}  // namespace locbench::jvm
