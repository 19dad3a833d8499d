// What `heap` found in a snapshot, as rows and as tables.
#pragma once

#include <span>

#include "harness/advice/view.hpp"
#include "harness/heap/cheap_wins.hpp"
#include "harness/heap/removal.hpp"
#include "harness/measure/option.hpp"
#include "harness/results/row.hpp"

namespace locbench {

/// All that is left of a snapshot once it has been read.
struct SnapshotFindings {
  Runtime runtime = Runtime::v8;
  HeapSummary heap;
  LocationScan locations;
  std::vector<CheapWin> wins;
  std::optional<Without> without;
};

/// The snapshot itself is freed on return.
SnapshotFindings analyse(const std::string& path, const LocationShapes& shapes,
                         const Names& without, std::string& digest);

class SnapshotRows {
 public:
  SnapshotRows(const SnapshotFindings& found, std::string name);

  void add_cheap_wins();
  void add_classes(size_t most);
  void add_owners();
  void add_locations(bool shapes_given);
  void add_without(const Names& properties);
  /// Unless it `lists_all`, the table has only the layouts that exist in JavaScript.
  void add_projection(std::span<const Row> projected, const std::string& corpus,
                      Catalogue catalogue, bool lists_all);

  std::vector<Row> rows;
  std::string text;

 private:
  /// Gives the row's cell.
  std::string add(std::string_view subject, Variant variant, const char* metric, Amount value);
  /// Such as "1,200 bytes, 0.5% of the heap".
  std::string share_words(int64_t bytes) const;

  const SnapshotFindings& found_;
  std::string name_;
};

/// Two rows for each layout of `sizes`: its `bytes_per_item` and the heap's `projected_bytes`. It
/// takes the models' sizes, and the modules' where there is no model.
std::vector<Row> projected_rows(const SnapshotFindings& found, const std::string& name,
                                std::span<const Row> sizes);

}  // namespace locbench
