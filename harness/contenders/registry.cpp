#include "harness/contenders/registry.hpp"

#include <algorithm>
#include <deque>

namespace locbench {
namespace {

std::deque<Entry>& enrolled() {
  static std::deque<Entry> all;
  return all;
}

}  // namespace

bool enrol(const Entry& entry) {
  enrolled().push_back(entry);
  return true;
}

std::vector<const Entry*> entries(Study study) {
  std::vector<const Entry*> found;
  for (const Entry& entry : enrolled()) {
    if (entry.study == study) found.push_back(&entry);
  }
  std::ranges::stable_sort(found, {}, &Entry::order);
  return found;
}

const Entry* find_entry(Study study, std::string_view name) {
  for (const Entry* entry : entries(study)) {
    if (entry->about.name == name) return entry;
  }
  return nullptr;
}

const Entry* floor_of(Study study) {
  return counts_above_none(study) ? &floor_entry() : find_entry(study, floor_entry().about.name);
}

const Entry& floor_entry() { return *std::ranges::find(enrolled(), true, &Entry::floor); }

}  // namespace locbench
