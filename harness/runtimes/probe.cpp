#include "harness/runtimes/probe.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <nlohmann/json.hpp>

#include "harness/measure/processes/tool.hpp"
#include "harness/runtimes/modelling.hpp"
#include "harness/runtimes/scripts.hpp"

namespace locbench {
namespace {

using nlohmann::json;

constexpr int most_rbs_children = 6;

json json_of(const Shape& shape) {
  return {{"slots", counts_of(shape)}, {"getter", shape.getter}, {"native", shape.native}};
}

/// One thing to measure of one layout.
struct Question {
  const About* about;
  Trap trap = Trap::none;
  /// Of a real RBS::Location.
  std::optional<int> children;
  /// Its place in the job. Layouts of one shape share it.
  size_t place = 0;
};

class Probe {
 public:
  Probe(Runtime runtime, const ProbePlan& plan) : runtime_(runtime), plan_(plan) {
    for (const Subject* subject : plan.layouts) {
      const About& about = subject->about;
      if (const Verdict fitness = fitness_of_shapes(about); !fitness.has_figures()) {
        add({&about}, "bytes_per_item").verdict = fitness;
        continue;
      }
      for (const Trap trap : {Trap::none, Trap::late_fields, Trap::boxed_number}) {
        if (can_fall_into(about, runtime, trap)) ask({&about, trap});
      }
      for (int children = 0; is_rbs(about) && children <= most_rbs_children; ++children) {
        ask({.about = &about, .children = children});
      }
    }
  }

  std::vector<Row> run() && {
    const json job{{"runtime", runtime_names[raw(runtime_)]},
                   {"program", program_of(runtime_)},
                   {"items", plan_.items},
                   {"rounds", plan_.rounds},
                   {"seconds", plan_.time_limit.count()},
                   {"subjects", job_subjects_}};
    figures_ = json::parse(run_script(python_module("locbench_probes"), job.dump()));
    std::set<std::string> timed_metrics;
    for (const Question& question : questions_) {
      add_bytes(question);
      for (const auto& timed : samples_of(question)) timed_metrics.insert(timed.first);
    }
    for (const std::string& metric : timed_metrics) add_times(metric);
    return std::move(rows_);
  }

 private:
  bool is_rbs(const About& about) const { return is_cruby(runtime_) && about.node.native; }

  void ask(Question question) {
    const About& about = *question.about;
    const json described{
        {"name", is_rbs(about) ? about.name : ""},
        {"token", json_of(managed_shape(about, false))},
        {"node", json_of(managed_shape(about, true))},
        {"trap", trap_names[raw(question.trap)]},
        {"children", question.children.value_or(0)},
        {"collects", plan_.timed && question.trap == Trap::none && !question.children}};
    question.place = std::ranges::find(job_subjects_, described) - job_subjects_.begin();
    if (question.place == job_subjects_.size()) job_subjects_.push_back(described);
    questions_.push_back(question);
  }

  Row& add(const Question& question, std::string_view metric) {
    return rows_.emplace_back(
        Row{.study = question.children ? "children" : "spans",
            .corpus = std::string(probe_corpus),
            .subject = std::string(question.about->name),
            .runtime = std::string(runtime_names[raw(runtime_)]),
            .variant = question.children ? Variant{{"children", std::to_string(*question.children)}}
                                         : variant_of(question.trap)}
            .with(metric));
  }

  /// The figures of a layout that keeps its locations in tables would leave most of them out.
  static Verdict verdict_on(const About& about) {
    if (!about.needs.ordinal || about.token.embedded.bytes() > 0) return {};
    return {Status::unverified, "its locations lie in side tables, which a probe doesn't build"};
  }

  void add_bytes(const Question& question) {
    const json& own = figures_[question.place];
    Row& row = add(question, question.children ? "record_bytes" : "bytes_per_item");
    if (own.contains("unsupported")) {
      row.verdict = {Status::unsupported, own["unsupported"]};
      return;
    }
    constexpr double ruby_handle = 8;
    const double bytes =
        (own["bytes"].get<double>() - figures_[0]["bytes"].get<double>()) / plan_.items;
    row.figure =
        exactly(std::round(100 * (bytes - (question.children ? ruby_handle : 0))) / 100 + 0.0);
    row.verdict = verdict_on(*question.about);
    row.notes["shape"] = spelling_of_shapes(*question.about);
    row.notes["probe"] = own["version"].get<std::string>();
    if (!question.children)
      row.notes["model"] = mean_bytes(*question.about, runtime_, question.trap);
  }

  std::map<std::string, WorkerSamples> samples_of(const Question& question) const {
    return figures_[question.place].value("samples", std::map<std::string, WorkerSamples>{});
  }

  void add_times(const std::string& metric) {
    const size_t first = rows_.size();
    for (const Question& question : questions_) {
      const auto samples = samples_of(question);
      if (!samples.contains(metric)) continue;
      Row& row = add(question, metric);
      row.verdict = verdict_on(*question.about);
      row.set_times(samples.at(metric));
    }
    compare_times(std::span(rows_).subspan(first));
  }

  Runtime runtime_;
  const ProbePlan& plan_;
  std::vector<Question> questions_;
  std::vector<json> job_subjects_;
  json figures_;
  std::vector<Row> rows_;
};

}  // namespace

std::string program_of(Runtime runtime) {
  const std::string need = "measuring on " + std::string(runtime_names[raw(runtime)]);
  if (runtime == Runtime::v8) return find_tool("node", need, "nodejs");
  if (runtime == Runtime::v8_compressed) return find_tool("chromium", need, "chromium");
  if (is_cruby(runtime)) return find_tool("ruby", need, "ruby");
  return find_tool("javac", need, "default-jdk-headless");
}

std::vector<Row> probed_rows(Runtime runtime, const ProbePlan& plan) {
  return Probe(runtime, plan).run();
}

}  // namespace locbench
