// What a report needs of a whole heap besides its rows.
#pragma once

#include "harness/advice/choice_json.hpp"

namespace locbench {

/// The `answer` in words, its `text` for a terminal, the `figures` that advice.json has, and the
/// `types` that the advice changes.
Json snapshot_json(const View& heap, const Case* asked);

/// The same `figures` for the retention study's server, with the advised layout under each policy.
Json session_json(const View& heap, const Choice& choice);

}  // namespace locbench
