// For a layout that reads a node's children while it records the node.
#pragma once

#include <cstdint>

#include "layouts/host.hpp"

namespace locbench {

[[noreturn, gnu::noinline]] inline void refuse_node_order() {
  refuse_input("this layout needs one tree in post-order: each node just after its descendants");
}

/// Calls `visit` with each child, from the last. It refuses a node that doesn't follow its subtree.
void for_each_child(const NodeRecord& node, const auto& host, auto visit) {
  uint64_t descendants = 0;
  for (const NodeId child : Children(host, node)) {
    visit(child);
    descendants += host.fixed(child).descendants + 1;
  }
  if (descendants != node.descendants) [[unlikely]] {
    refuse_node_order();
  }
}

}  // namespace locbench
