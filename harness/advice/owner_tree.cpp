#include "harness/advice/owner_tree.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace locbench {
namespace {

constexpr std::string_view between_owners = " > ";
constexpr double nearly_all = 0.9;
constexpr size_t longest_chain = 3;
constexpr size_t deepest_line = 64;

struct OwnerGroup {
  std::string label;
  int64_t objects = 0;
  int64_t bytes = 0;
  int64_t location_bytes = 0;
  std::vector<OwnerGroup> below;
};

/// Without an element's index, and without the number that tells equal labels apart.
std::string general_label(std::string label) {
  const auto digits_end = [&](size_t from) { return label.find_first_not_of("0123456789", from); };
  if (const size_t mark = label.rfind(" #");
      mark != std::string::npos && digits_end(mark + 2) == std::string::npos)
    label.erase(mark);
  if (const size_t end = digits_end(1);
      label.starts_with('[') && end != std::string::npos && label[end] == ']')
    label.erase(1, end - 1);
  return label;
}

std::string counted_label(const OwnerGroup& group, int64_t above) {
  return group.objects > above ? fmt::format("{} (the {} largest)", group.label, group.objects)
                               : group.label;
}

void add_owner_lines(OwnerGroup& group, int depth, std::vector<OwnerLine>& lines) {
  std::ranges::stable_sort(group.below, std::greater(), &OwnerGroup::bytes);
  for (OwnerGroup& first : group.below) {
    std::vector<std::string> chain{counted_label(first, 1)};
    OwnerGroup* last = &first;
    while (last->below.size() == 1 && per(last->below[0].bytes, last->bytes) >= nearly_all) {
      chain.push_back(counted_label(last->below[0], last->objects));
      last = last->below.data();
    }
    if (chain.size() > longest_chain) chain = {chain.front(), "...", chain.back()};
    lines.push_back({depth, fmt::format("{}", fmt::join(chain, between_owners)), first.bytes,
                     first.location_bytes});
    add_owner_lines(*last, depth + 1, lines);
  }
}

}  // namespace

std::vector<OwnerLine> owner_tree(std::span<const Row> rows, const std::string& heap) {
  OwnerGroup root;
  // Rows are in preorder. A label may have the separator in it, so paths are never split.
  std::vector<std::pair<std::string, OwnerGroup*>> open{{"", &root}};
  for (const Row& row : rows) {
    if (row.study != "heap" || row.corpus != heap || row.subject != "heap" || !row.usable() ||
        !row.variant.contains("owner"))
      continue;
    const std::string& path = row.variant.at("owner");
    while (!path.starts_with(open.back().first)) open.pop_back();
    if (open.size() > deepest_line) continue;
    const std::string label = general_label(path.substr(open.back().first.size()));
    std::vector<OwnerGroup>& siblings = open.back().second->below;
    const auto same = std::ranges::find(siblings, label, &OwnerGroup::label);
    OwnerGroup& group = same != siblings.end() ? *same : siblings.emplace_back(label);
    ++group.objects;
    group.bytes += std::llround(row.figure->value);
    group.location_bytes += row.number("location_bytes");
    open.emplace_back(path + std::string(between_owners), &group);
  }
  std::vector<OwnerLine> lines;
  add_owner_lines(root, 0, lines);
  return lines;
}

}  // namespace locbench
