add_library(locbench_corpora STATIC
  catalogue.cpp encoding.cpp load.cpp long_line.cpp plan.cpp vox.cpp)
target_link_libraries(locbench_corpora PUBLIC locbench_front_end PRIVATE fmt::fmt)

locbench_test(input_test SOURCES catalogue_test.cpp load_test.cpp LIBRARIES locbench_corpora)
