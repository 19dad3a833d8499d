// The tables of the `types` study.
#include "harness/types/enrol.hpp"

namespace locbench {
namespace {

template <Locations Where>
bool enrol_tables(int order) {
  return enrol_types<TypeTable<Sharing::module, Where, OwnNames>>(order) &&
         enrol_types<TypeTable<Sharing::module, Where, InternedNames>>(order + 1) &&
         enrol_types<TypeTable<Sharing::all, Where, OwnNames>>(order + 2) &&
         enrol_types<TypeTable<Sharing::all, Where, InternedNames>>(order + 3);
}

[[maybe_unused]] const bool enrolled = enrol_tables<Locations::key>(2) &&
                                       enrol_tables<Locations::side>(10) &&
                                       enrol_tables<Locations::dropped>(22);

}  // namespace
}  // namespace locbench
