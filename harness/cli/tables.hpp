// What `run` prints.
#pragma once

#include "harness/results/results.hpp"

namespace locbench {

/// For each corpus, a heading and then each study's own tables.
std::string to_tables(const Results& results, bool with_classes);

/// Says once what went wrong with each subject, and gives the exit status.
int tell_of_failures(const std::vector<Row>& rows);

}  // namespace locbench
