locbench_library(heap . FAST LINKS advice options)
locbench_library(v8 v8 FAST LINKS heap)
locbench_library(native native FAST LINKS heap)
locbench_library(capture native/capture LINKS native runtimes)
locbench_library(readers readers LINKS capture v8)
target_link_libraries(locbench_capture PUBLIC PkgConfig::locbench_libdw)

# It is loaded into users' programs, so it has no sanitizer, no fuzzer and no C++ library.
add_library(locbench_recorder MODULE native/recorder/hooks.cpp native/recorder/recorder.cpp)
set_target_properties(locbench_recorder PROPERTIES LINK_OPTIONS "LINKER:--as-needed,-z,now,-z,defs,-s"
  COMPILE_OPTIONS "-O2;-Wall;-Wextra;-Wno-missing-field-initializers;-fno-exceptions;-fno-builtin;-fvisibility=hidden;-fvisibility-inlines-hidden"
  ${locbench_unity})
target_include_directories(locbench_recorder PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(locbench_recorder PRIVATE ${CMAKE_DL_LIBS} pthread)

# The program holds a copy of it.
set(recorder_copy ${CMAKE_CURRENT_BINARY_DIR}/recorder.so)
add_custom_command(OUTPUT ${recorder_copy} DEPENDS locbench_recorder
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:locbench_recorder> ${recorder_copy})
set_source_files_properties(native/capture/record.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  OBJECT_DEPENDS ${recorder_copy} COMPILE_DEFINITIONS LOCBENCH_RECORDER_FILE="${recorder_copy}")
