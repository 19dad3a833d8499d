// The roles in which layouts.cmake registers a type. Only a subject's own translation unit includes
// this. `order` is its place in lists and tables.
#pragma once

#include "harness/studies/children/instance.hpp"
#include "harness/studies/indexes/instance.hpp"
#include "harness/studies/retention/layout_store.hpp"
#include "harness/studies/spans/instance.hpp"

namespace locbench::register_as {

/// A span layout is a subject of two studies.
template <class L>
bool in_spans_and_retention(Subject subject, bool is_default_in_retention) {
  subject.study = spans_study;
  subject.about = L::about;
  subject.factory = factory_of<SpanInstanceOf<L>>;
  subject.storage = storage_of<L>();
  register_subject(subject);
  subject.is_default = subject.is_default && is_default_in_retention;
  return register_store(subject, factory_of<LayoutStore<L>>);
}

template <class L>
bool baseline(int order, bool is_default) {
  return in_spans_and_retention<L>({.order = order, .is_default = is_default, .is_baseline = true},
                                   true);
}

template <class L>
bool spans(int order, bool is_default = false, bool is_default_in_retention = true) {
  if constexpr (check_layout<L>()) {
    return in_spans_and_retention<L>({.order = order, .is_default = is_default},
                                     is_default_in_retention);
  }
  return false;
}

/// A user's layout.
template <class L>
bool own(int order) {
  if constexpr (check_layout<L>()) {
    return in_spans_and_retention<L>({.order = order, .is_default = true, .is_own = true}, true);
  }
  return false;
}

template <ChildrenLayout L>
bool children(int order, bool is_default = false) {
  return register_subject(
      {children_study, L::about, factory_of<ChildrenInstanceOf<L>>, order, is_default});
}

template <LineIndex I>
bool indexes(int order, bool is_default = false) {
  return register_subject(
      {indexes_study, I::about, factory_of<IndexInstanceOf<I>>, order, is_default});
}

}  // namespace locbench::register_as
