// line_table.hpp against a naive count, after a fresh build and after random edits.
#include "line_table.hpp"

#include "property_test.hpp"

namespace {

using namespace locbench::standalone;
using namespace locbench::property_test;

/// One character at a time.
void check_table(const LineTable& table, const std::string& text, Encoding encoding) {
  const size_t mark = text.compare(0, 3, "\xEF\xBB\xBF") == 0 ? 3 : 0;
  expect(table.position(0) == Position{} && table.size() == text.size(), "start", 0);
  Position at;
  size_t line_start = mark;
  for (size_t offset = mark; offset <= text.size();) {
    const auto lead = static_cast<uint8_t>(text[offset]);
    const auto here = static_cast<uint32_t>(offset);
    const bool ends_line = offset == text.size() || lead == '\n' || lead == '\r';
    const uint32_t bytes = lead >= 0xF0                               ? 4
                           : lead >= 0xE0                             ? 3
                           : lead >= 0xC0                             ? 2
                           : lead == '\r' && text[offset + 1] == '\n' ? 2
                                                                      : 1;
    const uint32_t units = encoding == Encoding::utf8                  ? bytes
                           : encoding == Encoding::utf16 && bytes == 4 ? 2
                                                                       : 1;
    for (uint32_t i = 0; i < bytes; ++i) expect(table.position(here + i) == at, "position", offset);
    for (uint32_t i = 0; i < units; ++i) {
      expect(table.offset({at.line, at.column + i}) == here, "offset", offset);
    }
    if (ends_line) {
      const Extent extent = table.line_extent(at.line);
      expect(extent.start == line_start && extent.end == offset, "extent", offset);
      expect(table.offset({at.line, UINT32_MAX}) == here, "end of a line", offset);
      line_start = offset + bytes;
    }
    if (offset == text.size()) break;
    at = ends_line ? Position{at.line + 1, 0} : Position{at.line, at.column + units};
    offset += bytes;
  }
  expect(table.position(UINT32_MAX) == at && table.line_count() == at.line + 1, "end", text.size());
  expect(
      table.offset({at.line + 1, 0}) == text.size() && table.offset({UINT32_MAX, 7}) == text.size(),
      "line past the end", text.size());
}

void edit_at_random(LineTable& table, std::string& text, const std::string& added) {
  const uint32_t from = below(text.size() + 2);
  const Position start = table.position(from);
  const Position end = table.position(from + below(below(8) == 0 ? text.size() + 1 : 4));
  const Extent replaced =
      below(2) == 0 ? table.edit(start, end, added) : table.edit(end, start, added);
  expect(replaced.start <= replaced.end && replaced.end <= text.size(), "edit", from);
  text.replace(replaced.start, replaced.end - replaced.start, added);
}

std::string with_crlf(const std::string& text) {
  std::string result;
  for (const char byte : text) result += byte == '\n' ? "\r\n" : std::string(1, byte);
  return result;
}

void check_edits(Encoding encoding) {
  const uint32_t style = below(16) % (seed % 8 == 0 ? 16 : 8);
  std::string text = (seed % 7 == 0 ? "\xEF\xBB\xBF" : "") + random_text(seed % 16 == 1 ? 9000
                                                                         : seed % 2     ? 12
                                                                                        : 400,
                                                                         style);
  if (seed % 5 < 2) text = with_crlf(text);
  LineTable table(text, encoding);
  check_table(table, text, encoding);
  for (int left = text.size() > 20000 ? 3 : 12; left > 0; --left) {
    edit_at_random(table, text,
                   random_text(below(8) == 0 ? 300 : 2, below(2) == 0 ? style : below(8)));
    check_table(table, text, encoding);
  }
}

/// Characters of four bytes lie across the edges of blocks and of 4 KiB pages.
void check_edits_at_page_edges(Encoding encoding) {
  std::string text(4080 + below(12), 'a');
  while (text.size() < 8300) text += below(60) == 0 ? "\n" : "\xF0\x9F\x98\x80";
  LineTable table(text, encoding);
  for (const uint32_t edge : {8192U, 4096U}) {
    const uint32_t from = edge - 8 + below(80);
    const std::string added = random_text(2, 6);
    const Extent replaced =
        table.edit(table.position(from), table.position(from + below(9)), added);
    check_table(table, text.replace(replaced.start, replaced.end - replaced.start, added),
                encoding);
  }
}

/// Lines and groups are about as long as 14 or 15 bits can tell.
void check_long_lines(Encoding encoding) {
  std::string text;
  for (int part = 0; part < 2; ++part) {
    text += random_text(below(2) == 0 ? 3 : 200, 2 * below(2));
    text.append(16384 * (1 + below(2)) - below(below(2) == 0 ? 4 : 900), 'x') += '\n';
  }
  text += random_text(200, 0);
  if (below(2) == 0) text = with_crlf(text);
  LineTable table(text, encoding);
  check_table(table, text, encoding);
  edit_at_random(table, text, random_text(3, 0));
  check_table(table, text, encoding);
}

/// Long lines adjoin, and start at or beside a multiple of 16 KiB. No other line is taken for one,
/// and only a wide character marks one.
void check_only_long_lines_are_found() {
  std::string text;
  std::vector<bool> is_wide;
  for (int line = 0; line < 7; ++line) {
    is_wide.push_back(below(3) == 0);
    const size_t size = below(3) == 0 ? 70 : 16384 * (1 + below(4)) + below(3) - 1;
    text.append(size - 3, 'x').append(is_wide.back() ? "\xC3\xA9\n" : "ee\n");
  }
  text.append(16384, 'x');
  const LineTable table(text);
  check_table(table, text, Encoding::utf16);
  const LineStarts& starts = std::get<0>(table.owned());
  for (uint32_t line = 0; line < 7; ++line) {
    const uint32_t start = starts.start(line), end = starts.start(line + 1);
    expect(starts.is_marked(line, start) == is_wide[line], "mark", line);
    for (const uint32_t offset : {start, end - 1}) {
      expect((starts.long_line_at(offset) != nullptr) == (end - start >= 16384), "long", offset);
    }
  }
}

/// Only a line that has a wide character, or another end than the rest, leaves the short path.
void check_marks(const std::string& end, const std::string& other_end) {
  const std::string plain(70, 'a'), dash = "\xE2\x80\x94";
  std::vector<bool> is_marked;
  std::string text;
  for (uint32_t line = 0; line < 200; ++line) {
    const uint32_t kind = line % 100 == 99 ? 9 : below(10);
    text += plain + (kind == 0 ? dash : "") + (kind == 1 && seed % 16 == 0 ? other_end : end);
    is_marked.push_back(kind == 0 || (kind == 1 && seed % 16 == 0));
  }
  LineTable table(text);
  const auto check = [&] {
    for (uint32_t line = 0; line < 200; ++line) {
      expect(std::get<0>(table.owned()).is_plain(line) != is_marked[line], "mark", line);
    }
  };
  check();
  for (int left = 20; left > 0; --left) {
    const uint32_t line = below(200);
    is_marked[line] = below(2) == 0;
    std::string added = plain;
    table.edit({line, 0}, {line + 1, 0}, added.append(is_marked[line] ? dash : "").append(end));
    check();
  }
}

/// A file's usual line end is its commonest, wherever a stray one is and however it came to be.
void check_usual_end() {
  const std::string lines = std::string(5000, '\n'), stray = lines + "\r\n" + lines;
  LineTable typed(""), converted(lines);
  typed.edit({}, {}, with_crlf(lines));
  converted.edit({}, {5000, 0}, with_crlf(lines));
  const LineTable read(stray);
  for (const LineTable* table :
       std::initializer_list<const LineTable*>{&typed, &converted, &read}) {
    expect(std::get<0>(table->owned()).is_plain(7), "usual end", table->size());
  }
  check_table(converted, with_crlf(lines), Encoding::utf16);
  const std::string halves = std::string(4095, '\n') + "a" + with_crlf(lines);
  check_table(LineTable(halves), halves, Encoding::utf16);
}

/// It has far more bytes than units, which the blocks count in 14 bits.
void check_dense_wide_text() {
  std::string text;
  while (text.size() < 60000) text += below(500) == 0 ? "\n" : "\xE4\xB8\xAD";
  check_table(LineTable(text), text, Encoding::utf16);
}

/// Its lines must be right, and every place must lie in the text.
void check_other_bytes(Encoding encoding) {
  const auto bytes = [](size_t most) {
    std::string text(below(most), '\0');
    for (char& byte : text)
      byte =
          "\n\x80\x80\xBF\xC3\xF0\xFF"
          "a"[below(seed % 2 ? 8 : 3)];
    return text;
  };
  std::string text = bytes(300);
  LineTable table(text, encoding);
  for (int left = 4; left > 0; --left) {
    uint32_t line = 0;
    for (uint32_t offset = 0; offset <= text.size(); line += text[offset++] == '\n' ? 1 : 0) {
      const Position at = table.position(offset);
      const Extent extent = table.line_extent(line);
      const uint32_t back = table.offset({line, below(at.column + 3)});
      expect(at.line == line && extent.start <= back && back <= extent.end, "line", offset);
    }
    edit_at_random(table, text, bytes(9));
  }
}

}  // namespace

int main() {
  for (seed = 1; seed <= 400; ++seed) {
    engine.seed(seed);
    const auto encoding = static_cast<Encoding>(seed % 3);
    check_edits(encoding);
    check_other_bytes(encoding);
    if (seed % 4 == 0) check_edits_at_page_edges(encoding);
    if (seed % 8 != 0) continue;
    check_long_lines(encoding);
    if (seed % 32 == 0) check_only_long_lines_are_found();
    check_marks("\n", "\r\n");
    check_marks("\r\n", "\n");
  }
  check_usual_end();
  check_dense_wide_text();
  LineTable empty;
  check_table(empty, "", Encoding::utf16);
  empty.edit({}, {}, "a\nb");
  const LineTable moved = std::move(empty);
  check_table(moved, "a\nb", Encoding::utf16);
  check_table(empty, "", Encoding::utf16);  // NOLINT(bugprone-use-after-move)
  std::puts("ok");
}
