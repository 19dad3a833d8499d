# Compiler settings and packages, the same for every contender.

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

# Aligned functions keep a layout's speed from hanging on where the linker puts it.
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
  list(APPEND locbench_flags -Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
       -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(LOCBENCH_FUZZ)
  list(APPEND locbench_flags -fsanitize=fuzzer-no-link)
endif()
add_compile_options(${locbench_flags} -Wall -Wextra -Wno-missing-field-initializers)

foreach(package benchmark CLI11 fmt nlohmann_json)
  find_package(${package} REQUIRED)
endforeach()

set_property(GLOBAL PROPERTY locbench_home "${PROJECT_SOURCE_DIR}")
include(${CMAKE_CURRENT_LIST_DIR}/package/programs.cmake)

if(LOCBENCH_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
  add_custom_target(sanitized_tests)
endif()

# locbench_test(NAME [METERED] [HALVED] SOURCES file... LIBRARIES target...): one GoogleTest program, run by
# ctest. A METERED one needs glibc's own heap, and is left out of `make sanitize`. A HALVED one runs as
# two processes.
function(locbench_test name)
  if(NOT LOCBENCH_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 test "METERED;HALVED" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES} GTest::gmock GTest::gtest_main rapidcheck)
  target_compile_definitions(${name} PRIVATE LOCBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  if(NOT LOCBENCH_SANITIZE)
    target_compile_options(${name} PRIVATE -O1)
  endif()
  set(shards 0)
  if(test_HALVED)
    set(shards 0 1)
  endif()
  list(LENGTH shards count)
  foreach(shard IN LISTS shards)
    add_test(NAME ${name}_${shard} COMMAND ${name})
    set_tests_properties(${name}_${shard} PROPERTIES TIMEOUT 1800 COST ${count}
      ENVIRONMENT "RC_PARAMS=seed=1;GTEST_TOTAL_SHARDS=${count};GTEST_SHARD_INDEX=${shard}")
    if(NOT test_METERED)
      set_tests_properties(${name}_${shard} PROPERTIES LABELS sanitized)
    endif()
  endforeach()
  if(NOT test_METERED)
    add_dependencies(sanitized_tests ${name})
  endif()
endfunction()
