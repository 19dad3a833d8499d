// The registry's subjects as the parameters of a test suite.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "harness/measure/subjects/subject.hpp"

namespace locbench {

inline std::vector<const Subject*> subjects_but_the_baseline(
    std::initializer_list<std::string_view> studies) {
  std::vector<const Subject*> all;
  for (const std::string_view study : studies) {
    std::ranges::copy_if(subjects_of(study), std::back_inserter(all),
                         [](const Subject* subject) { return !subject->is_baseline; });
  }
  return all;
}

inline std::string subject_test_name(const testing::TestParamInfo<const Subject*>& test) {
  std::string name = std::string(test.param->study) + "_" + std::string(test.param->about.name);
  std::ranges::replace_if(name, [](char c) { return !isalnum(c); }, '_');
  return name;
}

}  // namespace locbench
