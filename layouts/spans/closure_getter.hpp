// closure-getter: each item has a getter that closes over its file's record. BrighterScript's
// proposal rejects it.
//
//   item | pos 32 | end 32 | getter 64 | -> closure | code 64 | source 64 | -> uri, line starts
//
// This is the least that a closure can be. In V8 it is a function, a context and a property
// descriptor, and turns the item into a dictionary: the runtime models and probes show that.
// Offsets, the search and the last-hit cache are those of pos-end-source.
#pragma once

#include <memory>
#include <tuple>
#include <utility>

#include "layouts/contract.hpp"
#include "layouts/parts/unit_offsets.hpp"

namespace locbench {

struct ClosureGetter : UnitContainment {
  static constexpr Shape shape{.embedded = {.pointers = 1, .words = 2, .names = "getter, pos, end"},
                               .objects = {{{.pointers = 2, .names = "code, source"}}},
                               .getter = true};
  static constexpr About about{
      .name = "closure-getter",
      .summary = "Two offsets, and a heap closure per item that returns the file's record",
      .origin = "BrighterScript, rejected",
      .token = shape,
      .node = shape,
      .adoption = {.idea =
                       "each node holds two offsets and a closure that returns its file's record",
                   .tables = "a table of line starts for each file, 4 B a line",
                   .plain = true},
  };

  struct Closure {
    const UnitLines& (*code)(const Closure&);
    const UnitLines* captured;

    const UnitLines& operator()() const { return code(*this); }
  };
  struct Locatable {
    UnitSpan span;
    std::unique_ptr<Closure> source;

    auto owned() const { return std::tie(source); }
  };
  using Token = Locatable;
  using Node = Locatable;
  using File = std::unique_ptr<const UnitLines>;

  class Builder {
   public:
    explicit Builder(const Source& source)
        : lines_(std::make_unique<UnitLines>(source)), spans_(source) {}

    Locatable token(const TokenRecord& token) { return {spans_.token(token), getter()}; }
    Locatable node(const NodeRecord& node, const auto& host) {
      return {spans_.node(node, host), getter()};
    }
    File finish(const auto& /*host*/) { return std::move(lines_); }

   private:
    static const UnitLines& get(const Closure& closure) { return *closure.captured; }
    std::unique_ptr<Closure> getter() const {
      return std::make_unique<Closure>(Closure{get, lines_.get()});
    }

    File lines_;
    UnitSpans spans_;
  };

  static Location locate(const Locatable& item, auto /*id*/, const auto& /*host*/) {
    return item.source ? (*item.source)().locate(item.span) : Location{};
  }

  class Walker {
   public:
    Walker(const ClosureGetter& /*store*/, const auto& /*host*/) {}

    Location locate(const Locatable& item, auto /*id*/, const auto& /*host*/) {
      if (!item.source) return {};
      const UnitLines& lines = (*item.source)();
      return {lines.uri, cache_.range(lines.starts, item.span)};
    }

   private:
    LastHit cache_;
  };
};

}  // namespace locbench
