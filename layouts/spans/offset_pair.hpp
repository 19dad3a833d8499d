// offset-pair: two byte offsets, as in oxc, ruff and rust-analyzer.
//
//   item | start 32 | end 32 |
//
// The item doesn't know its file: whoever asks does. The parser hands a node its offsets.
// ruff builds a file's line table at the first query, and oxc only for a source map or a
// diagnostic, so the layout is measured with LazyLastHit.
#pragma once

#include <optional>
#include <utility>

#include "layouts/contract.hpp"
#include "layouts/indexes/last_hit.hpp"
#include "layouts/indexes/lazy_last_hit.hpp"
#include "layouts/line_index.hpp"
#include "layouts/parts/byte_span.hpp"
#include "layouts/parts/indexed_summary.hpp"

namespace locbench {

template <LineIndex Index = LastHitIndex>
struct OffsetPair {
  static constexpr IndexedSummary summary{"Two 32-bit offsets, with the file known from context",
                                          Index::about};
  static constexpr Shape shape{.embedded = {.words = 2, .names = "start, end"}};
  static constexpr About about{
      .name = "offset-pair",
      .summary = summary.view(),
      .origin = "oxc, ruff, rust-analyzer",
      .needs = {.text = Index::about.needs.text, .file = true},
      .token = shape,
      .node = shape,
      .adoption =
          {.idea = "each node holds two 32-bit offsets, and each file has one table of line starts",
           .tables = "a table of line starts for each file, 4 B a line, built on first use",
           .standalone = "line_table.hpp",
           .plain = true,
           .text_for_lines = true},
  };

  using Token = ByteSpan;
  using Node = ByteSpan;
  using File = Index;

  class Builder {
   public:
    explicit Builder(const Source& source) : lines_(source.text, source.encoding) {}

    static ByteSpan token(const TokenRecord& token) { return ByteSpan(token.span); }
    static ByteSpan node(const NodeRecord& node, const auto& /*host*/) {
      return ByteSpan(node.span);
    }
    File finish(const auto& /*host*/) { return std::move(lines_); }

   private:
    Index lines_;
  };

  static Location locate(ByteSpan item, auto /*id*/, const auto& host) {
    return item.located() ? Location{host.uri(), host.file().range(item)} : Location{};
  }

  static std::optional<Span> offsets(ByteSpan item, auto /*id*/, const auto& /*host*/) {
    return item.offsets();
  }

  static Offset cursor(Position position, const auto& host) { return host.file().offset(position); }

  static Side side(ByteSpan item, auto /*id*/, const auto& /*host*/, Offset cursor) {
    return item.side(cursor);
  }
};

}  // namespace locbench
