add_library(locbench_meters STATIC
  allocator.cpp callgrind.cpp child.cpp footprint.cpp frozen.cpp heap_meter.cpp heaptrack.cpp
  residence.cpp site_classes.cpp static_storage.cpp stopwatch.cpp tool.cpp)
target_link_libraries(locbench_meters PUBLIC locbench::layouts fmt::fmt
  PRIVATE benchmark::benchmark ${CMAKE_DL_LIBS})

# heap_meter.cpp watches these. With every symbol bound at start, the loader writes to no static
# storage under the meter, and no timed loop waits for it.
set(watched malloc calloc realloc reallocarray aligned_alloc memalign posix_memalign valloc strdup
  strndup sbrk mmap mmap64)
list(TRANSFORM watched PREPEND LINKER:--wrap=)
target_link_options(locbench_meters INTERFACE ${watched} LINKER:-z,now)
