// A results file as the gate sees it, whichever program wrote it.
#pragma once

#include <unordered_map>

#include "harness/results/gate/amount.hpp"
#include "harness/results/results.hpp"

namespace locbench::gate {

/// How far a row can be trusted to repeat: its gate group. It follows from the row's unit and
/// range, so that it also holds for a metric that the catalogue lacks.
enum class Kind : uint8_t { exact, instructions, time, noisy };
inline constexpr std::array<std::string_view, 4> kind_names{"exact", "instructions", "time",
                                                            "noisy"};

Kind kind_of(const Row& row);

/// Why a row is not usable.
std::string why_unusable(const Row& row);

class Measurements : public Results {
 public:
  explicit Measurements(Results read);

  /// The row with the key of `like`, but for the subject; or null.
  const Row* find(const Row& like, std::string_view subject) const;

 private:
  std::unordered_map<std::string, size_t> places_;
};

}  // namespace locbench::gate
