// Words for a wrong answer.
#pragma once

#include <string>

#include "harness/contenders/registry.hpp"

namespace locbench {

struct Mismatch {
  Study study;
  Ask ask;
  const SourceFile* file;
  Query query;
  Answer given;
  Answer expected;
};

/// One line: the file, the item, the question and both answers.
std::string describe(const Mismatch& mismatch);

}  // namespace locbench
