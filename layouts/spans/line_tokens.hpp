// line-tokens: Vox's first idea. A token is the n-th of a line record, and is found by re-lexing.
//
//   token  | record 28 | token number 4 |      in one space for all files; 0 is synthetic
//   node   | first token 32 | last token 32 |
//   record | offset 28 | lexer state 4 | line 32 |     one per line, or per 16 tokens on it
//
// line-tokens-32 has five bits of token number. line-tokens-compact is that with 4-byte records.
// The text leaves open how their lines are recovered: here by counting a bit per record.
//
// Where it differs from the text: a node holds its last token too; the lexer's state takes four of
// the offset's bits; and one bit marks an item without width. So that no query is linear in a long
// line, a record also ends after 256 bytes, and such a line has a column noted as often.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "layouts/contract.hpp"
#include "layouts/parts/line_records.hpp"
#include "layouts/parts/restarts.hpp"

namespace locbench {

/// One file's records. A token's value is its record times `PerRecord`, plus its number.
template <RestartableLexer Lexer, uint32_t PerRecord, class Records>
class LineTokenTable {
  using Text = RestartableText<Lexer>;
  static constexpr uint32_t far = 256;  ///< Bytes.

 public:
  class Writer;
  class Reader;

  MarkCursor cursor(Position wanted) const {
    uint32_t count = count_before([&](uint32_t index) {
      const Line line{records_.line(index)};
      return line != wanted.line ? line > wanted.line : place(index).position > wanted;
    });
    const uint32_t offset = text_.offset_of(wanted, count == 0 ? text_.origin() : place(count - 1));
    while (count != 0 && records_[count - 1].state == Text::no_token) --count;
    if (count == 0) return {offset, 0, 0};
    const LineStart start = records_[count - 1];
    const auto passed = text_.lex_through(offset, start.offset, start.state);
    const uint32_t unstarted = (count - 1) * PerRecord + passed.tokens;
    return {offset, unstarted, passed.around ? unstarted - 1 : unstarted};
  }

  auto owned() const { return std::tie(text_, records_, columns_); }

 private:
  class Scan;

  uint32_t count_before(auto is_after) const {
    uint32_t first = 0;
    for (uint32_t left = records_.size(); left > 0;) {
      const uint32_t half = left / 2;
      if (is_after(first + half)) {
        left = half;
      } else {
        first += half + 1;
        left -= half + 1;
      }
    }
    return first;
  }

  Anchor place(uint32_t index) const {
    const uint32_t line = records_.line(index);
    const uint32_t offset = records_[index].offset;
    const auto* noted = columns_.floor(index);
    const Anchor from = noted != nullptr && records_.line(noted->key) == line
                            ? Anchor{records_[noted->key].offset, {Line{line}, noted->value}}
                            : Anchor{line_start(offset), {Line{line}, Column{}}};
    return text_.advanced(from, offset);
  }

  uint32_t line_start(uint32_t offset) const {
    const std::string_view text = text_.view();
    while (offset != 0 && text[offset - 1] != '\n' && text[offset - 1] != '\r') --offset;
    return offset == 0 ? text_.origin().offset : offset;
  }

  Position position(uint32_t offset) const {
    const uint32_t count =
        count_before([&](uint32_t index) { return records_[index].offset > offset; });
    return text_.advanced(count == 0 ? text_.origin() : place(count - 1), offset).position;
  }

  Text text_;
  Records records_;
  SideTable<Column> columns_;  ///< By record.
};

template <RestartableLexer Lexer, uint32_t PerRecord, class Records>
class LineTokenTable<Lexer, PerRecord, Records>::Writer {
 public:
  explicit Writer(const Source& source) {
    if (source.text.size() >> LineStart::offset_bits != 0) {
      refuse_input("a file has 256 MiB or more");
    }
    table_.text_ = Text(source);
    line_starts_ = line_starts(source.text, summarise(source.text).lines);
    table_.records_.reserve(line_starts_.size() + line_starts_.size() / 8);
  }

  /// A record opens a line, or follows a full one, or with the one before covers `far` bytes.
  uint64_t extent() const {
    const uint64_t size = table_.text_.view().size();
    return (line_starts_.size() + size / PerRecord + 2 * (size / far + 1)) * PerRecord;
  }

  uint32_t note(const TokenRecord& token) {
    if (raw(token.span.start) >= next_line_ || next_ % PerRecord == 0 ||
        raw(token.span.end) - record_start_ > far) {
      open_record(token);
    }
    return next_++;
  }

  LineTokenTable finish() {
    while (opened_ < line_starts_.size()) add_tokenless_line();
    table_.records_.shrink();
    table_.columns_.shrink();
    table_.text_.shrink();
    return std::move(table_);
  }

 private:
  void open_record(const TokenRecord& token) {
    record_start_ = raw(token.span.start);
    if (record_start_ >= next_line_) open_line();
    const uint32_t index = table_.records_.size();
    if (record_start_ > noted_.offset + far) {
      noted_ = table_.text_.advanced(noted_, record_start_);
      table_.columns_.add(index, noted_.position.column);
    }
    table_.records_.add({record_start_, table_.text_.pack_state(token)}, opened_ - 1);
    next_ = index * PerRecord;
  }

