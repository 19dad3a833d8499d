#include "harness/studies/retention/ownership_graph.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "harness/heap/dominators.hpp"

namespace locbench {
namespace {

Graph graph_of(uint32_t nodes, const std::vector<std::pair<uint32_t, uint32_t>>& edges) {
  Graph graph{std::vector<uint32_t>(nodes + 1), std::vector<uint32_t>(edges.size())};
  for (const auto& edge : edges) ++graph.firsts[edge.first];
  std::partial_sum(graph.firsts.begin(), graph.firsts.end(), graph.firsts.begin());
  for (const auto& [from, to] : edges) graph.targets[--graph.firsts[from]] = to;
  return graph;
}

/// The owners of one path, and the longer paths.
struct Branch {
  OwnershipGraph::Owner owner;
  std::map<std::string_view, uint32_t> below;
};

std::vector<OwnershipGraph::Owner> in_order(const std::vector<Branch>& branches) {
  std::vector<OwnershipGraph::Owner> owners;
  for (std::vector<uint32_t> stack{0}; !stack.empty();) {
    const uint32_t place = stack.back();
    stack.pop_back();
    if (place != 0) owners.push_back(branches[place].owner);
    const auto siblings = std::ssize(stack);
    for (const auto& entry : branches[place].below) stack.push_back(entry.second);
    std::ranges::stable_sort(stack.begin() + siblings, stack.end(), {},
                             [&](uint32_t one) { return branches[one].owner.retained_bytes; });
  }
  return owners;
}

}  // namespace

void OwnershipGraph::Owner::free() const {
  destroy(object);
  operator delete(const_cast<void*>(block));
}

OwnershipGraph::OwnershipGraph(std::vector<LiveBlock> blocks)
    : blocks_(std::move(blocks)), nodes_(blocks_.size() + 1), reached_(nodes_) {}

Lister OwnershipGraph::root() { return {*this, 0}; }

OwnershipGraph::Id OwnershipGraph::reach(Id holder, const void* address) {
  const auto* byte = static_cast<const std::byte*>(address);
  const auto after = std::ranges::upper_bound(blocks_, byte, {}, &LiveBlock::start);
  if (after == blocks_.begin() || byte >= after[-1].start + std::max<uint64_t>(after[-1].size, 1)) {
    return 0;
  }
  const auto block = static_cast<Id>(after - blocks_.begin());
  edges_.emplace_back(holder, block);
  if (reached_[block]) return 0;
  reached_[block] = true;
  return block;
}

OwnershipGraph::Id OwnershipGraph::add_member(Id holder) {
  edges_.emplace_back(holder, nodes_);
  return nodes_++;
}

OwnershipGraph::Tree OwnershipGraph::tree() {
  while (!pending_.empty()) {
    const Pending next = pending_.back();
    pending_.pop_back();
    next.list({*this, next.node}, next.object);
  }
  Tree tree;
  ByteCounts bytes;
  bytes.resize(nodes_);
  for (Id block = 1; block <= blocks_.size(); ++block) {
    bytes.set(block, blocks_[block - 1].size);
    if (!reached_[block]) tree.unlisted_bytes += static_cast<int64_t>(bytes[block]);
  }
  DominatorTree dominators(graph_of(nodes_, std::exchange(edges_, {})));
  dominators.find_owners(bytes);
  bytes = std::move(dominators.retained);

  std::vector<const Label*> label_of(nodes_);
  for (const Label& label : labels_) label_of[label.node] = &label;
  std::vector<Branch> branches(1);
  std::vector<uint32_t> branch_of(nodes_);
  for (const Id node : dominators.preorder) {
    const uint32_t above = branch_of[node] = branch_of[dominators.owner[node]];
    const Label* label = label_of[node];
    if (label == nullptr) continue;
    const uint32_t place = branch_of[node] =
        branches[above].below.try_emplace(label->text, branches.size()).first->second;
    if (place == branches.size()) {
      branches.push_back({{above == 0 ? "" : branches[above].owner.path + " > "}});
      branches.back().owner.path += label->text;
    }
    Owner& owner = branches[place].owner;
    const auto retained = static_cast<int64_t>(bytes[node]);
    ++owner.count;
    owner.retained_bytes += retained;
    if (retained <= owner.most_bytes) continue;
    owner.most_bytes = retained;
    owner.object = label->object;
    owner.destroy = label->destroy;
    owner.block = node <= blocks_.size() ? blocks_[node - 1].start : nullptr;
  }
  tree.owners = in_order(branches);
  return tree;
}

}  // namespace locbench
