// One session under the heap meter, with every answer checked.
#pragma once

#include "harness/editor/server.hpp"
#include "harness/studies/syllabus.hpp"

namespace locbench {

/// Replays each build's session. The first is `keep-all`, from which a policy's effect is counted.
/// The first and the last get a tree of owners.
void weigh_policies(Trial& trial, Subject& subject, std::span<const Build> builds,
                    std::span<const uint64_t> answers);

}  // namespace locbench
