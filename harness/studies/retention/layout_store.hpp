// A layout as a ParseStore. `none` has parses too, and knows no place in them.
#pragma once

#include <ranges>
#include <type_traits>

#include "harness/measure/subjects/feed.hpp"
#include "harness/studies/retention/parse_store.hpp"

namespace locbench {

template <Buildable L>
class LayoutStore final : public ParseStore {
 public:
  explicit LayoutStore(const Job& /*job*/) {}

  std::shared_ptr<const Parse> parse(const SourceFile& file, const Job& job) override {
    return std::make_shared<OwnParse>(*this, file, job);
  }

 private:
  using Token = typename L::Token;

  class OwnParse final : public Parse {
   public:
    OwnParse(LayoutStore& owner, const SourceFile& file, const Job& job) : owner_(owner) {
      FileBuild<L> build(owner.store_, source_of(file, job.settings), plan_of(file, job.settings),
                         host);
      feed_tokens(build, file, job);
      feed_nodes(build, file, job);
    }
    OwnParse(const OwnParse&) = delete;
    OwnParse& operator=(const OwnParse&) = delete;
    ~OwnParse() override {
      if (owner_.told_of_drops) drop_file(owner_.store_, host);
    }

    std::vector<NameToken> names() const override {
      std::vector<NameToken> names;
      for (uint32_t token = 0; token < host.token_count(); ++token) {
        const uint32_t symbol = host.fixed(TokenId{token}).symbol;
        if (symbol != 0) names.push_back({TokenId{token}, symbol});
      }
      return names;
    }

    std::unique_ptr<Sites> sites(std::span<const NameToken> names) const override {
      return std::make_unique<OwnSites>(*this, names);
    }

    std::optional<TokenId> token_at([[maybe_unused]] Position position) const override {
      if constexpr (Layout<L>) {
        const auto cursor = owner_.store_.cursor(position, host);
        for (uint32_t low = 0, high = host.token_count(); low < high;) {
          const TokenId middle{low + (high - low) / 2};
          const Side side = owner_.store_.side(host[middle], middle, host, cursor);
          if (side == Side::around) return middle;
          side == Side::behind ? low = raw(middle) + 1 : high = raw(middle);
        }
      }
      return std::nullopt;
    }

    Location locate(TokenId token) const override { return locate(host[token], token); }
    Location locate(NodeId node) const override { return locate(host[node], node); }

    Location locate([[maybe_unused]] const auto& item, [[maybe_unused]] auto id) const {
      if constexpr (Layout<L>) {
        return std::as_const(owner_.store_).locate(item, id, host);
      } else {
        return {};
      }
    }

    void list(Lister lister) const override { lister(host); }

    HostFile<L> host;

   private:
    LayoutStore& owner_;
  };

  /// A site is the token's ordinal if the layout needs that. Else it is a copy of what the token
  /// embeds or, where that owns objects, a pointer to it, as a collector would share them.
  class OwnSites final : public Sites {
    static constexpr bool by_ordinal = L::about.needs.ordinal;
    static constexpr bool by_copy = !by_ordinal && std::is_trivially_copyable_v<Token>;
    using Site =
        std::conditional_t<by_ordinal, TokenId, std::conditional_t<by_copy, Token, const Token*>>;

   public:
    OwnSites(const OwnParse& parse, std::span<const NameToken> names) : parse_(parse) {
      if (!Layout<L>) return;
      sites_.reserve(names.size());
      for (const NameToken& name : names) {
        if constexpr (by_ordinal) {
          sites_.push_back(name.token);
        } else if constexpr (by_copy) {
          sites_.push_back(parse.host[name.token]);
        } else {
          sites_.push_back(&parse.host[name.token]);
        }
      }
    }

    void locate(uint32_t first, std::span<Location> locations) const override {
      if (!Layout<L>) return;
      for (Location& location : locations) {
        const Site& site = sites_[first++];
        if constexpr (by_ordinal) {
          location = parse_.locate(parse_.host[site], site);
        } else if constexpr (by_copy) {
          location = parse_.locate(site, TokenId{});
        } else {
          location = parse_.locate(*site, TokenId{});
        }
      }
    }

    int64_t bytes() const override { return sizeof *this + std::span(sites_).size_bytes(); }
    void list(Lister lister) const override { lister(sites_); }

   private:
    const OwnParse& parse_;
    std::vector<Site> sites_;
  };

  [[no_unique_address]] L store_{};
};

/// Registers a span layout as a subject of this study.
inline bool register_store(Subject layout, decltype(Subject::factory) store) {
  layout.study = retention_study;
  layout.factory = store;
  // Its ranges are lines and columns, as F#'s are.
  if (layout.about.name == "four-ints") {
    register_subject(
        {retention_study,
         {ignores_options, "A cache that stores its options and never reads them, on four-ints",
          "F#'s transparent compiler"},
         store,
         1000,
         true});
  }
  return register_subject(layout);
}

}  // namespace locbench
