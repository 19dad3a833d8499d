// The pointer trees of the `types` study.
#include "harness/studies/types/instance_of.hpp"

namespace locbench {
namespace {

[[maybe_unused]] const bool registered =
    register_types<TypeTree<OwnNames>>(0) && register_types<TypeTree<InternedNames>>(1) &&
    register_types<TypeTree<OwnNames, Locations::dropped>>(20) &&
    register_types<TypeTree<InternedNames, Locations::dropped>>(21);

}  // namespace
}  // namespace locbench
