#include "harness/measure/locations/sampler.hpp"

#include <algorithm>
#include <numeric>

namespace locbench {

Sampler::Sampler(const Job& whole, std::vector<uint32_t> places)
    : job(whole), places_(std::move(places)) {
  if (places_.empty()) {
    places_.resize(job.files.size());
    std::iota(places_.begin(), places_.end(), 0);
  }
  for (const uint32_t place : places_) {
    before_[0].push_back(before_[0].back() + job.files[place]->tokens.size());
    before_[1].push_back(before_[1].back() + job.files[place]->nodes.size());
  }
}

std::vector<uint32_t> Sampler::files(Random& random, uint64_t items) const {
  constexpr size_t most_files = 4096;
  std::vector<uint32_t> chosen;
  for (uint64_t held = 0; held < items && chosen.size() < most_files;) {
    chosen.push_back(places_[random.below(places_.size())]);
    held += weight_of(*job.files[chosen.back()]);
  }
  return chosen;
}

bool Sampler::is_node(Random& random) const {
  const uint64_t tokens = job.settings.keeps_tokens ? before_[0].back() : 0;
  return random.below(tokens + before_[1].back()) >= tokens;
}

Query Sampler::item(Random& random, bool is_node) const {
  const std::vector<uint64_t>& before = before_[is_node ? 1 : 0];
  const uint64_t chosen = random.below(before.back());
  const auto file = std::ranges::upper_bound(before, chosen) - 1;
  return {places_[file - before.begin()], static_cast<uint32_t>(chosen - *file), {}, 0, is_node};
}

uint32_t Sampler::items_like(const Query& query) const {
  return query.is_node ? file_of(query).nodes.size() : file_of(query).tokens.size();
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

}  // namespace locbench
