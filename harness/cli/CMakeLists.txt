# The first Python on the path may not be the one that the system's packages are for.
function(imports_report_packages result python)
  execute_process(COMMAND ${python} -c "import jinja2, matplotlib" RESULT_VARIABLE failed
    OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(LOCBENCH_PYTHON python3 VALIDATOR imports_report_packages)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " all_flags -std=c++20 ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}
  ${locbench_flags})
configure_file(build_facts.hpp.in ${PROJECT_BINARY_DIR}/generated/harness/cli/build_facts.hpp @ONLY)

add_library(locbench_cli STATIC
  agree.cpp choices.cpp context.cpp export.cpp fetch.cpp heap.cpp inspect.cpp list.cpp main.cpp outside.cpp
  probe.cpp report.cpp run.cpp scripts.cpp ../parsers/agreement.cpp)
add_library(locbench::cli ALIAS locbench_cli)
target_include_directories(locbench_cli PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(locbench_cli PUBLIC locbench_studies locbench_gate locbench_corpora
  PRIVATE locbench_heap locbench_runtimes CLI11::CLI11 nlohmann_json::nlohmann_json)
