// file-start-end: the number of the file and two byte offsets. Many compilers start with it.
//
//   item | file 32 | start 32 | end 32 |       file 0 is synthetic
//   file -> record | uri | line index |
//
// It is offset-pair with the file in each item, and has the same line index.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "layouts/contract.hpp"
#include "layouts/indexes/lazy_last_hit.hpp"
#include "layouts/line_index.hpp"
#include "layouts/parts/indexed_summary.hpp"
#include "layouts/parts/slot_table.hpp"

namespace locbench {

template <LineIndex Index = LazyLastHit>
class FileStartEnd {
  static constexpr IndexedSummary summary{"A 32-bit file number and two 32-bit offsets",
                                          Index::about};
  static constexpr Shape shape{.embedded = {.words = 3, .names = "file, start, end"}};

 public:
  static constexpr About about{
      .name = "file-start-end",
      .summary = summary.view(),
      .origin = "many compilers",
      .needs = {.text = Index::about.needs.text},
      .token = shape,
      .node = shape,
      .adoption = {.idea = "each node holds its file's number and two 32-bit byte offsets",
                   .tables = "a table of all files; a table of line starts for each file, 4 B a "
                             "line, built on first use",
                   .standalone = "line_table.hpp",
                   .plain = true,
                   .text_for_lines = true},
  };

  struct FileSpan {
    /// One more than the file's slot in the store.
    uint32_t file = 0;
    Span span;
  };
  static_assert(sizeof(FileSpan) == 12);

  struct FileRecord {
    const Uri* uri;
    Index lines;
    uint32_t number = 0;

    auto owned() const { return std::tie(lines); }
  };

  using Token = FileSpan;
  using Node = FileSpan;
  using File = std::unique_ptr<FileRecord>;

  class Builder {
   public:
    Builder(FileStartEnd& store, const Source& source)
        : file_(std::make_unique<FileRecord>(
              FileRecord{source.uri, Index(source.text, source.encoding)})),
          number_(store.files_.add(file_.get()) + 1) {
      file_->number = number_;
    }

    FileSpan token(const TokenRecord& token) const { return {number_, token.span}; }
    FileSpan node(const NodeRecord& node, const auto& /*host*/) const {
      return {number_, node.span};
    }
    File finish(const auto& /*host*/) { return std::move(file_); }

   private:
    File file_;
    uint32_t number_;
  };

  void drop(const auto& host) { files_.remove(host.file()->number - 1); }

  Location locate(FileSpan item, auto /*id*/, const auto& /*host*/) const {
    if (item.file == 0) return {};
    const FileRecord& file = *files_[item.file - 1];
    return {file.uri, file.lines.range(item.span)};
  }

  static std::optional<Span> offsets(FileSpan item, auto /*id*/, const auto& /*host*/) {
    return item.file != 0 ? std::optional(item.span) : std::nullopt;
  }

  static Offset cursor(Position position, const auto& host) {
    return host.file()->lines.offset(position);
  }

  static Side side(FileSpan item, auto /*id*/, const auto& /*host*/, Offset cursor) {
    return item.file != 0 ? side_of(item.span.start, item.span.end, cursor) : Side::ahead;
  }

 private:
  SlotTable<const FileRecord*> files_;
};

}  // namespace locbench
