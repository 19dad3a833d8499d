// What one study does in a trial. Every meter but the heap's works from its builds and workloads,
// and knows no study.
#pragma once

#include <memory>
#include <vector>

#include "harness/studies/trial.hpp"

namespace locbench {

/// A job for heaptrack and the kernel to count too, and the variant of its rows.
struct Build {
  Variant variant;
  Job job;
};

class Syllabus {
 public:
  explicit Syllabus(Trial& trial) : trial_(trial) {}
  Syllabus(const Syllabus&) = delete;
  Syllabus& operator=(const Syllabus&) = delete;
  virtual ~Syllabus() = default;

  /// Checks every subject's answers, and adds the heap's rows if the plan has that meter. It comes
  /// first: a subject that fails here is not measured further.
  virtual void weigh() = 0;

  std::vector<Build> builds;
  std::vector<Workload> workloads;
  /// For callgrind, where they are not the timed ones.
  std::vector<Workload> counted;

 protected:
  /// Where the corpus has nothing for this study.
  void refuse(const Verdict& verdict) {
    for (Subject& subject : trial_.subjects) {
      subject.verdict = verdict;
      trial_.add(subject, "retained_bytes", "B");
    }
  }

  Trial& trial_;
};

/// Of `spans`, `children` and `indexes`.
std::unique_ptr<Syllabus> location_syllabus(Trial& trial);

}  // namespace locbench
