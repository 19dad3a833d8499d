#include "harness/measure/subjects/subject.hpp"

#include <algorithm>
#include <deque>

namespace locbench {
namespace {

std::deque<Subject>& registry() {
  static std::deque<Subject> all;
  return all;
}

}  // namespace

bool register_subject(const Subject& subject) {
  registry().push_back(subject);
  return true;
}

std::vector<const Subject*> subjects_of(std::string_view study) {
  std::vector<const Subject*> found;
  for (const Subject& subject : registry()) {
    if (subject.study == study) found.push_back(&subject);
  }
  std::ranges::stable_sort(found, {}, &Subject::order);
  return found;
}

const Subject* find_subject(std::string_view study, std::string_view name) {
  for (const Subject* subject : subjects_of(study)) {
    if (subject->about.name == name) return subject;
  }
  return nullptr;
}

const Subject& baseline_layout() {
  return *std::ranges::find(registry(), true, &Subject::is_baseline);
}

}  // namespace locbench
