# How every subject's translation unit is compiled, in this project or in another.
add_library(locbench_unit_options INTERFACE)
locbench_export(unit_options)
target_link_libraries(locbench_unit_options INTERFACE locbench::layouts)
target_compile_definitions(locbench_unit_options INTERFACE ${locbench_definitions})
# The heap meter reads each block's class from line tables. DWARF 5 is much smaller than DWARF 4, but
# Valgrind 3.19 can read only GCC's. Without -fno-ipa-icf, GCC would merge the functions that allocate
# two classes of one size.
target_compile_options(locbench_unit_options INTERFACE ${locbench_flags}
  -gdwarf-$<IF:$<CXX_COMPILER_ID:GNU>,5,4> -g1 -gz $<$<CXX_COMPILER_ID:GNU>:-fno-ipa-icf>)

# The precompiled header has a target of its own, since a library's would be installed with its objects.
add_library(locbench_unit_header OBJECT)
target_link_libraries(locbench_unit_header PRIVATE locbench::unit_options)
target_precompile_headers(locbench_unit_header PRIVATE register.hpp)
locbench_unit(locbench_unit_header units/no_subject "" true)

# Each layout has a translation unit to itself, so that no other changes how it is inlined.
add_library(locbench_layout_units OBJECT)
locbench_export(layout_units)
target_link_libraries(locbench_layout_units PRIVATE locbench::unit_options)
target_precompile_headers(locbench_layout_units REUSE_FROM locbench_unit_header)

macro(subject role header type)
  list(LENGTH all_calls order)
  set(defaults false)
  if("${ARGN}" STREQUAL DEFAULT)
    set(defaults true)
  elseif("${ARGN}" STREQUAL DEFAULT_IN_SPANS)
    set(defaults "true, false")
  endif()
  string(MAKE_C_IDENTIFIER "${role}_${type}" unit)
  set(call "register_as::${role}<${type}>(${order}, ${defaults})")
  locbench_unit(locbench_layout_units units/${unit} layouts/${header} "${call}")
  list(APPEND all_calls "${call}")
  list(APPEND all_headers layouts/${header})
endmacro()

include(layouts.cmake)
list(REMOVE_DUPLICATES all_headers)
set_target_properties(locbench_layout_units PROPERTIES locbench_headers "${all_headers}")

# For the linter alone.
add_library(locbench_all_layouts OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(locbench_all_layouts PRIVATE locbench::unit_options)
locbench_unit(locbench_all_layouts all_layouts "${all_headers}" "${all_calls}")

if(LOCBENCH_LAYOUT)
  locbench_headers_in(headers "${LOCBENCH_LAYOUT}" "${CMAKE_SOURCE_DIR}")
  locbench_own_layouts(locbench_layout_units ${headers})
endif()
