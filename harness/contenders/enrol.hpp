// Turns a type into an Entry. Only a contender's own translation unit includes this.
#pragma once

#include "harness/contenders/index_contender.hpp"
#include "harness/contenders/layout_contender.hpp"
#include "harness/contenders/layout_shelf.hpp"
#include "harness/contenders/registry.hpp"

namespace locbench {

template <class C>
std::unique_ptr<Contender> make_contender(const Job& job) {
  return std::make_unique<C>(job);
}

/// What field.cmake can register a type as.
namespace as {

template <class L>
Entry floor() {
  return {Study::spans, L::about,     make_contender<LayoutContender<L>>, 0, true, true,
          nullptr,      make_shelf<L>};
}

template <class L>
Entry spans() {
  if constexpr (check_layout<L>()) {
    return {.about = L::about, .make = make_contender<LayoutContender<L>>, .shelve = make_shelf<L>};
  } else {
    return {};
  }
}

template <ChildrenLayout L>
Entry children() {
  return {Study::children, L::about, make_contender<LayoutContender<L>>};
}

template <LineIndex I>
Entry indexes() {
  return {Study::indexes, I::about, make_contender<IndexContender<I>>};
}

}  // namespace as

inline bool enrol(Entry entry, int order, bool headline) {
  entry.order = order;
  entry.headline = headline;
  return enrol(entry);
}

}  // namespace locbench
