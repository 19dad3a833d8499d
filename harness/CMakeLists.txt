# A library links only those above it.

locbench_embed(results/metrics.json)
locbench_embed(advice/presets.json)
locbench_embed(advice/scenarios.json)

# The `about` of each JavaScript layout, as JSON.
file(GLOB modules CONFIGURE_DEPENDS ../layouts/javascript/*.mjs)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
foreach(module IN LISTS modules)
  file(READ ${module} text)
  if(text MATCHES "about: ({[^}]*}),")
    string(REGEX REPLACE "([{,][ \n]+)([a-zA-Z]+): " "\\1\"\\2\": " about "${CMAKE_MATCH_1}")
    string(REGEX REPLACE ",[ \n]+}" "}" about "${about}")
    string(APPEND abouts "${comma}${about}")
    set(comma ,)
  endif()
endforeach()
locbench_embed(runtimes/modules.json "[${abouts}]")

# The first Python on the path may not be the one that the system's packages are for.
function(imports_report_packages result python)
  execute_process(COMMAND ${python} -c "import jinja2" RESULT_VARIABLE failed
    OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
# The system's own goes first, since set-up installs the tests' packages there.
find_program(LOCBENCH_PYTHON python3 HINTS /usr/bin VALIDATOR imports_report_packages)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " all_flags -std=c++20 ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}
  ${locbench_flags})
configure_file(measure/build_facts.hpp.in ${PROJECT_BINARY_DIR}/generated/harness/measure/build_facts.hpp @ONLY)

locbench_library(results results LINKS input)
locbench_library(gate results/gate LINKS results)
locbench_library(advice advice LINKS gate)
locbench_library(subjects measure/subjects LINKS front_end)
locbench_library(oracles measure/oracles LINKS subjects tape)
locbench_library(processes measure/processes LINKS input)
target_link_libraries(locbench_processes PUBLIC PkgConfig::locbench_libdw)
locbench_library(meters measure/meters TIMED LINKS processes)
# The replaced `operator new` must not be inlined.
set_source_files_properties(measure/meters/heap_meter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
locbench_library(options measure/option.cpp LINKS input)
locbench_library(engine measure/context.cpp measure/git_ignored.cpp measure/engine LINKS advice meters options subjects)
locbench_library(locations measure/locations TIMED LINKS engine oracles)
locbench_library(runtimes runtimes LINKS engine oracles)
add_subdirectory(heap)

# heap_meter.cpp watches these. With every symbol bound at start, the loader writes to no static
# storage under the meter, and no timed loop waits for it.
set(watched malloc calloc realloc reallocarray aligned_alloc memalign posix_memalign valloc strdup
  strndup sbrk mmap mmap64)
list(TRANSFORM watched PREPEND LINKER:--wrap=)
target_link_options(locbench_meters INTERFACE ${watched} LINKER:-z,now)
target_link_libraries(locbench_meters PUBLIC benchmark::benchmark ${CMAKE_DL_LIBS})

add_subdirectory(studies/registry)
add_subdirectory(studies)
locbench_library(cli cli studies/run.cpp ${PROJECT_BINARY_DIR}/generated/all_studies.cpp
  LINKS ${locbench_studies} gate readers PACKAGES CLI11::CLI11)

locbench_program(locbench locbench::layout_units locbench::study_subjects)
if(LOCBENCH_INSTALL)
  add_subdirectory(../scripts/package package)
endif()
add_subdirectory(validation/calibration)
if(LOCBENCH_PEERS)
  add_subdirectory(validation/peers)
endif()

# The meters replace `operator new`, as the sanitizers do. So a sanitized test takes single files of a
# study, and not its library.
locbench_test(conformance_test HALVED
  SOURCES validation/conformance/*.cpp studies/spans/oracle.cpp studies/spans/edge_check.cpp studies/children/oracle.cpp
    studies/indexes/oracle.cpp studies/retention/ownership_graph.cpp heap/dominators.cpp
  LINKS oracles PACKAGES locbench::layout_units)
locbench_test(harness_test
  SOURCES results/gate/*_test.cpp results/*_test.cpp advice/models_test.cpp
    studies/types/types_test.cpp studies/types/image.cpp
  LINKS advice gate subjects PACKAGES locbench::study_subjects)
locbench_test(metered_test METERED
  SOURCES measure/*_test.cpp measure/*/*_test.cpp studies/*/*_test.cpp
  LINKS ${locbench_studies} PACKAGES locbench::study_subjects)

if(LOCBENCH_TESTS)
  add_subdirectory(validation/faults)
  add_executable(locbench-real-trees advice/real_trees_test.cpp)
  locbench_link(locbench-real-trees input meters)
  target_compile_options(locbench-real-trees PRIVATE -O0)
  # Tests in Python drive the programs as a user does.
  add_test(NAME pytest WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND ${LOCBENCH_PYTHON} -B
    -m pytest -q -rsf -p no:cacheprovider --numprocesses 2 harness corpora layouts scripts)
  set_tests_properties(pytest PROPERTIES TIMEOUT 3600 COST 3)
  set_property(TEST pytest PROPERTY ENVIRONMENT
    LOCBENCH=$<TARGET_FILE:locbench> LOCBENCH_FAULTS=$<TARGET_FILE:locbench-faults>
    LOCBENCH_CALIBRATION=$<TARGET_FILE:locbench-calibration>
    LOCBENCH_REAL_TREES=$<TARGET_FILE:locbench-real-trees>
    CXX=${CMAKE_CXX_COMPILER} PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts)
endif()
