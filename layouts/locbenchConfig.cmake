# locbench::layouts and, where the harness was installed too, locbench_add_bench.
include("${CMAKE_CURRENT_LIST_DIR}/layouts_targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/programs.cmake" OPTIONAL)
