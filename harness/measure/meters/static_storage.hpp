// Notices a layout that keeps its data in a static or thread-local pool, where no allocator sees
// it.
#pragma once

#include <array>
#include <cstdint>

namespace locbench {

/// A copy of the program's writable segments and of this thread's local storage.
class StaticSnapshot {
 public:
  void take();
  uint64_t changed_bytes() const;
  void unmap();

 private:
  struct Segment {
    const char* now;
    char* then;
    size_t size;
  };

  std::array<Segment, 8> segments_;
  size_t count_;
};

}  // namespace locbench
