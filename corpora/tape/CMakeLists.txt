add_library(locbench_tape STATIC normalise.cpp reader.cpp ruler.cpp symbols.cpp)
target_link_libraries(locbench_tape PUBLIC locbench_front_end PRIVATE locbench_json fmt::fmt)

locbench_test(tape_test SOURCES reader_test.cpp LIBRARIES locbench_tape fmt::fmt)
