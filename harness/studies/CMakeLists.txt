add_library(locbench_study_subjects OBJECT)
locbench_export(study_subjects)
target_link_libraries(locbench_study_subjects PRIVATE locbench::unit_options fmt::fmt)
target_compile_options(locbench_study_subjects PRIVATE -g0)

# Registers the study in the folder NAME, which defines `Study make_NAME_study()`. Each of its
# `*_subjects.cpp` registers subjects of the study's own.
macro(study name)
  locbench_library(${name}_study ${name} TIMED LINKS heap locations type_reader)
  file(GLOB files CONFIGURE_DEPENDS ${name}/*_subjects.cpp)
  target_sources(locbench_study_subjects PRIVATE ${files})
  list(APPEND locbench_studies ${name}_study)
  string(APPEND declarations "Study make_${name}_study();\n")
  string(APPEND calls "make_${name}_study(), ")
endmacro()

study(spans)
study(children)
study(indexes)
study(retention)
study(types)

configure_file(all_studies.cpp.in ${PROJECT_BINARY_DIR}/generated/all_studies.cpp @ONLY)
set(locbench_studies ${locbench_studies} PARENT_SCOPE)
