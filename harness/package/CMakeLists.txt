# What `cmake --install` and CPack take besides the layouts: the program, what it runs, and the
# libraries that locbench_add_bench links.

set(home ${CMAKE_INSTALL_DATADIR}/locbench)
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/locbench)

install(TARGETS locbench)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scripts DESTINATION ${home} FILES_MATCHING
  REGEX "/(locbench_report|locbench_probes|exporters)/|/fetch_[a-z]+\\.py$|/package.*\\.json$|/\\.npmrc$"
  REGEX "_test\\.py$|/samples\\.py$|node_modules|__pycache__|locbench_targets" EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/reports/probes.json DESTINATION ${home}/reports)
install(FILES ${PROJECT_SOURCE_DIR}/corpora/input/pins.json DESTINATION ${home}/corpora/input)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/locbench)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/locbench RENAME copyright)

set(libraries cli corpora field front_end gate heap json meters oracle registry results runtimes studies
  tape type_field type_images type_reader)
foreach(library IN LISTS libraries)
  set_target_properties(locbench_${library} PROPERTIES EXPORT_NAME ${library})
  install(TARGETS locbench_${library} EXPORT harness
    ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/locbench OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/locbench)
endforeach()
install(EXPORT harness NAMESPACE locbench:: FILE harness_targets.cmake DESTINATION ${package_folder})
configure_file(installed_harness.cmake.in installed_harness.cmake @ONLY)
install(FILES programs.cmake home.cpp.in unit.cpp.in ${CMAKE_CURRENT_BINARY_DIR}/installed_harness.cmake
  DESTINATION ${package_folder})

# What a layout's own translation unit includes.
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/harness/contenders/*.hpp)
foreach(header IN LISTS headers ITEMS corpora/corpus.hpp corpora/front_end/grammar.hpp
    corpora/front_end/language.hpp corpora/front_end/lexer.hpp corpora/front_end/lexicon.hpp
    corpora/front_end/literals.hpp corpora/front_end/parser.hpp harness/heap/holdings.hpp
    harness/meters/heap_meter.hpp)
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
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, libjemalloc2, python3, python3-jinja2, python3-matplotlib")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "cmake, g++, libbenchmark-dev, libcli11-dev, libfmt-dev, nlohmann-json3-dev, valgrind")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "chromium, default-jdk-headless, heaptrack, nodejs, npm, ruby")
include(CPack)
