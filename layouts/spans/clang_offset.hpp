// clang-offset: Clang's SourceLocation. One offset in a space for all files.
//
//   token | start 32 |                     0 is synthetic
//   node  | first token 32 | last token 32 |
//
// An end is found by lexing one token again. The file is the last one found, or else is searched
// for. Clang gives the top bit to macro expansions; here it marks an item without width. Clang
// builds a file's line table at the first query, so the layout is measured with LazyLastHit.
// Clang counts columns in bytes; here they count the run's units, as every layout's do.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include "layouts/contract.hpp"
#include "layouts/indexes/last_hit.hpp"
#include "layouts/indexes/lazy_last_hit.hpp"
#include "layouts/line_index.hpp"
#include "layouts/parts/indexed_summary.hpp"
#include "layouts/parts/marks.hpp"
#include "layouts/parts/token_ends.hpp"

namespace locbench {

template <RestartableLexer Lexer, LineIndex Index>
struct ClangFile {
  Index lines;
  TokenEnds<Lexer> ends;

  auto owned() const { return std::tie(lines, ends); }

  Offset end_of(Mark last) const {
    const Offset offset{last.value()};
    return last.is_point() ? offset : ends.end_of(offset);
  }

  class Writer {
   public:
    explicit Writer(const Source& source) : lines_(source.text, source.encoding), ends_(source) {}

    uint32_t extent() const { return ends_.text_size(); }

    uint32_t note(const TokenRecord& token) {
      ends_.note(token);
      return raw(token.span.start);
    }

    ClangFile finish() {
      ends_.shrink();
      return {std::move(lines_), std::move(ends_)};
    }

   private:
    Index lines_;
    TokenEnds<Lexer> ends_;
  };
};

template <RestartableLexer Lexer, LineIndex Index = LastHitIndex>
class ClangOffset : public MarkStore<ClangFile<Lexer, Index>> {
  static constexpr IndexedSummary summary{
      "One 32-bit offset for all files, and ends by re-lexing a token", Index::about};

 public:
  static constexpr About about{
      .name = "clang-offset",
      .summary = summary.view(),
      .origin = "Clang",
      .limits = "2 GiB of source in all",
      .needs = {.text = true, .lexer = true},
      .token = {.embedded = {.words = 1, .names = "start"}},
      .node = {.embedded = {.words = 2, .names = "first token, last token"}},
      .adoption =
          {.idea = "a node holds where its first and last token start, in one range of offsets "
                   "that all files share, and an end is found by lexing one token again",
           .tables =
               "the first offset of each file; a table of line starts for each file, 4 B a line, "
               "built on first use; the ends of tokens that can't be lexed alone, 8 B each",
           .shared_offsets = true},
  };

  Location locate(const auto& item, auto /*id*/, const auto& /*host*/) const {
    const auto [first, last] = marks_of(item);
    if (!first.located()) return {};
    const auto& [uri, base, file] = this->space().find_near_last(first.value());
    return {uri, file.lines.range({Offset{first.value() - base}, file.end_of(last.from(base))})};
  }

  template <MarkedItem Item>
  std::optional<Span> offsets(const Item& item, auto /*id*/, const auto& /*host*/) const {
    const auto [first, last] = marks_of(item);
    if (!first.located()) return {};
    const auto& [uri, base, file] = this->space().find_near_last(first.value());
    return Span{Offset{first.value() - base}, file.end_of(last.from(base))};
  }

  static uint32_t cursor(Position position, const auto& host) {
    return host.file()->base + raw(host.file()->table.lines.offset(position));
  }

  /// Lexes only if the cursor is past the start of the last token.
  static Side side(const auto& item, auto /*id*/, const auto& host, uint32_t cursor) {
    const auto [first, last] = marks_of(item);
    if (!first.located() || cursor < first.value()) return Side::ahead;
    if (cursor < last.value()) return Side::around;
    const auto& [uri, base, file] = *host.file();
    return cursor - base < raw(file.end_of(last.from(base))) ? Side::around : Side::behind;
  }
};

}  // namespace locbench
