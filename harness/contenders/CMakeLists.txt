add_library(locbench_registry STATIC registry.cpp)
target_link_libraries(locbench_registry PUBLIC locbench::layouts locbench_front_end)

# Gives `type` a translation unit of its own in `target`.
function(locbench_contender target role header type order headline)
  string(MAKE_C_IDENTIFIER "${role} ${type}" unit)
  cmake_path(GET header STEM stem)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${target}.units/${stem}.${unit}.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/entry.cpp.in" "${source}" @ONLY)
  target_sources(${target} PRIVATE "${source}")
endfunction()

# Objects, not an archive: nothing refers to a contender, so a linker would leave it out.
add_library(locbench_field OBJECT)
target_link_libraries(locbench_field PUBLIC locbench_registry)

macro(contender role header type)
  math(EXPR order "${order} + 1")
  if("${ARGN}" STREQUAL "HEADLINE")
    locbench_contender(locbench_field ${role} layouts/${header} "${type}" ${order} true)
  else()
    locbench_contender(locbench_field ${role} layouts/${header} "${type}" ${order} false)
  endif()
endmacro()

set(order 0)
include(field.cmake)

foreach(header IN LISTS LOCBENCH_LAYOUT)
  if(NOT IS_ABSOLUTE "${header}" OR NOT EXISTS "${header}")
    message(FATAL_ERROR "${header}: no such header; LOCBENCH_LAYOUT takes absolute paths")
  endif()
  math(EXPR order "${order} + 1")
  locbench_contender(locbench_field spans "${header}" ::locbench_layout ${order} true)
endforeach()
