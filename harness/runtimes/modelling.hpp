// Rows for managed runtimes, from a layout's shape and the side tables that the heap meter found.
#pragma once

#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "harness/advice/models.hpp"
#include "harness/measure/engine/plan.hpp"

namespace locbench {

/// How far a probe may be from a model that it confirms.
inline constexpr double model_tolerance = 0.01;

/// The bytes that probes have measured, by runtime, variant and shape.
class Probes {
 public:
  /// From what `locbench probe` wrote. A later file wins.
  void read(const std::string& path);

  /// Says in the row whether a probe of this shape found these bytes, and what it found.
  void judge(Row& row, const std::string& shape, double modelled) const;

 private:
  struct Finding {
    double bytes;
    std::string version;
  };

  std::map<std::tuple<std::string, Variant, std::string>, Finding> findings_;
};

Variant variant_of(Trap trap);

/// `measured` holds the corpus's heap rows.
std::vector<Row> modelled_rows(std::span<const Row> measured, const Corpus& corpus,
                               const RunPlan& plan, std::span<const Runtime> runtimes,
                               const Probes& probes);

}  // namespace locbench
