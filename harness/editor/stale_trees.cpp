#include "harness/editor/stale_trees.hpp"

#include <fmt/format.h>

#include "corpora/random.hpp"
#include "harness/editor/owners.hpp"
#include "harness/editor/servers.hpp"
#include "harness/editor/timeline.hpp"
#include "harness/editor/versions.hpp"
#include "harness/oracle/positions.hpp"
#include "harness/studies/scale.hpp"

namespace locbench {
namespace {

constexpr uint32_t reparses = 100;
/// The file is the one nearest to this, and at most a few times as large.
constexpr int64_t usual_items = 2000;
constexpr int64_t most_items = 4 * usual_items;

/// One text, with a node and a token of it and where they are.
struct Draft {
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

std::vector<Draft> drafts_of(const SourceFile& file, bool replayed, const Trial& trial) {
  Random random(trial.plan.seed);
  const auto located = [&](const auto& items) {
    uint32_t item = random.below(items.size());
    while (item > 0 && items[item].synthetic) --item;
    return item;
  };
  std::vector<Draft> drafts;
  for (uint32_t lines = 0; lines <= reparses; ++lines) {
    Draft& draft = drafts.emplace_back(with_lines_added(file, lines, replayed));
    const SourceFile& source = draft.source;
    const PositionTable table(source.text.view(), trial.job.settings.encoding);
    draft.node = NodeId{located(source.nodes)};
    if (source.nodes[raw(draft.node)].synthetic) draft.node = NodeId(source.nodes.size() - 1);
    draft.token = TokenId{located(source.tokens)};
    draft.node_range = table.range(source.nodes[raw(draft.node)].span);
    draft.token_range = table.range(source.tokens[raw(draft.token)].span);
  }
  return drafts;
}

void check_old(const std::list<Diagnostic>& diagnostics, std::span<const Draft> drafts) {
  const Draft* draft = drafts.data();
  for (const auto& [parse, node, location] : diagnostics) {
    const Uri* uri = &draft->source.uri;
    if ((parse ? parse->locate(node) : location) != Location{uri, draft->node_range} ||
        (parse && parse->locate(draft->token) != Location{uri, draft->token_range})) {
      throw WrongAnswer(
          fmt::format("{}: an item of parse {} of {} doesn't resolve against its own "
                      "parse's lines",
                      *uri, draft - drafts.data(), reparses));
    }
    ++draft;
  }
}

Growth grow(const Trial& trial, ServerKind kind, std::span<const Draft> drafts, bool holds_nodes,
            const HeapMeter& meter) {
  Growth growth;
  {
    const HeapMeter::Pause pause;
    growth.readings.reserve(reparses);
  }
  // Replayed, since the parser hasn't seen these texts and would grow its stacks.
  const Job job{{}, trial.job.settings};
  const std::unique_ptr<Shelf> shelf = kind.shelve();
  std::shared_ptr<const Parse> document = shelf->parse(drafts[0].source, job);
  std::list<Diagnostic> diagnostics;
  for (uint32_t edit = 0; edit < reparses; ++edit) {
    const NodeId node = drafts[edit].node;
    diagnostics.push_back(holds_nodes ? Diagnostic{document, node}
                                      : Diagnostic{.location = document->locate(node)});
    document = shelf->parse(drafts[edit + 1].source, job);
    growth.readings.push_back({meter.figures().bytes});
  }
  if (kind.exact) check_old(diagnostics, drafts);
  growth.owners = survey_owners(meter, *shelf, trial.plan.time_limit, [&](Lister lister) {
    lister("diagnostics", diagnostics);
    lister("document", document);
  });
  return growth;
}

void add_rows(Trial& trial, const Subject& subject, const Growth& growth,
              std::span<const Draft> drafts, bool holds_nodes) {
  const Variant variant{{"diagnostics", holds_nodes ? "node" : "location"}};
  Row& retained = trial.add(subject, "retained_bytes", "B", variant);
  if (!subject.running()) return;
  retained.value = growth.readings.back().live;
  retained.series = series_of(growth.readings, false);
  trial.add(subject, "growth_bytes", "B", variant).value =
      static_cast<double>(growth.readings.back().live - growth.readings[0].live) / (reparses - 1);
  int64_t text = 0;
  for (const Draft& draft : drafts.last(holds_nodes ? drafts.size() : 1)) {
    text += subject.entry->about.needs.text ? std::ssize(draft.source.text.view()) : 0;
  }
  trial.add(subject, "text_bytes", "B", variant).value = text;
  if (holds_nodes && !subject.entry->floor && !subject.entry->about.lossy) {
    trial.add(subject, "old_tokens_resolved", "tokens", variant).value = int64_t{reparses};
  }
  add_owner_rows(trial, subject, growth.owners, variant);
}

}  // namespace

void weigh_stale_trees(Trial& trial, const Project& project) {
  const auto distance = [](const Project::File& one) {
    const auto& [source, names] = one.versions[0];
    return names.empty() ? INT64_MAX
                         : std::abs(static_cast<int64_t>(items_of(*source)) - usual_items);
  };
  const SourceFile& file =
      *std::ranges::min_element(project.files, {}, distance)->versions[0].source;
  const bool large = items_of(file) > most_items;
  const SourceFile head = large && !project.replayed ? head_of(file, usual_items) : SourceFile();
  const bool too_large = large && project.replayed;
  const std::vector<Draft> drafts =
      too_large ? std::vector<Draft>() : drafts_of(large ? head : file, project.replayed, trial);
  for (Subject& subject : trial.subjects) {
    if (subject.entry->about.name == deaf_server) continue;
    if (too_large) {
      trial.add(subject, "retained_bytes", "B", {{"diagnostics", "node"}}).verdict = {
          Status::unsupported, fmt::format("the tape has no file of at most {} items", most_items)};
      continue;
    }
    const auto contender = subject.entry->make(trial.job);
    const ServerKind kind = static_cast<ServerContender&>(*contender).kind;
    for (const bool holds_nodes : {true, false}) {
      const Growth growth = under_meter(trial, subject, [&](const HeapMeter& meter) {
        return grow(trial, kind, drafts, holds_nodes, meter);
      });
      add_rows(trial, subject, growth, drafts, holds_nodes);
    }
  }
}

}  // namespace locbench
