locbench_library(heap . FAST LINKS results options advice)
locbench_library(v8 v8 FAST LINKS heap)
locbench_library(jvm jvm FAST LINKS heap)
locbench_library(native native FAST LINKS heap)
locbench_library(capture native/capture LINKS native processes)
locbench_library(managed managed jvm/capture v8/capture LINKS heap runtimes)
locbench_library(readers readers LINKS capture managed v8 jvm)

# It is loaded into users' programs, so it has no sanitizer, no fuzzer and no C++ library.
add_library(locbench_recorder MODULE native/recorder/hooks.cpp native/recorder/recorder.cpp
  native/recorder/inputs.cpp native/recorder/stacks.cpp)
set_target_properties(locbench_recorder PROPERTIES LINK_OPTIONS "-static-libgcc;LINKER:--as-needed,-z,now,-z,defs,-s"
  COMPILE_OPTIONS "-O2;-Wall;-Wextra;-Wno-missing-field-initializers;-fno-exceptions;-fno-builtin;-fvisibility=hidden;-fvisibility-inlines-hidden"
  ${locbench_unity})
target_include_directories(locbench_recorder PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(locbench_recorder PRIVATE ${CMAKE_DL_LIBS} pthread)

# The same for Node and the JVM. It has a C++ library of its own, since theirs may be of any version.
file(GLOB agent_sources CONFIGURE_DEPENDS managed/agent/*.cpp jvm/capture/agent/*.cpp v8/capture/agent/*.cpp)
add_library(locbench_agent MODULE ${agent_sources})
set_target_properties(locbench_agent PROPERTIES
  LINK_OPTIONS "-static-libgcc;-static-libstdc++;LINKER:--as-needed,--exclude-libs,ALL,--gc-sections,-z,defs,-s"
  COMPILE_OPTIONS "-O1;-Wall;-Wextra;-Wno-missing-field-initializers;-fvisibility=hidden;-fvisibility-inlines-hidden"
  ${locbench_unity})
target_include_directories(locbench_agent PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(locbench_agent PRIVATE ${CMAKE_DL_LIBS} pthread)

# The program holds a copy of each, which `source` finds through LOCBENCH_LIBRARY_FILE.
function(hold_copy name source)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name}.so)
  add_custom_command(OUTPUT ${copy} DEPENDS locbench_${name}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:locbench_${name}> ${copy})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    OBJECT_DEPENDS ${copy} COMPILE_DEFINITIONS LOCBENCH_LIBRARY_FILE="${copy}")
endfunction()
hold_copy(recorder native/capture/record.cpp)
hold_copy(agent managed/agent_folder.cpp)

locbench_test(heap_test SOURCES *_test.cpp fuzz/*_test.cpp native/*_test.cpp LINKS capture v8 jvm)
if(LOCBENCH_TESTS)
  add_executable(locbench-sample native/samples/containers.cpp)
  set_target_properties(locbench-sample PROPERTIES COMPILE_OPTIONS "-O1;-g" LINK_OPTIONS "")
  add_dependencies(heap_test locbench-sample)
  target_compile_definitions(heap_test PRIVATE LOCBENCH_SAMPLE_PROGRAM="$<TARGET_FILE:locbench-sample>")
endif()

# With LOCBENCH_FUZZ this is libFuzzer's program. Without it, it is only there to be linted.
add_executable(heap_fuzz EXCLUDE_FROM_ALL fuzz/heap_fuzz.cpp)
locbench_link(heap_fuzz native v8 jvm)
target_link_options(heap_fuzz PRIVATE -fsanitize=fuzzer)

# The tests compile these themselves. They are here to be linted.
add_library(heap_samples OBJECT EXCLUDE_FROM_ALL native/samples/wins.cpp ${PROJECT_SOURCE_DIR}/docs/examples/toy_parser.cpp)
set_target_properties(heap_samples PROPERTIES UNITY_BUILD OFF)
