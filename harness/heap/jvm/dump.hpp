// A heap dump of HotSpot, without the references that keep nothing alive.
#pragma once

#include <algorithm>
#include <deque>

#include "corpora/json/input_file.hpp"
#include "harness/heap/findings.hpp"
#include "harness/heap/jvm/object_layout.hpp"

namespace locbench::jvm {

/// Some nodes in their order, each with a number.
class NodeNumbers {
 public:
  void push_back(uint32_t node, uint32_t number) { all_.emplace_back(node, number); }
  std::optional<uint32_t> find(uint32_t node) const {
    const auto found = std::ranges::lower_bound(all_, std::pair(node, 0U));
    return found != all_.end() && found->first == node ? std::optional(found->second)
                                                       : std::nullopt;
  }

 private:
  std::deque<std::pair<uint32_t, uint32_t>> all_;
};

class Dump final : public Heap {
 public:
  /// It reads the file three times, to hold less at once. Throws InputError.
  explicit Dump(InputFile& file);

  std::string step(uint32_t edge) const override;
  void apply(const Change& change, Effects& effects) const override;
  void describe(const LocationFinder& finder, HeapFindings& found) const override;
  std::optional<ChangedType> lay_out(TypeId type, const Change& change) const override;

  /// The field of which the place is a value.
  const HeapField& field_at(uint32_t place) const {
    return types[places[places[place].parent].type].fields[places[place].field];
  }

  Mode mode;
  /// Of the contents of each short array that could be a string's.
  NodeNumbers hashes;
  /// Of each `java.util.ArrayList`.
  NodeNumbers list_sizes;

 private:
  void find_pointers_types();
  Change with_pointers_replaced(const Change& change) const;
};

/// Copies of strings, collections that are empty or have room to spare, and boxed numbers.
std::vector<CheapWin> cheap_wins(const Dump& heap);

}  // namespace locbench::jvm
