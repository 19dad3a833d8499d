file(GLOB languages CONFIGURE_DEPENDS front_end/languages/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${languages})
set(descriptions "")
foreach(language IN LISTS languages)
  file(READ "${language}" text)
  string(APPEND descriptions "R\"json(${text})json\",\n")
endforeach()
configure_file(front_end/description/built_in.cpp.in built_in.cpp @ONLY)
locbench_embed(input/pins.json)

set(json nlohmann_json::nlohmann_json)
locbench_library(json json PACKAGES ${json})
target_link_libraries(locbench_json PUBLIC ZLIB::ZLIB)
locbench_library(descriptions front_end/description ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp
  LINKS json PACKAGES ${json})
locbench_library(front_end front_end front_end/parser TIMED LINKS descriptions)
# As one unit the parser would be inlined differently, and users' stored instruction counts would move.
set_target_properties(locbench_front_end PROPERTIES UNITY_BUILD OFF)
locbench_library(tape tape LINKS front_end)
locbench_library(input input LINKS tape PACKAGES ${json})
locbench_library(type_reader types LINKS front_end)

locbench_test(corpora_test SOURCES */*_test.cpp LINKS input type_reader PACKAGES ${json})
add_subdirectory(fuzz)
