// The host: the compiler that a layout lives in. Per file it has an array of tokens and an array of
// nodes in post-order. It knows nothing about position, so it neither hides nor lends a byte.
//
//   token  | kind 32 | symbol 32      | the layout's Token ... |
//   node   | kind 32 | descendants 32 | the layout's Node ...  |
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "layouts/records.hpp"

namespace locbench {

struct HostToken {
  uint32_t kind;
  uint32_t symbol;
};

struct HostNode {
  uint32_t kind;
  uint32_t descendants;
};

static_assert(sizeof(HostToken) == 8 && std::has_unique_object_representations_v<HostToken>);
static_assert(sizeof(HostNode) == 8 && std::has_unique_object_representations_v<HostNode>);

/// For a layout to embed or keep where it needs nothing. It takes no space.
struct Nothing {};

template <class Fixed, class Embedded>
struct Item {
  Item() = default;
  Item(Fixed own, Embedded&& location) : fixed(own), embedded(std::move(location)) {}

  Fixed fixed;
  [[no_unique_address]] Embedded embedded;

  auto owned() const { return std::tie(embedded); }
};

/// Whether items stand in their arrays, or are heap objects that the arrays point to.
enum class Housing : uint8_t { arrays, objects };
/// The same type, by the name that the harness uses.
using ItemStorage = Housing;

/// What every heap object of the host starts with, as a managed one does. It brings the bare object
/// to 24 bytes, which fill glibc's smallest chunk: a smaller one would lend a layout the rest.
struct ObjectHeader {
  const void* type = nullptr;
  uint64_t flags = 0;
};

/// One file's tokens or nodes, sized exactly. An item never moves once it is added.
///
/// An object doesn't know its place in the array, so it carries its ordinal if `Numbered`.
template <class Fixed, class Embedded, bool Numbered>
class Items {
 public:
  using Value = Item<Fixed, Embedded>;
  struct NumberedValue {
    ObjectHeader header;
    Value value;
    uint32_t ordinal;

    auto owned() const { return std::tie(value); }
  };
  struct PlainValue {
    ObjectHeader header;
    Value value;

    auto owned() const { return std::tie(value); }
  };
  using Object = std::conditional_t<Numbered, NumberedValue, PlainValue>;

  Items() = default;
  Items(ItemStorage storage, uint32_t count) : boxed_(storage == ItemStorage::objects) {
    if (boxed_) {
      objects_.reserve(count);
    } else {
      values_.reserve(count);
    }
  }

  uint32_t size() const { return static_cast<uint32_t>(boxed_ ? objects_.size() : values_.size()); }

  const Value& operator[](uint32_t ordinal) const {
    if (boxed_) [[unlikely]] {
      return objects_[ordinal]->value;
    }
    return values_[ordinal];
  }

  void add(Fixed fixed, Embedded embedded) {
    if (!boxed_) [[likely]] {
      values_.emplace_back(fixed, std::move(embedded));
    } else if constexpr (Numbered) {
      objects_.push_back(
          std::make_unique<Object>(Object{{}, {fixed, std::move(embedded)}, size()}));
    } else {
      objects_.push_back(std::make_unique<Object>(Object{{}, {fixed, std::move(embedded)}}));
    }
  }

  bool in_order() const { return in_order_; }
  void set_in_order(bool in_order) { in_order_ = in_order; }

  auto owned() const { return std::tie(values_, objects_); }

 private:
  bool boxed_ = false;
  bool in_order_ = true;
  std::vector<Value> values_;
  std::vector<std::unique_ptr<Object>> objects_;
};

namespace detail {
template <class L>
struct FileOf {
  using type = Nothing;
};
template <class L>
  requires requires { typename L::File; }
struct FileOf<L> {
  using type = typename L::File;
};
}  // namespace detail

/// What the layout keeps per parse of a file: its `File`, or Nothing.
template <class L>
using FileOf = typename detail::FileOf<L>::type;

template <class L>
class FileBuild;
template <class L>
class FileEdit;

/// One parsed file. A layout sees it through a const reference, always called `host`.
template <class L>
class HostFile {
 public:
  using Tokens = Items<HostToken, typename L::Token, L::about.needs.ordinal>;
  using Nodes = Items<HostNode, typename L::Node, L::about.needs.ordinal>;

  const Uri* uri() const { return uri_; }
  /// The layout's own record of this parse. It is empty until the builder has finished.
  const FileOf<L>& file() const { return file_; }

  uint32_t token_count() const { return tokens_.size(); }
  uint32_t node_count() const { return nodes_.size(); }
  bool has(TokenId id) const { return raw(id) < token_count(); }
  bool has(NodeId id) const { return raw(id) < node_count(); }
  NodeId root() const { return NodeId{nodes_.size() - 1}; }

  /// Whether the finished nodes are one tree in post-order, with siblings in source order.
  bool nodes_in_order() const { return nodes_.in_order(); }

  /// The embedded value.
  const typename L::Token& operator[](TokenId id) const { return tokens_[raw(id)].embedded; }
  const typename L::Node& operator[](NodeId id) const { return nodes_[raw(id)].embedded; }

  const HostToken& fixed(TokenId id) const { return tokens_[raw(id)].fixed; }
  const HostNode& fixed(NodeId id) const { return nodes_[raw(id)].fixed; }

  auto owned() const { return std::tie(tokens_, nodes_, file_); }

 private:
  friend class FileBuild<L>;
  friend class FileEdit<L>;

  const Uri* uri_ = nullptr;
  Tokens tokens_;
  Nodes nodes_;
  [[no_unique_address]] FileOf<L> file_{};
};

/// A finished parse, for a layout's `edit` to change in place.
template <class L>
class FileEdit {
 public:
  explicit FileEdit(HostFile<L>& host) : host_(&host) {}

  const HostFile<L>& host() const { return *host_; }
  FileOf<L>& file() { return host_->file_; }

  /// For the harness, and no part of the contract: frees the items and what they own.
  void release_items() {
    host_->tokens_ = {};
    host_->nodes_ = {};
  }

  // The host is not const, so neither are its items.
  typename L::Token& operator[](TokenId id) { return const_cast<typename L::Token&>(host()[id]); }
  typename L::Node& operator[](NodeId id) { return const_cast<typename L::Node&>(host()[id]); }

 private:
  HostFile<L>* host_;
};

/// A node's children from the last to the first, which is the way that post-order links them. Where
/// the nodes are not in post-order, it still gives only nodes before the parent.
template <class Host>
class Children {
 public:
  Children(const Host& host, NodeId parent)
      : Children(host, raw(parent), host.fixed(parent).descendants) {}
  /// The children of the node that is being recorded.
  Children(const Host& host, const NodeRecord& parent)
      : Children(host, host.node_count(), parent.descendants) {}

  Children begin() const { return *this; }
  std::default_sentinel_t end() const { return {}; }
  bool operator==(std::default_sentinel_t /*end*/) const { return after_ <= first_; }
  NodeId operator*() const { return NodeId(after_ - 1); }
  void operator++() { after_ -= int64_t{host_->fixed(**this).descendants} + 1; }

 private:
  Children(const Host& host, int64_t parent, int64_t descendants)
      : host_(&host), after_(parent), first_(std::max<int64_t>(parent - descendants, 0)) {}

  const Host* host_;
  int64_t after_;
  int64_t first_;
};

}  // namespace locbench
