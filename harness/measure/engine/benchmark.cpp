#include "harness/measure/engine/benchmark.hpp"

#include "corpora/front_end/parser.hpp"

namespace locbench {

double Runner::time(const std::function<void()>& loop) const {
  if (clock_) return clock_(loop);
  loop();
  return 0;
}

void Runner::finish_freeing() const {
  if (clock_) locbench::finish_freeing();
}

Verdict Benchmark::verdict_for(const SubjectState& state) const {
  if (state.unchecked && (count > 0 || is_scenario)) {
    return {Status::unverified, std::string(unchecked_reason)};
  }
  if (state.slow && is_scenario) {
    return {Status::limit, "too slow on this corpus for a whole scenario"};
  }
  if (state.subject->is_baseline && count > 0)
    return {Status::unsupported, "it holds no locations"};
  return {};
}

void warm_up(Parser& parser, std::span<const SourceFile* const> files) {
  for (const SourceFile* file : files) {
    parser.start(*file->language, file->text.view(), file->tokens);
    while (!parser.advance().empty()) {
    }
  }
}

}  // namespace locbench
