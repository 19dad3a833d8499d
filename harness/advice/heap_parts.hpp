// Where the bytes of each real heap are, and how it differs from the one before it.
#pragma once

#include "harness/advice/cases.hpp"
#include "harness/advice/choice_json.hpp"

namespace locbench {

/// For each heap: its `types`, the fields that locations are `held` by, its `owners` and the
/// `kinds` of location, each as lines from the largest; and its `growth`.
Json heaps_json(std::span<const Results> runs);

/// For each type that the layout changes, its bytes today and with that layout.
Json changed_types_json(const HeapRows& rows, std::string_view layout);

}  // namespace locbench
