// A results file as the gate sees it, whichever program wrote it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "harness/results/gate/amount.hpp"
#include "harness/results/row.hpp"

namespace locbench::gate {

/// How far a row can be trusted to repeat: its gate group. It follows from the row's unit and
/// range, so that it also holds for a metric that the catalogue lacks.
enum class Kind : uint8_t { exact, instructions, time, noisy };
inline constexpr std::array<std::string_view, 4> kind_names{"exact", "instructions", "time",
                                                            "noisy"};

Kind kind_of(const Row& row);

/// Why a row is not usable.
std::string why_unusable(const Row& row);

/// A row's key, for people.
std::string title_of(const Row& row);

/// `children=2;keep=nodes`.
std::string spelled(const Variant& variant);

class Measurements {
 public:
  /// For messages.
  std::string file;
  /// Each value as the file spells it.
  std::map<std::string, std::string> context;
  /// By the corpus's name. Empty where the file gives none.
  std::map<std::string, std::string> digests;
  /// What the front end made of each corpus, in words, where the file says.
  std::map<std::string, std::string> items;

  /// Adds the row, unless its key is taken: then gives the place of the row that has it.
  std::optional<size_t> add(Row row);

  const std::vector<Row>& rows() const { return rows_; }
  /// The row with the key of `like`, but for the subject; or null.
  const Row* find(const Row& like, std::string_view subject) const;

 private:
  std::vector<Row> rows_;
  std::unordered_map<std::string, size_t> places_;
};

}  // namespace locbench::gate
