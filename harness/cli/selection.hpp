// From the words of a command line to the studies, subjects and meters that they name. A word that
// names nothing is an InputError.
#pragma once

#include "harness/measure/engine/study.hpp"

namespace locbench {

/// In the order of harness/studies/CMakeLists.txt, from which this function is generated.
const std::vector<Study>& all_studies();

const Study& study_named(std::string_view name);

struct Selection {
  Names studies;
  Names layouts;
  Names indexes;
  Names meters{"heap", "time"};
  /// Where no study is named, `spans` is among those that the subjects imply.
  bool with_spans = false;
};

const Subject& choose_subject(std::string_view study, std::string_view name);

/// With the studies, the subjects and the meters, and all else at its default.
RunPlan choose_plan(const Selection& selection);

}  // namespace locbench
