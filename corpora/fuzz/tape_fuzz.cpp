// Any bytes are refused with a message, or give records that keep every promise.
#include <stdexcept>

#include "corpora/promises.hpp"
#include "corpora/tape/untidy.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) try {
  const locbench::Corpus corpus = locbench::tape_of({bytes, size}, size % 2 == 0);
  for (const locbench::SourceFile& file : corpus.files) {
    const std::string broken(broken_promise(file));
    if (!broken.empty()) throw std::logic_error(broken);
  }
  return 0;
} catch (const locbench::InputError&) {
  return 0;
}
