#include "harness/advice/timing.hpp"

namespace locbench {
namespace {

/// Rows, each with how often it counts for an item.
using Terms = std::vector<std::pair<const Row*, double>>;

Times::key_type scenario_key(Scenario scenario) {
  return {"total_ns", {{"scenario", std::string(scenario_names[raw(scenario)])}}};
}

/// As the harness takes them, but for the editor's keystroke, which is no step of its own.
Mix steps_of(const View& view, const Times& times, Scenario scenario) {
  const CorpusFacts& corpus = view.corpus;
  const double edits = per(corpus.files, corpus.tokens + corpus.nodes);
  const double asked = scenario == Scenario::editor ? scenario_count("references_per_edit") * edits
                                                    : 1.0 / scenario_count("items_per_diagnostic");
  Mix steps{{"build", 1}, {"random", asked}};
  if (times.contains({"offsets_ns", {}})) steps["offsets"] = asked;
  if (scenario == Scenario::editor) steps["hover"] = scenario_count("hovers_per_edit") * edits;
  if (scenario == Scenario::sourcemap) {
    steps["ordered"] =
        per(view.keeps_tokens() ? corpus.tokens : corpus.nodes, corpus.tokens + corpus.nodes);
  }
  return steps;
}

Terms terms_of(const View& view, const Times& times, const Work& work, std::string_view name) {
  std::map<Times::key_type, double> weights;
  if (is_timed_whole(times, work)) {
    weights[scenario_key(work.scenario)] = 1;
  } else if (!view.whole) {
    for (const auto& [step, count] :
         work.mix.empty() ? steps_of(view, times, work.scenario) : work.mix) {
      if (count == 0) continue;
      weights[{(step == "ordered" || step == "random" ? "convert_" : "") + step + "_ns", {}}] =
          count;
      if (step == "build") weights[{"free_ns", {}}] = count;
    }
  }
  Terms terms;
  for (const auto& [key, weight] : weights) {
    const auto rows = times.find(key);
    if (rows == times.end() || !rows->second.contains(name)) return {};
    terms.emplace_back(rows->second.find(name)->second, weight);
  }
  return terms;
}

Interval total_of(const Terms& terms) {
  Interval sum;
  for (const auto& [row, weight] : terms) {
    const Interval part = scaled(*row->figure, weight);
    sum = {sum.value + part.value, sum.low + part.low, sum.high + part.high};
  }
  return sum;
}

/// The work's time in each of the first rounds, and the ratio of its two workers.
Rounds summed_rounds(const Terms& terms, size_t count) {
  Samples samples(count);
  Amount first_worker = 0;
  Amount both = 0;
  for (const auto& [row, weight] : terms) {
    const Samples& usual = row->rounds.samples;
    const Amount control = (count > usual.size() ? row->extra_rounds : row->rounds).control.value;
    for (size_t at = 0; at < count; ++at) {
      const double time =
          weight * (at < usual.size() ? usual[at] : row->extra_rounds.samples[at - usual.size()]);
      samples[at] += time;
      first_worker += time * control;
      both += time;
    }
  }
  return {samples, exactly(both > 0 ? first_worker / both : 0)};
}

}  // namespace

bool is_timed_whole(const Times& times, const Work& work) {
  return work.mix.empty() && times.contains(scenario_key(work.scenario));
}

std::optional<Timing> timing(const View& view, const Times& times, const Work& work,
                             std::string_view name, std::string_view other) {
  const Terms above = terms_of(view, times, work, name);
  const Terms below = terms_of(view, times, work, other);
  const Interval base = total_of(below);
  if (above.empty() || base.value <= 0) return std::nullopt;
  Timing found{exactly(1), static_cast<double>(base.value), SIZE_MAX, above[0].first};
  for (const Terms* terms : {&above, &below}) {
    for (const auto& [row, weight] : *terms) {
      found.rounds =
          std::min(found.rounds, row->rounds.samples.size() + row->extra_rounds.samples.size());
    }
  }
  if (name == other) return found;
  const Rounds ours = summed_rounds(above, found.rounds);
  const Rounds theirs = summed_rounds(below, found.rounds);
  if (are_paired(ours, theirs)) {
    found.ratio = paired_ratio(ours, theirs);
    return found;
  }
  if (base.low <= 0) return std::nullopt;
  return Timing{quotient(total_of(above), base), found.other_ns, 0, found.row};
}

std::optional<Timing> step_timing(const View& view, const Times& times, std::string_view step,
                                  std::string_view name, std::string_view other) {
  return timing(view, times, {.mix = {{std::string(step), 1}}}, name, other);
}

}  // namespace locbench
