// wide-chars: line starts, and per line a list of its non-ASCII characters, as in rust-analyzer's
// line-index. It keeps no text.
//
//   line           | start 32 |
//   wide line      | line 32 | first 32 | count 32 |    in a hash table
//   wide character | byte column 32 | bytes 32 |
//
// A column is corrected by walking the line's list. rust-analyzer turns CRLF into LF beforehand;
// here a file with CRs has one more bit a line.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "layouts/line_index.hpp"
#include "layouts/parts/line_search.hpp"
#include "layouts/parts/text_blocks.hpp"

namespace locbench {

class WideChars {
 public:
  static constexpr About about{
      .name = "wide-chars",
      .summary = "Line starts, and per line a list of its non-ASCII characters",
      .origin = "rust-analyzer",
      .limits = "A column takes time linear in the non-ASCII characters of its line",
  };

  WideChars() = default;
  WideChars(std::string_view text, Encoding encoding) : size_(text.size()), encoding_(encoding) {
    const TextSummary summary = summarise(text);
    starts_ = line_starts(text, summary.lines);
    if (summary.has_cr) mark_crlf(text);
    if (!summary.ascii) hash_lines(list_characters(text));
  }

  Position position(Offset offset) const {
    if (raw(offset) >= size_) [[unlikely]] {
      return starts_.empty() ? Position{} : on_line(Offset{size_}, starts_.size() - 1);
    }
    return on_line(offset, search_line(starts_, raw(offset)));
  }

  Range range(Span span) const {
    if (raw(span.end) >= size_) [[unlikely]] {
      return range_by_its_ends(*this, span);
    }
    const Position start = position(span.start);
    return {start, on_line(span.end, search_line_near(starts_, raw(span.end), raw(start.line)))};
  }

  Offset offset(Position position) const {
    const uint32_t line = raw(position.line);
    if (line >= starts_.size()) return Offset{size_};
    uint64_t column = raw(position.column);
    for (const Character& wide : characters_on(line)) {
      if (column <= wide.column) break;
      column = column < wide.column + units(wide) ? wide.column : column + wide.bytes - units(wide);
    }
    return Offset(std::min<uint64_t>(starts_[line] + column, content_end(line)));
  }

  auto owned() const { return std::tie(starts_, slots_, characters_, crlf_); }

 private:
  struct Character {
    uint32_t column;
    uint32_t bytes;
  };
  /// A free slot of the hash table has no characters.
  struct WideLine {
    uint32_t line = 0;
    uint32_t first = 0;
    uint32_t count = 0;
  };

  void mark_crlf(std::string_view text) {
    crlf_.resize(starts_.size());
    for (size_t line = 0; line + 1 < starts_.size(); ++line) {
      crlf_[line] = text.substr(0, starts_[line + 1]).ends_with("\r\n");
    }
  }

  std::vector<WideLine> list_characters(std::string_view text) {
    std::vector<WideLine> lines;
    uint32_t line = 0;
    for (size_t base = starts_[0]; base < text.size(); base += block_size) {
      const ByteMasks masks = masks_at(text, base);
      for (uint64_t leads = masks.non_ascii & ~masks.continuation; leads != 0; leads &= leads - 1) {
        const uint32_t at = base + std::countr_zero(leads);
        line = search_line_near(starts_, at, line);
        if (lines.empty() || lines.back().line != line) {
          lines.push_back({line, static_cast<uint32_t>(characters_.size())});
        }
        ++lines.back().count;
        const uint32_t bytes = std::countl_one(static_cast<uint8_t>(text[at]));
        characters_.push_back({at - starts_[line], bytes});
      }
    }
    characters_.shrink_to_fit();
    return lines;
  }

  void hash_lines(const std::vector<WideLine>& lines) {
    slots_.resize(2 * lines.size());
    for (const WideLine& wide : lines) slots_[slot_of(wide.line)] = wide;
  }

  /// The line's slot, or the free one where it would stand.
  size_t slot_of(uint32_t line) const {
    const uint32_t hash = line * 0x9E3779B1U;
    size_t slot = uint64_t{hash} * slots_.size() >> 32;
    while (slots_[slot].count != 0 && slots_[slot].line != line) {
      if (++slot == slots_.size()) slot = 0;
    }
    return slot;
  }

  std::span<const Character> characters_on(uint32_t line) const {
    if (slots_.empty()) return {};
    const WideLine& wide = slots_[slot_of(line)];
    return std::span(characters_).subspan(wide.first, wide.count);
  }

  uint32_t units(const Character& wide) const {
    if (encoding_ == Encoding::utf8) return wide.bytes;
    return encoding_ == Encoding::utf16 && wide.bytes == 4 ? 2 : 1;
  }

  uint32_t content_end(uint32_t line) const {
    if (line + 1 == starts_.size()) return size_;
    return starts_[line + 1] - (!crlf_.empty() && crlf_[line] ? 2 : 1);
  }

  Position on_line(Offset offset, uint32_t line) const {
    const uint32_t at = crlf_.empty() ? raw(offset) : std::min(raw(offset), content_end(line));
    const uint32_t bytes = std::max(at, starts_[line]) - starts_[line];
    uint32_t column = bytes;
    for (const Character& wide : characters_on(line)) {
      if (bytes <= wide.column) break;
      column -= bytes < wide.column + wide.bytes ? bytes - wide.column : wide.bytes - units(wide);
    }
    return {Line{line}, Column{column}};
  }

  std::vector<uint32_t> starts_;
  std::vector<WideLine> slots_;
  std::vector<Character> characters_;
  std::vector<bool> crlf_;
  uint32_t size_ = 0;
  Encoding encoding_{};
};

}  // namespace locbench
