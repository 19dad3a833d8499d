// The subjects of `locbench-faults`.
#include "harness/validation/faults/planted.hpp"

#include <utility>

#include "harness/studies/registry/register.hpp"
#include "layouts/indexes/compact_lines.hpp"
#include "layouts/spans/none.hpp"
#include "layouts/spans/offset_pair.hpp"

namespace locbench {
namespace {

struct IndexOffByOne : CompactLines {
  static constexpr About about{.name = "index-off-by-one"};

  using CompactLines::CompactLines;
  Offset offset(Position position) const { return Offset{raw(CompactLines::offset(position)) + 1}; }
};

struct IndexNeverDeletes : CompactLines {
  static constexpr About about{.name = "index-never-deletes"};

  using CompactLines::CompactLines;
  void edit(Range range, std::string_view text) {
    CompactLines::edit({range.end, range.end}, text);
  }
};

/// A node takes its start from its first token, so the host must keep the tokens.
template <bool Declared>
struct ReadsTokens : FourInts {
  static constexpr About about{.name = Declared ? "reads-tokens" : "undeclared-tokens",
                               .needs = {.file = true, .tokens = Declared},
                               .token = shape};

  struct Node {
    /// Its start is used only if the node has no token.
    Location location;
    TokenSpan tokens;
  };

  struct Builder : FourInts::Builder {
    using FourInts::Builder::Builder;
    Node node(const NodeRecord& record, const auto& host) {
      Node node{FourInts::Builder::node(record, host), record.tokens};
      if (!node.tokens.empty()) node.location.range.start = {};
      return node;
    }
  };

  using FourInts::locate;
  using FourInts::side;
  static Location locate(Node node, NodeId /*id*/, const auto& host) {
    if (!node.tokens.empty() && host.token_count() > 0) {
      node.location.range.start = host[node.tokens.first].range.start;
    }
    return node.location;
  }
  static Side side(const Node& node, NodeId id, const auto& host, Position cursor) {
    return side(locate(node, id, host), id, host, cursor);
  }
};

struct WrongOffsets : OffsetPair<CompactLines> {
  static constexpr About about{.name = "wrong-offsets", .needs = {.file = true}};

  static std::optional<Span> offsets(ByteSpan item, auto /*id*/, const auto& /*host*/) {
    return Span{item.start, item.start};
  }
};

/// One that leaves a need undeclared stands for a user's, and so meets the edge cases.
template <class L>
bool register_fault(int order) {
  return register_as::in_spans_and_retention<L>(
      {.order = order, .is_own = L::about.name.starts_with("undeclared")}, false);
}

template <size_t... Faults>
bool register_faults(std::index_sequence<Faults...> /*all*/) {
  return (register_fault<Planted<static_cast<Fault>(Faults)>>(10 + Faults) && ...);
}

[[maybe_unused]] const bool registered =
    register_as::baseline<None>(0, true) && register_as::spans<FourInts>(1, true) &&
    register_as::indexes<IndexOffByOne>(2, true) && register_as::spans<ReadsTokens<true>>(3) &&
    register_fault<ReadsTokens<false>>(4) && register_fault<WrongOffsets>(5) &&
    register_as::indexes<IndexNeverDeletes>(6) &&
    register_faults(std::make_index_sequence<fault_names.size()>());

}  // namespace
}  // namespace locbench
