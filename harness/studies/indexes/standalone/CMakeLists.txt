# `make reference` runs locbench-headers, which times the standalone headers without the host.
#
# workloads.cpp is compiled twice: with the harness's flags, and for plain x86-64. Each copy of the
# headers gets a namespace of its own, or the linker would keep one copy of each function.
add_executable(locbench-headers EXCLUDE_FROM_ALL main.cpp)
foreach(build tuned plain)
  add_library(locbench_${build}_workloads OBJECT EXCLUDE_FROM_ALL workloads.cpp)
  target_compile_definitions(locbench_${build}_workloads PRIVATE
    standalone=standalone_${build} LOCBENCH_WORKLOADS=${build}_workloads)
  target_link_libraries(locbench_${build}_workloads PRIVATE locbench::layouts)
  target_link_libraries(locbench-headers PRIVATE locbench_${build}_workloads)
endforeach()
if(LOCBENCH_CPU_HAS_AVX2)
  target_compile_options(locbench_plain_workloads PRIVATE -march=x86-64)
endif()
locbench_link(locbench-headers input meters)
set_target_properties(locbench-headers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
