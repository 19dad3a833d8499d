# Compiler settings and packages, the same for every subject.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Another project's build type is its own, and must not change what is measured.
if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(NOT PROJECT_IS_TOP_LEVEL OR CMAKE_BUILD_TYPE STREQUAL Release)
  set(locbench_definitions NDEBUG)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_definitions(${locbench_definitions})
endif()

# Aligned functions keep a layout's speed from depending on where the linker puts it.
set(locbench_flags -O2 -falign-functions=64)
set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG)

# x86-64-v3 at most, which Valgrind can run.
include(CheckCXXSourceRuns)
check_cxx_source_runs("int main() {
  return !(__builtin_cpu_supports(\"avx2\") && __builtin_cpu_supports(\"bmi2\") &&
           __builtin_cpu_supports(\"fma\")); }" LOCBENCH_CPU_HAS_AVX2)
if(LOCBENCH_CPU_HAS_AVX2 AND NOT LOCBENCH_PORTABLE)
  list(APPEND locbench_flags -march=x86-64-v3)
endif()
if(LOCBENCH_SANITIZE)
  # Instrumented code that is inlined whole takes five times as long to compile, so the attribute
  # `gnu::flatten` is replaced with a harmless one.
  list(APPEND locbench_flags -Dflatten=hot -Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
       -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(LOCBENCH_FUZZ)
  list(APPEND locbench_flags -fsanitize=fuzzer-no-link)
endif()
add_compile_options(${locbench_flags} -Wall -Wextra -Wno-missing-field-initializers)
# GCC compiles the larger units a tenth faster if it collects its own garbage only past 768 MB.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=786432>)

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/programs.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
set_property(GLOBAL PROPERTY locbench_home "${PROJECT_SOURCE_DIR}")
