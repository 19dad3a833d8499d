// What a run is to measure, and how. A study keeps its own options.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/advice/description.hpp"
#include "harness/measure/engine/memory_plan.hpp"
#include "harness/measure/meters/allocator.hpp"
#include "harness/measure/subjects/subject.hpp"
#include "harness/results/row.hpp"

namespace locbench {

struct Study;

inline constexpr std::array<std::string_view, 3> encoding_names{"utf-8", "utf-16", "utf-32"};

struct Meters {
  bool heap = false;
  bool time = false;
  bool resident = false;
  bool instructions = false;
  bool heaptrack = false;
};
inline constexpr auto meter_switches = std::to_array<std::pair<std::string_view, bool Meters::*>>(
    {{"heap", &Meters::heap},
     {"time", &Meters::time},
     {"resident", &Meters::resident},
     {"instructions", &Meters::instructions},
     {"heaptrack", &Meters::heaptrack}});

struct RunPlan {
  bool uses(Allocator one) const { return std::ranges::count(allocators, one) > 0; }
  /// Those that the study measures, its baseline first.
  std::vector<const Subject*> subjects_of(const Study& study) const;

  std::vector<const Study*> studies;
  /// Of all studies, each in the order of its tables.
  std::vector<const Subject*> subjects;
  HostSettings settings;
  std::optional<CompilerDescription> compiler;
  /// By name, the verdicts on subjects that were checked before any corpus was read.
  std::map<std::string_view, Verdict> verdicts;
  Meters meters;
  /// Those of the whole run, and that of this process.
  std::vector<Allocator> allocators{Allocator::glibc};
  Allocator allocator = Allocator::glibc;
  /// The folder for heaptrack's traces.
  std::filesystem::path traces;
  /// For a re-exec: the command line after the program's name, and which of its corpora is at work.
  std::vector<std::string> arguments;
  size_t corpus_place = 0;
  /// For the corpus that is at work.
  MemoryRoom room;
  uint64_t seed = 1;
  /// 0 fits the number to the time that a round takes.
  uint32_t rounds = 0;
  /// Leaves out the times that no advice rests on, but for the main ones on the first corpus.
  bool quick = false;
  /// How long a worker may stay silent before it counts as hung.
  std::chrono::seconds time_limit{600};
  /// Told what is about to be done, and the share of one corpus's work that lies behind.
  std::function<void(std::string_view, double)> progress = [](std::string_view, double) {};
};

}  // namespace locbench
