#include "harness/heap/v8/snapshot_text.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "corpora/corpus.hpp"

namespace locbench {
namespace {

/// V8 cuts long strings anywhere, and a JSON reader refuses half a surrogate pair. Gives the place
/// of the first escape that may go on past the text's end, or else the text's size.
size_t blank_surrogates(std::string& text) {
  for (size_t at = text.find('\\'); at < text.size(); at = text.find('\\', at + 2)) {
    const std::string_view escape = std::string_view(text).substr(at, 6);
    if (escape.size() < 6) return at;
    if (escape[1] == 'u' && (escape[2] | 0x20) == 'd' && escape[3] >= '8')
      text.replace(at + 2, 4, "FFFD");
  }
  return text.size();
}

bool is_digit(char letter) { return '0' <= letter && letter <= '9'; }

/// The place of a number that may go on past `end`, or else `end`.
size_t before_last_number(std::string_view text, size_t end) {
  constexpr size_t longest = 20;
  size_t start = end;
  while (start > 0 && end - start < longest && is_digit(text[start - 1])) --start;
  return start;
}

}  // namespace

SnapshotText::SnapshotText(InputFile& file) : file_(file) { check_size(file.size().value_or(0)); }

void SnapshotText::check_size(uint64_t size) const {
  if (size <= largest_snapshot) return;
  throw InputError(
      fmt::format("{}: larger than {} GiB, which is the most that locbench reads; take a snapshot "
                  "of a run on less source",
                  file_.name(), largest_snapshot >> 30));
}

SnapshotText::int_type SnapshotText::underflow() {
  text_.erase(0, handed_out_);
  for (handed_out_ = 0; handed_out_ == 0;) {
    const std::string_view block = file_.next_block();
    check_size(size_ += block.size());
    text_ += block;
    if (text_.empty()) return traits_type::eof();
    handed_out_ = block.empty() ? text_.size() : before_last_number(text_, blank_surrogates(text_));
  }
  setg(text_.data(), text_.data(), text_.data() + handed_out_);
  return traits_type::to_int_type(text_[0]);
}

void SnapshotText::take_up_to(const char* next) {
  taken_ += next - gptr();
  gbump(static_cast<int>(next - gptr()));
}

bool SnapshotText::read_numbers(std::vector<uint64_t>& numbers, const std::function<void()>& take) {
  char last = '[';
  while (sgetc() != traits_type::eof()) {
    const char* at = gptr();
    const char* const end = egptr();
    while (at < end) {
      if (last != '0' && is_digit(*at)) {
        const auto [stop, error] = std::from_chars(at, end, numbers.emplace_back());
        if (error != std::errc()) return false;
        std::tie(at, last) = std::pair(stop, '0');
        if (at == end) break;
      }
      if (last == '0' && *at == ',') {
        last = ',';
      } else if (*at != '\n' && *at != ' ' && *at != '\r' && *at != '\t') {
        break;
      }
      ++at;
    }
    take_up_to(at);
    take();
    if (at < end) return *at == ']' && last != ',';
  }
  return true;
}

void SnapshotText::skip_list() {
  while (sgetc() != traits_type::eof() && *gptr() != ']') {
    const std::string_view rest(gptr(), egptr());
    take_up_to(rest.data() + std::min(rest.find(']'), rest.size()));
  }
}

}  // namespace locbench
