#include "corpora/front_end/keystroke.hpp"
#include "harness/studies/spans/oracle.hpp"
#include "harness/studies/spans/parts.hpp"

namespace locbench {
namespace {

/// The job is of the files after their keystrokes, so that the oracle is too.
std::string mismatch_after_keystrokes(const Subject& subject, const Corpus& corpus,
                                      const HostSettings& settings, const Needs& needs,
                                      bool lossy) {
  Random random(corpus.files[0].tokens.size());
  Corpus edited{.replayed = true};
  std::vector<std::pair<const SourceFile*, TokenEdit>> edits;
  for (const SourceFile& file : corpus.files) {
    if (const auto edit = random_keystroke(file, !corpus.tape, random)) {
      edits.emplace_back(&file, *edit);
      edited.files.push_back(after_keystroke(file, *edit));
    }
  }
  const EdgeCaseJob run(edited, settings, lossy);
  const auto layout = subject.make<SpanInstance>(run.job);
  for (uint32_t file = 0; file < edits.size(); ++file) {
    layout->replay(file, *edits[file].first);
    layout->edit(file, edited.files[file], edits[file].second);
  }
  const SpanOracle oracle(edited, settings.encoding);
  const std::string found = run.mismatch(
      needs, [&](Checker& checker) { oracle.check(*layout, offsets_of(subject), checker); });
  return found.empty() ? "" : "after a keystroke: " + found;
}

}  // namespace

std::string span_mismatch(const Subject& layout, const Corpus& corpus, HostSettings settings,
                          const Needs& needs, bool lossy) {
  settings.gives_file = needs.file;
  settings.gives_ordinal = needs.ordinal;
  settings.keeps_tokens |= needs.tokens && !layout.about.needs.tokens;
  const EdgeCaseJob run(corpus, settings, lossy);
  const SpanOracle oracle(corpus, settings.encoding);
  const auto instance = layout.make<SpanInstance>(run.job);
  const std::string found = run.layout_mismatch(*instance, needs, [&](Checker& checker) {
    oracle.check(*instance, offsets_of(layout), checker);
  });
  const bool edits = layout.storage && layout.storage->edits;
  return found.empty() && edits ? mismatch_after_keystrokes(layout, corpus, settings, needs, lossy)
                                : found;
}

}  // namespace locbench
