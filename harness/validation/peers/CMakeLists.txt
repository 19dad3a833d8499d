# Debian's Clang 14, without LLVM's own CMake package, which asks for all of its tools.
set(llvm_prefix /usr/lib/llvm-14)
find_path(LOCBENCH_CLANG_INCLUDE clang/Basic/SourceManager.h HINTS ${llvm_prefix}/include REQUIRED)
find_library(LOCBENCH_CLANG_LIBRARY clang-cpp HINTS ${llvm_prefix}/lib REQUIRED)
find_library(LOCBENCH_LLVM_LIBRARY NAMES LLVM-14 LLVM HINTS ${llvm_prefix}/lib REQUIRED)

add_library(locbench_plain_headers OBJECT plain_headers.cpp)
target_link_libraries(locbench_plain_headers PRIVATE locbench::unit_options)
set_property(SOURCE plain_headers.cpp PROPERTY COMPILE_OPTIONS $<$<BOOL:${LOCBENCH_CPU_HAS_AVX2}>:-march=x86-64>)

# Linked after the layouts, whose copy of a shared inline function is then the one that is kept.
locbench_program(locbench-peers locbench::layout_units locbench_plain_headers
  ${LOCBENCH_CLANG_LIBRARY} ${LOCBENCH_LLVM_LIBRARY})
target_sources(locbench-peers PRIVATE clang.cpp)
target_include_directories(locbench-peers SYSTEM PRIVATE ${LOCBENCH_CLANG_INCLUDE})
