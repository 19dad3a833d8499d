// An editor's requests, from a user's file or from a seed. docs/studies.md has the format.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "harness/studies/retention/project.hpp"

namespace locbench {

enum class Request : uint8_t { open, close, hover, navigate, references, edit };
inline constexpr std::array<std::string_view, 6> request_names{"open",     "close",      "hover",
                                                               "navigate", "references", "edit"};

/// A script as it was written, before it meets a corpus.
struct WrittenStep {
  Request request{};
  Uri file;
  Position position;
  /// Its file and place, for a message.
  std::string place;
};

/// Throws InputError.
std::vector<WrittenStep> read_script(const std::string& path);

std::string digest_of(std::span<const WrittenStep> script);

struct Step {
  Request request{};
  uint32_t file = 0;
  /// Where the request has a position: the name that stands there, and that position in the file as
  /// it was before any edit.
  uint32_t name = 0;
  Position position;

  bool has_position() const { return request >= Request::hover && request != Request::edit; }
};

/// Throws InputError for a file that the project lacks, or a position at which no name stands.
std::vector<Step> bind_script(std::span<const WrittenStep> script, const Project& project,
                              Encoding encoding);

/// Empty if the project has no name.
std::vector<Step> seeded_script(const Project& project, Encoding encoding, uint64_t seed);

}  // namespace locbench
