add_library(locbench_type_reader STATIC dialects.cpp expression.cpp marked.cpp types.cpp)
target_link_libraries(locbench_type_reader PUBLIC locbench_front_end)

locbench_test(type_reader_test SOURCES types_test.cpp LIBRARIES locbench_type_reader locbench_corpora fmt::fmt)
