#include "harness/advice/objects.hpp"

namespace locbench {
namespace {

using FieldKind = TypeField::Kind;

int64_t size_of(Runtime runtime, const TypeField& field) {
  const RuntimeFacts& facts = facts_of(runtime);
  return std::array{facts.reference, facts.word, facts.half, field.bytes,
                    field.bytes}[static_cast<size_t>(field.kind)];
}

int64_t struct_bytes(const ObjectType& type) {
  int64_t end = 0;
  int64_t widest = 1;
  for (const TypeField& field : type) {
    const int64_t bytes = size_of(Runtime::arena, field);
    const int64_t align = field.kind < FieldKind::data ? bytes : field.align;
    end = rounded_up(end, align) + bytes;
    widest = std::max(widest, align);
  }
  return rounded_up(end, widest);
}

}  // namespace

std::optional<Runtime> managed_runtime(std::string_view name) {
  const auto* found = std::ranges::find(runtime_names, name);
  if (found == runtime_names.end()) return std::nullopt;
  return static_cast<Runtime>(found - runtime_names.begin());
}

const RuntimeFacts& facts_of(Runtime runtime) {
  static constexpr auto all = std::to_array<RuntimeFacts>({
      {"Node.js", 24, 8, 8, 8},
      {"VS Code, Electron, Chromium", 12, 4, 4, 4},
      {"Ruby up to 3.1", 16, 8, 8, 8},
      {"Java, Kotlin, Scala (heap under 32 GB)", 12, 4, 4, 2},
      {"Java, Kotlin, Scala (heap of 32 GB or more)", 12, 8, 4, 2},
      {"Ruby 3.2 and later", 16, 8, 8, 8},
      {"Java, Kotlin, Scala (compact headers, JDK 24 and later)", 8, 4, 4, 2},
      {"C, C++, Rust (glibc's malloc)", 0, 8, 4, 2},
      {"C, C++, Rust (jemalloc)", 0, 8, 4, 2},
      {"C, C++, Rust (an arena)", 0, 8, 4, 2},
  });
  return all.at(static_cast<size_t>(runtime));
}

int64_t field_bytes(Runtime runtime, const ObjectType& type) {
  int64_t bytes = 0;
  for (const TypeField& field : type) bytes += size_of(runtime, field);
  return bytes;
}

int64_t object_bytes(Runtime runtime, ObjectType type, const TypeChange& change) {
  std::erase_if(type, [&](const TypeField& field) {
    return std::ranges::count(change.removed, field.name) > 0;
  });
  type.insert(type.end(), change.added.begin(), change.added.end());
  const bool has_header = std::ranges::count(type, FieldKind::rest, &TypeField::kind) > 0;
  const int64_t used = (has_header ? 0 : facts_of(runtime).header) + field_bytes(runtime, type);
  switch (runtime) {
    case Runtime::arena:
      return struct_bytes(type);
    case Runtime::glibc:
      return glibc_footprint(struct_bytes(type));
    case Runtime::jemalloc:
      return jemalloc_footprint(struct_bytes(type));
    case Runtime::v8:
    case Runtime::v8_compressed:
      return used;
    case Runtime::cruby:
      // A slot holds three fields. More all move to a table of their own.
      if (has_header) return used;
      return ruby_slot_bytes + (used > ruby_slot_bytes ? field_bytes(runtime, type) : 0);
    case Runtime::cruby_3_2:
      // Slots double up to 640 bytes. Past that, the fields move out of the smallest.
      for (int64_t slot = ruby_slot_bytes; slot <= 640; slot *= 2) {
        if (used <= slot) return slot;
      }
      return ruby_slot_bytes + used - facts_of(runtime).header;
    default:
      return rounded_up(used, 8);
  }
}

}  // namespace locbench
