#include "harness/heap/v8/snapshot_text.hpp"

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
    digest_.add(block);
    text_ += block;
    if (text_.empty()) return traits_type::eof();
    handed_out_ = block.empty() ? text_.size() : blank_surrogates(text_);
  }
  setg(text_.data(), text_.data(), text_.data() + handed_out_);
  return traits_type::to_int_type(text_[0]);
}

}  // namespace locbench
