#include "corpora/json/field.hpp"

#include <algorithm>
#include <cctype>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "corpora/corpus.hpp"

namespace locbench {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Field Field::operator[](std::string_view key) const {
  std::string place;
  place.reserve(place_.size() + 1 + key.size());
  place.append(place_).append(place_.empty() ? "" : ".").append(key);
  if (value_ == nullptr) return {nullptr, source_, std::move(place)};
  expect(value_->is_object(), "an object");
  const auto found = value_->find(key);
  return {found == value_->end() ? nullptr : &*found, source_, std::move(place)};
}

Field Field::required(std::string_view key) const {
  Field field = (*this)[key];
  if (!field) fail(fmt::format("the key \"{}\" is missing", key));
  return field;
}

void Field::allow(std::initializer_list<std::string_view> keys) const {
  if (value_ == nullptr) return;
  expect(value_->is_object(), "an object");
  for (const auto& item : value_->items()) {
    if (std::ranges::find(keys, item.key()) == keys.end()) {
      fail(fmt::format("unknown key {}; the keys here are {}", json_string(item.key()),
                       fmt::join(keys, ", ")));
    }
  }
}

bool Field::is_null() const { return value_ != nullptr && value_->is_null(); }

bool Field::is_array() const { return value_ != nullptr && value_->is_array(); }

bool Field::is_object() const { return value_ != nullptr && value_->is_object(); }

std::vector<Field> Field::items() const {
  std::vector<Field> items;
  if (value_ == nullptr) return items;
  expect(value_->is_array(), "an array");
  for (const nlohmann::json& item : *value_) {
    items.push_back({&item, source_, fmt::format("{}[{}]", place_, items.size())});
  }
  return items;
}

std::vector<std::string> Field::keys() const {
  std::vector<std::string> keys;
  if (value_ == nullptr) return keys;
  expect(value_->is_object(), "an object");
  for (const auto& item : value_->items()) keys.push_back(item.key());
  return keys;
}

bool Field::flag() const {
  if (value_ == nullptr) return false;
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

uint64_t Field::whole_number() const {
  if (value_ == nullptr) return 0;
  expect(value_->is_number_unsigned(), "a whole number");
  return value_->get<uint64_t>();
}

long double Field::number() const {
  static_assert(std::numeric_limits<long double>::digits >= 64);
  if (value_ == nullptr) return 0;
  expect(value_->is_number(), "a number");
  return value_->get<long double>();
}

std::vector<double> Field::numbers() const {
  std::vector<double> numbers;
  if (value_ == nullptr) return numbers;
  expect(value_->is_array(), "an array");
  numbers.reserve(value_->size());
  for (const nlohmann::json& item : *value_) {
    // Only a fault is worth the cost of spelling its place.
    if (!item.is_number()) items()[numbers.size()].expect(false, "a number");
    numbers.push_back(item.get<double>());
  }
  return numbers;
}

std::string Field::string() const {
  if (value_ == nullptr) return {};
  expect(value_->is_string(), "a string");
  return value_->get<std::string>();
}

std::string Field::spelling() const {
  return value_ == nullptr || value_->is_string() ? string() : value_->dump();
}

std::string Field::text() const {
  std::string text = string();
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; })) {
    fail(fmt::format("{} holds a control character", json_string(text)));
  }
  return text;
}

std::string Field::characters(size_t longest) const {
  std::string read = text();
  if (value_ == nullptr) return read;
  if (read.empty()) fail("the string is empty");
  if (std::ranges::any_of(read, [](unsigned char byte) { return byte == ' ' || byte > 0x7F; })) {
    fail(fmt::format("{} must be ASCII without spaces", json_string(read)));
  }
  if (read.size() > longest) {
    fail(fmt::format("{} is too long; the limit is {}", json_string(read), longest));
  }
  return read;
}

char Field::punctuation() const {
  const std::string read = characters(1);
  if (std::isalnum(read[0]) != 0) fail("a letter or a digit can't stand here");
  return read[0];
}

size_t Field::choice(std::initializer_list<std::string_view> names) const {
  if (value_ == nullptr) return 0;
  const std::string read = text();
  const auto* found = std::ranges::find(names, read);
  if (found == names.end()) {
    fail(fmt::format("{} is not one of {}", json_string(read), fmt::join(names, ", ")));
  }
  return found - names.begin();
}

void Field::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}: {} (see {})", source_.file,
                               place_.empty() ? "top level" : place_, cause, source_.manual));
}

void Field::expect(bool holds, std::string_view what) const {
  if (!holds) fail(fmt::format("expected {}, found {}", what, value_->type_name()));
}

}  // namespace locbench
