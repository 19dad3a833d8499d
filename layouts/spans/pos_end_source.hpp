// pos-end-source: BrighterScript's proposal. Two offsets, and a pointer to a record that all items
// of one parse share.
//
//   item | pos 32 | end 32 | source 64 | -> SourceInfo | uri | line starts, 32 bits each |
//
// Offsets count the columns' units. A lone conversion is a binary search; a pass in order tries the
// last line first. A synthetic item has no source. Overridden locations stand in a side table.
//
// A collector would keep the record alive for any item that points to it. Here the parse owns it,
// and an item that must outlive its parse takes a share with `hold`, so that no other item pays for
// a reference count.
#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <utility>

#include "layouts/contract.hpp"
#include "layouts/parts/unit_offsets.hpp"

namespace locbench {

class PosEndSource : public UnitContainment {
 public:
  static constexpr Shape shape{
      .embedded = {.pointers = 1, .words = 2, .names = "source, pos, end"}};
  static constexpr About about{
      .name = "pos-end-source",
      .summary = "Two offsets and a pointer to one record per parse, with a last-hit cache",
      .origin = "BrighterScript's proposal",
      .token = shape,
      .node = shape,
      .adoption = {.idea = "each node holds two offsets and a pointer to its file's record, which "
                           "has the line table",
                   .tables = "a record for each parse, with the file's name; a table of line "
                             "starts for each file, 4 B a line",
                   .plain = true},
  };

  struct SourceInfo : UnitLines, std::enable_shared_from_this<SourceInfo> {
    using UnitLines::UnitLines;
  };
  struct Locatable {
    UnitSpan span;
    const SourceInfo* source = nullptr;
  };
  static_assert(sizeof(Locatable) == 8 + sizeof(void*));

  using Token = Locatable;
  using Node = Locatable;
  using File = std::shared_ptr<const SourceInfo>;

  class Builder {
   public:
    explicit Builder(const Source& source)
        : info_(std::make_shared<SourceInfo>(source)), spans_(source) {}

    Locatable token(const TokenRecord& token) { return {spans_.token(token), info_.get()}; }
    Locatable node(const NodeRecord& node, const auto& host) {
      return {spans_.node(node, host), info_.get()};
    }
    File finish(const auto& /*host*/) { return std::move(info_); }

   private:
    File info_;
    UnitSpans spans_;
  };

  Location locate(const Locatable& item, auto /*id*/, const auto& /*host*/) const {
    if (const Location* other = overridden(item)) return *other;
    return resolve(item);
  }

  class Walker {
   public:
    Walker(const PosEndSource& store, const auto& /*host*/) : store_(store) {}

    Location locate(const Locatable& item, auto /*id*/, const auto& /*host*/) {
      if (const Location* other = store_.overridden(item)) return *other;
      if (item.source == nullptr) return {};
      return {item.source->uri, cache_.range(item.source->starts, item.span)};
    }

   private:
    const PosEndSource& store_;
    LastHit cache_;
  };

  /// A copy of an item that keeps its parse's lines alive.
  struct Held {
    Locatable item;
    File source;

    Location locate() const { return resolve(item); }
  };

  static Held hold(const Locatable& item) {
    return {item, item.source != nullptr ? item.source->shared_from_this() : nullptr};
  }

  /// Makes an item report another location until its file is dropped. Containment stays on offsets.
  void override_location(auto id, const auto& host, Location location) {
    overrides_[&host[id]] = {host.file().get(), location};
  }

  void drop(const auto& host) {
    std::erase_if(overrides_,
                  [&](const auto& entry) { return entry.second.parse == host.file().get(); });
  }

 private:
  struct Override {
    const SourceInfo* parse = nullptr;
    Location location;
  };

  static Location resolve(const Locatable& item) {
    return item.source != nullptr ? item.source->locate(item.span) : Location{};
  }

  const Location* overridden(const Locatable& item) const {
    if (overrides_.empty()) [[likely]] {
      return nullptr;
    }
    const auto entry = overrides_.find(&item);
    return entry != overrides_.end() ? &entry->second.location : nullptr;
  }

  std::unordered_map<const Locatable*, Override> overrides_;
};

}  // namespace locbench
