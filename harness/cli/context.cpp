#include "harness/cli/context.hpp"

#include <fstream>
#include <thread>

#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include "corpora/tape/reader.hpp"
#include "harness/cli/build_facts.hpp"
#include "layouts/parts/kernel.hpp"

namespace locbench {
namespace {

std::string cpu_model() {
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

std::string operating_system() {
  utsname system{};
  uname(&system);
  return fmt::format("{} {}, glibc {}", system.sysname, system.machine, gnu_get_libc_version());
}

/// Two runs replay the same requests if they have the same of this, corpus and seed.
std::string session_of(const RunPlan& plan) {
  if (plan.script.empty()) return fmt::format("seeded, on at most {} items", plan.project_items);
  uint64_t hash = 0xCBF29CE484222325;
  for (const WrittenStep& step : plan.script) {
    for (const char byte : fmt::format("{} {} {} {}\n", raw(step.request), raw(step.position.line),
                                       raw(step.position.column), step.file)) {
      hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
    }
  }
  return fmt::format("a script of {} steps, {:016x}", plan.script.size(), hash);
}

}  // namespace

Context machine_context() {
  return {{"version", std::string(build_facts::version)},
          {"cpu", cpu_model()},
          {"cores", uint64_t{std::thread::hardware_concurrency()}},
          {"os", operating_system()},
          {"confidence", confidence}};
}

Context context_of(const RunOptions& options, const RunPlan& plan) {
  Names meters;
  for (const auto& [name, on] : meter_switches) {
    if (plan.meters.*on) meters.emplace_back(name);
  }
  Names allocators;
  for (const Allocator allocator : plan.allocators)
    allocators.emplace_back(allocator_names[raw(allocator)]);
  Context context{{"compiler", std::string(build_facts::compiler)},
                  {"flags", std::string(build_facts::flags)},
                  {"kernel", std::string(kernel::name)},
                  {"encoding", options.reading.encoding},
                  {"seed", plan.seed},
                  {"keep", options.keep},
                  {"host", options.host},
                  {"trivia", options.reading.trivia},
                  {"meters", meters},
                  {"allocators", allocators}};
  if (plan.has(Study::retention)) context["session"] = session_of(plan);
  context.merge(machine_context());
  return context;
}

void add_corpus(Results& results, Corpus& corpus) {
  const std::string wanted = corpus.name;
  for (int number = 2; std::ranges::count(results.corpora, corpus.name, &CorpusFacts::name) > 0;
       ++number) {
    corpus.name = fmt::format("{}-{}", wanted, number);
  }
  results.corpora.push_back({corpus.name, corpus.description, corpus.generated, corpus.digest,
                             corpus.files.size(), corpus.bytes, corpus.lines, corpus.tokens,
                             corpus.nodes});
  results.corpora.back().profile = profile_of(corpus);
  if (corpus.tape) results.corpora.back().normalised = corpus.tape->changes.named();
}

}  // namespace locbench
