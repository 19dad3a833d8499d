add_subdirectory(contenders)

add_library(locbench_oracle STATIC
  oracle/check.cpp oracle/mismatch.cpp oracle/oracle.cpp oracle/positions.cpp)
target_link_libraries(locbench_oracle PUBLIC locbench_registry fmt::fmt)

locbench_test(conformance_test SOURCES conformance/conformance_test.cpp conformance/samples.cpp
  LIBRARIES locbench_field locbench_oracle nlohmann_json::nlohmann_json)
