# locbench::layouts: headers only, with no dependency.

add_library(locbench_layouts INTERFACE)
add_library(locbench::layouts ALIAS locbench_layouts)
set_target_properties(locbench_layouts PROPERTIES EXPORT_NAME layouts)
target_compile_features(locbench_layouts INTERFACE cxx_std_20)
target_include_directories(locbench_layouts INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/locbench>)

if(LOCBENCH_INSTALL)
  include(CMakePackageConfigHelpers)
  set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/locbench)
  write_basic_package_version_file(locbenchConfigVersion.cmake
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
  install(TARGETS locbench_layouts EXPORT locbench)
  install(EXPORT locbench NAMESPACE locbench:: FILE layouts_targets.cmake
    DESTINATION ${package_folder} COMPONENT layouts)
  install(FILES locbenchConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/locbenchConfigVersion.cmake
    DESTINATION ${package_folder} COMPONENT layouts)
  install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/locbench/layouts COMPONENT layouts
    FILES_MATCHING PATTERN "*.hpp" PATTERN "*_test.hpp" EXCLUDE)
endif()

if(LOCBENCH_HARNESS)
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
  list(FILTER tests EXCLUDE REGEX /standalone/)
  locbench_test(layouts_test SOURCES ${tests})
  # standalone_test.py builds these with each compiler. The target gives clang-tidy their commands.
  file(GLOB programs CONFIGURE_DEPENDS standalone/*_test.cpp ../docs/examples/tiny_compiler.cpp)
  add_library(standalone_programs OBJECT EXCLUDE_FROM_ALL ${programs})
  target_include_directories(standalone_programs PRIVATE standalone)
  target_compile_features(standalone_programs PRIVATE cxx_std_20)
endif()
