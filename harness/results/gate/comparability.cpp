#include "harness/results/gate/comparability.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/corpus.hpp"
#include "harness/results/gate/amount.hpp"
#include "harness/results/migration.hpp"

namespace locbench::gate {
namespace {

std::string both(const Measurements& old, const std::string& before, const Measurements& now,
                 const std::string& after) {
  return fmt::format("{} in {}, {} in {}", before, old.file, after, now.file);
}

/// Empty where they agree.
std::string difference(const Measurements& old, const Measurements& now, const std::string& key) {
  const std::string before = old.setting(key);
  const std::string after = now.setting(key);
  if (before.empty() || after.empty() || before == after) return "";
  return fmt::format("{} differs: {}", key, both(old, before, now, after));
}

std::set<std::string> corpora_of(const Measurements& results) {
  std::set<std::string> names;
  for (const CorpusFacts& corpus : results.corpora) names.insert(corpus.name);
  for (const Row& row : results.rows) names.insert(row.corpus);
  return names;
}

std::string items_of(const CorpusFacts& corpus) {
  return fmt::format("{} tokens and {} nodes", corpus.tokens, corpus.nodes);
}

void refuse_other_work(const Measurements& old, const Measurements& now) {
  std::vector<std::string> causes;
  for (const char* key : {"encoding", "seed", "keep", "host", "trivia", "session"}) {
    if (auto cause = difference(old, now, key); !cause.empty()) causes.push_back(std::move(cause));
  }
  for (const CorpusFacts& before : old.corpora) {
    const auto after = std::ranges::find(now.corpora, before.name, &CorpusFacts::name);
    if (after == now.corpora.end()) continue;
    if (!before.digest.empty() && !after->digest.empty() && before.digest != after->digest) {
      causes.push_back(fmt::format("the digest of the corpus {} differs: {}", before.name,
                                   both(old, before.digest, now, after->digest)));
    }
    if (causes.empty() && before.nodes > 0 && after->nodes > 0 &&
        items_of(before) != items_of(*after)) {
      causes.push_back(
          fmt::format("the corpus {} was parsed differently, as by another --language: {}",
                      before.name, both(old, items_of(before), now, items_of(*after))));
    }
  }
  const std::set<std::string> names = corpora_of(now);
  const bool shared =
      std::ranges::any_of(corpora_of(old), [&](const auto& name) { return names.contains(name); });
  if (!shared) {
    causes.push_back("no corpus is shared: " +
                     both(old, listed(corpora_of(old)), now, listed(names)));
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
  if (cpu.empty() && now.setting("cpu") == "unknown") cpu = "the CPU is unknown";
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
  std::set<std::string> changed;
  for (const Row& row : now.rows) {
    if (method_of(row, old) != method_of(row, now)) changed.insert(row.metric);
  }
  if (!changed.empty()) {
    found.notes.push_back(
        fmt::format("the method of measurement differs for {}, so those are not comparable; "
                    "measure both with one version of locbench",
                    listed(changed)));
  }
  return found;
}

}  // namespace locbench::gate
