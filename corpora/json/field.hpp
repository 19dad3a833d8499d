// A place in a JSON file. Reading it as what it is not throws an InputError that names the file and
// the place.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace locbench {

/// What a message says of a file.
struct JsonSource {
  std::string_view file;
  /// The page that describes its format.
  std::string_view manual;
  /// The text is one line of the file, which `file` names too.
  bool one_line = false;
};

/// As JSON spells it: in quotes, on one line. A byte that is not UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text);

class Field {
 public:
  /// The whole file. The value and the names outlive every field.
  Field(const nlohmann::json& root, JsonSource source) : value_(&root), source_(source) {}

  static Field absent() { return {nullptr, {}, ""}; }

  /// Whether the file has it. An absent field reads as empty, or as its default.
  explicit operator bool() const { return value_ != nullptr; }

  Field operator[](std::string_view key) const;
  /// The same, but it must be there.
  Field required(std::string_view key) const;
  /// Checks that this is an object with no other keys.
  void allow(std::initializer_list<std::string_view> keys) const;

  bool is_null() const;
  bool is_array() const;
  bool is_object() const;
  std::vector<Field> items() const;
  std::vector<std::string> keys() const;
  bool flag() const;
  uint64_t whole_number() const;
  /// Wide enough that every 64-bit integer is exact.
  long double number() const;
  std::vector<double> numbers() const;
  std::string string() const;
  /// A string's text, or any other value as JSON.
  std::string spelling() const;
  /// Any one line of text.
  std::string text() const;
  /// Printable ASCII without spaces, of at most `longest` bytes. If it is there, it is not empty.
  std::string characters(size_t longest) const;
  /// One such character that is no letter or digit, or 0.
  char punctuation() const;
  /// The place of its text among `names`. The first is the default.
  size_t choice(std::initializer_list<std::string_view> names) const;

  const std::string& place() const { return place_; }
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  Field(const nlohmann::json* value, JsonSource source, std::string place)
      : value_(value), source_(source), place_(std::move(place)) {}

  void expect(bool holds, std::string_view what) const;

  const nlohmann::json* value_;
  JsonSource source_;
  std::string place_;
};

}  // namespace locbench
