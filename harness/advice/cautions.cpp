#include <fmt/format.h>

#include "harness/advice/choice.hpp"
#include "harness/results/table.hpp"

namespace locbench {
namespace {

/// Padding and an allocator's steps make a saving jump with the node's size.
double mean_saving_nearby(const Choice& choice, const Candidate& other) {
  constexpr int sizes = 4;
  CompilerDescription compiler = choice.asked.compiler;
  compiler.node.bytes = std::max<int64_t>(compiler.node.bytes - 8, 0);
  double saved = 0;
  for (int size = 0; size < sizes; ++size, compiler.node.bytes += 4) {
    saved += price_of(*choice.asked.view, *choice.present->layout, compiler)->total() -
             price_of(*choice.asked.view, *other.layout, compiler)->total();
  }
  return saved / sizes / choice.whole_bytes;
}

std::string unknown_source_caution(const Choice& choice) {
  std::string words =
      "Line tables are left out, since the source came from a pipe, is gone, or is not named in "
      "the heap.";
  if (const Candidate* best = choice.best; best && !best->layout->about.adoption.stores_lines) {
    const auto spare = static_cast<double>(choice.saved(*best) - least_saving * choice.whole_bytes);
    words +=
        fmt::format(" So `{}` saves {:g}% of the heap only if the source has under about {} lines.",
                    best->name(), 100 * least_saving, grouped(std::llround(spare / bytes_a_line)));
  }
  return words + " To price them, give `locbench heap` the source with `--corpus`.";
}

}  // namespace

std::vector<std::string> cautions(const Choice& choice) {
  const Case& asked = choice.asked;
  const View& view = *asked.view;
  const CompilerDescription& compiler = asked.compiler;
  std::vector<std::string> all;
  if (view.whole && view.whole->lacks_source) all.push_back(unknown_source_caution(choice));
  if (view.whole) return all;
  const auto add = [&](bool applies, std::string_view words, const auto&... values) {
    if (applies) all.push_back(fmt::format(fmt::runtime(words), values...));
  };
  const bool is_preset = find_preset(compiler.name) != nullptr;
  add(is_preset && !asked.assumed, "`{}` is a preset, so its sizes are assumptions.",
      compiler.name);
  const Candidate* other = choice.best;
  for (const Candidate& one : choice.candidates) {
    if (!one.obstacle.empty()) continue;
    if (other == nullptr && &one != choice.present) other = &one;
    add(one.layout->span.is_own && one.price->recovery > 0 && !asked.assumed,
        "`{}` gives no byte offsets, so it is charged for line tables to recover them. If it "
        "stores them, add `offsets` to it.",
        one.name());
  }
  if (other != nullptr && !compiler.managed && !is_preset) {
    const double share = mean_saving_nearby(choice, *other);
    add(share > 0 &&
            std::abs(share - per(choice.saved(*other), choice.whole_bytes)) > near_smallest,
        "Padding and rounding make savings depend on the exact size of a node. If yours are not "
        "all "
        "of size {}, expect `{}` to save about {:.0f}%, which is the mean over nearby sizes.",
        compiler.node.bytes, other->name(), 100 * share);
  }
  add(!asked.unmeasured.empty(),
      "`{}` assumes `{}`, which was not measured, so `{}` stands in as the present layout.",
      compiler.name, asked.unmeasured, compiler.present);
  const bool counts_tokens = compiler.token && !compiler.token->count;
  add(counts_tokens && compiler.trivia != (view.run->setting("trivia") == "true"),
      "The run counted tokens {} trivia, unlike your compiler. To count as it does, repeat "
      "`locbench run` with `--compiler mine.json`, which is your description.",
      compiler.trivia ? "without" : "with");
  for (const auto& [change, count] : view.corpus.normalised) {
    add(counts_tokens && change == "trivia_left_out" && count > 0,
        "The tape's trivia were left out ({} in all). If your compiler keeps them, its savings are "
        "larger. {}",
        count,
        asked.assumed ? "To count them, repeat `locbench run` with `--trivia`."
                      : "To count them, set “trivia” in your description, and repeat `locbench "
                        "run` with `--compiler mine.json`.");
  }
  add(compiler.heap_bytes && *compiler.heap_bytes < choice.present->tree_bytes(),
      "Your heap_bytes is less than the tree alone, so shares are of the tree. It should be the "
      "heap on this corpus, in bytes.");
  add(choice.present->price->text > 0,
      "You drop the source text, but `{}` needs it for its own queries, so its tree includes the "
      "text. If you read files again for that, set “text” to “kept” to leave it out.",
      compiler.present);
  add(compiler.drops_text && !compiler.managed &&
          choice.present->layout->about.adoption.text_for_lines,
      "You drop the source text, so your line table must need none. Layouts that need the text "
      "only for that table are priced without the text, as if they kept your table.");
  add(choice.present->layout->span.offsets.empty(),
      "The results are from an earlier version, so they leave out the cost of byte offsets.");
  const bool is_timed = !compiler.managed && choice.present->time && !asked.assumed;
  add(is_timed && asked.criteria.mix.empty() && !is_timed_whole(asked.times(), asked.work()),
      "Times are added up from single steps, since the run didn't time the whole workload. For a "
      "truer time, repeat `locbench run` with `--scenarios {}`.",
      scenario_names[raw(compiler.workload)]);
  add(is_timed && compiler.location,
      "Times are compared with the built-in `{}`, and not with your own {}-byte location.",
      compiler.present, compiler.location.value_or(DescribedSize{}).bytes);
  add(is_timed && (view.keeps_tokens() != compiler.token.has_value() ||
                   (view.run->setting("host") == "objects") != compiler.has_objects),
      "The times were taken with another way of storing tokens and nodes than yours. Only the "
      "memory figures are adjusted for that. For times that match, repeat `locbench run` with "
      "`--compiler mine.json`, which is your description.");
  return all;
}

}  // namespace locbench
