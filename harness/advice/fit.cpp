#include "harness/advice/fit.hpp"

#include <fmt/format.h>

namespace locbench {
namespace {

std::string runtime_obstacle(const MeasuredLayout& layout, Runtime runtime) {
  if (layout.span.is_own) {
    return is_v8(runtime)
               ? "it is in C++, and the advice for V8 chooses only among JavaScript modules"
               : "its “about” declares no shape, so its bytes on this runtime are unknown";
  }
  if (is_v8(runtime) && !layout.not_advised.empty()) return std::string(layout.not_advised);
  return fmt::format(
      "it has no implementation for {}{}", facts_of(runtime).label,
      is_v8(runtime) ? "" : ", where only layouts of plain fields and objects are priced");
}

double bytes_per_item(const MeasuredLayout& layout, const Case& asked) {
  const View& view = *asked.view;
  if (!view.whole) {
    return view.per_unit(
        layout.value("retained_bytes", {}, asked.runtime()).value_or(view.retained(layout)));
  }
  if (view.whole->is_snapshot) return layout.value("bytes_per_item").value_or(0);
  return per(layout.size->figure.value_or(Interval{}).value - view.whole->sizes.at("none"),
             view.corpus.tokens + view.corpus.nodes);
}

}  // namespace

std::string measurement_obstacle(const MeasuredLayout& layout) {
  if (layout.size->usable()) return "";
  const auto& [status, reason] = layout.size->verdict;
  return (status == Status::unverified ? "its answers could not be checked"
          : status == Status::wrong    ? "it gave a wrong answer"
          : status == Status::crashed  ? "it crashed"
          : status == Status::limit    ? "this corpus is past one of its limits"
                                       : "it was not measured") +
         (reason.empty() ? "" : ": " + reason);
}

std::string compiler_obstacle(const MeasuredLayout& layout, const CompilerDescription& compiler) {
  const About& about = layout.about;
  if (compiler.managed && !layout.runs_on(*compiler.managed))
    return runtime_obstacle(layout, *compiler.managed);
  if (about.lossy) {
    const double wrong = layout.value("wrong_share").value_or(0);
    return "it is lossy" +
           (wrong > 0 ? fmt::format(", and {:.3g}% of its answers were wrong", 100 * wrong) : "");
  }
  if (compiler.rewrites_tree && (about.needs.ordinal || about.needs.tree))
    return "it needs a tree that never changes";
  if (!compiler.token && about.needs.tokens)
    return "it needs the tokens, and you drop them after parsing";
  if (compiler.workload == Scenario::editor && about.adoption.shared_offsets) {
    return "each reparse uses up more of its 32-bit offsets, so a long session runs out";
  }
  return "";
}

std::string option_obstacle(const MeasuredLayout& layout, const Case& asked) {
  const About& about = layout.about;
  for (const std::string_view name : asked.criteria.requirements) {
    if (name == "exact" ? about.lossy : name == "no-file" ? about.needs.file : about.needs.text) {
      return fmt::format("--require {} rules it out", name);
    }
  }
  if (!asked.criteria.budget || bytes_per_item(layout, asked) <= *asked.criteria.budget) return "";
  return fmt::format("its {:.1f} B per {} are over your --budget", bytes_per_item(layout, asked),
                     asked.view->keeps_tokens() ? "item" : "node");
}

std::vector<Adaptation> adaptations(const MeasuredLayout& layout, const MeasuredLayout& present,
                                    const CompilerDescription& compiler) {
  std::vector<Adaptation> all;
  const auto add = [&](bool applies, int weight, std::string_view words, std::string_view brief) {
    if (applies) all.push_back({weight, words, brief});
  };
  const auto newly = [&](bool Needs::* need) {
    return layout.about.needs.*need && !(present.about.needs.*need);
  };
  const Adoption& then = layout.about.adoption;
  const Adoption& now = present.about.adoption;
  const std::string& had = present.span.offsets;
  const bool has_offsets = layout.span.offsets != "none";
  const bool keeps_more_text = newly(&Needs::text) || (layout.about.needs.text &&
                                                       now.text_for_lines && !then.text_for_lines);
  add(newly(&Needs::lexer), 3,
      "your lexer must be able to restart at any token, since ends are found by lexing again",
      "lex again to find ends");
  add(newly(&Needs::ordinal), 3,
      "code that reads a location must know its node's or token's index in the array",
      "pass each item's index");
  add(newly(&Needs::tree), 3, "code that reads a node's location must be able to walk the tree",
      "walk the tree to find a location");
  add(newly(&Needs::tokens), 2, "the tokens must stay in memory as long as the nodes",
      "keep the tokens");
  const bool loses_file =
      newly(&Needs::file) && !(compiler.location && compiler.location->lacks_file);
  const bool loses_lines = (now.stores_lines || (had == "none" && !present.span.is_own)) &&
                           has_offsets && !then.stores_lines;
  add(loses_file, 2,
      "a location no longer says which file it is in, so code that reads one must be passed the "
      "file, or find it at the tree's root",
      "pass the file to code that reads a location");
  add(keeps_more_text && compiler.drops_text && !compiler.managed, 2,
      "the source text must stay in memory", "keep the source text");
  add(!has_offsets && (had == "bytes" || had == "columns"), 2,
      "offsets are no longer stored, so a snippet or a fix-it needs a line table",
      "get offsets from a line table");
  add(loses_lines, 1,
      "lines and columns are no longer stored, so code that reads them must convert an offset",
      "get lines and columns from a table");
  add(loses_lines && layout.about.needs.file && !loses_file, 0,
      "that code must know the file, to find its table of lines",
      "pass the file to code that needs a line");
  add(then.shared_offsets && !now.shared_offsets, 1,
      "each file must be given its own part of one range of offsets when it is read, and code that "
      "needs a location's file, or an offset in it, must look it up in a table of the files' first "
      "offsets",
      "add each file to one map of files");
  add(layout.released_by_hand && !present.released_by_hand, 3,
      "each parse must be released by hand when it is dropped", "release each parse by hand");
  add(!then.change.empty() && &layout != &present, 1, then.change,
      then.standalone == "source_map.hpp" ? "add each file to one map of files" : then.change);
  return all;
}

}  // namespace locbench
