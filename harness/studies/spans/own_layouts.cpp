
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/measure/engine/reply.hpp"
#include "harness/studies/spans/parts.hpp"

namespace locbench {
namespace {

/// A case takes under a second, and a layout that is denied its text may never return.
constexpr std::chrono::seconds longest_case{60};

struct WithheldNeed {
  bool Needs::* need;
  std::string_view name;
  std::string_view thing;
};

constexpr auto withheld_needs = std::to_array<WithheldNeed>({
    {&Needs::text, "text", "the source text"},
    {&Needs::file, "file", "the item's file"},
    {&Needs::ordinal, "ordinal", "the item's ordinal"},
    {&Needs::tokens, "tokens", "the tokens after parsing"},
});

Verdict verdict_on_case(const Subject& layout, const EdgeCase& edge, const Needs& needs,
                        std::chrono::seconds limit) {
  const auto check = [&](const Corpus& corpus, const HostSettings& settings) {
    try {
      const std::string found = span_mismatch(layout, corpus, settings, needs, layout.about.lossy);
      if (!found.empty()) throw WrongAnswer(found);
    } catch (const LimitReached&) {
      // To refuse what it can't hold is no wrong answer.
      return;
    }
  };
  Child child([&](Channel& parent) {
    reply_with(parent, [&] {
      edge.each(check);
      return true;
    });
  });
  Verdict verdict = request<bool>(child, limit).verdict;
  if (!verdict.has_figures()) {
    verdict.reason = fmt::format("in the edge case of {}: {}", edge.name, verdict.reason);
  }
  return verdict;
}

/// The needs that must be added to the layout's own for it to pass the cases, of which it fails the
/// first. None if that is no cure. A later case may show a second need, or another fault.
std::vector<WithheldNeed> missing_needs(const Subject& layout, std::span<const EdgeCase> cases,
                                        std::chrono::seconds limit) {
  Needs found = layout.about.needs;
  Needs all = found;
  for (const WithheldNeed& one : withheld_needs) all.*one.need = true;
  std::vector<WithheldNeed> missing;
  for (const EdgeCase& edge : cases) {
    const auto passes = [&](const Needs& needs) {
      return verdict_on_case(layout, edge, needs, limit).has_figures();
    };
    if (!missing.empty() && passes(found)) continue;
    const bool is_curable = passes(all);
    for (const WithheldNeed& one : withheld_needs) {
      Needs fewer = all;
      fewer.*one.need = false;
      if (!is_curable || found.*one.need || passes(fewer)) continue;
      found.*one.need = true;
      missing.push_back(one);
    }
    if (missing.empty()) break;
  }
  return missing;
}

std::string advice_on(const std::vector<WithheldNeed>& missing) {
  std::vector<std::string_view> things;
  std::vector<std::string> members;
  for (const WithheldNeed& one : missing) {
    things.push_back(one.thing);
    members.push_back(fmt::format(".{} = true", one.name));
  }
  return fmt::format("it uses {} without declaring the need; add `{}` to `.needs` in its `about`",
                     fmt::join(things, " and "), fmt::join(members, ", "));
}

}  // namespace

Verdict verdict_on_edge_cases(const Subject& layout, std::chrono::seconds limit) {
  limit = std::min(limit, longest_case);
  std::vector<EdgeCase> cases;
  std::ranges::copy_if(edge_cases(), std::back_inserter(cases), [&](const EdgeCase& edge) {
    return !edge.is_tape || !layout.about.needs.lexer;
  });
  for (const EdgeCase& edge : cases) {
    Verdict verdict = verdict_on_case(layout, edge, layout.about.needs, limit);
    if (verdict.has_figures()) continue;
    if (const auto missing = missing_needs(layout, {&edge, std::to_address(cases.cend())}, limit);
        !missing.empty()) {
      verdict.reason = fmt::format("{}. It failed {}", advice_on(missing), verdict.reason);
    }
    return verdict;
  }
  return {};
}

}  // namespace locbench
