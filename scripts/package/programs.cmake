# The functions that make programs, for this build and for the installed package alike. The global
# property locbench_home names the folder that holds scripts/.

# Writes the translation unit `name`, which includes the headers and registers subjects. An entry of
# `headers` that starts with # is written as it is.
function(locbench_unit target name headers calls)
  list(TRANSFORM headers REPLACE "^([^#].*)" "#include \"\\1\"")
  list(JOIN headers "\n" includes)
  list(JOIN calls " &&\n    " registrations)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/unit.cpp.in" "${source}" @ONLY)
  target_sources(${target} PRIVATE "${source}")
endfunction()

# The absolute paths in a value of LAYOUT: the whole value if it names a file, or else its words, which
# spaces, commas or semicolons separate, and quotes keep together.
function(locbench_headers_in result value base)
  cmake_path(ABSOLUTE_PATH value BASE_DIRECTORY "${base}" OUTPUT_VARIABLE paths)
  if(NOT EXISTS "${paths}")
    string(REGEX REPLACE "[,;]" " " value "${value}")
    separate_arguments(words UNIX_COMMAND "${value}")
    list(TRANSFORM words REPLACE "^~/" "$ENV{HOME}/")
    set(paths "")
    foreach(word IN LISTS words)
      cmake_path(ABSOLUTE_PATH word BASE_DIRECTORY "${base}" NORMALIZE)
      list(APPEND paths "${word}")
    endforeach()
    list(REMOVE_DUPLICATES paths)
  endif()
  set(${result} "${paths}" PARENT_SCOPE)
endfunction()

# Adds headers from outside the tree, each of which names its layout `locbench_layout`.
#
# Each layout's unit includes the other headers too, and the built-in layouts'. Two types of one name
# must not compile, or the linker would measure one in place of the other. An idea is often an edited
# copy of another header, so a layout's own type is renamed if an earlier header has its name.
function(locbench_own_layouts target)
  set(number 0)
  set(types "")
  set(lines "")
  foreach(header IN LISTS ARGN)
    if(NOT EXISTS "${header}" OR IS_DIRECTORY "${header}")
      message(FATAL_ERROR "${header}: no such header; give LAYOUT the path of one, or several paths")
    endif()
    math(EXPR number "${number} + 1")
    set(macros locbench_layout)
    if(ARGC GREATER 2)
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
      file(READ "${header}" text)
      string(REGEX MATCH "using +locbench_layout *= *([A-Za-z_0-9]+)" alias "${text}")
      set(type "${CMAKE_MATCH_1}")
      if(alias AND type IN_LIST types AND text MATCHES "(struct|class) +${type}[^A-Za-z_0-9]")
        list(APPEND macros ${type})
      endif()
      list(APPEND types ${type})
    endif()
    list(TRANSFORM macros REPLACE ".+" "#define \\0 \\0_${number}" OUTPUT_VARIABLE defines)
    list(TRANSFORM macros PREPEND "#undef ")
    list(APPEND lines ${defines} "${header}" ${macros})
  endforeach()
  get_property(built_in TARGET locbench::layout_units PROPERTY locbench_headers)
  foreach(own RANGE 1 ${number})
    set(unit units/${target}_own_${own})
    locbench_unit(${target} ${unit} "${lines};${built_in}"
      "register_as::own<::locbench_layout_${own}>(500 + ${own})")
    set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/${unit}.cpp"
      PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  endforeach()
endfunction()

# The command line, with the subjects of the given libraries.
#
# Of an inline function's copies, the linker keeps the first. So the subjects come first, then the other
# timed code, and last the code that is optimised less.
function(locbench_program name)
  get_property(home GLOBAL PROPERTY locbench_home)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/units/${name}_home.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/home.cpp.in" "${source}" @ONLY)
  add_executable(${name} "${source}")
  get_property(libraries TARGET locbench::cli PROPERTY locbench_objects)
  target_link_libraries(${name} PRIVATE ${ARGN} ${libraries} locbench::unit_options)
  set_target_properties(${name} PROPERTIES CXX_EXTENSIONS OFF)
  if(PROJECT_NAME STREQUAL locbench)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  endif()
endfunction()

# locbench_add_bench(NAME LAYOUT header...): the whole locbench program, with those layouts among its subjects.
function(locbench_add_bench name)
  cmake_parse_arguments(PARSE_ARGV 1 bench "" "" LAYOUT)
  if(NOT bench_LAYOUT OR bench_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: locbench_add_bench(NAME LAYOUT header...)")
  endif()
  if(NOT TARGET locbench::cli)
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/installed_harness.cmake")
  endif()
  set(own_headers "")
  foreach(header IN LISTS bench_LAYOUT)
    cmake_path(ABSOLUTE_PATH header)
    list(APPEND own_headers "${header}")
  endforeach()
  locbench_program(${name} locbench::layout_units locbench::study_subjects)
  locbench_own_layouts(${name} ${own_headers})
endfunction()
