add_library(locbench_faults OBJECT keeping.cpp planted.cpp)
target_link_libraries(locbench_faults PUBLIC locbench_registry locbench_type_images)
# Its speed is of no interest, and it is many layouts in one file.
target_compile_options(locbench_faults PRIVATE -O0)
locbench_own_layout(locbench_faults "${PROJECT_SOURCE_DIR}/docs/examples/start_width.hpp")

locbench_program(locbench-faults locbench_faults)
