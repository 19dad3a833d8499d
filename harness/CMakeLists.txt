# One library for each folder. A library links only those above it.

set(json nlohmann_json::nlohmann_json)
locbench_embed(results/metrics.json)
locbench_embed(compiler/presets.json)
locbench_embed(compiler/rule.json)

locbench_library(options options)
locbench_library(compiler compiler LINKS json)
locbench_library(statistics statistics)
locbench_library(results results LINKS input statistics PACKAGES ${json})
locbench_library(gate gate LINKS results)
locbench_library(heap heap LINKS input PACKAGES ${json})
locbench_library(parsers parsers LINKS front_end)
locbench_library(subjects subjects LINKS front_end)
locbench_library(oracle oracle LINKS subjects)
locbench_library(edge_cases edge_cases LINKS oracle tape)
locbench_library(meters meters TIMED)
# The replaced `operator new` must not be inlined, and the reference workload must never change.
set_source_files_properties(meters/heap_meter.cpp meters/reference_workload.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
locbench_library(engine engine LINKS compiler meters options results subjects)
locbench_library(locations locations TIMED LINKS engine oracle)
locbench_library(runtimes runtimes LINKS edge_cases engine PACKAGES ${json})

# heap_meter.cpp watches these. With every symbol bound at start, the loader writes to no static
# storage under the meter, and no timed loop waits for it.
set(watched malloc calloc realloc reallocarray aligned_alloc memalign posix_memalign valloc strdup
  strndup sbrk mmap mmap64)
list(TRANSFORM watched PREPEND LINKER:--wrap=)
target_link_options(locbench_meters INTERFACE ${watched} LINKER:-z,now)
target_link_libraries(locbench_meters PUBLIC benchmark::benchmark ${CMAKE_DL_LIBS})

add_subdirectory(registry)
add_subdirectory(studies)
add_subdirectory(cli)

locbench_program(locbench locbench::layout_units locbench::study_subjects)
if(LOCBENCH_INSTALL)
  add_subdirectory(package)
endif()
add_subdirectory(calibration)
add_subdirectory(header_bench)
if(LOCBENCH_PEERS)
  add_subdirectory(peers)
endif()

# The meters replace `operator new`, as the sanitizers do. So a sanitized test takes single files of a
# study, and not its library.
locbench_test(conformance_test HALVED
  SOURCES conformance/*.cpp studies/spans/oracle.cpp studies/spans/edge_check.cpp studies/children/oracle.cpp
    studies/indexes/oracle.cpp studies/retention/ownership_graph.cpp
  LINKS edge_cases heap PACKAGES locbench::layout_units ${json})
locbench_test(harness_test
  SOURCES gate/*_test.cpp heap/*_test.cpp statistics/*_test.cpp runtimes/models*.cpp
    studies/types/types_test.cpp studies/types/image.cpp
  LINKS gate heap subjects PACKAGES locbench::study_subjects ${json})
locbench_test(metered_test METERED
  SOURCES engine/*_test.cpp meters/*_test.cpp studies/*/*_test.cpp
  LINKS ${locbench_studies} PACKAGES locbench::study_subjects ${json})

if(LOCBENCH_TESTS)
  add_subdirectory(faults)
  add_executable(locbench-real-trees compiler/real_trees_test.cpp)
  locbench_link(locbench-real-trees input meters)
  target_compile_options(locbench-real-trees PRIVATE -O0)
  # Tests in Python drive the programs as a user does.
  # The harness's are in two parts, which run side by side.
  set(runtimes_tests harness/heap harness/parsers harness/runtimes)
  list(TRANSFORM runtimes_tests PREPEND --ignore= OUTPUT_VARIABLE harness_tests)
  list(APPEND harness_tests harness)
  foreach(folder corpora layouts scripts)
    set(${folder}_tests ${folder})
  endforeach()
  foreach(folder harness runtimes corpora layouts scripts)
    add_test(NAME ${folder}_pytest WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      COMMAND ${LOCBENCH_PYTHON} -B -m pytest -q -rsf -p no:cacheprovider ${${folder}_tests})
    set_tests_properties(${folder}_pytest PROPERTIES COST 3)
    set_property(TEST ${folder}_pytest PROPERTY ENVIRONMENT
      LOCBENCH=$<TARGET_FILE:locbench> LOCBENCH_FAULTS=$<TARGET_FILE:locbench-faults>
      LOCBENCH_CALIBRATION=$<TARGET_FILE:locbench-calibration>
      LOCBENCH_REAL_TREES=$<TARGET_FILE:locbench-real-trees>
      CXX=${CMAKE_CXX_COMPILER} PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts)
  endforeach()
endif()
