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

locbench_library(cli . ${PROJECT_BINARY_DIR}/generated/all_studies.cpp
  LINKS ${locbench_studies} gate heap runtimes PACKAGES CLI11::CLI11)
