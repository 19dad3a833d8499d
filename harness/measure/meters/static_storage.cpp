#include "harness/measure/meters/static_storage.hpp"

#include <cstring>

#include <link.h>

#include "harness/measure/meters/mapping.hpp"

namespace locbench {

void StaticSnapshot::take() {
  dl_phdr_info program{};
  // The program comes first, and a result other than 0 stops before the libraries.
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* first) {
        *static_cast<dl_phdr_info*>(first) = *info;
        return 1;
      },
      &program);
  count_ = 0;
  for (const auto& header : std::span(program.dlpi_phdr, program.dlpi_phnum)) {
    const void* start = nullptr;
    if (header.p_type == PT_TLS) start = program.dlpi_tls_data;
    if (header.p_type == PT_LOAD && (header.p_flags & PF_W) != 0) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      start = reinterpret_cast<const void*>(program.dlpi_addr + header.p_vaddr);
    }
    if (start == nullptr || header.p_memsz == 0) continue;
    void* copy = std::memcpy(map_zeros(header.p_memsz), start, header.p_memsz);
    segments_.at(count_++) = {static_cast<const char*>(start), static_cast<char*>(copy),
                              header.p_memsz};
  }
}

uint64_t StaticSnapshot::changed_bytes() const {
  uint64_t changed = 0;
  for (const Segment& segment : std::span(segments_).first(count_)) {
    for (size_t i = 0; i < segment.size; ++i) changed += segment.now[i] != segment.then[i] ? 1 : 0;
  }
  return changed;
}

void StaticSnapshot::unmap() {
  for (const Segment& segment : std::span(segments_).first(count_)) {
    munmap(segment.then, segment.size);
  }
}

}  // namespace locbench
