#include "harness/results/gate/amount.hpp"

#include <cmath>
#include <cstdint>
#include <cstdlib>

#include <fmt/format.h>

namespace locbench::gate {

bool is_whole(Amount amount) { return std::abs(amount) < 0x1p64L && amount == std::trunc(amount); }

Amount as_typed(Amount amount) { return std::strtold(in_full(amount).c_str(), nullptr); }

std::string in_full(Amount amount) {
  if (!is_whole(amount)) return fmt::format("{}", static_cast<double>(amount));
  return fmt::format("{}{}", amount < 0 ? "-" : "", static_cast<uint64_t>(std::abs(amount)));
}

std::string shown(Amount amount) {
  return is_whole(amount) ? in_full(amount) : fmt::format("{:.6g}", static_cast<double>(amount));
}

std::string percent(Amount share) {
  const auto hundredths = static_cast<double>(100 * share);
  return std::abs(hundredths) < 100 ? fmt::format("{:.3g}%", hundredths)
                                    : fmt::format("{:.0f}%", hundredths);
}

std::string shown(const Interval& interval) {
  if (interval.low == interval.high) return shown(interval.value);
  return fmt::format("{} [{}, {}]", shown(interval.value), shown(interval.low),
                     shown(interval.high));
}

}  // namespace locbench::gate
