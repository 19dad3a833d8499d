# The functions that declare this project's libraries and tests.

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
if(LOCBENCH_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
  add_custom_target(sanitized_tests)
endif()

set(locbench_unity UNITY_BUILD ${LOCBENCH_UNITY} UNITY_BUILD_BATCH_SIZE 0
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")

# Precompiled for every library. It has a target of its own, or it would be installed with their objects.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
add_library(locbench_headers OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
target_link_libraries(locbench_headers PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_precompile_headers(locbench_headers PRIVATE
  <algorithm> <chrono> <filesystem> <functional> <variant> <fmt/format.h> <nlohmann/json.hpp>)

# Makes `NAME.json.hpp`, in which `NAME_json` is the text of the JSON file, or a second argument.
function(locbench_embed file)
  cmake_path(ABSOLUTE_PATH file)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE header)
  cmake_path(GET file STEM name)
  set(text "${ARGV1}")
  if(ARGC EQUAL 1)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
  endif()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${header}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
inline constexpr std::string_view @name@_json = R"json(@text@)json";
]])
endfunction()

# Exports the target as locbench::NAME.
function(locbench_export name)
  add_library(locbench::${name} ALIAS locbench_${name})
  set_target_properties(locbench_${name} PROPERTIES EXPORT_NAME ${name}
    EXPORT_PROPERTIES "locbench_objects;locbench_headers")
  set_property(GLOBAL APPEND PROPERTY locbench_libraries locbench_${name})
endfunction()

# The named libraries and all that they link, with the timed ones first.
function(locbench_closure result)
  foreach(name IN LISTS ARGN)
    get_property(objects TARGET locbench_${name} PROPERTY locbench_objects)
    list(APPEND all ${objects})
  endforeach()
  get_property(timed GLOBAL PROPERTY locbench_timed)
  foreach(library IN LISTS timed)
    if(library IN_LIST all)
      list(PREPEND all ${library})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES all)
  set(${result} ${all} PARENT_SCOPE)
endfunction()

function(locbench_link program)
  locbench_closure(libraries ${ARGN})
  target_link_libraries(${program} PRIVATE ${libraries} locbench::layouts)
endfunction()

# locbench_library(NAME folder-or-file... [TIMED|FAST] [LINKS name...] [PACKAGES header-only-target...])
#
# A folder stands for its sources, but for tests and `*_subjects.cpp`. A library is objects and not an
# archive, so that a program can set the order in which they are linked. Code that no benchmark times
# is optimised less, unless users wait for it to be FAST.
function(locbench_library name)
  cmake_parse_arguments(PARSE_ARGV 1 own "TIMED;FAST" "" "LINKS;PACKAGES")
  list(TRANSFORM own_UNPARSED_ARGUMENTS APPEND /*.cpp REGEX "(^|/)(\\.|[a-z0-9_]+)$")
  file(GLOB sources CONFIGURE_DEPENDS ${own_UNPARSED_ARGUMENTS})
  list(FILTER sources EXCLUDE REGEX "_(test|subjects)\\.cpp$")
  set(target locbench_${name})
  add_library(${target} OBJECT ${sources})
  locbench_export(${name})
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(${target} PUBLIC locbench::layouts fmt::fmt
    PRIVATE "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json;${own_PACKAGES}>")
  set_target_properties(${target} PROPERTIES ${locbench_unity})
  target_precompile_headers(${target} REUSE_FROM locbench_headers)
  if(own_TIMED)
    set_property(GLOBAL APPEND PROPERTY locbench_timed locbench::${name})
  elseif(NOT LOCBENCH_SANITIZE AND NOT own_FAST)
    target_compile_options(${target} PRIVATE -O1)
  endif()
  set_property(TARGET ${target} PROPERTY locbench_objects locbench::${name})
  locbench_closure(objects ${name} ${own_LINKS})
  set_property(TARGET ${target} PROPERTY locbench_objects ${objects})
endfunction()

# locbench_test(NAME [METERED] [HALVED] SOURCES pattern... [LINKS name...] [PACKAGES target...])
#
# One GoogleTest program, run by ctest. A METERED one needs glibc's own heap, and is left out of
# `make sanitize`. A HALVED one runs as two processes.
function(locbench_test name)
  if(NOT LOCBENCH_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 test "METERED;HALVED" "" "SOURCES;LINKS;PACKAGES")
  file(GLOB sources CONFIGURE_DEPENDS ${test_SOURCES})
  add_executable(${name} ${sources})
  locbench_link(${name} ${test_LINKS})
  target_link_libraries(${name} PRIVATE ${test_PACKAGES} GTest::gmock GTest::gtest_main rapidcheck
    nlohmann_json::nlohmann_json)
  target_compile_definitions(${name} PRIVATE LOCBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_target_properties(${name} PROPERTIES ${locbench_unity})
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
