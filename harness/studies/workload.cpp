#include "harness/studies/workload.hpp"

#include "corpora/front_end/parser.hpp"
#include "harness/meters/allocator.hpp"

namespace locbench {
namespace {

// A turn takes from 50 microseconds to a few milliseconds: long beside the clock's own cost, and
// short beside the drift of a shared machine.
constexpr uint64_t items_built = 60000;
constexpr uint64_t items_indexed = 250000;
constexpr uint32_t many = 32768;
constexpr uint32_t some = 16384;
constexpr uint32_t few = 4096;
constexpr uint32_t hovers = 256;
/// Queries enough to touch nearly every cache line of a few megabytes. With fewer, a figure would
/// tell how long the turn is and who ran before it.
constexpr uint32_t scattered_warm_up = 131072;
/// A hover passes many nodes.
constexpr uint32_t hover_warm_up = 2048;

Outcome build_in_stages(Stage& stage, const Batch& batch, uint32_t /*count*/) {
  const Slice slice(stage.job, batch.files);
  auto contender = stage.make(slice.job);
  Outcome outcome;
  const double lex = stage.time([&] { outcome.built += contender->lex(); });
  const double parse = stage.time([&] { outcome.built += contender->parse(); });
  const double free = stage.time([&] {
    contender.reset();
    finish_freeing();
  });
  const uint64_t items = slice.tokens + slice.nodes;
  outcome.costs = {per(lex, slice.tokens), per(parse, slice.nodes), per(lex + parse, items),
                   per(free, items)};
  return outcome;
}

Outcome build_indexes(Stage& stage, const Batch& batch, uint32_t /*count*/) {
  const Slice slice(stage.job, batch.files);
  const auto contender = stage.make(slice.job);
  return {.costs = {per(stage.time([&] { contender->lex(); }), slice.bytes)}};
}

Workload building(const Draws& draws) {
  return {.metrics = {"lex_ns", "parse_ns", "build_ns", "free_ns"},
          .draw = [&draws](Random& random) { return Batch{draws.slice(random, items_built)}; },
          .perform = build_in_stages};
}

using Draw = std::function<Queries(const Draws&, Random&, uint32_t)>;

/// Takes the `steps` in order, and times one of them.
Workload asking(std::string_view metric, Ask timed, const Draws& draws, const Draw& draw,
                uint32_t count, std::vector<Ask> steps = {}) {
  if (steps.empty()) steps = {timed};
  const auto perform = [timed, steps](Stage& stage, const Batch& batch, uint32_t asked) {
    Contender& contender = stage.resident();
    Outcome outcome;
    for (const Ask ask : steps) {
      const auto loop = [&] { outcome.answers += contender.ask(ask, batch.queries, asked); };
      if (ask == timed) {
        outcome.costs[0] = per(stage.time(loop), asked);
      } else {
        loop();
      }
    }
    return outcome;
  };
  return {.metrics = {metric},
          .count = count,
          .draw = [&draws, draw,
                   count](Random& random) { return Batch{{}, draw(draws, random, count)}; },
          .perform = perform};
}

Workload warmed(Workload workload, uint32_t queries = scattered_warm_up) {
  workload.warm_ups = queries / workload.count;
  return workload;
}

Draw offsets_in_runs(uint32_t run) {
  return [run](const Draws& draws, Random& random, uint32_t count) {
    return draws.offsets(random, count, run);
  };
}

}  // namespace

void rehearse(Parser& parser, std::span<const SourceFile* const> files) {
  for (const SourceFile* file : files) {
    parser.start(*file->language, file->text.view(), file->tokens);
    while (!parser.advance().empty()) {
    }
  }
}

Contender& Stage::resident() {
  if (!resident_) {
    resident_ = make(job);
    resident_->build_whole(job);
  }
  return *resident_;
}

double Stage::time(const std::function<void()>& loop) const {
  if (clock) return clock(loop);
  loop();
  return 0;
}

Slice::Slice(const Job& whole, const std::vector<uint32_t>& places) : job(whole) {
  files_.reserve(places.size());
  for (const uint32_t place : places) {
    const SourceFile& file = *files_.emplace_back(whole.files[place]);
    tokens += file.tokens.size();
    nodes += file.nodes.size();
    bytes += file.text.view().size();
  }
  job.files = files_;
}

std::vector<Workload> span_workloads(const Draws& draws) {
  // A cursor is the layout's own, so it is checked by the containment test that uses it.
  const std::vector cursor_steps{Ask::resolve, Ask::contains};
  return {
      building(draws),
      warmed(asking("convert_ordered_ns", Ask::ordered, draws, &Draws::runs, many)),
      warmed(asking("convert_random_ns", Ask::random, draws, &Draws::items, some)),
      warmed(asking("convert_chained_ns", Ask::chained, draws, &Draws::items, few)),
      warmed(asking("resolve_ns", Ask::resolve, draws, &Draws::items, some, cursor_steps)),
      warmed(asking("contains_ns", Ask::contains, draws, &Draws::containments, some, cursor_steps)),
      warmed(asking("hover_ns", Ask::hover, draws, &Draws::hovers, hovers), hover_warm_up)};
}

std::vector<Workload> children_workloads(const Draws& draws) {
  return {building(draws), warmed(asking("lookup_ns", Ask::child, draws, &Draws::children, some))};
}

std::vector<Workload> index_workloads(const Draws& draws, const Variant& variant) {
  const Draw ordered = offsets_in_runs(few);
  const auto at_random = [&](std::string_view metric, Ask ask, uint32_t count) {
    return warmed(asking(metric, ask, draws, offsets_in_runs(1), count));
  };
  std::vector<Workload> workloads{
      {.metrics = {"build_ns"},
       .draw = [&draws](Random& random) { return Batch{draws.slice(random, items_indexed)}; },
       .perform = build_indexes},
      asking("convert_ordered_ns", Ask::ordered, draws, ordered, some),
      at_random("convert_random_ns", Ask::random, some),
      at_random("convert_chained_ns", Ask::chained, few),
      asking("resolve_ordered_ns", Ask::resolve, draws, ordered, some),
      at_random("resolve_ns", Ask::resolve, some)};
  for (Workload& workload : workloads) workload.variant = variant;
  return workloads;
}

}  // namespace locbench
