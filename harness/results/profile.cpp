#include <algorithm>
#include <bit>

#include "harness/results/results.hpp"

namespace locbench {
namespace {

void count(Profile::Histogram& histogram, uint64_t value) {
  ++histogram[std::min<uint64_t>(value, histogram.size() - 1)];
}

/// A final line end starts no further line.
void add_lines(const SourceFile& file, Profile& profile) {
  const std::string_view text = file.text.view();
  auto token = file.tokens.begin();
  for (size_t start = byte_order_mark_size(text); start < text.size();) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    profile.longest_line = std::max<uint64_t>(profile.longest_line, end - start);
    start = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
    uint64_t tokens = 0;
    for (; token != file.tokens.end() && raw(token->span.start) < start; ++token) {
      tokens += token->synthetic ? 0 : 1;
    }
    count(profile.tokens_per_line, tokens);
  }
  profile.non_ascii_bytes += std::ranges::count_if(text, [](uint8_t byte) { return byte >= 0x80; });
}

void add_tree(const SourceFile& file, Profile& profile) {
  struct Ancestor {
    size_t first;
    uint64_t children = 0;
  };
  std::vector<Ancestor> path;
  const auto leave = [&] {
    count(profile.children, path.back().children);
    path.pop_back();
  };
  for (size_t node = file.nodes.size(); node-- > 0;) {
    while (!path.empty() && node < path.back().first) leave();
    if (!path.empty()) ++path.back().children;
    count(profile.depths, path.size());
    profile.deepest = std::max<uint64_t>(profile.deepest, path.size());
    path.push_back({node - file.nodes[node].descendants});
  }
  while (!path.empty()) leave();
}

void add_widths(const auto& items, Profile::Histogram& widths) {
  for (const auto& item : items) {
    if (!item.synthetic) count(widths, std::bit_width(item.span.width()));
  }
}

}  // namespace

Profile profile_of(const Corpus& corpus) {
  Profile profile;
  for (const SourceFile& file : corpus.files) {
    add_lines(file, profile);
    add_tree(file, profile);
    add_widths(file.tokens, profile.token_widths);
    add_widths(file.nodes, profile.node_widths);
  }
  return profile;
}

}  // namespace locbench