  void open_line() {
    while (start_of(opened_ + 1) <= record_start_) add_tokenless_line();
    noted_ = {line_starts_[opened_], {}};
    next_line_ = start_of(++opened_);
  }

  void add_tokenless_line() {
    table_.records_.add({line_starts_[opened_], Text::no_token}, opened_);
    ++opened_;
  }

  uint32_t start_of(uint32_t line) const {
    return line < line_starts_.size() ? line_starts_[line] : UINT32_MAX;
  }

  LineTokenTable table_;
  std::vector<uint32_t> line_starts_;
  uint32_t opened_ = 0;     ///< Lines that have a record.
  uint32_t next_line_ = 0;  ///< Where the first without one starts.
  uint32_t record_start_ = 0;
  uint32_t next_ = 0;  ///< The next token's value, if it joins the record.
  Anchor noted_;       ///< The last place on this line whose column a query can know.
};

/// One record at a time, lexed as far as has been asked.
template <RestartableLexer Lexer, uint32_t PerRecord, class Records>
class LineTokenTable<Lexer, PerRecord, Records>::Scan {
 public:
  explicit Scan(const LineTokenTable& table) : table_(table) {}

  Position start_of(uint32_t value) {
    enter(value / PerRecord);
    return value % PerRecord == 0 ? record_.position : position(span(value % PerRecord).start);
  }

  Position end_of(uint32_t value) {
    enter(value / PerRecord);
    return position(span(value % PerRecord).end);
  }

  Span span_of(uint32_t value) {
    enter(value / PerRecord);
    return span(value % PerRecord);
  }

 private:
  void enter(uint32_t index) {
    if (index == index_) return;
    index_ = index;
    lexed_ = 0;
    known_ = record_ = table_.place(index);
    table_.text_.restart(lexer_, record_.offset, table_.records_[index].state);
  }

  Span span(uint32_t number) {
    for (TokenRecord token; lexed_ <= number; spans_[lexed_++] = token.span) lexer_->next(token);
    return spans_[number];
  }

  Position position(Offset offset) {
    known_ = table_.text_.advanced(known_.offset <= raw(offset) ? known_ : record_, raw(offset));
    return known_.position;
  }

  const LineTokenTable& table_;
  uint32_t index_ = UINT32_MAX;
  uint32_t lexed_ = 0;
  Anchor record_;
  Anchor known_;
  std::optional<Lexer> lexer_;
  std::array<Span, PerRecord> spans_;
};

template <RestartableLexer Lexer, uint32_t PerRecord, class Records>
class LineTokenTable<Lexer, PerRecord, Records>::Reader {
 public:
  explicit Reader(const LineTokenTable& table) : table_(table), ends_(table) {}

  Range range(Mark first, Mark last) {
    const Position start = start_of(first, last);
    return {start, last.is_point() ? table_.position(last.value()) : ends_.end_of(last.value())};
  }

  Span span(Mark first, Mark last) {
    return {first.is_point() ? Offset{first.value()} : ends_.span_of(first.value()).start,
            last.is_point() ? Offset{last.value()} : ends_.span_of(last.value()).end};
  }

 private:
  /// Ends never go down in a pass, so a start on an earlier record has a scan of its own.
  Position start_of(Mark first, Mark last) {
    if (first.is_point()) return table_.position(first.value());
    if (first.value() / PerRecord == last.value() / PerRecord) return ends_.start_of(first.value());
    return Scan(table_).start_of(first.value());
  }

  const LineTokenTable& table_;
  Scan ends_;
};

template <RestartableLexer Lexer, uint32_t PerRecord, class Records = NumberedRecords>
class LineTokens : public RestartingLayout<LineTokenTable<Lexer, PerRecord, Records>> {
  static constexpr bool compact = std::is_same_v<Records, CountedRecords>;
  static_assert(PerRecord == 32 || (PerRecord == 16 && !compact));
  static constexpr int variant = compact ? 2 : PerRecord / 32;

 public:
  static constexpr About about{
      .name = std::array{"line-tokens-16", "line-tokens-32", "line-tokens-compact"}[variant],
      .summary =
          std::array{"An 8-byte line record's index and one of its 16 tokens, found by re-lexing",
                     "line-tokens-16 with 32 tokens a record",
                     "line-tokens-32 with 4-byte records, whose lines are counted"}[variant],
      .origin = "Vox's first idea",
      .limits = "256 MiB a file; about 1 GiB of source in all",
      .needs = {.text = true, .lexer = true},
      .token = {.embedded = {.words = 1, .names = "record and token number"}},
      .node = {.embedded = {.words = 2, .names = "first token, last token"}},
      .adoption = {.idea = "a token is known by its line's record and its number on that line, and "
                           "is found by lexing the line again",
                   .tables = "the first record of each file; a record for each line, with its "
                             "offset and lexer state",
                   .header = "spans/line_tokens.hpp",
                   .shared_offsets = true},
  };
};

template <RestartableLexer Lexer>
using LineTokensCompact = LineTokens<Lexer, 32, CountedRecords>;

}  // namespace locbench
