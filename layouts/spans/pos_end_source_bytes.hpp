// pos-end-source-bytes: BrighterScript's proposal as a native compiler would have it.
//
//   item | pos 32 | end 32 | source 64 | -> SourceInfo | uri | line index |
//
// Offsets count bytes, so the lexer converts nothing, and a wide column needs the index's help.
// It has no table of overrides, and an item doesn't outlive its parse.
#pragma once

#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "layouts/contract.hpp"
#include "layouts/indexes/last_hit.hpp"
#include "layouts/line_index.hpp"
#include "layouts/parts/byte_span.hpp"
#include "layouts/parts/indexed_summary.hpp"

namespace locbench {

template <LineIndex Index = LastHitIndex>
struct PosEndSourceBytes {
  static constexpr IndexedSummary summary{"pos-end-source with byte offsets", Index::about};
  static constexpr Shape shape{
      .embedded = {.pointers = 1, .words = 2, .names = "source, pos, end"}};
  static constexpr About about{
      .name = "pos-end-source-bytes",
      .summary = summary.view(),
      .origin = "BrighterScript's proposal, in a native compiler",
      .needs = {.text = Index::about.needs.text},
      .token = shape,
      .node = shape,
      .adoption = {.idea = "each node holds two byte offsets and a pointer to its file's record, "
                           "which has the line table",
                   .tables = "a record for each parse, with the file's name; a table of line "
                             "starts for each file, 4 B a line",
                   .standalone = "line_table.hpp",
                   .text_for_lines = true},
  };

  struct SourceInfo {
    const Uri* uri;
    Index lines;

    auto owned() const { return std::tie(lines); }
  };
  struct Locatable {
    ByteSpan span;
    const SourceInfo* source = nullptr;
  };
  using Token = Locatable;
  using Node = Locatable;
  using File = std::unique_ptr<const SourceInfo>;

  class Builder {
   public:
    explicit Builder(const Source& source)
        : info_(std::make_unique<SourceInfo>(
              SourceInfo{source.uri, Index(source.text, source.encoding)})) {}

    Locatable token(const TokenRecord& token) const { return {ByteSpan(token.span), info_.get()}; }

    Locatable node(const NodeRecord& node, const auto& /*host*/) const {
      return {ByteSpan(node.span), info_.get()};
    }

    File finish(const auto& /*host*/) { return std::move(info_); }

   private:
    File info_;
  };

  static Location locate(const Locatable& item, auto /*id*/, const auto& /*host*/) {
    if (item.source == nullptr) return {};
    return {item.source->uri, item.source->lines.range(item.span)};
  }

  static std::optional<Span> offsets(const Locatable& item, auto /*id*/, const auto& /*host*/) {
    return item.span.offsets();
  }

  static Offset cursor(Position position, const auto& host) {
    return host.file()->lines.offset(position);
  }

  static Side side(const Locatable& item, auto /*id*/, const auto& /*host*/, Offset cursor) {
    return item.span.side(cursor);
  }
};

}  // namespace locbench
