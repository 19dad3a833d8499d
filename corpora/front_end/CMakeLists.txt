# locbench_front_end: the languages, the lexer and the parser.

file(GLOB languages CONFIGURE_DEPENDS languages/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${languages})
set(descriptions "")
foreach(language IN LISTS languages)
  file(READ "${language}" text)
  string(APPEND descriptions "R\"json(${text})json\",\n")
endforeach()
configure_file(description/built_in.cpp.in built_in.cpp @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set(tests ${sources})
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
list(FILTER tests INCLUDE REGEX "_test\\.cpp$")

add_library(locbench_front_end STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)
target_link_libraries(locbench_front_end
  PUBLIC locbench::layouts
  PRIVATE locbench_json fmt::fmt nlohmann_json::nlohmann_json)

if(tests)
  locbench_test(front_end_test SOURCES ${tests}
    LIBRARIES locbench_front_end nlohmann_json::nlohmann_json)
endif()
