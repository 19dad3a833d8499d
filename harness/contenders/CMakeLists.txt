add_library(locbench_registry STATIC registry.cpp)
target_link_libraries(locbench_registry PUBLIC locbench::layouts locbench_front_end locbench_heap)
# Line tables, from which the heap meter reads each block's class. Valgrind 3.19 can't read Clang's
# DWARF 5, and GCC would fold the functions of two classes of one size.
target_compile_options(locbench_registry INTERFACE -gdwarf-4 -g1 $<$<CXX_COMPILER_ID:GNU>:-fno-ipa-icf>)

# Writes the translation unit `name`, which includes the headers and enrols the entries.
function(locbench_unit target name headers entries)
  list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"")
  list(JOIN headers "\n" includes)
  list(JOIN entries " &&\n    " enrolments)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/unit.cpp.in" "${source}" @ONLY)
  target_sources(${target} PRIVATE "${source}")
endfunction()

# Objects, not an archive: nothing refers to a contender, so a linker would leave it out.
add_library(locbench_field OBJECT)
target_link_libraries(locbench_field PUBLIC locbench_registry)

macro(contender role header type)
  list(LENGTH all_entries order)
  set(headline false)
  if("${ARGN}" STREQUAL HEADLINE)
    set(headline true)
  endif()
  string(MAKE_C_IDENTIFIER "${role}_${type}" unit)
  set(entry "enrol(as::${role}<${type}>(), ${order}, ${headline})")
  locbench_unit(locbench_field units/${unit} layouts/${header} "${entry}")
  list(APPEND all_entries "${entry}")
  list(APPEND all_headers layouts/${header})
endmacro()

include(field.cmake)
list(REMOVE_DUPLICATES all_headers)

# For the linter alone.
add_library(locbench_whole_field OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(locbench_whole_field PUBLIC locbench_registry)
locbench_unit(locbench_whole_field whole_field "${all_headers}" "${all_entries}")

# Adds a header from outside the tree, which names its layout `locbench_layout`. The unit includes the
# field's headers too: an edited copy of one that kept its type's name must not compile, or the linker
# would measure the original in its place.
set_property(GLOBAL PROPERTY locbench_field_headers ${all_headers})
function(locbench_own_layout target header)
  cmake_path(ABSOLUTE_PATH header BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
  if(NOT EXISTS "${header}" OR IS_DIRECTORY "${header}")
    message(FATAL_ERROR "${header}: no such header; give LAYOUT the path of one")
  endif()
  get_property(field GLOBAL PROPERTY locbench_field_headers)
  locbench_unit(${target} units/own "${header};${field}"
    "enrol(as::spans<::locbench_layout>(), 500, true)")
endfunction()

if(LOCBENCH_LAYOUT)
  locbench_own_layout(locbench_field "${LOCBENCH_LAYOUT}")
endif()
