// The queries of the `children` study, and a layout's timed loop and single answer.
#pragma once

#include "harness/measure/subjects/built_layout.hpp"

namespace locbench {

inline constexpr std::string_view children_study = "children";

enum class ChildQuery : uint8_t {
  node,   ///< The location of the node `item`. It is checked, and not timed.
  child,  ///< The location of its child named `argument`.
};

class ChildrenInstance : public LayoutInstance {
 public:
  /// The checksum of at most `count` answers.
  virtual uint64_t run(ChildQuery kind, std::span<const Query> queries, uint32_t count) const = 0;

  /// With no more at hand than the layout declares that it needs.
  virtual Location answer(ChildQuery kind, const Query& query) const = 0;
};

template <ChildrenLayout L>
class ChildrenInstanceOf final : public BuiltLayout<L, ChildrenInstance> {
 public:
  using BuiltLayout<L, ChildrenInstance>::BuiltLayout;

  [[gnu::flatten]] uint64_t run(ChildQuery /*kind*/, std::span<const Query> queries,
                                uint32_t count) const override {
    const HostFile<L>* hosts = this->hosts_.data();
    uint64_t sum = 0;
    for (const Query& query : first_of(queries, count)) {
      const HostFile<L>& host = hosts[query.file];
      const NodeId id{query.item};
      sum += fold(this->store_.child(host[id], id, host, static_cast<ChildName>(query.argument)));
    }
    return sum;
  }

  Location answer(ChildQuery kind, const Query& query) const override {
    const NodeId id{query.item};
    const auto& item = this->hosts_[query.file][id];
    const HostFile<L>& host = this->declared(query);
    if (kind == ChildQuery::node) return this->store_.locate(item, this->declared(id), host);
    return this->store_.child(item, this->declared(id), host,
                              static_cast<ChildName>(query.argument));
  }
};

}  // namespace locbench
