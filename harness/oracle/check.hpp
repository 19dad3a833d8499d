// Right before fast: holds a built contender's answers against the oracle's.
#pragma once

#include <cstdint>
#include <string>

#include "harness/oracle/oracle.hpp"

namespace locbench {

struct CheckTerms {
  /// CPU time after which the items that are left go unchecked. They are taken in a seeded order.
  double seconds = 0;
  /// Every item is converted. One in this many is also probed at and around its edges.
  uint32_t probe_stride = 1;
  uint32_t hover_stride = 1;
  /// Counts the items that get a wrong range, and lets other wrong answers pass.
  bool lossy = false;
};

struct CheckReport {
  uint64_t items = 0;
  uint64_t checked = 0;
  uint64_t wrong = 0;
  /// The file, the item and both answers of a mismatch. Empty if there was none, or if `lossy`.
  std::string mismatch;
};

CheckReport check_answers(const Contender& contender, const Job& job, const Oracle& oracle,
                          const CheckTerms& terms);

/// Overwrites the texts for as long as it lives, for a contender that says it needs none.
class TextWithheld {
 public:
  TextWithheld(const Job& job, const Needs& needs) : files_(job.files), withheld_(!needs.text) {
    flip();
  }
  TextWithheld(const TextWithheld&) = delete;
  TextWithheld& operator=(const TextWithheld&) = delete;
  ~TextWithheld() { flip(); }

 private:
  void flip() const;

  std::span<const SourceFile* const> files_;
  bool withheld_;
};

}  // namespace locbench
