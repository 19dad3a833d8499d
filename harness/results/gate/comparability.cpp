#include "harness/results/gate/comparability.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/corpus.hpp"
#include "harness/results/gate/names.hpp"

namespace locbench::gate {
namespace {

std::string both(const Measurements& old, const std::string& before, const Measurements& now,
                 const std::string& after) {
  return fmt::format("{} in {}, {} in {}", before, old.file, after, now.file);
}

/// Empty where they agree.
std::string difference(const Measurements& old, const Measurements& now, const std::string& key) {
  const auto before = old.context.find(key);
  const auto after = now.context.find(key);
  if (before == old.context.end() || after == now.context.end()) return "";
  if (before->second == after->second) return "";
  return fmt::format("{} differs: {}", key, both(old, before->second, now, after->second));
}

std::string method_of(const Measurements& results) {
  const auto method = results.context.find("method");
  return method != results.context.end() ? method->second : "1";
}

std::string corpora_of(const Measurements& results) {
  std::set<std::string> names;
  for (const auto& entry : results.digests) names.insert(entry.first);
  return listed(names);
}

void refuse_other_work(const Measurements& old, const Measurements& now) {
  std::vector<std::string> causes;
  for (const char* key : {"encoding", "seed", "keep", "host", "trivia", "session"}) {
    if (auto cause = difference(old, now, key); !cause.empty()) causes.push_back(std::move(cause));
  }
  bool shared = false;
  for (const auto& [name, digest] : old.digests) {
    const auto other = now.digests.find(name);
    if (other == now.digests.end()) continue;
    shared = true;
    if (digest.empty() || other->second.empty() || digest == other->second) continue;
    causes.push_back(fmt::format("the digest of the corpus {} differs: {}", name,
                                 both(old, digest, now, other->second)));
  }
  for (const auto& [name, items] : old.items) {
    const auto other = now.items.find(name);
    if (!causes.empty() || other == now.items.end() || other->second == items) continue;
    causes.push_back(
        fmt::format("the corpus {} was parsed differently, as by another --language: {}", name,
                    both(old, items, now, other->second)));
  }
  if (!shared) {
    causes.push_back("no corpus is shared: " + both(old, corpora_of(old), now, corpora_of(now)));
  }
  if (causes.empty()) return;
  throw InputError(fmt::format("can't compare: {}; measure both with the same corpora and settings",
                               fmt::join(causes, "; ")));
}

}  // namespace

Comparability comparability_of(const Measurements& old, const Measurements& now) {
  Comparability found;
  refuse_other_work(old, now);
  std::string cpu = difference(old, now, "cpu");
  if (const auto name = now.context.find("cpu");
      cpu.empty() && name != now.context.end() && name->second == "unknown") {
    cpu = "the CPU is unknown";
  }
  if (!cpu.empty()) {
    found.same_cpu = false;
    found.notes.push_back(cpu + "; times are not comparable");
  }
  for (const char* key : {"compiler", "flags", "kernel"}) {
    const std::string build = difference(old, now, key);
    if (build.empty()) continue;
    found.same_build = false;
    found.notes.push_back(build + "; times and instructions are not comparable");
  }
  if (method_of(old) != method_of(now)) {
    found.same_method = false;
    found.notes.push_back(
        fmt::format("the method of measurement differs: {}; times, instructions and the scenarios' "
                    "peaks are not "
                    "comparable, so measure both with one version of locbench",
                    both(old, method_of(old), now, method_of(now))));
  }
  return found;
}

}  // namespace locbench::gate
