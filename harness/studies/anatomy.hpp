// Where the bytes went: the parts of a footprint, and the classes of its objects.
#pragma once

#include <span>

#include "harness/studies/scale.hpp"

namespace locbench {

struct Specimen {
  const Subject* subject;
  Weighing weighing;
  Weighing floor;
};

inline int64_t footprint_of(const HeapFigures& heap, Allocator allocator) {
  return allocator == Allocator::glibc ? heap.glibc_bytes : heap.jemalloc_bytes;
}

void add_anatomy(Trial& trial, std::span<const Specimen> specimens);

}  // namespace locbench
