# `make calibrate` runs this. It has the field's own objects, so the layout is the code that users time.
locbench_program(locbench-calibration locbench_field)
target_sources(locbench-calibration PRIVATE candidate.cpp)
set_target_properties(locbench-calibration PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${LOCBENCH_TESTS}>>)
