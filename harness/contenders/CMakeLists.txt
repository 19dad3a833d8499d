add_library(locbench_registry STATIC registry.cpp)
target_link_libraries(locbench_registry PUBLIC locbench::layouts locbench_front_end locbench_heap)
# Line tables, from which the heap meter reads each block's class. Valgrind 3.19 can't read Clang's
# DWARF 5, and GCC would fold the functions of two classes of one size.
target_compile_options(locbench_registry INTERFACE -gdwarf-4 -g1 $<$<CXX_COMPILER_ID:GNU>:-fno-ipa-icf>)
# A layout in another project is built as those here are.
target_compile_options(locbench_registry INTERFACE ${locbench_flags})
target_compile_definitions(locbench_registry INTERFACE ${locbench_definitions})

# Objects, not an archive: nothing refers to a contender, so a linker would leave it out.
add_library(locbench_field OBJECT)
add_library(locbench::field ALIAS locbench_field)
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

set_target_properties(locbench_field PROPERTIES locbench_headers "${all_headers}"
  EXPORT_PROPERTIES locbench_headers)

if(LOCBENCH_LAYOUT)
  cmake_path(ABSOLUTE_PATH LOCBENCH_LAYOUT BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_VARIABLE header)
  locbench_own_layout(locbench_field "${header}")
endif()
