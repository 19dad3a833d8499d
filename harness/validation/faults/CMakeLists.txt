add_library(locbench_faults OBJECT planted.cpp retention_and_types.cpp)
target_link_libraries(locbench_faults PRIVATE locbench::unit_options fmt::fmt)
# Its speed is of no interest. It is many layouts in one file, whose line tables take seconds to search.
set_source_files_properties(planted.cpp retention_and_types.cpp PROPERTIES COMPILE_OPTIONS "-O0;-g0")

# The manual's layout, and a copy under the same type name whose 16-bit width has no overflow path.
set(example "${PROJECT_SOURCE_DIR}/docs/examples/start_width.hpp")
set(copy "${CMAKE_CURRENT_BINARY_DIR}/narrow_width.hpp")
file(READ "${example}" text)
string(REPLACE "start-width" "narrow-width" text "${text}")
string(REPLACE "uint32_t width" "uint16_t width" text "${text}")
string(REPLACE "record.span.width()" "uint16_t(record.span.width())" text "${text}")
file(CONFIGURE OUTPUT "${copy}" CONTENT "${text}" @ONLY)
locbench_own_layouts(locbench_faults "${example}" "${copy}")

locbench_program(locbench-faults locbench_faults)
