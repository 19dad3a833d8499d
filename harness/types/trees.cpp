// The pointer trees of the `types` study.
#include "harness/types/enrol.hpp"

namespace locbench {
namespace {

[[maybe_unused]] const bool enrolled = enrol_types<TypeTree<OwnNames>>(0) &&
                                       enrol_types<TypeTree<InternedNames>>(1) &&
                                       enrol_types<TypeTree<OwnNames, Locations::dropped>>(20) &&
                                       enrol_types<TypeTree<InternedNames, Locations::dropped>>(21);

}  // namespace
}  // namespace locbench
