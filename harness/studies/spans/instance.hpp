// The queries of the `spans` study, and a span layout's timed loop and single answer for each.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "harness/measure/subjects/built_layout.hpp"
#include "harness/studies/spans/offset_recovery.hpp"
#include "layouts/walk.hpp"

namespace locbench {

inline constexpr std::string_view spans_study = "spans";

enum class SpanQuery : uint8_t {
  ordered,   ///< The locations of `argument` items from `item`, through a walker.
  random,    ///< The location of `item`.
  chained,   ///< The same, once the last answer is in.
  offsets,   ///< The byte offsets of `item`. `argument` is its file's TextFacts.
  resolve,   ///< A cursor for `position`, which is kept.
  contains,  ///< The side of `item` from that cursor.
  hover,     ///< The innermost node at `position`.
};

/// Every call that returns a number returns a checksum.
class SpanInstance : public LayoutInstance {
 public:
  /// Visits every node, as a pass that needs no location does.
  virtual uint64_t walk() const = 0;

  /// Answers until `count` answers are given or the queries run out. `contains` uses the cursors of
  /// the last `resolve`, which must have had the same queries.
  virtual uint64_t run(SpanQuery kind, std::span<const Query> queries, uint32_t count) = 0;

  /// Answers one query, with no more at hand than the layout declares that it needs. `offsets` is
  /// only for a layout that needs no OffsetRecovery in that file.
  virtual void answer(SpanQuery kind, const Query& query, std::span<Answer> answers) const = 0;

  /// Builds a file from the records of another version of it, which outlives that parse.
  virtual void replay(uint32_t file, const SourceFile& version) = 0;

  /// Brings a file's parse up to the version after a keystroke: in place if the layout can do that,
  /// and else by a replay. Neither lexes or parses.
  virtual void edit(uint32_t file, const SourceFile& version, const TokenEdit& edit) = 0;
};

/// Calls `use` with the item as a TokenId or a NodeId. Batches keep one kind for many queries, so
/// the branch is predicted.
auto with_id(const Query& query, uint32_t item, auto use) {
  return query.is_node ? use(NodeId{item}) : use(TokenId{item});
}

/// In bytes, from a layout that needs no OffsetRecovery in this file.
template <Layout L>
std::optional<Span> stored_offsets(const L& store, const auto& item, auto id,
                                   const HostFile<L>& host, TextFacts text) {
  const uint32_t first = text.first_column;
  if constexpr (HasOffsets<L>) {
    if (const std::optional<Span> span = store.offsets(item, id, host)) {
      return Span{std::max(span->start, Offset{first}), std::max(span->end, Offset{first})};
    }
  } else if constexpr (HasUnitOffsets<L>) {
    if (const std::optional<Span> span = store.unit_offsets(item, id, host)) {
      return Span{Offset{first + raw(span->start)}, Offset{first + raw(span->end)}};
    }
  }
  return std::nullopt;
}

inline uint32_t hover_number(std::optional<NodeId> node) { return node ? raw(*node) + 1 : 0; }

/// A caller has just read the item that it asks about, so each query about an item adds that item's
/// kind to the checksum. Otherwise a layout that embeds nothing would be spared a cache miss that
/// its compiler still has.
template <Layout L>
struct SpanLoops {
  using Queries = std::span<const Query>;

  const L& store;
  const HostFile<L>* hosts;

  [[gnu::flatten, gnu::noinline]] uint64_t ordered(Queries runs, uint32_t count) const {
    uint64_t sum = 0;
    for (const Query& run : runs) {
      const uint32_t length = std::min<uint32_t>(run.argument, count);
      count -= length;
      if (length == 0) break;
      sum += with_id(run, run.item, [&]<class Id>(Id first) {
        uint64_t part = 0;
        const HostFile<L>& host = hosts[run.file];
        Walk<L> walk(store, host);
        for (uint32_t i = 0; i < length; ++i) {
          const Id id{raw(first) + i};
          part += host.fixed(id).kind + fold(walk.locate(id));
        }
        return part;
      });
    }
    return sum;
  }

  template <bool Chained>
  [[gnu::flatten, gnu::noinline]] uint64_t lone(Queries queries) const {
    const uint32_t zero = Chained ? hidden_zero() : 0;
    uint64_t sum = 0;
    for (const Query& query : queries) {
      const uint32_t wait = sum & zero;
      const HostFile<L>& host = hosts[query.file + wait];
      sum += with_id(query, query.item + wait, [&](auto id) {
        return host.fixed(id).kind + fold(store.locate(host[id], id, host));
      });
    }
    return sum;
  }

  /// `recovery` is null for a layout that has byte offsets.
  [[gnu::flatten, gnu::noinline]] uint64_t offsets(Queries queries,
                                                   OffsetRecovery* recovery) const {
    uint64_t sum = 0;
    for (const Query& query : queries) {
      const HostFile<L>& host = hosts[query.file];
      const TextFacts text = TextFacts::unpacked(query.argument);
      sum += with_id(query, query.item, [&](auto id) {
        const uint64_t kind = host.fixed(id).kind;
        if constexpr (!HasOffsets<L>) {
          if (text.must_recover(storage_of<L>().offsets)) {
            const Location location = store.locate(host[id], id, host);
            return kind + (location ? fold(recovery->span(query.file, location.range)) : 0);
          }
        }
        return kind + fold(stored_offsets(store, host[id], id, host, text));
      });
    }
    return sum;
  }

