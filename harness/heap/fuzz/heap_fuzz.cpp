// Any bytes are a heap whose rows add up, or are refused with an InputError.
#include "harness/heap/fuzz/any_heap.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  locbench::findings_in({data, data + size});
  return 0;
}
