#include <fmt/format.h>

#include "corpora/input/load.hpp"
#include "corpora/tape/reader.hpp"
#include "harness/advice/models.hpp"
#include "harness/measure/engine/engine.hpp"
#include "harness/measure/engine/study.hpp"

namespace locbench {
namespace {

ItemFacts item_facts(const About& about, const EmbeddedSize& size, bool is_node) {
  ItemFacts facts{size.bytes, size.align};
  const bool shaped = mean_bytes(about, Runtime::v8, Trap::none) > 0;
  if (!shaped || !fitness_of_shapes(about).has_figures()) return facts;
  for (size_t runtime = 0; runtime < runtime_names.size(); ++runtime) {
    facts.managed.emplace(
        runtime_names[runtime],
        cost_of(managed_shape(about, is_node), static_cast<Runtime>(runtime)).bytes);
  }
  return facts;
}

std::optional<SpanFacts> span_facts(const Study& study, const Subject& subject) {
  constexpr std::array units{"none", "bytes", "columns"};
  if (study.name != "spans" || !subject.storage) return std::nullopt;
  const LayoutStorage& storage = *subject.storage;
  return SpanFacts{item_facts(subject.about, storage.token, false),
                   item_facts(subject.about, storage.node, true), units.at(raw(storage.offsets)),
                   subject.is_own};
}

}  // namespace

CorpusFacts counts_of(const Corpus& corpus) {
  return {corpus.name,  corpus.description, corpus.generated, corpus.digest, corpus.files.size(),
          corpus.bytes, corpus.lines,       corpus.tokens,    corpus.nodes};
}

void add_corpus(Results& results, Corpus& corpus) {
  const std::string wanted = corpus.name;
  for (int number = 2; std::ranges::count(results.corpora, corpus.name, &CorpusFacts::name) > 0;
       ++number) {
    corpus.name = fmt::format("{}-{}", wanted, number);
  }
  CorpusFacts& facts = results.corpora.emplace_back(counts_of(corpus));
  facts.profile = profile_of(corpus);
  if (corpus.tape) {
    facts.normalised = corpus.tape->changes.named();
    return;
  }
  UnclosedFiles unclosed;
  for (const SourceFile& file : corpus.files) {
    ++facts.languages[file.language->name];
    unclosed.add(file);
  }
  facts.unclosed.assign(unclosed.names.begin(), unclosed.names.end());
}

std::vector<SubjectFacts> subject_facts(const RunPlan& plan) {
  std::vector<SubjectFacts> facts;
  for (const Study* study : plan.studies) {
    for (const Subject* subject : plan.subjects_of(*study)) {
      facts.push_back({std::string(study->name), subject->about, study->counts_above_baseline,
                       span_facts(*study, *subject)});
    }
  }
  return facts;
}

}  // namespace locbench
