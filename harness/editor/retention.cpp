#include "harness/editor/retention.hpp"

#include <numeric>

#include <fmt/format.h>

#include "corpora/front_end/parser.hpp"
#include "harness/editor/answers.hpp"
#include "harness/editor/policy_weighing.hpp"
#include "harness/editor/servers.hpp"
#include "harness/editor/stale_trees.hpp"
#include "harness/studies/scale.hpp"

namespace locbench {
namespace {

/// The default bounds: a quarter of the files, and about half of what the host and the checks take
/// without any location.
constexpr uint64_t files_per_entry = 4;
constexpr uint64_t bytes_per_item = 12;

Project project_of(const RunPlan& plan, const Corpus& corpus) {
  return {corpus, plan.script.empty() ? plan.project_items : UINT64_MAX, plan.seed};
}

/// By nearest rank.
double percentile(std::vector<double>& times, size_t percent) {
  const auto rank = times.begin() + static_cast<ptrdiff_t>((times.size() * percent + 99) / 100 - 1);
  std::ranges::nth_element(times, rank);
  return *rank;
}

class Retention final : public Syllabus {
 public:
  explicit Retention(Trial& trial)
      : Syllabus(trial), project_(project_of(trial.plan, trial.corpus)) {
    const RunPlan& plan = trial.plan;
    const Encoding encoding = trial.job.settings.encoding;
    steps_ = plan.script.empty() ? seeded_script(project_, encoding, plan.seed)
                                 : bind_script(plan.script, project_, encoding);
    refusal_ = refusal();
    if (!refusal_.has_figures()) return;
    prepare_files();
    answers_ = right_answers(project_, steps_, encoding);
    trial.reference = [](const Job& /*job*/) { return std::make_unique<Contender>(); };
    for (Subject& subject : trial.subjects) {
      if (subject.mute) subject.verdict = {Status::unverified, std::string(mute_reason)};
    }
    if (std::ranges::any_of(plan.policies, [](const Policy& one) { return !!one.bytes; })) {
      for (Subject& subject : trial.subjects) weigh_parses(subject);
    }
    for (const Policy& policy : plan.policies) add_policy(policy);
  }

  void weigh() override {
    if (!refusal_.has_figures()) return refuse(refusal_);
    for (Subject& subject : trial_.subjects) {
      const auto done = static_cast<double>(&subject - trial_.subjects.data());
      trial_.announce("checking and weighing", 0.25 * per(done, trial_.subjects.size()));
      weigh_policies(trial_, subject, builds, answers_);
    }
    const Subject& floor = trial_.subjects[0];
    trial_.add(floor, "files", "files").value = std::ssize(project_.files);
    trial_.add(floor, "items", "items").value = static_cast<int64_t>(project_.items);
    trial_.add(floor, "requests", "requests").value = std::ssize(steps_);
    trial_.announce("stale trees", 0.25);
    if (trial_.plan.meters.heap) weigh_stale_trees(trial_, project_);
  }

 private:
  Verdict refusal() const {
    if (!trial_.job.settings.keeps_tokens) {
      return {Status::unsupported, "checking a file needs its tokens, which --keep nodes drops"};
    }
    if (project_.files.empty()) {
      return {Status::limit, "no file of the tape fits an eighth of --project-items; raise that"};
    }
    if (std::ranges::all_of(project_.files,
                            [](auto& file) { return file.versions[0].names.empty(); })) {
      return {Status::unsupported, "the corpus has no name to ask about"};
    }
    return {};
  }

  /// The parser sees every version here, so that under the meter and on the clock it never grows.
  void prepare_files() {
    for (const Step& step : steps_) {
      if (step.request == Request::edit) project_.allow_edits(step.file);
    }
    for (const Project::File& file : project_.files) {
      for (const Project::Version& version : file.versions) {
        if (version.source != nullptr) sources_.push_back(version.source);
      }
    }
    trial_.job.files = sources_;
    if (trial_.job.parser != nullptr) rehearse(*trial_.job.parser, sources_);
  }

  void weigh_parses(Subject& subject) {
    const auto contender = subject.entry->make(trial_.job);
    parse_bytes_[subject.entry->about.name] =
        under_meter(trial_, subject, [&](const HeapMeter& meter) {
          std::vector<int64_t> bytes;
          for (const Project::File& file : project_.files) {
            const auto shelf = static_cast<ServerContender&>(*contender).kind.shelve();
            const int64_t before = meter.figures().bytes;
            const auto parse = shelf->parse(*file.versions[0].source, trial_.job);
            const std::string_view text =
                subject.entry->about.needs.text ? file.versions[0].source->text.view() : "";
            bytes.push_back(meter.figures().bytes - before + std::ssize(text));
          }
          return bytes;
        });
  }

  void add_policy(Policy policy) {
    if (policy.entries == 0) {
      policy.entries = std::max<uint64_t>(1, project_.files.size() / files_per_entry);
    }
    if (policy.bytes == 0) policy.bytes = bytes_per_item * project_.items;
    Job job = trial_.job;
    job.session = &sessions_.emplace_back(&project_, steps_, policy, &parse_bytes_);
    const Variant variant{{"policy", policy.name}};
    builds.push_back({variant, job});
    workloads.push_back(
        workload(job, variant, {"request_median_ns", "request_p99_ns", "session_ns"}));
    counted.push_back(workload(job, variant, {"session_ns"}));
  }

  /// With one metric, the whole session is one loop. Else each request is.
  Workload workload(const Job& job, const Variant& variant, std::vector<std::string_view> metrics) {
    const auto perform = [this, job, whole = metrics.size() == 1](
                             Stage& stage, const Batch& /*batch*/, uint32_t /*count*/) {
      const auto contender = stage.make(job);
      auto* serving = dynamic_cast<ServerContender*>(contender.get());
      Outcome outcome;
      if (serving == nullptr) {
        outcome.answers = std::reduce(answers_.begin(), answers_.end());
      } else if (whole) {
        outcome.costs[0] = stage.time([&] { outcome.answers = serving->build_whole(job); });
      } else {
        Server& server = serving->start(job);
        std::vector<double> times;
        times.reserve(steps_.size());
        for (const Step& step : steps_) {
          times.push_back(stage.time([&] { outcome.answers += server.serve(step); }));
        }
        outcome.costs = {percentile(times, 50), percentile(times, 99),
                         std::reduce(times.begin(), times.end())};
      }
      return outcome;
    };
    return {.metrics = std::move(metrics),
            .variant = variant,
            .draw = [](Random& /*random*/) { return Batch{}; },
            .perform = perform,
            .warm_ups = 0,
            .least_rounds = fewest_rounds};
  }

  Project project_;
  std::vector<Step> steps_;
  Verdict refusal_;
  std::vector<const SourceFile*> sources_;
  std::vector<uint64_t> answers_;
  ParseBytes parse_bytes_;
  std::deque<Session> sessions_;
};

}  // namespace

void check_script(const RunPlan& plan, const Corpus& corpus) {
  if (!plan.script.empty())
    bind_script(plan.script, project_of(plan, corpus), plan.settings.encoding);
}

std::unique_ptr<Syllabus> retention_syllabus(Trial& trial) {
  return std::make_unique<Retention>(trial);
}

}  // namespace locbench
