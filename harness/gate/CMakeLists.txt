add_library(locbench_gate STATIC
  amount.cpp bounds.cpp change.cpp check.cpp commands.cpp compare.cpp csv.cpp findings.cpp
  likeness.cpp losses.cpp matching.cpp measurements.cpp readers.cpp thresholds.cpp)
target_link_libraries(locbench_gate PUBLIC locbench_results
  PRIVATE locbench_corpora locbench_json CLI11::CLI11 fmt::fmt)

locbench_test(gate_test SOURCES gate_test.cpp LIBRARIES locbench_gate)
