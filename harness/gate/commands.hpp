// The gate's command line.
#pragma once

namespace CLI {
class App;
}  // namespace CLI

namespace locbench {

/// A rule or a comparison failed.
inline constexpr int exit_gate_failed = 3;

/// Adds `check`, `compare` and `csv`. The one that is named runs within `app.parse`, and sets
/// `status` or throws InputError.
void add_gate_commands(CLI::App& app, int& status);

}  // namespace locbench
