// Counters that follow a lexer through its text. They stop only at line ends and wide characters,
// so a token costs one compare and one subtraction, as it does in a lexer that counts for itself.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "layouts/parts/text_blocks.hpp"
#include "layouts/records.hpp"

namespace locbench {

/// Offsets given to a tracker never go down, and are never inside a character or a CRLF. One
/// past the end of the text means the end.
template <bool CountsLines>
class Tracker {
 public:
  explicit Tracker(const Source& source)
      : text_(source.text),
        encoding_(source.encoding),
        first_(byte_order_mark_size(text_)),
        base_(first_),
        stop_(first_),
        skew_(first_) {}

  /// Code units from the file's first column.
  uint32_t units(Offset offset) {
    const uint32_t bytes = std::max(raw(offset), first_);
    while (stop_ < bytes) {
      if (stop_ >= text_.size()) [[unlikely]] {
        return static_cast<uint32_t>(text_.size()) - skew_;
      }
      pass_stop();
    }
    return bytes - skew_;
  }

  Position position(Offset offset)
    requires CountsLines
  {
    const uint32_t reached = units(offset);
    return {Line{line_}, Column{reached - line_start_}};
  }

  Range range(Span span) {
    const Position start = position(span.start);
    return {start, position(span.end)};
  }

 private:
  void pass_stop() {
    if (stops_ == 0) {
      load_block();
    } else {
      const uint64_t bit = stops_ & -stops_;
      stops_ ^= bit;
      if (CountsLines && (bit & line_ends_) != 0) {
        ++line_;
        line_start_ = stop_ + 1 - skew_;
      } else {
        skew_ += is_continuation(text_[stop_]) ? 1 : -1;
      }
    }
    stop_ =
        stops_ != 0 ? base_ - block_size + std::countr_zero(stops_) : std::min(base_, text_.size());
  }

  /// Loads blocks until one has a stop, or the text ends.
  void load_block() {
    for (; stops_ == 0 && base_ < text_.size(); base_ += block_size) {
      const ByteMasks masks = masks_at(text_, base_);
      if constexpr (CountsLines) stops_ = line_ends_ = line_ends(text_, base_, masks);
      if (masks.non_ascii != 0 && encoding_ != Encoding::utf8) [[unlikely]] {
        stops_ |= masks.continuation | (encoding_ == Encoding::utf16 ? masks.astral_lead : 0);
      }
    }
  }

  std::string_view text_;
  Encoding encoding_;
  uint32_t first_;
  size_t base_;  ///< Of the next block to load.
  size_t stop_;  ///< The next byte that needs a look.
  uint64_t stops_ = 0;
  uint64_t line_ends_ = 0;
  uint32_t skew_;  ///< Bytes less units, so far.
  uint32_t line_ = 0;
  uint32_t line_start_ = 0;  ///< In units.
};

using UnitTracker = Tracker<false>;
using LineTracker = Tracker<true>;

/// A counter for offsets that nearly always come in order, as those of nodes without tokens do.
/// Once one goes down, it keeps a copy of the counter for every 1 KiB, and starts from the nearest.
template <class Counter>
class AnyOrder {
 public:
  explicit AnyOrder(const Source& source) : source_(source), counter_(source) {}

  /// A counter that has not passed `offset`.
  Counter& at(Offset offset) {
    if (offset < reached_ || !copies_.empty()) [[unlikely]] {
      restart(std::min<size_t>(raw(offset), source_.text.size()));
    }
    reached_ = offset;
    return counter_;
  }

 private:
  static constexpr size_t stride = 1024;

  [[gnu::noinline]] void restart(size_t offset) {
    while (copies_.size() <= offset / stride) {
      Counter next = copies_.empty() ? Counter(source_) : copies_.back();
      next.units(Offset(copies_.size() * stride));
      copies_.push_back(next);
    }
    counter_ = copies_[offset / stride];
  }

  Source source_;
  Counter counter_;
  Offset reached_{};
  std::vector<Counter> copies_;
};

/// Where each line starts, in code units from the file's first column.
inline std::vector<uint32_t> line_starts_in_units(const Source& source) {
  const TextSummary summary = summarise(source.text);
  std::vector<uint32_t> starts = line_starts(source.text, summary.lines);
  if (!summary.ascii) {
    UnitTracker tracker(source);
    for (uint32_t& start : starts) start = tracker.units(Offset{start});
  }
  return starts;
}

}  // namespace locbench
