#include "corpora/json/document.hpp"

#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "corpora/corpus.hpp"
#include "corpora/json/input_file.hpp"

namespace locbench {
namespace {

using nlohmann::json;

/// The library's own builder lets the last of two equal keys win, which would drop half a file in
/// silence. With a callback to catch that, it scans an array again after each of its objects.
class Builder {
 public:
  Builder(json& root, const JsonSource& source)
      : next_(&root), file_(source.file), one_line_(source.one_line) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(int64_t value) { return add(value); }
  bool number_unsigned(uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*spelling*/) { return add(value); }
  bool string(const std::string& value) { return add(value); }
  bool binary(const json::binary_t& value) { return add(value); }
  bool start_object(size_t /*size*/) { return open(json::object()); }
  bool start_array(size_t /*size*/) { return open(json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    const auto [member, fresh] = open_.back().value->get_ref<json::object_t&>().try_emplace(name);
    if (!fresh) {
      throw InputError(fmt::format("{}: the key {} stands twice in one object, at {}; keep one",
                                   file_, json(name).dump(), place()));
    }
    open_.back().key = member->first;
    next_ = &member->second;
    return true;
  }

  bool parse_error(size_t offset, const std::string& /*token*/, const json::exception& error) {
    throw InputError(fmt::format("{}: {}", file_, syntax_fault(error.what(), offset, one_line_)));
  }

 private:
  struct Level {
    json* value;
    /// In an object, the member being read.
    std::string_view key;
  };

  bool add(json value) {
    if (!open_.empty() && open_.back().value->is_array()) {
      next_ = &open_.back().value->emplace_back();
    }
    *next_ = std::move(value);
    return true;
  }

  bool open(json empty) {
    add(std::move(empty));
    open_.push_back({next_});
    if (open_.size() > deepest_json) {
      throw InputError(fmt::format("{}: nested more than {} deep, at {}; no file of ours is", file_,
                                   deepest_json, place()));
    }
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  /// Of the innermost open value.
  std::string place() const {
    std::string path;
    for (size_t i = 0; i + 1 < open_.size(); ++i) {
      const Level& level = open_[i];
      path += level.value->is_array() ? fmt::format("[{}]", level.value->size() - 1)
                                      : fmt::format("{}{}", i == 0 ? "" : ".", level.key);
    }
    return path.empty() ? "top level" : path;
  }

  json* next_;
  std::string_view file_;
  bool one_line_;
  std::vector<Level> open_;
};

}  // namespace

std::string text_of_file(const std::string& path) {
  InputFile file(path);
  std::string text;
  for (auto block = file.next_block(); !block.empty(); block = file.next_block()) {
    text += block;
    if (text.size() > largest_file_mib << 20) {
      throw InputError(fmt::format("{}: larger than {} MiB; split it", path, largest_file_mib));
    }
  }
  return text;
}

std::string syntax_fault(std::string_view message, size_t offset, bool one_line) {
  // Between the library's own error code and its echo of the input, which may be binary.
  message.remove_prefix(message.find("] ") + 2);
  std::string cause(message.substr(0, message.find("; last read")));
  const size_t line = cause.find("line ");
  if (line == std::string::npos) return fmt::format("not valid JSON: {} at byte {}", cause, offset);
  if (one_line) cause.erase(line, cause.find("column") - line);
  return "not valid JSON: " + cause;
}

Document::Document(std::string_view text, JsonSource source)
    : source_(source), root_(std::make_unique<json>()) {
  // The library takes a zero byte for the end of the text.
  if (const size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw InputError(
        fmt::format("{}: not valid JSON: a zero at byte {}; save it as UTF-8", source.file, zero));
  }
  Builder builder(*root_, source);
  json::sax_parse(text, &builder);
}

Document::~Document() = default;

}  // namespace locbench
