// A layout as a Contender: its store, and a host file for each file of the job.
#pragma once

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/contenders/feed.hpp"
#include "harness/contenders/layout_queries.hpp"

namespace locbench {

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

/// It is the same size for every layout, but for the store, which is charged to the layout.
template <Buildable L>
class LayoutContender final : public Contender {
 public:
  explicit LayoutContender(const Job& job) : job_(job), hosts_(job.files.size()) {}

  ~LayoutContender() override {
    for (HostFile<L>& host : hosts_) drop(host);
  }

  uint64_t build(uint32_t file) override {
    const SourceFile& source = *job_.files[file];
    HostFile<L> fresh;
    FileBuild<L> build(store_, source_of(source, job_.settings), plan_of(source, job_.settings),
                       fresh);
    const uint64_t lexed = feed_tokens(build, source, job_);
    const uint64_t parsed = feed_nodes(build, source, job_);
    drop(hosts_[file]);
    hosts_[file] = std::move(fresh);
    return lexed + parsed;
  }

  uint64_t lex() override {
    uint64_t sum = 0;
    staged_ = std::make_unique<std::optional<FileBuild<L>>[]>(hosts_.size());
    for (size_t file = 0; file < hosts_.size(); ++file) {
      const SourceFile& source = *job_.files[file];
      FileBuild<L>& build = staged_[file].emplace(store_, source_of(source, job_.settings),
                                                  plan_of(source, job_.settings), hosts_[file]);
      sum += feed_tokens(build, source, job_);
    }
    return sum;
  }

  uint64_t parse() override {
    uint64_t sum = 0;
    for (size_t file = 0; file < hosts_.size(); ++file) {
      if (auto& build = staged_[file]) sum += feed_nodes(*build, *job_.files[file], job_);
      staged_[file].reset();
    }
    staged_.reset();
    return sum;
  }

  uint64_t walk() const override {
    uint64_t sum = 0;
    for (const HostFile<L>& host : hosts_) {
      for (uint32_t node = 0; node < host.node_count(); ++node) {
        sum += host.fixed(NodeId{node}).kind;
      }
    }
    return sum;
  }

  uint64_t ask(Ask ask, std::span<const Query> queries, uint32_t count) override {
    [[maybe_unused]] const LayoutQueries<L> loops{store_, hosts_.data()};
    queries = queries.first(std::min<size_t>(count, queries.size()));
    if constexpr (Layout<L>) {
      if (ask == Ask::ordered) return loops.ordered(queries, count);
      if (ask == Ask::random) return loops.template lone<false>(queries);
      if (ask == Ask::chained) return loops.template lone<true>(queries);
      if (ask == Ask::hover) return loops.hover(queries);
      if (ask == Ask::contains) return loops.contains(queries, cursors_.data());
      if (ask == Ask::resolve) {
        if (cursors_.size() < queries.size()) cursors_.resize(queries.size());
        loops.resolve(queries, cursors_.data());
      }
    }
    if constexpr (ChildrenLayout<L>) {
      if (ask == Ask::child) return loops.child(queries);
    }
    return 0;
  }

  void answer(Ask ask, const Query& query, std::span<Answer> answers) const override {
    if constexpr (ChildrenLayout<L>) {
      const NodeId id{query.item};
      const auto& item = hosts_[query.file][id];
      if (ask == Ask::child) {
        answers[0] = {store_.child(item, declared(id), declared(query),
                                   static_cast<ChildName>(query.argument))};
        return;
      }
      if constexpr (!Layout<L>) answers[0] = {store_.locate(item, declared(id), declared(query))};
    }
    if constexpr (Layout<L>) {
      with_id(query, query.item, [&](auto id) { answer_about(ask, query, id, answers); });
    }
  }

  Census census() const override {
    Census census;
    for (const HostFile<L>& host : hosts_) {
      tally<typename HostFile<L>::Tokens, typename L::Token>(L::about.token, host.token_count(),
                                                             census);
      tally<typename HostFile<L>::Nodes, typename L::Node>(L::about.node, host.node_count(),
                                                           census);
    }
    if constexpr (requires { store_.overflows(); }) census.overflows = store_.overflows();
    return census;
  }

 private:
  void drop(HostFile<L>& host) {
    if (host.uri() != nullptr) drop_file(store_, host);
  }

  template <class Id>
  void answer_about(Ask ask, const Query& query, Id id, std::span<Answer> answers) const {
    const HostFile<L>& host = hosts_[query.file];
    if (ask == Ask::ordered) {
      Walk<L> walk(store_, host);
      for (uint32_t i = 0; i < query.argument; ++i) answers[i] = {walk.locate(Id{raw(id) + i})};
    } else if (ask == Ask::hover) {
      answers[0] = {.number = hover_number(Walk<L>(store_, host).hover(query.position))};
    } else if (ask == Ask::contains) {
      const Side side = store_.side(host[id], id, host, store_.cursor(query.position, host));
      answers[0] = {.number = raw(side)};
    } else {
      answers[0] = {store_.locate(host[id], declared(id), declared(query))};
    }
  }

  /// The item's ordinal, or 0 for a layout that says it needs none.
  template <class Id>
  static Id declared(Id id) {
    return L::about.needs.ordinal ? id : Id{};
  }

  /// The item's file, or an empty one for a layout that says it needs nothing of it.
  const HostFile<L>& declared(const Query& query) const {
    constexpr Needs needs = L::about.needs;
    return needs.file || needs.tokens || needs.tree ? hosts_[query.file] : empty_file;
  }

  /// Where the shape declares no slot, all that is embedded is payload.
  template <class Items, class Embedded>
  void tally(const Shape& shape, int64_t items, Census& census) const {
    const bool boxed = job_.settings.housing == Housing::objects;
    const size_t held = std::is_empty_v<Embedded> ? 0 : sizeof(Embedded);
    const size_t slots = shape.embedded.bytes() > 0 ? std::min(shape.embedded.bytes(), held) : held;
    const size_t pointers = std::min(shape.embedded.pointers * sizeof(void*), slots);
    const size_t payload =
        slots - pointers + (boxed && L::about.needs.ordinal ? sizeof(uint32_t) : 0);
    const size_t size = boxed ? sizeof(typename Items::Object) - sizeof(ObjectHeader)
                              : sizeof(typename Items::Value);
    census.payload_bytes += items * static_cast<int64_t>(payload);
    census.pointer_bytes += items * static_cast<int64_t>(pointers);
    census.padding_bytes +=
        items * static_cast<int64_t>(size - sizeof(HostToken) - payload - pointers);
  }

  static inline const HostFile<L> empty_file{};

  Job job_;
  [[no_unique_address]] L store_{};
  std::vector<HostFile<L>> hosts_;
  std::unique_ptr<std::optional<FileBuild<L>>[]> staged_;
  typename detail::Cursors<L>::type cursors_;
};

}  // namespace locbench
