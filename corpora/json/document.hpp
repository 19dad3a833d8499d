// Strict JSON, in time that is linear in its length.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "corpora/json/field.hpp"

namespace locbench {

inline constexpr size_t deepest_json = 16;

inline constexpr size_t largest_file_mib = 256;

/// The bytes of a file or a pipe, unpacked if they are gzip. Throws InputError if it can't be read,
/// or is larger than that.
std::string text_of_file(const std::string& path);

/// A syntax error of the JSON library, in the words of our messages.
std::string syntax_fault(std::string_view message, size_t offset, bool one_line);

class Document {
 public:
  /// Throws InputError for bad syntax, deeper nesting than `deepest_json`, and a key that stands
  /// twice. A byte-order mark is passed over.
  Document(std::string_view text, JsonSource source);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document();

  /// Valid while the document lives.
  Field root() const { return {*root_, source_}; }

 private:
  JsonSource source_;
  std::unique_ptr<nlohmann::json> root_;
};

}  // namespace locbench
