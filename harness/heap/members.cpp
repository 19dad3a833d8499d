#include "harness/heap/members.hpp"

#include <algorithm>

namespace locbench {
namespace {

/// Recordings have it in the name of an anonymous type, after the name of its holder.
constexpr std::string_view anonymous_mark = ".(unnamed)";

/// Most unions hold what differs between kinds of node, where an `index` or an `offset` is no part
/// of the node's location. Their cases are judged apart, and count only where they are in use.
bool is_part_of_a_location(std::span<const Type> types, const Type& overlay,
                           const LocationShapes& given) {
  std::vector<std::string_view> names;
  add_member_names(types, overlay, names);
  const auto is_inside = [&](std::string_view name) {
    return std::ranges::count(names, name.substr(name.rfind('.') + 1)) > 0;
  };
  for (const std::vector<std::string>& shape : given.numbers) {
    if (std::ranges::any_of(shape, is_inside) && !std::ranges::all_of(shape, is_inside))
      return true;
  }
  Coordinates all;
  for (const std::string_view spelling : names) {
    const FieldName name(spelling);
    if (name.coordinates.is_empty() && !name.names_file) return false;
    all += name.coordinates;
  }
  return all.has(Coordinates::line) || all.has(Coordinates::column);
}

}  // namespace

bool is_anonymous(const Type& type) {
  return !type.is_library && type.name.ends_with(anonymous_mark);
}

std::string written_name(const Type& type) {
  std::string name = type.name;
  for (size_t at = 0; (at = name.find(anonymous_mark, at)) != name.npos;)
    name.erase(at, anonymous_mark.size());
  return name;
}

void add_member_names(std::span<const Type> types, const Type& type,
                      std::vector<std::string_view>& names) {
  for (const HeapField& field : type.fields) {
    if (is_anonymous(types[field.type])) {
      add_member_names(types, types[field.type], names);
    } else if (!field.is_base && !field.name.empty()) {
      names.emplace_back(field.name);
    }
  }
}

OpenedType::OpenedType(std::span<const Type> types, TypeId id, const LocationShapes& given)
    : type(types[id]) {
  NameReader names;
  const bool is_named_as_location = !is_anonymous(type) &&
                                    TypeName(base_name(type.name)).names_location &&
                                    !LocationRules(type, given, names).has_kind;
  type.name = written_name(type);
  type.fields.clear();
  const auto add = [&](const auto& self, TypeId holder, uint64_t offset) -> void {
    for (uint32_t at = 0; at < types[holder].fields.size(); ++at) {
      const HeapField& field = types[holder].fields[at];
      const Type& own = types[field.type];
      if (type.kind == Type::Kind::record && is_anonymous(own) &&
          (own.kind == Type::Kind::record || is_named_as_location ||
           is_part_of_a_location(types, own, given))) {
        opened.push_back(field.type);
        self(self, field.type, offset + field.offset);
      } else {
        type.fields.emplace_back(field).offset += offset;
        declared.emplace_back(holder, at);
      }
    }
  };
  add(add, id, 0);
}

int64_t OpenedType::bytes_of(std::span<const Type> types, std::span<const uint32_t> fields) const {
  std::vector<std::pair<uint64_t, uint64_t>> ranges;
  for (const uint32_t at : fields) {
    const HeapField& field = type.fields[at];
    ranges.emplace_back(field.offset, field.offset + types[field.type].bytes);
  }
  std::ranges::sort(ranges);
  uint64_t bytes = 0;
  uint64_t covered = 0;
  for (const auto& [start, end] : ranges) {
    bytes += std::max(end, covered) - std::max(start, covered);
    covered = std::max(end, covered);
  }
  return static_cast<int64_t>(bytes);
}

}  // namespace locbench
