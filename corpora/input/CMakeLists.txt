set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pins.json)
file(READ pins.json pins)
configure_file(pins.hpp.in ${PROJECT_BINARY_DIR}/generated/corpora/input/pins.hpp @ONLY)

add_library(locbench_corpora STATIC
  catalogue.cpp declarations.cpp encoding.cpp load.cpp long_line.cpp pinned.cpp plan.cpp vox.cpp)
target_include_directories(locbench_corpora PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(locbench_corpora PUBLIC locbench_tape
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

locbench_test(input_test SOURCES catalogue_test.cpp load_test.cpp LIBRARIES locbench_corpora)
