#include "harness/studies/draws.hpp"

#include <algorithm>
#include <numeric>

namespace locbench {
namespace {

/// Queries in a row that are all about tokens or all about nodes. Were the kind drawn for each, a
/// mispredicted branch of the harness would be in every contender's time.
constexpr uint32_t same_kind = 64;
constexpr uint32_t longest_run = 4096;
constexpr uint32_t tests_per_cursor = 16;
constexpr size_t most_files_in_a_slice = 4096;

}  // namespace

Draws::Draws(const Job& job, const Oracle& oracle, std::vector<uint32_t> places)
    : job_(job), oracle_(&oracle), places_(std::move(places)) {
  if (places_.empty()) {
    places_.resize(job.files.size());
    std::iota(places_.begin(), places_.end(), 0);
  }
  for (const uint32_t place : places_) {
    before_[0].push_back(before_[0].back() + job.files[place]->tokens.size());
    before_[1].push_back(before_[1].back() + job.files[place]->nodes.size());
  }
}

std::vector<uint32_t> Draws::slice(Random& random, uint64_t items) const {
  std::vector<uint32_t> slice;
  for (uint64_t held = 0; held < items && slice.size() < most_files_in_a_slice;) {
    slice.push_back(places_[random.below(places_.size())]);
    held += job_.files[slice.back()]->tokens.size() + job_.files[slice.back()]->nodes.size();
  }
  return slice;
}

bool Draws::draw_is_node(Random& random) const {
  const uint64_t tokens = job_.settings.keeps_tokens ? before_[0].back() : 0;
  return random.below(tokens + before_[1].back()) >= tokens;
}

Query Draws::item(Random& random, bool is_node) const {
  const std::vector<uint64_t>& before = before_[is_node ? 1 : 0];
  const uint64_t drawn = random.below(before.back());
  const auto file = std::ranges::upper_bound(before, drawn) - 1;
  return {places_[file - before.begin()], static_cast<uint32_t>(drawn - *file), {}, 0, is_node};
}

Query Draws::pointed_item(Random& random, bool is_node) const {
  Query query = item(random, is_node);
  const auto [start, end] = oracle_->range(file_of(query), is_node, query.item);
  const uint32_t width = start.line == end.line ? raw(end.column) - raw(start.column) : 0;
  query.position = {start.line,
                    static_cast<Column>(raw(start.column) + random.below(std::max(width, 1U)))};
  return query;
}

uint32_t Draws::items_like(const Query& query) const {
  return query.is_node ? file_of(query).nodes.size() : file_of(query).tokens.size();
}

Queries Draws::items(Random& random, uint32_t count) const {
  Queries queries;
  for (bool is_node = false; queries.size() < count;) {
    if (queries.size() % same_kind == 0) is_node = draw_is_node(random);
    queries.push_back(pointed_item(random, is_node));
  }
  return queries;
}

Queries Draws::runs(Random& random, uint32_t count) const {
  Queries runs;
  while (count > 0) {
    Query run = item(random, draw_is_node(random));
    run.argument = std::min({count, longest_run, items_like(run) - run.item});
    count -= run.argument;
    runs.push_back(run);
  }
  return runs;
}

Queries Draws::containments(Random& random, uint32_t count) const {
  Queries queries;
  for (bool is_node = false; queries.size() < count;) {
    if (queries.size() % same_kind == 0) is_node = draw_is_node(random);
    Query query = pointed_item(random, is_node);
    for (uint32_t i = 0; i < tests_per_cursor; ++i) {
      queries.push_back(query);
      query.item = random.below(items_like(query));
    }
  }
  return queries;
}

Queries Draws::hovers(Random& random, uint32_t count) const {
  Queries queries(count);
  for (Query& query : queries) query = pointed_item(random, false);
  return queries;
}

Queries Draws::children(Random& random, uint32_t count) const {
  constexpr int tries = 32;
  Queries queries(count);
  for (Query& query : queries) {
    // Where hardly any node has children, the lookup is one that finds nothing.
    for (int i = 0; i < tries; ++i) {
      query = item(random, true);
      const auto named = file_of(query).nodes[query.item].named;
      if (named.empty()) continue;
      query.argument = raw(named[random.below(named.size())].name);
      break;
    }
  }
  return queries;
}

Queries Draws::offsets(Random& random, uint32_t count, uint32_t run) const {
  Queries queries;
  while (queries.size() < count) {
    const Query first = item(random, false);
    const SourceFile& file = file_of(first);
    const uint32_t end = first.item + std::min(run, items_like(first) - first.item);
    for (uint32_t token = first.item; token < end; ++token) {
      queries.push_back({first.file, raw(file.tokens[token].span.start),
                         oracle_->range(file, false, token).start});
    }
  }
  return queries;
}

}  // namespace locbench
