// A results file as the gate sees it, whichever program wrote it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "harness/gate/amount.hpp"
#include "harness/gate/change.hpp"
#include "harness/results/results.hpp"

namespace locbench::gate {

/// How far a row can be trusted to repeat. It follows from the row's shape, never from its name.
enum class Kind : uint8_t { exact, instructions, time, noisy };
inline constexpr std::array<std::string_view, 4> kind_names{"exact", "instructions", "time",
                                                            "noisy"};

struct Ratio {
  std::string to;
  Interval interval;
};

struct Measurement {
  std::string study;
  std::string corpus;
  std::string subject;
  std::string runtime;
  Variant variant;
  std::string metric;
  std::string unit;
  std::string origin;
  Verdict verdict;
  std::optional<Interval> figure;
  /// Whether the file gives `low` and `high`.
  bool ranged = false;
  std::optional<Ratio> ratio;
  std::optional<Ratio> reference;
  Pace pace;
  /// The ratio of the subject's two workers.
  double control = 1;
  Samples samples;

  Kind kind() const;
  /// Whether it has a figure that its status vouches for.
  bool usable() const { return figure && verdict.has_figures(); }
  /// Why it is not usable.
  std::string excuse() const;
  /// Its key, for people.
  std::string title() const;
};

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
  std::optional<size_t> add(Measurement row);

  const std::vector<Measurement>& rows() const { return rows_; }
  /// The row with the key of `like`, but for the subject; or null.
  const Measurement* find(const Measurement& like, std::string_view subject) const;

 private:
  std::vector<Measurement> rows_;
  std::unordered_map<std::string, size_t> places_;
};

}  // namespace locbench::gate
