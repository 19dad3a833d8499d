// A benchmark: a seeded batch of files and queries, what a subject does with it, and the checksums
// that every subject must give.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "corpora/random.hpp"
#include "harness/measure/engine/study_run.hpp"
#include "harness/measure/subjects/query.hpp"

namespace locbench {

struct Batch {
  /// Places in the job's list.
  std::vector<uint32_t> files;
  Queries queries;

  auto parts() { return std::tie(files, queries); }
};

/// Of what was built, and of what was answered.
struct Checksums {
  uint64_t built = 0;
  uint64_t answers = 0;

  bool operator==(const Checksums&) const = default;
};

/// What one run of a benchmark gives.
struct Sample {
  Checksums sums;
  /// Nanoseconds or instructions, for each of the benchmark's metrics.
  std::array<double, 4> costs{};
};

/// Makes an instance of a subject, and builds something in it.
using Builder = std::function<std::unique_ptr<Instance>(const Subject&)>;

/// One subject in a process that runs benchmarks: a timed worker, or one under a meter.
class Runner {
 public:
  using Clock = std::function<double(const std::function<void()>&)>;

  /// The builder, which may be empty, outlives the runner.
  Runner(const Subject& own, const Builder& resident, Clock clock = {})
      : subject(own), builder_(resident), clock_(std::move(clock)) {}

  /// The suite's resident instance, built on first use and then kept.
  template <class Interface>
  Interface& resident() {
    build_resident();
    return static_cast<Interface&>(*resident_);
  }

  void build_resident() {
    if (!resident_ && builder_) resident_ = builder_(subject);
  }

  /// Runs the loop, and gives its cost if there is a clock.
  double time(const std::function<void()>& loop) const;

  /// If there is a clock, makes the allocator do the clean-up that it puts off, so that freeing one
  /// subject's memory is never counted in a later loop's time.
  void finish_freeing() const;

  const Subject& subject;

 private:
  const Builder& builder_;
  Clock clock_;
  std::unique_ptr<Instance> resident_;
};

struct Benchmark {
  std::vector<std::string_view> metrics;
  Variant variant;
  /// The answers in a sample, of which a slow subject gives fewer. 0 if it isn't a loop of queries.
  uint32_t count = 0;
  std::function<Batch(Random&)> make_batch = [](Random& /*random*/) { return Batch{}; };
  std::function<Sample(Runner&, const Batch&, uint32_t count)> run;
  /// From the study's oracle.
  std::function<Checksums(const Batch&, uint32_t count)> expected;
  /// Other batches that each sample runs first, off the clock. With none, each worker takes one
  /// unrecorded sample before the first round.
  uint32_t warm_ups = 1;
  uint32_t least_rounds = 12;
  /// It has many steps, so a slow subject is left out. It may leave the resident heap in another
  /// order, so it is timed after the others, and must follow them in the suite.
  bool is_scenario = false;
  /// Given the study's rows so far, names the subjects that need extra rounds. They get them for
  /// at most so long.
  std::function<std::vector<std::string>(std::vector<Row>)> undecided;
  std::chrono::seconds time_to_decide{};

  /// Why a subject takes no part, if it doesn't.
  Verdict verdict_for(const SubjectState& state) const;
};

/// For the batches of the benchmark at `index` in a suite's list.
inline Random batch_random(uint64_t seed, size_t index) { return Random(seed * 1000 + index + 1); }

/// Grows the parser's stacks to what the files need, so that under the meter and on the clock they
/// never do.
void warm_up(Parser& parser, std::span<const SourceFile* const> files);

}  // namespace locbench
