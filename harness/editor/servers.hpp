// The contenders of the `retention` study: a server on each span layout, and the F# text's case.
#pragma once

#include "harness/contenders/registry.hpp"
#include "harness/editor/server.hpp"

namespace locbench {

inline constexpr std::string_view deaf_server = "ignores-options";

/// Once, after every layout has enrolled.
void enrol_servers();

class ServerContender final : public Contender {
 public:
  ServerContender(ServerKind kind, std::string_view name) : kind(kind), name_(name) {}

  /// A server that has served nothing. The job outlives it.
  Server& start(const Job& job) { return server_.emplace(kind, name_, job); }
  /// Replays the job's session.
  uint64_t build_whole(const Job& job) override;

  const ServerKind kind;

 private:
  std::string_view name_;
  std::optional<Server> server_;
};

}  // namespace locbench
