// Hash-consed type nodes in one array of words. A node's id is the place of its first word.
//
//   | kind 16 | named 1 | arity 15 | name 32 | start 32 | end 32 | child 32 | child 32 | ...
//
// A node without a name has no word for it, and the span is there only if it is part of the key. An
// arity of 32,767 or more stands in a word of its own, after the first.
#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "layouts/host.hpp"
#include "layouts/parts/hashed_ids.hpp"
#include "layouts/types/contract.hpp"
#include "layouts/types/names.hpp"

namespace locbench {

template <class Names, bool Located>
class NodeTable {
 public:
  using Ids = std::span<const uint32_t>;
  static constexpr uint32_t unnamed = std::numeric_limits<uint32_t>::max();

  struct Node {
    uint16_t kind = 0;
    /// The interned name, or the place of the node's own string.
    uint32_t name = unnamed;
    Span span;
    Ids children;
  };

  Node operator[](uint32_t id) const {
    const uint32_t* word = &words_[id];
    const uint32_t head = *word++;
    const uint32_t arity = head >> 17 == wide ? *word++ : head >> 17;
    Node node{static_cast<uint16_t>(head), (head >> 16 & 1) != 0 ? *word++ : unnamed};
    if constexpr (Located) node.span = {Offset{word[0]}, Offset{word[1]}};
    node.children = {word + (Located ? 2 : 0), arity};
    return node;
  }

  std::string_view spelling(const Node& node, const Names& names) const {
    if (node.name == unnamed) return {};
    if constexpr (Names::interned) {
      return names.view(node.name);
    } else {
      return strings_[node.name];
    }
  }

  /// Calls `visit` with each id, children before their parents.
  void for_each(auto visit) const {
    for (uint32_t id = 0; id < words_.size();) {
      visit(id);
      const Ids children = (*this)[id].children;
      id = children.data() + children.size() - words_.data();
    }
  }

  /// The id of the one node that is like this.
  uint32_t intern(const TypeRecord& record, Ids children, Names& names) {
    const auto hash_of = [&](uint32_t id) {
      const Node node = (*this)[id];
      return hash(node, spelling(node, names));
    };
    if (index_.empty()) for_each([&](uint32_t id) { index_.add(id, hash_of); });
    Node wanted{record.kind, unnamed, Located ? record.span : Span{}, children};
    const auto matches = [&](uint32_t id) {
      const Node node = (*this)[id];
      return node.kind == wanted.kind && node.span == wanted.span &&
             std::ranges::equal(node.children, children) && spelling(node, names) == record.name;
    };
    const auto make = [&] {
      if (!record.name.empty()) wanted.name = keep(names.add(record.name));
      return append(wanted);
    };
    return index_.find_or_add(hash(wanted, record.name), matches, make, hash_of);
  }

  /// What a node's `name` is to hold.
  uint32_t keep(typename Names::Name name) {
    if constexpr (Names::interned) {
      return name;
    } else {
      strings_.push_back(std::move(name));
      return strings_.size() - 1;
    }
  }

  /// Adds a node that is like no other, to a table that is new or sealed.
  uint32_t append(const Node& node) {
    const size_t id = words_.size();
    const size_t arity = node.children.size();
    if (id + arity + 5 >= unnamed) refuse_input("a table of types takes more than 16 GB");
    words_.push_back(node.kind | (node.name != unnamed ? 1 << 16 : 0) |
                     std::min<size_t>(arity, wide) << 17);
    if (arity >= wide) words_.push_back(arity);
    if (node.name != unnamed) words_.push_back(node.name);
    if constexpr (Located) words_.insert(words_.end(), {raw(node.span.start), raw(node.span.end)});
    words_.insert(words_.end(), node.children.begin(), node.children.end());
    return id;
  }

  /// Frees the hash set, which the next `intern` builds again.
  void seal() {
    index_ = {};
    words_.shrink_to_fit();
    if constexpr (!Names::interned) strings_.shrink_to_fit();
  }

 private:
  static constexpr uint32_t wide = (1 << 15) - 1;

  static uint64_t hash(const Node& node, std::string_view spelling) {
    uint64_t sum = spelling.empty() ? 0 : std::hash<std::string_view>()(spelling);
    const auto mix = [&](uint64_t part) { sum = (sum ^ sum >> 29 ^ part) * 0xBF58476D1CE4E5B9; };
    mix(node.kind);
    if constexpr (Located) mix(uint64_t{raw(node.span.start)} << 32 | raw(node.span.end));
    for (const uint32_t child : node.children) mix(child);
    return sum ^ sum >> 32;
  }

  std::vector<uint32_t> words_;
  [[no_unique_address]] std::conditional_t<Names::interned, Nothing, std::vector<std::string>>
      strings_;
  HashedIds index_;
};

}  // namespace locbench
