// `candidate`: pos-end-source under another name, with the regression that the environment plants.
//
//   LOCBENCH_MORE_BYTES=N          retained, for each item
//   LOCBENCH_MORE_ALLOCATIONS=N    of no bytes, for each file
//   LOCBENCH_MORE_INSTRUCTIONS=X   for each random conversion
//   LOCBENCH_MORE_TIME=X           a share of every loop's time
#include <chrono>
#include <cstdlib>

#include <benchmark/benchmark.h>

#include "harness/studies/spans/instance.hpp"

namespace locbench {
namespace {

constexpr std::string_view original = "pos-end-source";

double planted(const char* variable) noexcept {
  const char* amount = std::getenv(variable);
  return amount != nullptr ? std::strtod(amount, nullptr) : 0;
}

const auto more_bytes = static_cast<size_t>(planted("LOCBENCH_MORE_BYTES"));
const auto more_allocations = static_cast<size_t>(planted("LOCBENCH_MORE_ALLOCATIONS"));
const double more_instructions = planted("LOCBENCH_MORE_INSTRUCTIONS");
const double more_time = planted("LOCBENCH_MORE_TIME");

/// An iteration is a decrement and a jump.
void execute(double instructions) {
  for (auto left = static_cast<uint64_t>(instructions / 2); left > 0; --left) asm volatile("");
}

uint64_t slowed(const auto& work) {
  using Clock = std::chrono::steady_clock;
  if (more_time == 0) return work();
  const auto start = Clock::now();
  const uint64_t sum = work();
  const auto end = start + (Clock::now() - start) * (1 + more_time);
  while (Clock::now() < end) {
  }
  return sum;
}

class Candidate final : public SpanInstance {
 public:
  explicit Candidate(const Job& job)
      : inner_(find_subject(spans_study, original)->make<SpanInstance>(job)) {
    size_t items = 0;
    for (const SourceFile* file : job.files) items += file->tokens.size() + file->nodes.size();
    // The block is always there, so that its size alone tells.
    extra_bytes_.reserve(1 + more_bytes * items);
  }

  uint64_t build(uint32_t file) override {
    for (size_t i = 0; i < more_allocations; ++i) {
      void* const block = operator new(0);
      benchmark::DoNotOptimize(block);
      operator delete(block);
    }
    return inner_->build(file);
  }
  uint64_t lex() override {
    return slowed([&] { return inner_->lex(); });
  }
  uint64_t parse() override {
    return slowed([&] { return inner_->parse(); });
  }
  void replay(uint32_t file, const SourceFile& version) override { inner_->replay(file, version); }
  void edit(uint32_t file, const SourceFile& version, const TokenEdit& edit) override {
    inner_->edit(file, version, edit);
  }
  uint64_t walk() const override { return inner_->walk(); }
  uint64_t run(SpanQuery kind, std::span<const Query> queries, uint32_t count) override {
    if (kind == SpanQuery::random)
      execute(more_instructions * static_cast<double>(std::min<size_t>(count, queries.size())));
    return slowed([&] { return inner_->run(kind, queries, count); });
  }
  void answer(SpanQuery kind, const Query& query, std::span<Answer> answers) const override {
    inner_->answer(kind, query, answers);
  }
  void build_lazy_tables(uint32_t file) const override { inner_->build_lazy_tables(file); }
  void release_items(uint32_t file) override { inner_->release_items(file); }
  ItemCounts item_counts() const override { return inner_->item_counts(); }

 private:
  std::unique_ptr<SpanInstance> inner_;
  std::vector<char> extra_bytes_;
};

[[maybe_unused]] const bool registered = register_subject(
    {spans_study, {.name = "candidate", .summary = original}, factory_of<Candidate>, 500});

}  // namespace
}  // namespace locbench
