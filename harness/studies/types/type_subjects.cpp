// The trees and the tables of the `types` study.
#include "harness/studies/types/instance_of.hpp"

namespace locbench {
namespace {

template <Locations Where>
bool register_tables(int order) {
  return register_types<TypeTable<Sharing::module, Where, OwnNames>>(order) &&
         register_types<TypeTable<Sharing::module, Where, InternedNames>>(order + 1) &&
         register_types<TypeTable<Sharing::all, Where, OwnNames>>(order + 2) &&
         register_types<TypeTable<Sharing::all, Where, InternedNames>>(order + 3);
}

[[maybe_unused]] const bool registered =
    register_types<TypeTree<OwnNames>>(0) && register_types<TypeTree<InternedNames>>(1) &&
    register_types<TypeTree<OwnNames, Locations::dropped>>(20) &&
    register_types<TypeTree<InternedNames, Locations::dropped>>(21) &&
    register_tables<Locations::key>(2) && register_tables<Locations::side>(10) &&
    register_tables<Locations::dropped>(22);

}  // namespace
}  // namespace locbench
