// What a report needs of a real heap besides its rows.
#pragma once

#include "harness/advice/choice_json.hpp"

namespace locbench {

/// The `answer` in words, its `text` for a terminal, and the `figures` that advice.json has.
Json snapshot_json(const View& heap, const Case* asked);

/// For each heap of the run, the lines of its `owner_tree`.
Json owners_json(const Results& run);

}  // namespace locbench
