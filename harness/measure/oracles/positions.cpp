#include "harness/measure/oracles/positions.hpp"

#include <algorithm>

namespace locbench {
namespace {

size_t character_size(unsigned char lead) {
  if (lead < 0x80) return 1;
  if (lead < 0xE0) return 2;
  return lead < 0xF0 ? 3 : 4;
}

uint32_t columns_of(size_t size, Encoding encoding) {
  if (encoding == Encoding::utf8) return size;
  return encoding == Encoding::utf16 && size == 4 ? 2 : 1;
}

}  // namespace

PositionTable::PositionTable(std::string_view text, Encoding encoding)
    : positions_(text.size() + 1), first_(text.starts_with("\xEF\xBB\xBF") ? 3 : 0) {
  Position here;
  for (size_t at = first_; at < text.size();) {
    const bool crlf = text[at] == '\r' && text.substr(at, 2) == "\r\n";
    const size_t size = crlf ? 2 : character_size(text[at]);
    for (size_t i = 0; i < size; ++i) positions_[at + i] = here;
    if (text[at] == '\n' || text[at] == '\r') {
      here = {Line{raw(here.line) + 1}, Column{0}};
    } else {
      here.column = Column{raw(here.column) + columns_of(size, encoding)};
    }
    at += size;
  }
  positions_.back() = here;
}

Offset PositionTable::offset(Position position) const {
  const auto begin = positions_.begin() + static_cast<std::ptrdiff_t>(first_);
  const Position reached = *(std::upper_bound(begin, positions_.end(), position) - 1);
  return static_cast<Offset>(std::lower_bound(begin, positions_.end(), reached) -
                             positions_.begin());
}

}  // namespace locbench
