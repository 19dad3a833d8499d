// A layout as a language server sees it: parses that live as long as anything shares them, and
// lists of places in them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "harness/measure/subjects/subject.hpp"
#include "harness/studies/retention/ownership_graph.hpp"

namespace locbench {

inline constexpr std::string_view retention_study = "retention";

/// The subject that stores its policy and keeps all, as in the F# text.
inline constexpr std::string_view ignores_options = "ignores-options";

struct NameToken {
  TokenId token;
  uint32_t symbol;
};

/// Where some tokens of one parse are, each in the least that the layout needs to locate it. It
/// must not outlive the parse.
class Sites {
 public:
  virtual ~Sites() = default;

  /// From the site at `first` on.
  virtual void locate(uint32_t first, std::span<Location> locations) const = 0;
  virtual int64_t bytes() const = 0;
  virtual void list(Lister lister) const = 0;
};

class Parse {
 public:
  static constexpr std::string_view label = "parse";

  virtual ~Parse() = default;

  /// The tokens that have a symbol, in order.
  virtual std::vector<NameToken> names() const = 0;
  virtual std::unique_ptr<Sites> sites(std::span<const NameToken> names) const = 0;
  virtual std::optional<TokenId> token_at(Position position) const = 0;
  virtual Location locate(TokenId token) const = 0;
  virtual Location locate(NodeId node) const = 0;
  virtual void list(Lister lister) const = 0;
};

/// The layout's store. It outlives its parses.
class ParseStore : public Instance {
 public:
  virtual std::shared_ptr<const Parse> parse(const SourceFile& file, const Job& job) = 0;

  /// While it is false, the store isn't told of a parse that is freed, and keeps its own records.
  bool told_of_drops = true;
};

}  // namespace locbench
