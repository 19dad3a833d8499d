#include <deque>
#include <map>

#include "harness/studies/syllabus.hpp"
#include "harness/studies/weighing.hpp"

namespace locbench {
namespace {

struct SizeClass {
  uint64_t from;
  std::string_view name;
};

constexpr auto size_classes = std::to_array<SizeClass>({{0, "under 4 KiB"},
                                                        {4 << 10, "4 to 64 KiB"},
                                                        {64 << 10, "64 KiB to 1 MiB"},
                                                        {1 << 20, "over 1 MiB"}});

/// The places of the files that have tokens, under their class's variant. Files are told apart only
/// in a plain trial, and only where sizes differ.
std::vector<std::pair<Variant, std::vector<uint32_t>>> files_by_size(const Trial& trial) {
  std::map<size_t, std::vector<uint32_t>> classes;
  for (uint32_t place = 0; place < trial.job.files.size(); ++place) {
    const SourceFile& file = *trial.job.files[place];
    const auto after =
        std::ranges::upper_bound(size_classes, file.text.view().size(), {}, &SizeClass::from);
    if (!file.tokens.empty()) classes[after - size_classes.begin() - 1].push_back(place);
  }
  std::vector<std::pair<Variant, std::vector<uint32_t>>> variants;
  if (classes.size() == 1 || !trial.plain()) return variants;
  variants.reserve(classes.size());
  for (auto& [size, places] : classes) {
    variants.emplace_back(Variant{{"file_size", std::string(size_classes[size].name)}},
                          std::move(places));
  }
  return variants;
}

class LocationSyllabus final : public Syllabus {
 public:
  explicit LocationSyllabus(Trial& trial) : Syllabus(trial) {
    builds = {{{}, trial.job}};
    const Draws& whole = draws_.emplace_back(trial.job, trial.oracle);
    const Study study = trial.oracle.study();
    if (study == Study::children) workloads = children_workloads(whole);
    if (study == Study::spans) {
      workloads = span_workloads(whole);
      // Scenarios come last: the editor's reparses leave the resident heap in another order.
      for (const Scenario scenario : trial.plan.scenarios) {
        workloads.push_back(scenario_workload(scenario, trial.job, trial.oracle, whole, false));
      }
    }
    if (study == Study::indexes) {
      workloads = index_workloads(whole, {});
      for (const auto& [variant, places] : files_by_size(trial)) {
        std::ranges::move(
            index_workloads(draws_.emplace_back(trial.job, trial.oracle, places), variant),
            std::back_inserter(workloads));
      }
    }
  }

  void weigh() override {
    weigh_and_check(trial_);
    if (!trial_.plan.meters.heap) return;
    const Study study = trial_.oracle.study();
    if (study == Study::children) weigh_by_children(trial_);
    if (study == Study::spans) {
      for (const Scenario scenario : trial_.plan.scenarios) {
        trial_.announce("weighing scenarios", 0.3);
        weigh_peak(trial_, scenario_workload(scenario, trial_.job, trial_.oracle, draws_[0], true));
      }
    }
    if (study == Study::indexes) {
      for (const auto& [variant, places] : files_by_size(trial_))
        weigh_files(trial_, places, variant);
    }
  }

 private:
  std::deque<Draws> draws_;
};

}  // namespace

std::unique_ptr<Syllabus> location_syllabus(Trial& trial) {
  return std::make_unique<LocationSyllabus>(trial);
}

}  // namespace locbench
