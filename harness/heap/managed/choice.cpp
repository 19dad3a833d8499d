#include "harness/heap/managed/choice.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "corpora/input/encoding.hpp"

namespace locbench {
namespace {

using agent::Occasion;
using Kind = Moment::Kind;

/// A runtime and its libraries have up to so many bytes that look like locations.
constexpr uint64_t most_strays = 4'000;

std::string in_megabytes(uint64_t bytes) {
  return fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

/// What the program has added to the runtime's own heap.
uint64_t growth_of(const HeapHistory& heap, const HeapCopy& copy) {
  return copy.live_bytes - std::min(copy.live_bytes, heap.lowest_bytes);
}

bool is_far_below_peak(const HeapHistory& heap, const HeapCopy& copy) {
  constexpr uint64_t least_gap = 1'000'000;
  return growth_of(heap, copy) < heap.growth() / 3 &&
         copy.live_bytes + least_gap < heap.highest_bytes;
}

bool is_before_peak(const HeapHistory& heap, const HeapCopy& copy) {
  // The runtime itself lets go of up to so much as it starts.
  constexpr uint64_t least_gap = 250'000;
  return (copy.is_outgrown || copy.fall > 0) &&
         copy.live_bytes + std::max(least_gap, heap.growth() / 25) < heap.highest_bytes;
}

/// Whether they have locations or not.
bool has_nodes(const HeapCopy& copy, Weight weight) {
  return weight.tree_bytes >= copy.live_bytes / 100;
}

bool is_brief(const HeapCopy& copy) { return copy.occasion == Occasion::brief_call; }

/// The lowest first. A sample can't be repeated, so it counts only if it is well above the rest.
std::vector<const HeapCopy*> candidates_of(const HeapHistory& heap, Kind moment) {
  std::vector<const HeapCopy*> copies;
  const HeapCopy* sample = nullptr;
  for (const HeapCopy& copy : heap.copies | std::views::reverse) {
    if (copy.occasion == Occasion::sample) {
      if (sample == nullptr || copy.live_bytes > sample->live_bytes) sample = &copy;
    } else if (!copy.is_outgrown) {
      copies.push_back(&copy);
    }
  }
  // Every run has the long calls, so they stand for brief ones that are a little lower.
  std::erase_if(copies, [&](const HeapCopy* copy) {
    return is_brief(*copy) && std::ranges::any_of(heap.copies, [&](const HeapCopy& other) {
             const uint64_t growth = growth_of(heap, other);
             return other.occasion == Occasion::long_call && other.live_bytes >= copy->live_bytes &&
                    growth_of(heap, *copy) >= growth - growth / 10;
           });
  });
  std::ranges::stable_sort(copies, {}, &HeapCopy::live_bytes);
  const uint64_t top = copies.empty() ? 0 : growth_of(heap, *copies.back());
  if (sample != nullptr && growth_of(heap, *sample) >= top + top / (moment == Kind::peak ? 4 : 10))
    copies.push_back(sample);
  if (moment == Kind::peak) {
    const uint64_t most = growth_of(heap, *copies.back());
    std::erase_if(copies,
                  [&](const HeapCopy* copy) { return growth_of(heap, *copy) < most - most / 10; });
  }
  return copies;
}

class Chooser {
 public:
  Chooser(Kind moment, bool prefers_exit, const WeighCopy& weigh)
      : moment_(moment), prefers_exit_(prefers_exit), weigh_(weigh) {}

  Weight weight(const HeapCopy& copy) {
    if (!weights_.contains(copy.number)) weights_[copy.number] = weigh_(copy);
    return weights_[copy.number];
  }
  uint64_t locations(const HeapCopy& copy) { return weight(copy).bytes; }

  /// Fewer may be strays, beside trees whose locations only `--shape` would find.
  bool has_trees(const HeapCopy& copy) { return locations(copy) >= copy.live_bytes / 50; }

  /// A loop may have built trees and dropped them, at any height, while no function returned.
  const HeapCopy& best_of(const HeapHistory& heap) {
    const HeapCopy* best = &best_return(heap);
    for (const HeapCopy& copy : heap.copies) {
      if (moment_ != Kind::usual || copy.fall == 0 || copy.fall <= locations(*best)) continue;
      if (locations(copy) > std::max(2 * locations(*best), most_strays)) best = &copy;
    }
    return *best;
  }

 private:
  const HeapCopy& best_return(const HeapHistory& heap) {
    const HeapCopy& high = best_high_copy(heap);
    // Beside less than this, even a brief call's trees may be the program's main ones.
    constexpr uint64_t plenty = 1'000'000;
    if (moment_ != Kind::usual || (has_trees(high) && locations(high) >= plenty)) return high;
    const HeapCopy* best = &high;
    for (const HeapCopy& copy : heap.copies | std::views::reverse) {
      const uint64_t least =
          std::max({locations(*best), (has_trees(high) ? 4 : 2) * locations(high), most_strays});
      if (copy.occasion != Occasion::sample && growth_of(heap, copy) > least &&
          locations(copy) > least)
        best = &copy;
    }
    return *best;
  }

  const HeapCopy& best_high_copy(const HeapHistory& heap) {
    if (moment_ != Kind::usual || prefers_exit_) return best_among(heap, moment_);
    const HeapCopy& peak = best_among(heap, Kind::peak);
    if (has_trees(peak)) return peak;
    const HeapCopy& other = best_among(heap, Kind::usual);
    return has_trees(other) ? other : peak;
  }

  /// The lowest, unless a higher one has more locations.
  const HeapCopy& best_among(const HeapHistory& heap, Kind moment) {
    const std::vector<const HeapCopy*> copies = candidates_of(heap, moment);
    const HeapCopy* best = copies[0];
    const HeapCopy* last_seen = best;
    for (const HeapCopy* copy : copies | std::views::drop(1)) {
      const uint64_t gap = copy->live_bytes - std::min(copy->live_bytes, last_seen->live_bytes);
      const bool is_near = gap < growth_of(heap, *copy) / 10;
      if (has_trees(*best) && gap < locations(*best) / (is_near ? 1 : 20)) continue;
      last_seen = copy;
      const uint64_t parts = is_brief(*copy) && !is_brief(*best) && is_near ? 10 : 50;
      if ((!has_trees(*best) && !is_near) ||
          locations(*copy) > locations(*best) + locations(*best) / parts)
        best = copy;
    }
    return *best;
  }

  Kind moment_;
  bool prefers_exit_;
  const WeighCopy& weigh_;
  std::map<uint32_t, Weight> weights_;
};

/// The largest first.
std::vector<const HeapHistory*> heaps_by_size(const Journal& journal) {
  std::vector<const HeapHistory*> heaps;
  heaps.reserve(journal.heaps.size());
  for (const auto& [number, heap] : journal.heaps) heaps.push_back(&heap);
  std::ranges::stable_sort(heaps, std::greater(), &HeapHistory::highest_bytes);
  return heaps;
}

/// Between the two largest heaps, since the larger may be a launcher's or only hold the input.
ChosenCopy choose_between_heaps(const std::vector<const HeapHistory*>& heaps, Chooser& chooser) {
  ChosenCopy choice;
  size_t weighed = 0;
  std::vector<const HeapHistory*> others;
  for (const HeapHistory* heap : heaps) {
    if (choice.heap != nullptr && heap->growth() <= chooser.locations(*choice.copy) / 10) continue;
    if (heap->copies.empty() || ++weighed > 2) {
      others.push_back(heap);
      continue;
    }
    ChosenCopy other{heap, &chooser.best_of(*heap)};
    if (choice.heap == nullptr ||
        ((chooser.has_trees(*other.copy) || !chooser.has_trees(*choice.copy)) &&
         chooser.locations(*other.copy) > chooser.locations(*choice.copy) + most_strays))
      std::swap(choice, other);
    if (other.heap != nullptr && chooser.has_trees(*other.copy)) others.push_back(other.heap);
  }
  if (choice.heap == nullptr) return choice;
  std::erase_if(
      others, [&](const HeapHistory* heap) { return heap->growth() < choice.heap->growth() / 4; });
  if (!others.empty()) {
    choice.partial = "threads";
    choice.warnings.push_back(fmt::format(
        "This is one heap of several, and leaves out {} more, such as that of {} with {}: run the "
        "compiler on one thread to measure all its trees.",
        others.size(), others[0]->owner, in_megabytes(others[0]->highest_bytes)));
  }
  return choice;
}

/// A program that keeps its trees to the end may have had tokens beside them for a while. So the
/// exit stands for the run if it has half of the locations' bytes or a third of their holders, or
/// if the user asks for it.
void move_to_exit(ChosenCopy& choice, Kind moment, Chooser& chooser) {
  const HeapHistory& heap = *choice.heap;
  const HeapCopy& last = heap.copies.back();
  if (last.occasion != Occasion::exit && moment == Kind::exit) {
    throw std::runtime_error(
        fmt::format("{} was stopped, so it has no heap at exit; leave out --at", heap.owner));
  }
  if (last.occasion != Occasion::exit || choice.copy == &last) return;
  const uint64_t most = chooser.locations(*choice.copy);
  const uint64_t left = chooser.locations(last);
  const bool keeps_trees =
      chooser.has_trees(last) &&
      (left > most / 2 || chooser.weight(last).items > chooser.weight(*choice.copy).items / 3);
  if (!keeps_trees && moment != Kind::exit) return;
  if (!has_nodes(last, chooser.weight(last)) && is_far_below_peak(heap, last)) {
    throw std::runtime_error(fmt::format(
        "the heap has lost its trees by the exit: {} are live, of {} at the peak; use --at peak",
        in_megabytes(last.live_bytes), in_megabytes(heap.highest_bytes)));
  }
  if (most > left + left / 50) {
    choice.warnings.push_back(fmt::format(
        "This is the heap at the exit. Earlier its locations took about {} more: --at peak records "
        "that.",
        in_megabytes(most - left)));
  }
  choice.copy = &last;
}

constexpr const char* unseen_worker =
    "heap was not seen, since it had its own `env` or ended at once: if it has trees, start it "
    "without that option";

/// A heap with less in trees than could have passed between two looks is no answer.
void refuse_strays(ChosenCopy& choice, Weight found, bool lacks_a_worker) {
  // The runtime's own start allocates nearly so much, and its own heap varies by `least_unseen`.
  constexpr uint64_t least_run = 2 << 20;
  constexpr uint64_t least_unseen = 32 << 10;
  const HeapHistory& heap = *choice.heap;
  const uint64_t unseen = std::max(
      least_unseen, 2 * agent::gap_between_looks(heap.allocated_bytes, heap.highest_bytes));
  const bool has_any = has_nodes(*choice.copy, found);
  if (lacks_a_worker && !has_any) {
    throw std::runtime_error(
        fmt::format("{} has no trees, and a worker's {}, or else give --at peak",
                    printable(heap.owner), unseen_worker));
  }
  if ((has_any && found.bytes > most_strays) || found.tree_bytes >= unseen) return;
  const std::string doubt = fmt::format(
      "a brief call may have made and dropped about {} kB of trees unseen", (unseen + 999) / 1000);
  // Objects that fill a good part of that are probably the trees, without their locations.
  if (heap.allocated_bytes < least_run || (has_any && found.tree_bytes >= unseen / 4))
    return choice.warnings.push_back(fmt::format("This heap has few nodes, and {}.", doubt));
  throw std::runtime_error(fmt::format(
      "{} has only {} bytes of tokens and nodes in the heaps that were caught, with {} of "
      "locations, and {}; if those are all its trees, give --at exit or --at peak, and else give "
      "it more input or keep its trees to the end",
      printable(heap.owner), found.tree_bytes, found.bytes, doubt));
}

}  // namespace

ChosenCopy choose_copy(const Journal& journal, Kind moment, bool prefers_exit,
                       const WeighCopy& weigh) {
  Chooser chooser(moment, prefers_exit, weigh);
  const std::vector<const HeapHistory*> heaps = heaps_by_size(journal);
  ChosenCopy choice = choose_between_heaps(heaps, chooser);
  if (choice.heap == nullptr) {
    throw std::runtime_error(
        fmt::format("the heap of {} was not caught; record it with --at SECONDS", heaps[0]->owner));
  }
  const HeapCopy* const best = choice.copy;
  const bool wants_exit = moment == Kind::exit || (moment == Kind::usual && prefers_exit);
  if (wants_exit) move_to_exit(choice, moment, chooser);
  const bool lacks_a_worker = std::cmp_greater(
      journal.spawned_workers, std::ranges::count_if(heaps, &HeapHistory::is_worker));
  if (moment == Kind::usual) refuse_strays(choice, chooser.weight(*choice.copy), lacks_a_worker);
  const Occasion occasion = choice.copy->occasion;
  const bool is_early = is_before_peak(*choice.heap, *choice.copy);
  choice.moment = occasion == Occasion::request              ? "request"
                  : wants_exit && occasion == Occasion::exit ? "exit"
                  : is_early                                 ? "return"
                                                             : "peak";
  if (occasion == Occasion::sample) {
    choice.partial = "sample";
    choice.warnings.emplace_back(
        "No function returned while the trees were whole, so this heap is a sample. It may lack a "
        "fifth of them, or more if they are small or grew suddenly, and it differs from run to "
        "run.");
  } else if (choice.copy == best && (is_early || is_far_below_peak(*choice.heap, *best))) {
    choice.warnings.push_back(
        fmt::format("The live heap was {} larger at another moment, with no more locations: --at "
                    "peak records that.",
                    in_megabytes(choice.heap->highest_bytes - best->live_bytes)));
  }
  if (lacks_a_worker) choice.warnings.push_back(fmt::format("A worker's {}.", unseen_worker));
  return choice;
}

}  // namespace locbench
