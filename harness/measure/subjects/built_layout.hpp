// A layout's store and a host file for each file of a job: what the studies of layouts share.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/measure/subjects/feed.hpp"

namespace locbench {

/// Builds all files in two stages, so that each has a clock. Each returns a checksum.
class StagedBuild : public Instance {
 public:
  virtual uint64_t lex() = 0;
  virtual uint64_t parse() = 0;
};

/// What a built layout can tell about itself.
struct ItemCounts {
  /// The bytes that lie in the host's items.
  int64_t payload_bytes = 0;
  int64_t pointer_bytes = 0;
  int64_t padding_bytes = 0;
  /// Items that took the layout's overflow path, if it counts them.
  std::optional<uint64_t> overflows;
};

class LayoutInstance : public StagedBuild {
 public:
  /// Builds one file, and returns a checksum. An earlier parse is dropped once the new one stands.
  virtual uint64_t build(uint32_t file) = 0;
  virtual ItemCounts item_counts() const = 0;
  /// Asks about each file once, so that the tables that a layout builds on first use exist.
  void build_all_lazy_tables(const Job& job) const {
    for (uint32_t file = 0; file < job.files.size(); ++file) build_lazy_tables(file);
  }
  virtual void build_lazy_tables(uint32_t file) const = 0;
  /// Frees a file's items, and keeps the rest. Nothing may be asked about that file afterwards.
  virtual void release_items(uint32_t file) = 0;

  uint64_t build_all(const Job& job) {
    uint64_t sum = 0;
    for (uint32_t file = 0; file < job.files.size(); ++file) sum += build(file);
    return sum;
  }
};

template <Buildable L, std::derived_from<LayoutInstance> Interface>
class BuiltLayout : public Interface {
 public:
  explicit BuiltLayout(const Job& job) : job_(job), hosts_(job.files.size()) {}

  ~BuiltLayout() override {
    for (HostFile<L>& host : hosts_) drop(host);
  }

  uint64_t build(uint32_t file) override { return build_version(file, *job_.files[file], job_); }

  uint64_t lex() final {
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

  uint64_t parse() final {
    uint64_t sum = 0;
    for (size_t file = 0; file < hosts_.size(); ++file) {
      if (auto& build = staged_[file]) sum += feed_nodes(*build, *job_.files[file], job_);
      staged_[file].reset();
    }
    staged_.reset();
    return sum;
  }

  void build_lazy_tables(uint32_t file) const final {
    [[maybe_unused]] const HostFile<L>& host = hosts_[file];
    if constexpr (part::cursor<L>) std::ignore = store_.cursor(Position{}, host);
    if constexpr (part::locate<L, NodeId>)
      std::ignore = store_.locate(host[host.root()], host.root(), host);
  }

  void release_items(uint32_t file) final { FileEdit<L>(hosts_[file]).release_items(); }

  ItemCounts item_counts() const final {
    ItemCounts counts;
    const bool has_tokens = job_.settings.keeps_tokens || L::about.needs.tokens;
    for (const SourceFile* file : job_.files) {
      tally<typename HostFile<L>::Tokens, typename L::Token>(
          L::about.token, has_tokens ? std::ssize(file->tokens) : 0, counts);
      tally<typename HostFile<L>::Nodes, typename L::Node>(L::about.node, std::ssize(file->nodes),
                                                           counts);
    }
    if constexpr (requires { store_.overflows(); }) counts.overflows = store_.overflows();
    return counts;
  }

 protected:
  /// A version of a file has that file's URI.
  Source source_of_version(uint32_t file, const SourceFile& version) const {
    Source source = source_of(version, job_.settings);
    source.uri = &job_.files[file]->uri;
    return source;
  }

  /// `job` says whether the version is parsed or replayed.
  uint64_t build_version(uint32_t file, const SourceFile& version, const Job& job) {
    HostFile<L> fresh;
    FileBuild<L> build(store_, source_of_version(file, version), plan_of(version, job.settings),
                       fresh);
    const uint64_t lexed = feed_tokens(build, version, job);
    const uint64_t parsed = feed_nodes(build, version, job);
    drop(hosts_[file]);
    hosts_[file] = std::move(fresh);
    return lexed + parsed;
  }

  /// The item's ordinal, or 0 for a layout that says it needs none.
  template <class Id>
  Id declared(Id id) const {
    return L::about.needs.ordinal || job_.settings.gives_ordinal ? id : Id{};
  }

  /// The item's file, or an empty one for a layout that says it needs nothing of it.
  const HostFile<L>& declared(const Query& query) const {
    constexpr Needs needs = L::about.needs;
    const bool given = needs.file || needs.tokens || needs.tree || job_.settings.gives_file;
    return given ? hosts_[query.file] : empty_file;
  }

  /// Where the shape declares no slot, all that is embedded is payload.
  template <class Items, class Embedded>
  void tally(const Shape& shape, int64_t items, ItemCounts& counts) const {
    const bool boxed = job_.settings.storage == ItemStorage::objects;
    const size_t held = std::is_empty_v<Embedded> ? 0 : sizeof(Embedded);
    const size_t slots = shape.embedded.bytes() > 0 ? std::min(shape.embedded.bytes(), held) : held;
    const size_t pointers = std::min(shape.embedded.pointers * sizeof(void*), slots);
    const size_t payload =
        slots - pointers + (boxed && L::about.needs.ordinal ? sizeof(uint32_t) : 0);
    const size_t size = boxed ? sizeof(typename Items::Object) - sizeof(ObjectHeader)
                              : sizeof(typename Items::Value);
    counts.payload_bytes += items * static_cast<int64_t>(payload);
    counts.pointer_bytes += items * static_cast<int64_t>(pointers);
    counts.padding_bytes +=
        items * static_cast<int64_t>(size - sizeof(HostToken) - payload - pointers);
  }

  static inline const HostFile<L> empty_file{};

  void drop(HostFile<L>& host) {
    if (host.uri() != nullptr) drop_file(store_, host);
  }

  Job job_;
  [[no_unique_address]] L store_{};
  std::vector<HostFile<L>> hosts_;
  std::unique_ptr<std::optional<FileBuild<L>>[]> staged_;
};

}  // namespace locbench
