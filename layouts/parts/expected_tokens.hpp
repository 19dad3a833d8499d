// How much room to make for a table with an entry per token, before any has been lexed.
#pragma once

#include <cstddef>

#include "layouts/records.hpp"

namespace locbench {

/// Zig's guess, of one token in eight bytes.
constexpr size_t expected_tokens(const Source& source) { return source.text.size() / 8; }

}  // namespace locbench
