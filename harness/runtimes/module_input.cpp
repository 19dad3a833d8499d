#include <numeric>
#include <set>

#include <nlohmann/json.hpp>

#include "corpora/random.hpp"
#include "harness/measure/oracles/edge_cases.hpp"
#include "harness/measure/oracles/positions.hpp"
#include "harness/runtimes/modules.hpp"

namespace locbench {
namespace {

/// Writes items as the records of scripts/locbench_probes/front_end.mjs. The text there has no
/// byte-order mark, and its offsets count UTF-16 units.
class RecordWriter {
 public:
  explicit RecordWriter(std::string_view whole)
      : positions_(whole, Encoding::utf16), units_(whole.size() + 1) {
    const size_t mark = whole.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    text = whole.substr(mark);
    for (size_t at = mark; at < whole.size(); ++at) {
      const auto byte = static_cast<unsigned char>(whole[at]);
      units_[at + 1] = units_[at] + (byte >= 0xF0 ? 2 : (byte & 0xC0) == 0x80 ? 0 : 1);
      if (byte == '\n' || (byte == '\r' && !whole.substr(at + 1).starts_with('\n'))) {
        line_starts.push_back(units_[at + 1]);
      }
    }
  }

  void add(std::vector<int64_t>& records, uint16_t kind, uint32_t children, Span span,
           bool synthetic) const {
    const auto [start, end] = positions_.range(span);
    records.insert(records.end(),
                   {kind, children, units_[raw(span.start)], units_[raw(span.end)],
                    synthetic ? -1 : int64_t{raw(start.line)}, synthetic ? 0 : raw(start.column),
                    raw(end.line), raw(end.column)});
  }

  std::string_view text;
  std::vector<uint32_t> line_starts{0};

 private:
  PositionTable positions_;
  std::vector<uint32_t> units_;
};

/// With its first `token_count` tokens, the nodes within those, and a root.
nlohmann::json file_json(const SourceFile& file, size_t token_count, uint64_t& items) {
  const bool is_whole = token_count == file.tokens.size();
  const Offset end =
      is_whole ? Offset(file.text.view().size()) : file.tokens[token_count - 1].span.end;
  const RecordWriter writer(file.text.view().substr(0, raw(end)));
  std::vector<int64_t> tokens;
  for (const TokenRecord& token : std::span(file.tokens).first(token_count)) {
    writer.add(tokens, token.kind, 0, token.span, token.synthetic);
  }
  std::vector<int64_t> nodes;
  // The ordinals of the nodes that have no parent yet.
  std::vector<uint32_t> open;
  uint32_t ordinal = 0;
  for (; ordinal < file.nodes.size() && file.nodes[ordinal].span.end <= end; ++ordinal) {
    const NodeRecord& node = file.nodes[ordinal];
    const auto first_child = std::ranges::lower_bound(open, ordinal - node.descendants);
    writer.add(nodes, node.kind, open.end() - first_child, node.span, node.synthetic);
    open.erase(first_child, open.end());
    open.push_back(ordinal);
  }
  if (ordinal < file.nodes.size()) {
    writer.add(nodes, file.nodes.back().kind, open.size(), {Offset{}, end}, false);
    ++ordinal;
  }
  items += token_count + ordinal;
  return {{"uri", file.uri},
          {"text", writer.text},
          {"lineStarts", writer.line_starts},
          {"tokens", tokens},
          {"nodes", nodes}};
}

}  // namespace

nlohmann::json module_files(const Corpus& corpus, uint64_t most_items, uint64_t seed,
                            uint64_t& items) {
  std::vector<size_t> order(corpus.files.size());
  std::iota(order.begin(), order.end(), 0);
  Random random(seed);
  for (size_t left = order.size(); left > 1; --left) {
    std::swap(order[left - 1], order[random.below(left)]);
  }
  nlohmann::json files = nlohmann::json::array();
  for (size_t at = 0; at < order.size() && items < most_items; ++at) {
    const SourceFile& file = corpus.files[order[at]];
    const uint64_t room =
        (most_items - items) * file.tokens.size() / (file.tokens.size() + file.nodes.size());
    files.push_back(file_json(file, std::min(file.tokens.size(), room + 1), items));
  }
  return files;
}

nlohmann::json module_edge_cases() {
  // The seeded cases have hundreds, for the packed layouts of C++.
  constexpr size_t most_files = 24;
  nlohmann::json cases = nlohmann::json::array();
  for (const EdgeCase& edge : edge_cases()) {
    nlohmann::json files = nlohmann::json::array();
    // A case repeats its files for each encoding.
    std::set<std::string> seen;
    edge.each([&](const Corpus& corpus, const HostSettings& /*settings*/) {
      for (const SourceFile& file : corpus.files) {
        uint64_t items = 0;
        if (files.size() == most_files || !seen.emplace(file.text.view()).second) continue;
        files.push_back(file_json(file, file.tokens.size(), items));
      }
    });
    cases.push_back({{"name", "the edge case of " + std::string(edge.name)}, {"files", files}});
  }
  return cases;
}

}  // namespace locbench
