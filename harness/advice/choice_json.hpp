// A choice as advice.json holds it. docs/advice.md has the keys. Each key `shown` has what only the
// report's sentences need, and is left out of that file.
#pragma once

#include <nlohmann/json.hpp>

#include "harness/advice/choice.hpp"

namespace locbench {

using Json = nlohmann::ordered_json;

Json interval_json(const Interval& interval, const char* name = "value");

/// Its idea, its side tables, and the fields of a token, a node and their objects.
Json structure_json(const MeasuredLayout& layout);

Json choice_json(const Choice& choice);

/// The file that a compiler should copy or port, or nothing.
std::string start_of(const MeasuredLayout& layout, const CompilerDescription& compiler);

}  // namespace locbench