  [[gnu::flatten, gnu::noinline]] void resolve(Queries queries, auto* cursors) const {
    for (const Query& query : queries) *cursors++ = store.cursor(query.position, hosts[query.file]);
  }

  [[gnu::flatten, gnu::noinline]] uint64_t contains(Queries queries, const auto* cursors) const {
    uint64_t sum = 0;
    for (const Query& query : queries) {
      const HostFile<L>& host = hosts[query.file];
      sum += with_id(query, query.item, [&](auto id) {
        return host.fixed(id).kind + raw(store.side(host[id], id, host, *cursors));
      });
      ++cursors;
    }
    return sum;
  }

  [[gnu::flatten, gnu::noinline]] uint64_t hover(Queries queries) const {
    uint64_t sum = 0;
    for (const Query& query : queries) {
      sum += hover_number(Walk<L>(store, hosts[query.file]).hover(query.position));
    }
    return sum;
  }
};

namespace detail {
template <class L>
struct Cursors {
  using type = std::vector<Nothing>;
};
template <Layout L>
struct Cursors<L> {
  using type = std::vector<CursorOf<L>>;
};
}  // namespace detail

/// `none` is one too. It can't be queried, so that a scenario's time with it is the rest of the
/// work.
template <Buildable L>
class SpanInstanceOf final : public BuiltLayout<L, SpanInstance> {
 public:
  using BuiltLayout<L, SpanInstance>::BuiltLayout;

  uint64_t build(uint32_t file) override {
    if (recovery_) recovery_->forget(file);
    return BuiltLayout<L, SpanInstance>::build(file);
  }

  void replay(uint32_t file, const SourceFile& version) override {
    this->build_version(file, version, {this->job_.files, this->job_.settings});
  }

  void edit(uint32_t file, const SourceFile& version, const TokenEdit& edit) override {
    if constexpr (part::edit<L>) {
      FileEdit<L> parse(this->hosts_[file]);
      if (this->store_.edit(parse, this->source_of_version(file, version), edit)) return;
    }
    replay(file, version);
  }

  uint64_t walk() const override {
    uint64_t sum = 0;
    for (const HostFile<L>& host : this->hosts_) {
      for (uint32_t node = 0; node < host.node_count(); ++node) {
        sum += host.fixed(NodeId{node}).kind;
      }
    }
    return sum;
  }

  uint64_t run(SpanQuery kind, std::span<const Query> queries, uint32_t count) override {
    if constexpr (Layout<L>) {
      const SpanLoops<L> loops{this->store_, this->hosts_.data()};
      queries = first_of(queries, count);
      switch (kind) {
        case SpanQuery::ordered:
          return loops.ordered(queries, count);
        case SpanQuery::random:
          return loops.template lone<false>(queries);
        case SpanQuery::chained:
          return loops.template lone<true>(queries);
        case SpanQuery::offsets:
          if (!HasOffsets<L> && !recovery_)
            recovery_ = std::make_unique<OffsetRecovery>(this->job_);
          return loops.offsets(queries, recovery_.get());
        case SpanQuery::hover:
          return loops.hover(queries);
        case SpanQuery::contains:
          return loops.contains(queries, cursors_.data());
        case SpanQuery::resolve:
          if (cursors_.size() < queries.size()) cursors_.resize(queries.size());
          loops.resolve(queries, cursors_.data());
      }
    }
    return 0;
  }

  void answer(SpanQuery kind, const Query& query, std::span<Answer> answers) const override {
    if constexpr (Layout<L>) {
      with_id(query, query.item, [&](auto id) { this->answer_about(kind, query, id, answers); });
    }
  }

 private:
  template <class Id>
  void answer_about(SpanQuery kind, const Query& query, Id id, std::span<Answer> answers) const {
    const L& store = this->store_;
    const HostFile<L>& host = this->hosts_[query.file];
    if (kind == SpanQuery::ordered) {
      Walk<L> walk(store, host);
      for (uint32_t i = 0; i < query.argument; ++i) answers[i] = {walk.locate(Id{raw(id) + i})};
    } else if (kind == SpanQuery::hover) {
      answers[0] = {.number = hover_number(Walk<L>(store, host).hover(query.position))};
    } else if (kind == SpanQuery::contains) {
      answers[0] = {.number =
                        raw(store.side(host[id], id, host, store.cursor(query.position, host)))};
    } else if (kind == SpanQuery::offsets) {
      answers[0] = {.span =
                        stored_offsets(store, host[id], this->declared(id), this->declared(query),
                                       TextFacts::unpacked(query.argument))};
    } else {
      answers[0] = {store.locate(host[id], this->declared(id), this->declared(query))};
    }
  }

  typename detail::Cursors<L>::type cursors_;
  std::unique_ptr<OffsetRecovery> recovery_;
};

}  // namespace locbench
