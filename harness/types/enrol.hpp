// Turns a type layout into an Entry.
#pragma once

#include "harness/contenders/registry.hpp"
#include "harness/types/type_keeper.hpp"

namespace locbench {

template <TypeLayout T>
bool enrol_types(int order) {
  return enrol({.study = Study::types,
                .about = T::about,
                .make = [](const Job& job) { return std::make_unique<TypeKeeper<T>>(job); },
                .order = order,
                .headline = true});
}

}  // namespace locbench
