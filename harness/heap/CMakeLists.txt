add_library(locbench_heap STATIC dominators.cpp holdings.cpp properties.cpp snapshot.cpp survey.cpp)
target_link_libraries(locbench_heap PUBLIC locbench::layouts
  PRIVATE locbench_json fmt::fmt nlohmann_json::nlohmann_json)

locbench_test(dominators_test SOURCES dominators_test.cpp LIBRARIES locbench_heap)
