// What the versions of RBS::Location have in common: an item points to a record of its own, whose
// range is copied from its first and last token, and so is each named child's.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "layouts/contract.hpp"
#include "layouts/parts/expected_tokens.hpp"
#include "layouts/parts/trackers.hpp"

namespace locbench {

/// Makes the records of one file. `Counter` turns spans, in order, into a `Record`'s ranges.
///
/// Where the records hold children, tokens have none. The rbs parser has the tokens that it needs
/// on its stack; here their ranges are kept until the file is finished, which shows in the peak.
template <class Record, class Counter, bool HoldsChildren>
class RbsBuilder {
  using Buffer = decltype(Record::buffer);
  using Bounds = decltype(Record::range);

 public:
  using Node = std::unique_ptr<Record>;
  using Token = std::conditional_t<HoldsChildren, Nothing, Node>;

  RbsBuilder(const Source& source, Buffer buffer)
      : buffer_(buffer), tokens_(source), empties_(source) {
    if constexpr (HoldsChildren) seen_.reserve(expected_tokens(source));
  }

  Token token(const TokenRecord& token) {
    if constexpr (HoldsChildren) {
      seen_.push_back(tokens_.bounds(token.span));
      return {};
    } else {
      return std::make_unique<Record>(buffer_, tokens_.bounds(token.span));
    }
  }

  Token synthetic(const TokenRecord& token)
    requires HoldsChildren
  {
    return this->token(token);
  }

  Node node(const NodeRecord& node, const auto& host) {
    Node record = std::make_unique<Record>(
        buffer_, node.tokens.empty() ? empties_.at(node.span.start).bounds(node.span)
                                     : bounds(node.tokens, host));
    if constexpr (HoldsChildren) {
      record->children.assign(node.named, [&](const NamedChild& child) {
        return child.present() ? bounds(child.tokens, host) : Bounds{};
      });
    }
    return record;
  }

 private:
  Bounds bounds(TokenSpan tokens, const auto& host) const {
    if constexpr (HoldsChildren) {
      return {seen_[raw(tokens.first)].start, seen_[raw(tokens.last())].end};
    } else {
      return {host[tokens.first]->range.start, host[tokens.last()]->range.end};
    }
  }

  Buffer buffer_;
  Counter tokens_;
  AnyOrder<Counter> empties_;
  std::vector<Bounds> seen_;
};

/// A position up to rbs 3.5. `character` counts the columns' units.
struct RbsPosition {
  static constexpr uint32_t nowhere = std::numeric_limits<uint32_t>::max();

  uint32_t byte = nowhere;
  uint32_t character = nowhere;
  Position position;
};

/// The default is that of an optional child that is absent.
struct RbsRange {
  RbsPosition start;
  RbsPosition end;

  Location in(const Uri* uri) const {
    if (start.byte == RbsPosition::nowhere) return {};
    return {uri, {start.position, end.position}};
  }
};
static_assert(sizeof(RbsRange) == 32);

/// Ruby's ID.
using RbsName = uint64_t;

/// All of a layout whose records hold an RbsRange, but for how `Children` are kept.
template <class Children, bool HoldsChildren>
class RbsRangeLayout {
  class Counter {
   public:
    explicit Counter(const Source& source) : lines_(source) {}
    uint32_t units(Offset offset) { return lines_.units(offset); }
    RbsRange bounds(Span span) { return {at(span.start), at(span.end)}; }

   private:
    RbsPosition at(Offset offset) {
      return {raw(offset), lines_.units(offset), lines_.position(offset)};
    }

    LineTracker lines_;
  };

 public:
  struct Record {
    Record(const Uri* uri, const RbsRange& bounds) : buffer(uri), range(bounds) {}

    const Uri* buffer;
    RbsRange range;
    Children children;
  };

  struct Builder : RbsBuilder<Record, Counter, HoldsChildren> {
    explicit Builder(const Source& source) : Builder::RbsBuilder(source, source.uri) {}
  };
  using Token = typename Builder::Token;
  using Node = typename Builder::Node;

  static Location locate(const Node& item, auto /*id*/, const auto& /*host*/) {
    return item ? item->range.in(item->buffer) : Location{};
  }

  static std::optional<Span> offsets(const Node& item, auto /*id*/, const auto& /*host*/) {
    if (!item) return {};
    return Span{Offset{item->range.start.byte}, Offset{item->range.end.byte}};
  }

  static Location child(const Node& node, NodeId /*id*/, const auto& /*host*/, ChildName name)
    requires HoldsChildren
  {
    const RbsRange* range = node ? node->children.find(name) : nullptr;
    return range != nullptr ? range->in(node->buffer) : Location{};
  }

  static Position cursor(Position position, const auto& /*host*/) { return position; }

  static Side side(const Node& item, auto /*id*/, const auto& /*host*/, Position cursor) {
    if (!item) return Side::ahead;
    return side_of(item->range.start.position, item->range.end.position, cursor);
  }
};

}  // namespace locbench
