add_library(locbench_runtimes STATIC modelling.cpp models.cpp probe.cpp)
target_link_libraries(locbench_runtimes PUBLIC locbench_studies
  PRIVATE locbench_gate locbench_json nlohmann_json::nlohmann_json)

locbench_test(models_test SOURCES models_test.cpp models.cpp LIBRARIES locbench::layouts fmt::fmt)
