// The `retention` study: an editor's session under each policy, on each span layout.
#include <numeric>

#include <fmt/format.h>

#include "harness/measure/engine/heap_pass.hpp"
#include "harness/studies/retention/heaps.hpp"
#include "harness/studies/retention/oracle.hpp"

namespace locbench {
namespace {

/// The default bounds: a quarter of the files, and about half of what the host and the checks take
/// without any location.
constexpr uint64_t files_per_entry = 4;
constexpr uint64_t bytes_per_item = 12;

struct RetentionOptions {
  Names policy_words;
  std::string script_file;
  uint32_t project_items = 150000;

  std::vector<Policy> policies;
  /// Empty for the seeded one, which works on a project of at most `project_items`.
  std::vector<WrittenStep> script;

  void read(size_t corpora, Context& context) {
    policies = choose_policies(policy_words);
    // Two runs replay the same requests if they have the same session, corpus and seed.
    context["session"] = fmt::format("seeded, on at most {} items", project_items);
    if (script_file.empty()) return;
    if (corpora != 1) throw InputError("a script names the files of one corpus; give that one");
    script = read_script(script_file);
    context["session"] = fmt::format("a script of {} steps, {}", script.size(), digest_of(script));
  }

  Project project_of(const RunPlan& plan, const Corpus& corpus) const {
    return {corpus, script.empty() ? project_items : UINT64_MAX, plan.seed};
  }
};

/// Has room for a server, so that a build with none can be subtracted from one with a session.
struct ServerInstance final : Instance {
  std::optional<Server> server;
};

/// By nearest rank.
double percentile(std::vector<double>& times, size_t percent) {
  const auto rank = times.begin() + static_cast<ptrdiff_t>((times.size() * percent + 99) / 100 - 1);
  std::ranges::nth_element(times, rank);
  return *rank;
}

/// Each request is a loop of its own.
Sample time_requests(const Session& session, Runner& runner, const Batch& /*batch*/,
                     uint32_t /*count*/) {
  Server server(runner.subject, session);
  uint64_t answers = 0;
  std::vector<double> times;
  times.reserve(session.steps.size());
  for (const Step& step : session.steps) {
    times.push_back(runner.time([&] { answers += server.serve(step); }));
  }
  return {{.answers = answers},
          {percentile(times, 50), percentile(times, 99), std::reduce(times.begin(), times.end())}};
}

/// The whole session is one loop.
Sample time_session(const Session& session, Runner& runner, const Batch& /*batch*/,
                    uint32_t /*count*/) {
  std::optional<Server> server;
  Sample sample;
  sample.costs[0] = runner.time([&] {
    sample.sums.answers = server.emplace(runner.subject, session).serve_all(session.steps);
  });
  return sample;
}

class RetentionSuite final : public Suite {
 public:
  RetentionSuite(StudyRun& run, const RetentionOptions& options)
      : run_(run), project_(options.project_of(run.plan, run.corpus)) {
    const Encoding encoding = run.job.settings.encoding;
    steps_ = options.script.empty() ? seeded_script(project_, encoding, run.plan.seed)
                                    : bind_script(options.script, project_, encoding);
    refusal_ = refusal();
    if (!refusal_.has_figures()) return;
    prepare_files();
    answers_ = right_answers(project_, steps_, encoding);
    for (SubjectState& state : run.subjects) {
      if (state.unchecked) state.verdict = {Status::unverified, std::string(unchecked_reason)};
    }
    if (std::ranges::any_of(options.policies, [](const Policy& one) { return !!one.bytes; })) {
      for (SubjectState& state : run.subjects) measure_parses(state);
    }
    for (const Policy& policy : options.policies) add_policy(policy);
  }

  void check_and_measure_heap() override {
    if (!refusal_.has_figures()) return run_.refuse(refusal_);
    for (SubjectState& state : run_.subjects) {
      run_.announce_heap(state);
      measure_policies(run_, state, sessions_, builds, answers_);
    }
    const SubjectState& baseline = run_.subjects[0];
    run_.add(baseline, "files", project_.files.size());
    run_.add(baseline, "items", project_.items);
    run_.add(baseline, "requests", steps_.size());
    run_.announce("stale trees", 0.3);
    if (run_.plan.meters.heap) measure_stale_trees(run_, project_);
  }

 private:
  Verdict refusal() const {
    if (!run_.job.settings.keeps_tokens) {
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
    run_.job.files = sources_;
    if (run_.job.parser != nullptr) warm_up(*run_.job.parser, sources_);
  }

  void measure_parses(SubjectState& state) {
    const Subject& subject = *state.subject;
    parse_bytes_[subject.about.name] = under_heap_meter(run_, state, [&](const HeapMeter& meter) {
      std::vector<int64_t> bytes;
      for (const Project::File& file : project_.files) {
        const SourceFile& source = *file.versions[0].source;
        const auto store = subject.make<ParseStore>(run_.job);
        const int64_t before = meter.figures().bytes;
        const auto parse = store->parse(source, run_.job);
        const std::string_view text = subject.about.needs.text ? source.text.view() : "";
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
    const Session& session =
        sessions_.emplace_back(Session{run_.job, &project_, steps_, policy, &parse_bytes_});
    const Variant variant{{"policy", policy.name}};
    builds.push_back(
        {variant,
         [&session](const Subject& subject) {
           auto instance = std::make_unique<ServerInstance>();
           instance->server.emplace(subject, session).serve_all(session.steps);
           return instance;
         },
         [](const Subject& /*subject*/) { return std::make_unique<ServerInstance>(); }});

    Benchmark benchmark{
        .metrics = {"request_median_ns", "request_p99_ns", "session_ns"},
        .variant = variant,
        .run = std::bind_front(time_requests, std::cref(session)),
        .expected =
            [this](const Batch& /*batch*/, uint32_t /*count*/) {
              return Checksums{.answers = std::reduce(answers_.begin(), answers_.end())};
            },
        .warm_ups = 0,
        .least_rounds = fewest_rounds,
        .is_scenario = true};
    benchmarks.push_back(benchmark);
    benchmark.metrics = {"session_ns"};
    benchmark.run = std::bind_front(time_session, std::cref(session));
    counted.push_back(benchmark);
  }

  StudyRun& run_;
  Project project_;
  std::vector<Step> steps_;
  Verdict refusal_;
  std::vector<const SourceFile*> sources_;
  std::vector<uint64_t> answers_;
  ParseBytes parse_bytes_;
  std::deque<Session> sessions_;
};

}  // namespace

Study make_retention_study() {
  const auto own = std::make_shared<RetentionOptions>();
  return {
      .name = retention_study,
      .suite = [own](StudyRun& run) { return std::make_unique<RetentionSuite>(run, *own); },
      .baseline = find_subject(retention_study, baseline_layout().about.name),
      .options =
          {{"--policies", Option::List{&own->policy_words},
            "For retention: asked-resolutions, no-uses, lazy-keys, lean, bounded-entries[=N], "
            "bounded-bytes[=N]; join some with +"},
           {"--script", &own->script_file, "For retention: an editor's requests to replay", "FILE"},
           {.name = "--project-items",
            .target = Option::Number{&own->project_items, 1000, UINT32_MAX},
            .help = "For retention: the most items that the seeded script works on",
            .excludes = {"--script"}}},
      .read_options = std::bind_front(&RetentionOptions::read, own),
      .check_corpus =
          [own](const RunPlan& plan, const Corpus& corpus) {
            if (own->script.empty()) return;
            bind_script(own->script, own->project_of(plan, corpus), plan.settings.encoding);
          }};
}

}  // namespace locbench
