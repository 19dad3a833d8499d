// The `types` study: a corpus's type expressions as trees and as hash-consed tables.
#pragma once

#include "harness/studies/syllabus.hpp"

namespace locbench {

std::unique_ptr<Syllabus> types_syllabus(Trial& trial);

}  // namespace locbench
