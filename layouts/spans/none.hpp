// none: the baseline. It stores nothing and can't be asked, so what it costs is the host and the
// front end alone. Every other layout's bytes are counted from here.
#pragma once

#include "layouts/contract.hpp"

namespace locbench {

struct None {
  static constexpr About about{
      .name = "none",
      .summary = "No locations: the host and the front end alone",
      .origin = "the baseline",
  };

  using Token = Nothing;
  using Node = Nothing;

  struct Builder {
    explicit Builder(const Source& /*source*/) {}
    static Token token(const TokenRecord& /*token*/) { return {}; }
    static Node node(const NodeRecord& /*node*/, const auto& /*host*/) { return {}; }
  };

  static bool edit(auto& /*parse*/, const Source& /*source*/, const TokenEdit& /*edit*/) {
    return true;
  }
};

}  // namespace locbench
