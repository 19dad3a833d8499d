// The layout contract. A layout is a default-constructible type: one object of it is the store that
// all files share. docs/contract.md is the guide.
//
//   about                                static constexpr About
//   Token, Node                          what an item embeds; a value-initialised one is synthetic
//   File                      optional   what the host keeps for the layout per parse of a file
//
//   Builder{[store,] source}             begins a file
//     token(record) -> Token
//     node(record, host) -> Node
//     synthetic(record[, host]) optional for a layout that must count synthetic items too
//     finish(host) -> File    with File
//   drop(host)                optional   called before a file is destroyed
//
//   locate(item, id, host) -> Location
//   cursor(position, host) -> any default-constructible type
//   side(item, id, host, cursor) -> Side
//
//   offsets(item, id, host)   optional   -> std::optional<Span>, the item's bytes in its file
//   unit_offsets(item, id, host)  or     -> std::optional<Span>, in the columns' units
//   edit(parse, source, edit) optional   -> bool, whether it has updated the parse in place
//
//   Walker{store, host}       optional
//     locate(item, id, host)  optional   called with consecutive ordinals of one kind
//     hover(cursor, host)     optional   -> std::optional<NodeId>, the innermost node
//
// A struct inside a Token, a Node or a File that owns heap blocks may have `owned()`, which ties
// the members that do. Only the retention study's tree of owners asks.
//
// A layout of the `children` study locates no tokens and has no cursor. It has instead:
//
//   child(node, id, host, name) -> Location
#pragma once

#include <concepts>
#include <optional>
#include <type_traits>

#include "layouts/about.hpp"
#include "layouts/host.hpp"
#include "layouts/position.hpp"
#include "layouts/records.hpp"

namespace locbench {

/// What a layout that re-lexes asks of its template parameter.
template <class T>
concept RestartableLexer = requires(T lexer, const Language& language, TokenRecord& token) {
  T(language, std::string_view{}, Offset{}, LexerState{});
  { lexer.next(token) } -> std::same_as<bool>;
  /// The width of every token of this kind, or 0 if it varies.
  { T::fixed_width(language, token.kind) } -> std::same_as<uint32_t>;
};

namespace part {

template <class L>
concept about = std::same_as<std::remove_cvref_t<decltype(L::about)>, About>;

template <class T>
concept embeddable = std::default_initializable<T> && std::movable<T>;

template <class L>
concept embedded = embeddable<typename L::Token> && embeddable<typename L::Node>;

template <class L>
concept shared_builder =
    requires(L& store, const Source& source) { (typename L::Builder{store, source}); };

template <class L>
concept builder =
    shared_builder<L> || requires(const Source& source) { (typename L::Builder{source}); };

template <class L>
concept token = requires(typename L::Builder& builder, const TokenRecord& record) {
  { builder.token(record) } -> std::same_as<typename L::Token>;
};

template <class L>
concept node =
    requires(typename L::Builder& builder, const NodeRecord& record, const HostFile<L>& host) {
      { builder.node(record, host) } -> std::same_as<typename L::Node>;
    };

template <class L>
concept finish = requires(typename L::Builder& builder, const HostFile<L>& host) {
  { builder.finish(host) } -> std::same_as<FileOf<L>>;
};

template <class L>
concept file = embeddable<FileOf<L>> && (std::same_as<FileOf<L>, Nothing> || finish<L>);

template <class L, class Id>
concept locate = requires(const L& store, const HostFile<L>& host, Id id) {
  { store.locate(host[id], id, host) } -> std::same_as<Location>;
};

template <class L>
concept cursor = requires(const L& store, const HostFile<L>& host) {
  { store.cursor(Position{}, host) } -> std::semiregular;
};

template <class L, class Id>
concept side = requires(const L& store, const HostFile<L>& host, Id id) {
  { store.side(host[id], id, host, store.cursor(Position{}, host)) } -> std::same_as<Side>;
};

template <class L, class Id>
concept offsets = requires(const L& store, const HostFile<L>& host, Id id) {
  { store.offsets(host[id], id, host) } -> std::same_as<std::optional<Span>>;
};

template <class L, class Id>
concept unit_offsets = requires(const L& store, const HostFile<L>& host, Id id) {
  { store.unit_offsets(host[id], id, host) } -> std::same_as<std::optional<Span>>;
};

template <class L>
concept edit = requires(L& store, FileEdit<L>& parse, const Source& source, const TokenEdit& edit) {
  { store.edit(parse, source, edit) } -> std::same_as<bool>;
};

template <class L>
concept child = requires(const L& store, const HostFile<L>& host, NodeId id) {
  { store.child(host[id], id, host, ChildName{}) } -> std::same_as<Location>;
};

}  // namespace part

/// Can be built. `none` is no more than this.
template <class L>
concept Buildable = std::default_initializable<L> && part::about<L> && part::embedded<L> &&
                    part::builder<L> && part::token<L> && part::node<L> && part::file<L>;

template <class L>
concept Layout = Buildable<L> && part::locate<L, TokenId> && part::locate<L, NodeId> &&
                 part::cursor<L> && part::side<L, TokenId> && part::side<L, NodeId>;

template <class L>
concept ChildrenLayout = Buildable<L> && part::locate<L, NodeId> && part::child<L>;

/// Gives an item's byte offsets without the help of a line index of the caller's.
template <class L>
concept HasOffsets = part::offsets<L, TokenId> && part::offsets<L, NodeId>;

/// Gives offsets that count the columns' units, from the file's first column.
template <class L>
concept HasUnitOffsets = part::unit_offsets<L, TokenId> && part::unit_offsets<L, NodeId>;

/// Whether L is a Layout. If it is not, the compiler's first message names the part that it misses.
template <class L>
consteval bool check_layout() {
  static_assert(std::default_initializable<L>, "a layout needs a default constructor");
  static_assert(part::about<L>, "a layout needs `static constexpr locbench::About about`");
  static_assert(part::embedded<L>,
                "a layout needs the types `Token` and `Node`, default-constructible and movable");
  static_assert(part::builder<L>, "a layout needs a `Builder` that is made from a `const Source&`");
  if constexpr (part::about<L> && part::embedded<L> && part::builder<L>) {
    static_assert(part::token<L>, "a layout needs `Token Builder::token(const TokenRecord&)`");
    static_assert(part::node<L>, "a layout needs `Node Builder::node(const NodeRecord&, host)`");
    static_assert(part::file<L>,
                  "a layout needs `File Builder::finish(host)`, and a `File` that is "
                  "default-constructible and movable");
    static_assert(part::locate<L, TokenId> && part::locate<L, NodeId>,
                  "a layout needs `Location locate(item, id, host) const` for tokens and nodes");
    static_assert(part::cursor<L>, "a layout needs `cursor(Position, host) const`");
    static_assert(!part::cursor<L> || (part::side<L, TokenId> && part::side<L, NodeId>),
                  "a layout needs `Side side(item, id, host, cursor) const` for tokens and nodes");
  }
  return Layout<L>;
}

}  // namespace locbench
