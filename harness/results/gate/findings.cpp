#include "harness/results/gate/findings.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "corpora/input/encoding.hpp"

namespace locbench::gate {
namespace {

/// GitHub drops a job summary of more than 1 MiB.
constexpr size_t longest_markdown = 900'000;

std::string one_line(std::string_view text) {
  const bool plain =
      std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
  return plain ? std::string(text) : printable(text);
}

std::string_view entity_of(char byte) {
  return byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : byte == '&' ? "&amp;" : "";
}

std::string in_markdown(std::string_view text) {
  const std::string line = one_line(text);
  const auto in_word = [&](size_t at) {
    return at < line.size() && std::isalnum(static_cast<unsigned char>(line[at])) != 0;
  };
  std::string result;
  for (size_t at = 0; at < line.size(); ++at) {
    const char byte = line[at];
    // Within a word, an underscore is no emphasis.
    const bool syntax = std::string_view("\\`*[]|$~#@").find(byte) != std::string_view::npos ||
                        (byte == '_' && !(at > 0 && in_word(at - 1) && in_word(at + 1)));
    if (syntax) result += '\\';
    result += entity_of(byte).empty() ? std::string_view(&byte, 1) : entity_of(byte);
  }
  return result;
}

std::string in_xml(std::string_view text) {
  std::string result;
  for (const char byte : one_line(text)) {
    const std::string_view entity = byte == '"' ? "&quot;" : entity_of(byte);
    result += entity.empty() ? std::string_view(&byte, 1) : entity;
    // XML has no way to spell U+FFFE and U+FFFF. They become U+FFFD.
    if (result.ends_with("\xEF\xBF\xBE") || result.ends_with("\xEF\xBF\xBF"))
      result.back() = '\xBD';
  }
  return result;
}

}  // namespace

size_t Findings::count(Outcome outcome) const {
  return std::ranges::count(all, outcome, &Finding::outcome);
}

std::string to_text(const Findings& findings) {
  std::string text;
  for (const std::string& note : findings.notes) text += fmt::format("note: {}\n", one_line(note));
  for (const Finding& finding : findings.all) {
    if (!finding.listed) continue;
    text += fmt::format("{}  {}: {}\n", finding.label, one_line(finding.title),
                        one_line(finding.detail));
  }
  return text + findings.summary + "\n";
}

std::string to_markdown(const Findings& findings) {
  std::string text =
      fmt::format("### locbench {}: {}\n\n{}\n", findings.command,
                  findings.count(Outcome::failed) > 0 ? "failed" : "passed", findings.summary);
  for (const std::string& note : findings.notes) {
    text += fmt::format("\nNote: {}\n", in_markdown(note));
  }
  if (std::ranges::none_of(findings.all, &Finding::listed)) return text;
  text += "\n| Result | What | Figure |\n|---|---|---|\n";
  size_t left_out = 0;
  for (const Outcome outcome : {Outcome::failed, Outcome::undecided, Outcome::passed}) {
    for (const Finding& finding : findings.all) {
      if (!finding.listed || finding.outcome != outcome) continue;
      const std::string line =
          fmt::format("| {0}{1}{0} | {2} | {3} |\n", outcome == Outcome::failed ? "**" : "",
                      finding.label, in_markdown(finding.title), in_markdown(finding.detail));
      if (text.size() + line.size() > longest_markdown) {
        ++left_out;
      } else {
        text += line;
      }
    }
  }
  if (left_out > 0) text += fmt::format("\n{} more lines are in the job's log.\n", left_out);
  return text;
}

std::string to_junit(const Findings& findings) {
  const std::string counts = fmt::format(
      R"(name="locbench {}" tests="{}" failures="{}" errors="0" skipped="{}")", findings.command,
      findings.all.size(), findings.count(Outcome::failed), findings.count(Outcome::undecided));
  std::string text = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n <testsuite {}>\n", counts);
  for (const Finding& finding : findings.all) {
    const std::string detail = in_xml(finding.label + ": " + finding.detail);
    const std::string body =
        finding.outcome == Outcome::passed
            ? fmt::format("<system-out>{}</system-out>", detail)
            : fmt::format(R"(<{0} message="{1}">{1}</{0}>)",
                          finding.outcome == Outcome::failed ? "failure" : "skipped", detail);
    text += fmt::format("  <testcase classname=\"locbench.{}\" name=\"{}\">{}</testcase>\n",
                        findings.command, in_xml(finding.title), body);
  }
  return text + " </testsuite>\n</testsuites>\n";
}

}  // namespace locbench::gate
