# What `cmake --install` and CPack take besides the layouts: the program, what it runs, and the
# libraries that locbench_add_bench links.

set(home ${CMAKE_INSTALL_DATADIR}/locbench)
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/locbench)

install(TARGETS locbench)
# The heap meter needs the program's line tables, so they are compressed and not stripped.
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${CMAKE_OBJCOPY}\" --compress-debug-sections
  \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}/locbench\")")
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scripts DESTINATION ${home} FILES_MATCHING
  REGEX "/(locbench_report|locbench_probes|exporters)/|/fetch_[a-z]+\\.py$|/package.*\\.json$|/\\.npmrc$"
  REGEX "_test\\.py$|/(samples|conftest)\\.py$|node_modules|__pycache__|locbench_targets|/scripts/package$" EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/layouts/javascript DESTINATION ${home}/layouts)
install(FILES ${PROJECT_SOURCE_DIR}/layouts/java/LineTable.java DESTINATION ${home}/layouts/java)
foreach(file reports/probes.json corpora/input/pins.json harness/results/metrics.json
    harness/advice/scenarios.json)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${file} DESTINATION ${home}/${folder})
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/locbench)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/locbench RENAME copyright)

get_property(libraries GLOBAL PROPERTY locbench_libraries)
list(REMOVE_ITEM libraries locbench_layout_units)
install(TARGETS ${libraries} EXPORT harness OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/locbench)
install(CODE "set(objcopy \"${CMAKE_OBJCOPY}\")")
install(CODE [[
  set(objects ${CMAKE_INSTALL_MANIFEST_FILES})
  list(FILTER objects INCLUDE REGEX "/locbench/objects[^/]*/locbench_[a-z_]+/.*[.]o$")
  foreach(object IN LISTS objects)
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "${objcopy}" --strip-unneeded "$ENV{DESTDIR}${object}")
  endforeach()
]])
# The layouts' objects keep their line tables, which name the classes of heap blocks. The relocations of
# those tables would be half of the whole install, so the objects are packed.
set(packed_layouts ${CMAKE_CURRENT_BINARY_DIR}/layout_units.tar.xz)
install(CODE "set(objects [[$<TARGET_OBJECTS:locbench_layout_units>]])\nset(archive [[${packed_layouts}]])")
install(CODE [[
  list(GET objects 0 folder)
  cmake_path(GET folder PARENT_PATH folder)
  list(TRANSFORM objects REPLACE ".*/" "")
  execute_process(COMMAND_ERROR_IS_FATAL ANY WORKING_DIRECTORY "${folder}"
    COMMAND "${CMAKE_COMMAND}" -E tar cJf "${archive}" ${objects})
]])
install(FILES ${packed_layouts} DESTINATION ${CMAKE_INSTALL_LIBDIR}/locbench)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_DATADIR}/cmake/locbench ${CMAKE_INSTALL_FULL_LIBDIR}/locbench)
get_property(layout_headers TARGET locbench_layout_units PROPERTY locbench_headers)
install(EXPORT harness NAMESPACE locbench:: FILE harness_targets.cmake DESTINATION ${package_folder})
configure_file(installed_harness.cmake.in installed_harness.cmake @ONLY)
install(FILES dependencies.cmake programs.cmake home.cpp.in unit.cpp.in ${CMAKE_CURRENT_BINARY_DIR}/installed_harness.cmake
  DESTINATION ${package_folder})

# What a layout's own translation unit includes.
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ../../harness/studies/*/*.hpp
  ../../harness/measure/*/*.hpp ../../corpora/*.hpp ../../corpora/front_end/*.hpp)
foreach(header IN LISTS headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/locbench/${folder})
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME locbench)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_CONTACT "The locbench authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Measures how tokens and syntax nodes should remember where they are")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A heap-measurement and benchmarking harness for compilers and language servers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libjemalloc2, python3, python3-jinja2")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "cmake, g++, git, libbenchmark-dev, libdw-dev, libfmt-dev, pkgconf, valgrind, zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "chromium, default-jdk-headless, heaptrack, nodejs, npm, ruby")
include(CPack)
