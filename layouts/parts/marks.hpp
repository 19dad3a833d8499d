// What the layouts that re-lex have in common: an item names tokens, and their ends are not stored.
//
//   mark | point 1 | value 31 |     0 is synthetic
//
// No lexer finds a token or a node that has no width, so those are points: the value is the offset
// at which the item both starts and ends. The originals have no such items.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "layouts/parts/offset_space.hpp"
#include "layouts/records.hpp"

namespace locbench {

class Mark {
 public:
  static constexpr int value_bits = 31;

  constexpr Mark() = default;
  static constexpr Mark token(uint32_t value) { return Mark(value); }
  static constexpr Mark point(uint32_t offset) { return Mark(offset | point_bit); }

  constexpr bool located() const { return bits_ != 0; }
  constexpr bool is_point() const { return (bits_ & point_bit) != 0; }
  constexpr uint32_t value() const { return bits_ & ~point_bit; }
  /// The same mark, counted from its file's base.
  constexpr Mark from(uint32_t base) const { return Mark(bits_ - base); }

 private:
  static constexpr uint32_t point_bit = uint32_t{1} << value_bits;

  constexpr explicit Mark(uint32_t bits) : bits_(bits) {}

  uint32_t bits_ = 0;
};

/// An item's first and last token.
struct Marks {
  Mark first;
  Mark last;
};

constexpr Marks marks_of(Mark token) { return {token, token}; }
constexpr Marks marks_of(Marks node) { return node; }

template <class Item>
concept MarkedItem = requires(const Item& item) { marks_of(item); };

/// The building half of a layout whose marks lie in one space for all files. `Table` is what it
/// keeps per file, and is made by:
///
///   Table::Writer{source}
///     extent()                 no value or offset is greater
///     note(token) -> value     for each token that has width; values ascend
///     finish() -> Table
template <class Table>
class MarkStore {
 protected:
  using Space = OffsetSpace<Table, Mark::value_bits>;

 public:
  using Token = Mark;
  using Node = Marks;
  using File = std::unique_ptr<typename Space::File>;

  class Builder {
   public:
    Builder(MarkStore& store, const Source& source)
        : writer_(source),
          file_(store.space_.add(source.uri, writer_.extent())),
          base_(file_->base) {}

    Mark token(const TokenRecord& token) {
      if (token.span.width() == 0) [[unlikely]] {
        return point(token.span);
      }
      return Mark::token(base_ + writer_.note(token));
    }

    Marks node(const NodeRecord& node, const auto& host) const {
      if (node.tokens.empty()) return marks_of(point(node.span));
      return {host[node.tokens.first], host[node.tokens.last()]};
    }

    File finish(const auto& /*host*/) {
      file_->table = writer_.finish();
      return std::move(file_);
    }

   private:
    Mark point(Span span) const { return Mark::point(base_ + raw(span.start)); }

    typename Table::Writer writer_;
    File file_;
    uint32_t base_;
  };

  void drop(const auto& host) { space_.remove(*host.file()); }

 protected:
  const Space& space() const { return space_; }

 private:
  Space space_;
};

}  // namespace locbench
