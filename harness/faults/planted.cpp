// The field of `locbench-faults`.
#include "harness/faults/planted.hpp"

#include <utility>

#include "harness/contenders/enrol.hpp"
#include "layouts/indexes/rank.hpp"
#include "layouts/spans/none.hpp"

namespace locbench {
namespace {

struct IndexOffByOne : Rank {
  static constexpr About about{.name = "index-off-by-one"};

  using Rank::Rank;
  Offset offset(Position position) const { return Offset{raw(Rank::offset(position)) + 1}; }
};

template <size_t... Faults>
bool enrol_faults(std::index_sequence<Faults...> /*all*/) {
  return (enrol(as::spans<Planted<static_cast<Fault>(Faults)>>(), 10 + Faults, false) && ...);
}

[[maybe_unused]] const bool enrolled = enrol(as::floor<None>(), 0, true) &&
                                       enrol(as::spans<FourInts>(), 1, true) &&
                                       enrol(as::indexes<IndexOffByOne>(), 2, true) &&
                                       enrol_faults(std::make_index_sequence<fault_names.size()>());

}  // namespace
}  // namespace locbench
