// A V8 heap snapshot, as Node and Chromium write it, without the edges that keep nothing alive.
#pragma once

#include <cstdint>
#include <filesystem>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "harness/heap/dominators.hpp"

namespace locbench {

struct Snapshot {
  enum class Link : uint8_t {
    property,
    /// A variable that closures share.
    variable,
    internal,
    /// From the root to one of the program's own roots, such as its global object.
    shortcut,
    other,
    element,
    hidden,
    /// A WeakMap's value has one of each, and lives only while both its key and the table do.
    from_key,
    from_table,
  };

  Graph graph;
  // By node.
  std::vector<uint32_t> types;
  std::vector<uint32_t> names;
  std::vector<uint64_t> bytes;
  // By edge. An element and a hidden edge have a number, and a WeakMap's edges that of their entry.
  std::vector<Link> links;
  std::vector<uint32_t> link_names;
  uint32_t weak_map_entries = 0;

  std::vector<std::string> type_names;
  std::vector<std::string> strings;
  std::string digest;

  std::string_view type(uint32_t node) const { return type_names[types[node]]; }
  std::string_view name(uint32_t node) const { return strings[names[node]]; }
  bool is_number(uint32_t node) const { return type(node) == "number"; }
  /// A number that V8 keeps as an object of its own.
  bool is_box(uint32_t node) const { return bytes[node] > 0 && is_number(node); }

  auto edges(uint32_t node) const {
    return std::views::iota(graph.firsts[node], graph.firsts[node + 1]);
  }
  std::string_view link_name(uint32_t edge) const {
    return links[edge] >= Link::element ? std::string_view() : strings[link_names[edge]];
  }
  /// The target of an internal edge. 0, which is the root, if the node has no such edge.
  uint32_t follow(uint32_t node, std::string_view internal) const;
  /// The edge as a step of a path, such as `body` or `[3]`.
  std::string step(uint32_t edge) const;
};

/// Throws InputError.
Snapshot read_snapshot(const std::filesystem::path& path);

}  // namespace locbench
