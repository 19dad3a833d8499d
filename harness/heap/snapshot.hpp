// A V8 heap snapshot, as Node and Chromium write it, without its weak edges.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "harness/heap/dominators.hpp"

namespace locbench {

inline constexpr uint64_t largest_snapshot = uint64_t{4} << 30;

struct Snapshot {
  enum class Link : uint8_t { property, internal, other, numbered };

  Graph graph;
  // By node.
  std::vector<uint32_t> types;
  std::vector<uint32_t> names;
  std::vector<uint64_t> bytes;
  // By edge. A numbered one has no name.
  std::vector<Link> links;
  std::vector<uint32_t> link_names;

  std::vector<std::string> type_names;
  std::vector<std::string> strings;
  std::string digest;

  std::string_view type(uint32_t node) const { return type_names[types[node]]; }
  std::string_view name(uint32_t node) const { return strings[names[node]]; }
  std::string_view link_name(uint32_t edge) const {
    return links[edge] == Link::numbered ? std::string_view() : strings[link_names[edge]];
  }
};

/// Throws InputError.
Snapshot read_snapshot(const std::filesystem::path& path);

}  // namespace locbench
