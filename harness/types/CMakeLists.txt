add_library(locbench_type_images STATIC image.cpp)
target_link_libraries(locbench_type_images PUBLIC locbench::layouts
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

# Objects, as the field is.
add_library(locbench_type_field OBJECT tables.cpp trees.cpp)
add_library(locbench::type_field ALIAS locbench_type_field)
target_link_libraries(locbench_type_field PUBLIC locbench_registry locbench_type_images)

locbench_test(types_test SOURCES types_test.cpp LIBRARIES locbench_type_field)
