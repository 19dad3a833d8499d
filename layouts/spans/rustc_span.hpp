// rustc-span: rustc's Span. A start in one space for all files, and a length that is mostly short.
//
//   item | start 32 | length 16 | context 16 |       a length up to 32,766; start 0 is synthetic
//        | index 32 | FFFF      | context 16 | -> interned | start | end | context | parent |
//
// The file is found by binary search, once for a pass in order. The line is searched for each time:
// rustc's cache of lines serves only its byte columns. The context tells macro expansions apart,
// and is always 0 here, as is the parent.
//
// Where it differs: equal spans are neighbours in post-order, so one compare does the work of the
// interner's hash; and a dropped file gives its entries back, where rustc drops nothing. The
// line index is not rustc's either. rustc finds a column in one list of the file's multibyte
// characters, and counts characters only. WideChars is rust-analyzer's index, with a list per line.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "layouts/contract.hpp"
#include "layouts/indexes/wide_chars.hpp"
#include "layouts/line_index.hpp"
#include "layouts/parts/indexed_summary.hpp"
#include "layouts/parts/offset_space.hpp"
#include "layouts/parts/slot_table.hpp"

namespace locbench {

template <LineIndex Index = WideChars>
class RustcSpan {
  static constexpr IndexedSummary summary{
      "A 32-bit start, a 16-bit length and a context, with long spans interned", Index::about};
  static constexpr Shape shape{
      .embedded = {
          .words = 1, .halves = 2, .names = "start, length, a field for macro expansions"}};
  static constexpr uint16_t longest = 32'766;
  static constexpr uint16_t interned = UINT16_MAX;

  struct SpanData {
    uint32_t start;
    uint32_t end;
    uint32_t context = 0;
    uint32_t parent = 0;

    bool operator==(const SpanData&) const = default;
  };

  struct Table {
    Index lines;
    std::vector<uint32_t> slots;  ///< Its own, in the interner.
    uint32_t overflows = 0;

    auto owned() const { return std::tie(lines, slots); }
  };
  using SourceFile = typename OffsetSpace<Table>::File;

 public:
  static constexpr About about{
      .name = "rustc-span",
      .summary = summary.view(),
      .origin = "rustc, with rust-analyzer's line index",
      .limits = "4 GiB of source in all",
      .needs = {.text = Index::about.needs.text},
      .token = shape,
      .node = shape,
      .adoption =
          {.idea = "each node holds a 32-bit start and a 16-bit length, in one range of offsets "
                   "that all files share, so the start also tells the file. The rare span of over "
                   "32,766 bytes goes to a table",
           .tables =
               "the first offset of each file; a table of line starts for each file, 4 B a line; "
               "each file's non-ASCII characters; the spans of over 32,766 bytes, 20 B each",
           .standalone = "source_map.hpp",
           .shared_offsets = true},
  };

  struct Packed {
    uint32_t start_or_index = 0;
    uint16_t length = 0;
    uint16_t context = 0;
  };
  using Token = Packed;
  using Node = Packed;
  using File = std::unique_ptr<SourceFile>;

  class Builder {
   public:
    Builder(RustcSpan& store, const Source& source)
        : store_(&store),
          file_(store.space_.add(source.uri, source.text.size())),
          base_(file_->base) {
      file_->table.lines = Index(source.text, source.encoding);
    }

    Packed token(const TokenRecord& token) { return pack(token.span); }
    Packed node(const NodeRecord& node, const auto& /*host*/) { return pack(node.span); }

    File finish(const auto& /*host*/) {
      file_->table.slots.shrink_to_fit();
      store_->overflows_ += file_->table.overflows;
      return std::move(file_);
    }

   private:
    Packed pack(Span span) {
      const uint32_t start = base_ + raw(span.start);
      if (span.width() <= longest) [[likely]] {
        return {start, static_cast<uint16_t>(span.width())};
      }
      return {intern({start, start + span.width()}), interned};
    }

    uint32_t intern(const SpanData& data) {
      ++file_->table.overflows;
      std::vector<uint32_t>& slots = file_->table.slots;
      if (slots.empty() || store_->interner_[slots.back()] != data) {
        slots.push_back(store_->interner_.add(data));
      }
      return slots.back();
    }

    RustcSpan* store_;
    File file_;
    uint32_t base_;
  };

  void drop(const auto& host) {
    const Table& table = host.file()->table;
    for (const uint32_t slot : table.slots) interner_.remove(slot);
    overflows_ -= table.overflows;
    space_.remove(*host.file());
  }

  /// Live items whose span is interned.
  uint64_t overflows() const { return overflows_; }

  Location locate(Packed item, auto /*id*/, const auto& /*host*/) const {
    const SpanData span = unpack(item);
    return span.start != 0 ? location(span, space_.find(span.start)) : Location{};
  }

  std::optional<Span> offsets(Packed item, auto /*id*/, const auto& /*host*/) const {
    const SpanData span = unpack(item);
    if (span.start == 0) return {};
    const uint32_t base = space_.find(span.start).base;
    return Span{Offset{span.start - base}, Offset{span.end - base}};
  }

  class Walker {
   public:
    Walker(const RustcSpan& store, const auto& host) : store_(store), file_(*host.file()) {}

    Location locate(Packed item, auto /*id*/, const auto& /*host*/) const {
      const SpanData span = store_.unpack(item);
      return span.start != 0 ? location(span, file_) : Location{};
    }

   private:
    const RustcSpan& store_;
    const SourceFile& file_;
  };

  static uint32_t cursor(Position position, const auto& host) {
    return host.file()->base + raw(host.file()->table.lines.offset(position));
  }

  Side side(Packed item, auto /*id*/, const auto& /*host*/, uint32_t cursor) const {
    const SpanData span = unpack(item);
    return span.start != 0 ? side_of(span.start, span.end, cursor) : Side::ahead;
  }

 private:
  SpanData unpack(Packed item) const {
    if (item.length == interned) [[unlikely]] {
      return interner_[item.start_or_index];
    }
    return {item.start_or_index, item.start_or_index + item.length};
  }

  static Location location(const SpanData& span, const SourceFile& file) {
    return {file.uri,
            file.table.lines.range({Offset{span.start - file.base}, Offset{span.end - file.base}})};
  }

  OffsetSpace<Table> space_;
  SlotTable<SpanData> interner_;
  uint64_t overflows_ = 0;
};

}  // namespace locbench
