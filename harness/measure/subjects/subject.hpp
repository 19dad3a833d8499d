// A subject is anything that a study measures: a layout, a line index, or a way to store types. The
// registry holds the subjects that this program was built with.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "corpora/corpus.hpp"
#include "harness/measure/subjects/layout_storage.hpp"
#include "layouts/about.hpp"
#include "layouts/host.hpp"

namespace locbench {

class Parser;

struct HostSettings {
  Encoding encoding = Encoding::utf16;
  bool keeps_tokens = true;
  ItemStorage storage = ItemStorage::arrays;
  /// Whether a checked query gets these even if the layout doesn't declare that it needs them.
  bool gives_file = false;
  bool gives_ordinal = false;
};

/// The files that a subject is to build, and how.
struct Job {
  std::span<const SourceFile* const> files;
  HostSettings settings;
  /// One that has seen the files, so that it allocates nothing. Without it, records are replayed.
  Parser* parser = nullptr;
};

/// A subject in memory. Destroying it frees all that it built. Each study derives the interface
/// that it needs, in which a virtual call starts a whole loop that is bound at compile time.
class Instance {
 public:
  Instance() = default;
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  virtual ~Instance() = default;
};

/// Another project's real code. It is timed in the same rounds, and its heap is not measured.
struct Peer {
  /// All that it can be timed on.
  std::vector<std::string_view> metrics;
  /// Why it can't do this job, or nothing.
  std::string_view (*declines)(const Job&) = nullptr;
};

struct Subject {
  std::string_view study;
  About about;
  /// Gives an instance that has built nothing yet.
  std::unique_ptr<Instance> (*factory)(const Job&) = nullptr;
  /// The place in lists and tables.
  int order = 0;
  /// Measured when no subject is named.
  bool is_default = false;
  /// It is `none`, which builds and can't be queried.
  bool is_baseline = false;
  const Peer* peer = nullptr;
  /// It is a user's layout, which no test of ours has seen.
  bool is_own = false;
  /// Only a span layout has it.
  std::optional<LayoutStorage> storage;

  /// `Interface` is its study's.
  template <class Interface>
  std::unique_ptr<Interface> make(const Job& job) const {
    return std::unique_ptr<Interface>(static_cast<Interface*>(factory(job).release()));
  }

  /// Whether its answers must be the oracle's.
  bool is_exact() const { return !is_baseline && !about.lossy; }
};

template <class T>
std::unique_ptr<Instance> factory_of(const Job& job) {
  return std::make_unique<T>(job);
}

/// Called before `main`, from the subject's own translation unit.
bool register_subject(const Subject& subject);

/// In order.
std::vector<const Subject*> subjects_of(std::string_view study);

/// Null if the study has no such subject.
const Subject* find_subject(std::string_view study, std::string_view name);

/// `none` as a layout, from which other layouts' bytes are counted.
const Subject& baseline_layout();

}  // namespace locbench
