// Bytes into UTF-8, by iconv and without guessing.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace locbench {

/// Throws InputError unless the name is empty or iconv knows it.
void check_source_encoding(const std::string& source_encoding);

/// Replaces `bytes` with their UTF-8, or returns the offset of the first that isn't valid in the
/// encoding. An empty name means UTF-8.
std::optional<size_t> decode(std::string& bytes, const std::string& source_encoding);

/// A file's name as valid UTF-8, with `\xFF` for a byte that belongs to no character.
std::string utf8_name(std::string_view name);

/// As utf8_name, with control characters escaped too, so that a message stays one line.
std::string printable(std::string_view name);

}  // namespace locbench
