#include <fmt/format.h>

#include "corpora/random.hpp"
#include "harness/measure/engine/heap_pass.hpp"
#include "harness/measure/oracles/positions.hpp"
#include "harness/studies/retention/heaps.hpp"
#include "harness/studies/retention/owners.hpp"
#include "harness/studies/retention/project.hpp"

namespace locbench {
namespace {

constexpr uint32_t reparses = 100;
/// The file is the one nearest to this, and at most a few times as large.
constexpr int64_t usual_items = 2000;
constexpr int64_t most_items = 4 * usual_items;

/// One text, with a node and a token of it and where they are.
struct Revision {
  SourceFile source;
  NodeId node{};
  TokenId token{};
  Range node_range;
  Range token_range;
};

struct Diagnostic {
  static constexpr std::string_view label = "diagnostic";

  /// A collector would keep the whole parse for a node of it. Null where the location is held.
  std::shared_ptr<const Parse> parse;
  NodeId node{};
  Location location;

  auto owned() const { return std::tie(parse); }
};

struct Growth {
  std::vector<Reading> readings;
  std::vector<OwnerFigures> owners;

  auto parts() { return std::tie(readings, owners); }
};

std::vector<Revision> revisions_of(const SourceFile& file, bool replayed, const StudyRun& run) {
  Random random(run.plan.seed);
  const auto located = [&](const auto& items) {
    uint32_t item = random.below(items.size());
    while (item > 0 && items[item].synthetic) --item;
    return item;
  };
  std::vector<Revision> revisions;
  for (uint32_t lines = 0; lines <= reparses; ++lines) {
    Revision& revision = revisions.emplace_back(Revision{with_lines_added(file, lines, replayed)});
    const SourceFile& source = revision.source;
    const PositionTable table(source.text.view(), run.job.settings.encoding);
    revision.node = NodeId{located(source.nodes)};
    if (source.nodes[raw(revision.node)].synthetic) revision.node = NodeId(source.nodes.size() - 1);
    revision.token = TokenId{located(source.tokens)};
    revision.node_range = table.range(source.nodes[raw(revision.node)].span);
    revision.token_range = table.range(source.tokens[raw(revision.token)].span);
  }
  return revisions;
}

void check_old(const std::list<Diagnostic>& diagnostics, std::span<const Revision> revisions) {
  const Revision* revision = revisions.data();
  for (const auto& [parse, node, location] : diagnostics) {
    const Uri* uri = &revision->source.uri;
    if ((parse ? parse->locate(node) : location) != Location{uri, revision->node_range} ||
        (parse && parse->locate(revision->token) != Location{uri, revision->token_range})) {
      throw WrongAnswer(
          fmt::format("{}: an item of parse {} of {} doesn't resolve against its own "
                      "parse's lines",
                      *uri, revision - revisions.data(), reparses));
    }
    ++revision;
  }
}

Growth measure_growth(const StudyRun& run, const Subject& subject,
                      std::span<const Revision> revisions, bool holds_nodes,
                      const HeapMeter& meter) {
  Growth growth;
  {
    const HeapMeter::Pause pause;
    growth.readings.reserve(reparses);
  }
  // Replayed, since the parser hasn't seen these texts and would grow its stacks.
  const Job job{{}, run.job.settings};
  const auto store = subject.make<ParseStore>(job);
  std::shared_ptr<const Parse> document = store->parse(revisions[0].source, job);
  std::list<Diagnostic> diagnostics;
  for (uint32_t edit = 0; edit < reparses; ++edit) {
    const NodeId node = revisions[edit].node;
    diagnostics.push_back(holds_nodes ? Diagnostic{document, node}
                                      : Diagnostic{.location = document->locate(node)});
    document = store->parse(revisions[edit + 1].source, job);
    growth.readings.push_back({meter.figures().bytes});
  }
  if (subject.is_exact()) check_old(diagnostics, revisions);
  growth.owners = measure_owners(meter, *store, run.plan.time_limit, [&](Lister lister) {
    lister("diagnostics", diagnostics);
    lister("document", document);
  });
  return growth;
}

void add_rows(StudyRun& run, const SubjectState& state, const Growth& growth,
              std::span<const Revision> revisions, bool holds_nodes) {
  const Variant variant{{"diagnostics", holds_nodes ? "node" : "location"}};
  Row& retained = run.add(state, "retained_bytes", {}, variant);
  if (!state.running()) return;
  retained.figure = exactly(growth.readings.back().live);
  retained.series = series_of(growth.readings, false);
  run.add(
      state, "growth_bytes",
      static_cast<double>(growth.readings.back().live - growth.readings[0].live) / (reparses - 1),
      variant);
  int64_t text = 0;
  for (const Revision& revision : revisions.last(holds_nodes ? revisions.size() : 1)) {
    text += state.subject->about.needs.text ? std::ssize(revision.source.text.view()) : 0;
  }
  run.add(state, "text_bytes", text, variant);
  if (holds_nodes && state.subject->is_exact()) {
    run.add(state, "old_tokens_resolved", reparses, variant);
  }
  add_owner_rows(run, state, growth.owners, variant);
}

}  // namespace

void measure_stale_trees(StudyRun& run, const Project& project) {
  const auto distance = [](const Project::File& one) {
    const auto& [source, names] = one.versions[0];
    return names.empty() ? INT64_MAX
                         : std::abs(static_cast<int64_t>(weight_of(*source)) - usual_items);
  };
  const SourceFile& file =
      *std::ranges::min_element(project.files, {}, distance)->versions[0].source;
  const bool large = weight_of(file) > most_items;
  const SourceFile head = large && !project.replayed ? head_of(file, usual_items) : SourceFile();
  const bool too_large = large && head.tokens.empty();
  const std::vector<Revision> revisions =
      too_large ? std::vector<Revision>()
                : revisions_of(large ? head : file, project.replayed, run);
  for (SubjectState& state : run.subjects) {
    if (state.subject->about.name == ignores_options) continue;
    if (too_large) {
      run.add(state, "retained_bytes", {}, {{"diagnostics", "node"}}).verdict = {
          Status::unsupported,
          fmt::format("the corpus has no file, or start of one, that is as small as {} items",
                      most_items)};
      continue;
    }
    for (const bool holds_nodes : {true, false}) {
      const Growth growth = under_heap_meter(run, state, [&](const HeapMeter& meter) {
        return measure_growth(run, *state.subject, revisions, holds_nodes, meter);
      });
      add_rows(run, state, growth, revisions, holds_nodes);
    }
  }
}

}  // namespace locbench
