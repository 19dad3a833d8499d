# Debian's Clang 14, without LLVM's own CMake package, which asks for all of its tools.
set(llvm_prefix /usr/lib/llvm-14)
find_path(LOCBENCH_CLANG_INCLUDE clang/Basic/SourceManager.h HINTS ${llvm_prefix}/include REQUIRED)
find_library(LOCBENCH_CLANG_LIBRARY clang-cpp HINTS ${llvm_prefix}/lib REQUIRED)
find_library(LOCBENCH_LLVM_LIBRARY NAMES LLVM-14 LLVM HINTS ${llvm_prefix}/lib REQUIRED)

locbench_program(locbench-peers locbench::layout_units ${LOCBENCH_CLANG_LIBRARY} ${LOCBENCH_LLVM_LIBRARY})
target_sources(locbench-peers PRIVATE clang.cpp)
target_include_directories(locbench-peers SYSTEM PRIVATE ${LOCBENCH_CLANG_INCLUDE})
