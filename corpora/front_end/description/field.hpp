// A place in a language description. Reading it as what it is not throws an InputError that names
// the file and the place.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace locbench {

class Field {
 public:
  /// The whole description. Both arguments outlive every field.
  Field(const nlohmann::json& root, std::string_view file) : value_(&root), file_(file) {}

  /// Whether the description has it. An absent field reads as empty, or as its default.
  explicit operator bool() const { return value_ != nullptr; }

  Field operator[](std::string_view key) const;
  /// The same, but it must be there.
  Field required(std::string_view key) const;
  /// Checks that this is an object with no other keys.
  void allow(std::initializer_list<std::string_view> keys) const;

  std::vector<Field> items() const;
  bool flag() const;
  uint64_t whole_number() const;
  /// Any one line of text.
  std::string text() const;
  /// Printable ASCII without spaces, of at most `longest` bytes. If it is there, it is not empty.
  std::string characters(size_t longest) const;
  /// One such character that is no letter or digit, or 0.
  char punctuation() const;
  /// The place of its text among `names`. The first is the default.
  size_t choice(std::initializer_list<std::string_view> names) const;

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  Field(const nlohmann::json* value, std::string_view file, std::string place)
      : value_(value), file_(file), place_(std::move(place)) {}

  void expect(bool holds, std::string_view what) const;

  const nlohmann::json* value_;
  std::string_view file_;
  std::string place_;
};

/// Lowers ASCII letters only.
std::string lower_case(std::string text);

}  // namespace locbench
