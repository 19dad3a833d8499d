// Which rows a rule speaks of.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/results/gate/measurements.hpp"
#include "harness/results/gate/rule.hpp"

namespace locbench::gate {

class Matcher {
 public:
  /// The results outlive it.
  explicit Matcher(const Measurements& results);

  /// At least one, in the file's order. Else throws InputError with what the results do have.
  std::vector<const Row*> rows_of(const Rule& rule) const;

 private:
  struct Metric {
    bool has_plain_row = false;
    std::map<std::string, std::vector<const Row*>> by_subject;
  };

  [[noreturn]] void refuse(const Rule& rule, const std::string& cause,
                           const std::set<std::string>& present) const;

  const std::string& file_;
  std::map<std::string, Metric> metrics_;
  std::set<std::string> metric_names_;
  std::set<std::string> subjects_;
};

}  // namespace locbench::gate
