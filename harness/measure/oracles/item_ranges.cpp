#include "harness/measure/oracles/item_ranges.hpp"

namespace locbench {
namespace {

template <class Record>
std::vector<Range> ranges_of(const std::vector<Record>& records, const PositionTable& table) {
  std::vector<Range> ranges;
  ranges.reserve(records.size());
  for (const Record& record : records) ranges.push_back(table.range(record.span));
  return ranges;
}

}  // namespace

ItemRanges::ItemRanges(const Corpus& corpus, Encoding encoding, bool named)
    : first_file_(corpus.files.data()) {
  for (const SourceFile& file : corpus.files) {
    const PositionTable table(file.text.view(), encoding);
    ranges_.push_back({ranges_of(file.tokens, table), ranges_of(file.nodes, table), {}});
    if (named) ranges_.back().named = ranges_of(file.named, table);
  }
}

Range ItemRanges::range(const SourceFile& file, bool is_node, uint32_t item) const {
  const Ranges& ranges = ranges_[&file - first_file_];
  return is_node ? ranges.nodes[item] : ranges.tokens[item];
}

Range ItemRanges::range(const SourceFile& file, const NamedChild& child) const {
  return ranges_[&file - first_file_].named[&child - file.named.data()];
}

Location ItemRanges::locate(const SourceFile& file, bool is_node, uint32_t item) const {
  if (is_node ? file.nodes[item].synthetic : file.tokens[item].synthetic) return {};
  return {&file.uri, range(file, is_node, item)};
}

uint64_t build_checksum(const Job& job) {
  uint64_t sum = 0;
  for (const SourceFile* file : job.files) {
    for (const TokenRecord& token : file->tokens) sum += fold(token);
    for (const NodeRecord& node : file->nodes) sum += fold(node);
  }
  return sum;
}

}  // namespace locbench
