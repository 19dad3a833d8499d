// pos-end-uri-lines: rejected by BrighterScript. pos-end-source without the shared record.
//
//   item | pos 32 | end 32 | uri 64 | lines 64 | -> line starts, 32 bits each
//
// Offsets, the search and the last-hit cache are those of pos-end-source.
#pragma once

#include <cstdint>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "layouts/contract.hpp"
#include "layouts/parts/unit_offsets.hpp"

namespace locbench {

struct PosEndUriLines : UnitContainment {
  static constexpr Shape shape{
      .embedded = {.pointers = 2, .words = 2, .names = "uri, lines, pos, end"}};
  static constexpr About about{
      .name = "pos-end-uri-lines",
      .summary = "Two offsets, and pointers to the URI and to the line starts",
      .origin = "BrighterScript, rejected",
      .token = shape,
      .node = shape,
      .adoption =
          {.idea = "each node holds two offsets, and pointers to its file's name and line table",
           .tables = "a table of line starts for each file, 4 B a line",
           .plain = true},
  };

  struct Lines {
    std::vector<uint32_t> starts;

    auto owned() const { return std::tie(starts); }
  };
  struct Locatable {
    UnitSpan span;
    const Uri* uri = nullptr;
    const Lines* lines = nullptr;
  };
  using Token = Locatable;
  using Node = Locatable;
  using File = std::unique_ptr<const Lines>;

  class Builder {
   public:
    explicit Builder(const Source& source)
        : uri_(source.uri),
          lines_(std::make_unique<Lines>(Lines{line_starts_in_units(source)})),
          spans_(source) {}

    Locatable token(const TokenRecord& token) { return {spans_.token(token), uri_, lines_.get()}; }
    Locatable node(const NodeRecord& node, const auto& host) {
      return {spans_.node(node, host), uri_, lines_.get()};
    }
    File finish(const auto& /*host*/) { return std::move(lines_); }

   private:
    const Uri* uri_;
    File lines_;
    UnitSpans spans_;
  };

  static Location locate(const Locatable& item, auto /*id*/, const auto& /*host*/) {
    if (item.uri == nullptr) return {};
    return {item.uri, range_by_search(item.lines->starts, item.span)};
  }

  class Walker {
   public:
    Walker(const PosEndUriLines& /*store*/, const auto& /*host*/) {}

    Location locate(const Locatable& item, auto /*id*/, const auto& /*host*/) {
      if (item.uri == nullptr) return {};
      return {item.uri, cache_.range(item.lines->starts, item.span)};
    }

   private:
    LastHit cache_;
  };
};

}  // namespace locbench
