// The contenders that this program was built with. field.cmake lists them.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "harness/contenders/contender.hpp"
#include "layouts/about.hpp"

namespace locbench {

enum class Study : uint8_t { spans, children, indexes, retention, types };
inline constexpr std::array<std::string_view, 5> study_names{"spans", "children", "indexes",
                                                             "retention", "types"};

/// Whether bytes are counted above `none`. Else they are counted above the same contender with
/// nothing built.
constexpr bool counts_above_none(Study study) {
  return study == Study::spans || study == Study::children;
}

class Shelf;

/// Another project's real code. It is timed in the same rounds, and its heap is not weighed.
struct PeerTerms {
  /// All that it can be timed on.
  std::vector<std::string_view> metrics;
  /// Why it can't do this job, or nothing.
  std::string_view (*declines)(const Job&) = nullptr;
};

struct Entry {
  Study study = Study::spans;
  About about;
  std::function<std::unique_ptr<Contender>(const Job&)> make;
  /// The place in lists and tables.
  int order = 0;
  /// Measured when no contender is named.
  bool headline = false;
  /// Builds and can't be asked.
  bool floor = false;
  const PeerTerms* peer = nullptr;
  /// A span layout's store, for the `retention` study.
  std::unique_ptr<Shelf> (*shelve)() = nullptr;
};

/// Called before `main`, from the contender's own translation unit.
bool enrol(const Entry& entry);

/// In order.
std::vector<const Entry*> entries(Study study);

/// Null if the study has no such contender.
const Entry* find_entry(Study study, std::string_view name);

/// `none`, from which a layout's bytes are counted.
const Entry& floor_entry();

/// The `none` that leads a study's tables, or null.
const Entry* floor_of(Study study);

}  // namespace locbench
