# `make calibrate` runs this. It has the built-in layouts' own objects, so the layout is the code that users time.
locbench_program(locbench-calibration locbench::layout_units)
target_sources(locbench-calibration PRIVATE candidate.cpp)
set_target_properties(locbench-calibration PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${LOCBENCH_TESTS}>>)
