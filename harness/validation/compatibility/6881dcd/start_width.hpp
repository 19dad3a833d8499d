// A layout of your own: an item holds its start and its width, and each file has a line index.
#pragma once

#include "layouts/contract.hpp"
#include "layouts/indexes/rank.hpp"

struct StartWidth {
  static constexpr locbench::About about{.name = "start-width", .needs = {.file = true}};

  struct Token {
    uint32_t start = UINT32_MAX;  // As made by default, it means a synthetic item.
    uint32_t width = 0;
  };
  using Node = Token;
  using File = locbench::Rank;

  struct Builder {
    locbench::Source source;

    Token token(const auto& record) { return {raw(record.span.start), record.span.width()}; }
    Node node(const auto& record, const auto& /*host*/) { return token(record); }
    File finish(const auto& /*host*/) { return {source.text, source.encoding}; }
  };

  static locbench::Location locate(Token item, auto /*id*/, const auto& host) {
    if (item.start == UINT32_MAX) return {};
    const locbench::Offset start{item.start}, end{item.start + item.width};
    return {host.uri(), host.file().range({start, end})};
  }

  static uint32_t cursor(locbench::Position position, const auto& host) {
    return raw(host.file().offset(position));
  }

  static locbench::Side side(Token item, auto /*id*/, const auto& /*host*/, uint32_t cursor) {
    return locbench::side_of(item.start, item.start + item.width, cursor);
  }
};

using locbench_layout = StartWidth;
