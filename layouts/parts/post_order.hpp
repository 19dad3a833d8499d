// For a layout that reads a node's children while it records the node.
#pragma once

#include "layouts/records.hpp"

namespace locbench {

[[noreturn, gnu::noinline]] inline void refuse_node_order() {
  refuse_input("this layout needs one tree in post-order: each node just after its descendants");
}

}  // namespace locbench
