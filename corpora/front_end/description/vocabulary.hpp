// The keywords and operators of a description. Each gets a token kind where it is first named.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "corpora/front_end/language.hpp"
#include "corpora/json/field.hpp"

namespace locbench {

class Vocabulary {
 public:
  /// The language already knows what its names look like.
  explicit Vocabulary(Language& language);

  /// `spelling` is what `field` holds, or a word of it.
  uint16_t kind(const Field& field, std::string spelling);
  uint16_t kind(const Field& field) { return kind(field, field.text()); }
  /// Makes two words one token. Its spelling has a space between them.
  void join(const Field& field);
  /// Whether the field holds two words that are one token.
  bool is_joined(const Field& field) const;
  /// Valid until the next call.
  Syntax& syntax(const Field& field);

  const std::map<std::string, uint16_t>& kinds() const { return kinds_; }

 private:
  Language& language_;
  std::map<std::string, uint16_t> kinds_;
};

/// Lowers ASCII letters only.
std::string lower_case(std::string text);

}  // namespace locbench
