add_library(locbench_json STATIC document.cpp field.cpp)
target_link_libraries(locbench_json PUBLIC locbench::layouts
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
