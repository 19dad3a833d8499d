// Drives a layout's builder for one file, and fills the host with what it returns.
#pragma once

#include <cstdint>
#include <utility>

#include "layouts/contract.hpp"

namespace locbench {

/// The host is told how many items will come, so that its arrays are exact. The layout is not.
struct HostPlan {
  uint32_t tokens = 0;
  uint32_t nodes = 0;
  Housing housing = Housing::arrays;
};

template <class L>
class FileBuild {
 public:
  /// `host` is an empty file, and stays where it is until `finish`.
  FileBuild(L& store, const Source& source, const HostPlan& plan, HostFile<L>& host)
      : builder_(begin(store, source)), host_(&host), keeps_tokens_(source.keeps_tokens) {
    host.uri_ = source.uri;
    host.tokens_ = {plan.housing, plan.tokens};
    host.nodes_ = {plan.housing, plan.nodes};
  }

  void token(const TokenRecord& record) {
    const HostToken fixed{record.kind, record.symbol};
    if (!record.synthetic) [[likely]] {
      host_->tokens_.add(fixed, builder_.token(record));
    } else if constexpr (requires { builder_.synthetic(record); }) {
      host_->tokens_.add(fixed, builder_.synthetic(record));
    } else {
      host_->tokens_.add(fixed, {});
    }
  }

  void node(const NodeRecord& record) {
    const HostNode fixed{record.kind, record.descendants};
    const HostFile<L>& host = *host_;
    if (!record.synthetic) [[likely]] {
      note_order(record);
      host_->nodes_.add(fixed, builder_.node(record, host));
    } else if constexpr (requires { builder_.synthetic(record, host); }) {
      host_->nodes_.add(fixed, builder_.synthetic(record, host));
    } else {
      host_->nodes_.add(fixed, {});
    }
  }

  void finish() {
    const uint32_t nodes = host_->node_count();
    host_->nodes_.set_in_order(!out_of_order_ && nodes > 0 &&
                               host_->fixed(host_->root()).descendants == nodes - 1);
    if constexpr (part::finish<L>) host_->file_ = builder_.finish(std::as_const(*host_));
    if (!keeps_tokens_ && !L::about.needs.tokens) host_->tokens_ = {};
  }

 private:
  /// In post-order no node ends before the one before it. If it ends at the same place and is not
  /// empty, it is above that one.
  void note_order(const NodeRecord& node) {
    const bool is_above = node.descendants > std::exchange(descendants_, node.descendants);
    const uint64_t least_end = raw(std::exchange(node_end_, node.span.end)) +
                               uint64_t{!is_above && node.span.width() != 0};
    out_of_order_ |= raw(node.span.end) < least_end;
  }

  static typename L::Builder begin(L& store, const Source& source) {
    if constexpr (part::shared_builder<L>) {
      return typename L::Builder{store, source};
    } else {
      return typename L::Builder{source};
    }
  }

  typename L::Builder builder_;
  HostFile<L>* host_;
  bool keeps_tokens_;
  bool out_of_order_ = false;
  /// Of the last node that has a location.
  Offset node_end_{};
  uint32_t descendants_ = 0;
};

/// Frees a finished file and leaves it empty.
template <class L>
void drop_file(L& store, HostFile<L>& host) {
  if constexpr (requires { store.drop(std::as_const(host)); }) store.drop(std::as_const(host));
  host = {};
}

}  // namespace locbench
