// Right before fast: goes through a subject's items, and holds its answers against an oracle's.
// Each study says what to ask about an item.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "corpora/random.hpp"
#include "harness/measure/subjects/query.hpp"
#include "harness/measure/subjects/subject.hpp"

namespace locbench {

struct CheckTerms {
  /// CPU time after which the items that are left go unchecked. They are taken in a seeded order.
  double seconds = 0;
  /// Every item is converted. One in this many is also probed at and around its edges.
  uint32_t probe_stride = 1;
  /// The same for a query that may visit much of the file.
  uint32_t costly_stride = 1;
  /// Counts the items that get a wrong range, and lets other wrong answers pass.
  bool lossy = false;
  /// The places of the files to check, from the first up to but not including the end.
  uint32_t first_file = 0;
  uint32_t end_file = UINT32_MAX;
};

struct CheckReport {
  uint64_t items = 0;
  uint64_t checked = 0;
  uint64_t wrong = 0;
  /// The file, the query and both answers of a mismatch. Empty if there was none, or if `lossy`.
  std::string mismatch;
};

class Checker {
 public:
  /// Items are checked in runs of at most so many, so that a slow subject meets the clock often.
  static constexpr uint32_t longest_run = 509;

  Checker(const Job& files, const CheckTerms& limits) : job(files), terms(limits) {}

  /// Adds the items from 0 up to `count`.
  void add_items(uint32_t file, bool is_node, size_t count);

  /// `is_right` gets an item, and its run of `argument` items. It says whether the item's range is
  /// right.
  void check_items(const std::function<bool(const Query& item, const Query& run)>& is_right);

  /// Whether the present item is one of every `stride`.
  bool due(uint32_t stride) const { return report.checked % stride == 0; }

  /// Reports a wrong answer in words, and returns false.
  bool fail(const Query& query, std::string_view question, std::string_view given,
            std::string_view expected);

  const SourceFile& file_of(const Query& query) const { return *job.files[query.file]; }

  const Job& job;
  const CheckTerms terms;
  Random random{1};
  CheckReport report;

 private:
  Queries runs_;
};

/// The position itself, its neighbours, one past its line's end and one past the file's.
std::array<Position, 5> positions_around(Position position);

// Words for a mismatch.
std::string words(Position position);
std::string words(Range range);
std::string words(const Location& location, const SourceFile& file);
std::string item_words(const Query& query, const SourceFile& file);

/// Overwrites the texts for as long as it lives, for a subject that says it needs none.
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
