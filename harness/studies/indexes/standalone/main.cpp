// locbench-headers CORPUS ROUNDS prints a line for each workload in each round: its name, and the
// CPU nanoseconds per operation of the tuned build and of the plain one, separated by tabs.
#include <array>
#include <cstdio>
#include <string>

#include <fmt/format.h>
#include <malloc.h>

#include "corpora/front_end/languages.hpp"
#include "corpora/input/load.hpp"
#include "harness/measure/meters/stopwatch.hpp"
#include "harness/studies/indexes/standalone/workloads.hpp"

namespace locbench {
namespace {

void print_round(const std::array<const Workload*, 2>& builds, uint64_t round) {
  std::array<uint64_t, 2> sums{};
  std::array<double, 2> times{};
  for (const size_t build : {round % 2, 1 - round % 2}) {
    const Workload& workload = *builds[build];
    workload.prepare(round);
    times[build] = cpu_nanoseconds([&] { sums[build] = workload.run(); }) /
                   static_cast<double>(workload.operations);
  }
  if (sums[0] != sums[1])
    throw std::runtime_error(fmt::format("{}: the builds' answers differ", builds[0]->name));
  fmt::print("{}\t{}\t{}\n", builds[0]->name, times[0], times[1]);
}

}  // namespace
}  // namespace locbench

int main(int count, char** arguments) try {
  using namespace locbench;
  if (count != 3) throw InputError("usage: locbench-headers CORPUS ROUNDS");
  // Page faults would otherwise be most of the time of a build.
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  Languages languages;
  const Corpus corpus = load_corpus(arguments[1], languages, {});
  if (corpus.tokens == 0) throw InputError("the corpus has no tokens");
  const std::vector<Workload> tuned = tuned_workloads(corpus), plain = plain_workloads(corpus);
  for (uint64_t round = 0; round < std::stoul(arguments[2]); ++round) {
    for (size_t i = 0; i < tuned.size(); ++i) print_round({&tuned[i], &plain[i]}, round);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
