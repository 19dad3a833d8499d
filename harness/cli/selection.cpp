#include "harness/cli/selection.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace locbench {
namespace {

bool has(const auto& range, const auto& value) {
  return std::ranges::find(range, value) != range.end();
}

const Names& names_for(const Study& study, const Selection& selection) {
  return study.subjects_option == "--indexes" ? selection.indexes : selection.layouts;
}

/// Whether the study measures a subject that `option` calls `name`.
bool measures(const Study& study, std::string_view option, std::string_view name) {
  return study.subjects_option == option &&
         (find_subject(study.name, name) != nullptr ||
          (study.baseline != nullptr && study.baseline->about.name == name));
}

/// A subject that the command line names, and the first study that has it.
struct Named {
  std::string_view option;
  std::string_view name;
  const Study* home = nullptr;
  bool is_all = false;

  bool is_measured_by(std::span<const Study* const> studies) const {
    return std::ranges::any_of(studies,
                               [&](const Study* study) { return measures(*study, option, name); });
  }
};

/// The first subject of an option's first study stands for `all`.
Named resolve(std::string_view option, std::string_view name) {
  const Study& first = *std::ranges::find(all_studies(), option, &Study::subjects_option);
  if (name == "all") return {option, subjects_of(first.name).at(0)->about.name, &first, true};
  for (const Study& study : all_studies()) {
    if (measures(study, option, name)) return {option, name, &study};
  }
  for (const Study& study : all_studies()) {
    if (!measures(study, study.subjects_option, name)) continue;
    throw InputError(fmt::format("'{}' belongs to the {} study; name it in {}", name, study.name,
                                 study.subjects_option));
  }
  return {option, choose_subject(first.name, name).about.name, &first};
}

/// The first of the study's options that was given text, or null.
const Option* given_option(const Study& study) {
  for (const Option& option : study.options) {
    const auto* list = std::get_if<Option::List>(&option.target);
    const auto* text = std::get_if<std::string*>(&option.target);
    if ((list != nullptr && !list->words->empty()) || (text != nullptr && !(*text)->empty()))
      return &option;
  }
  return nullptr;
}

/// Those whose options are given, and those that the named subjects need besides. Else the first.
Names implied_studies(std::span<const Named> subjects, bool with_spans) {
  std::vector<const Study*> by_option;
  Names words;
  for (const Study& study : all_studies()) {
    if (given_option(study) == nullptr) continue;
    by_option.push_back(&study);
    words.emplace_back(study.name);
  }
  for (const Named& subject : subjects) {
    if (!subject.is_measured_by(by_option)) words.emplace_back(subject.home->name);
  }
  if (words.empty() || with_spans) words.emplace_back(all_studies()[0].name);
  return words;
}

std::vector<const Study*> choose_studies(const Selection& selection) {
  std::vector<Named> subjects;
  for (const std::string& name : selection.layouts) subjects.push_back(resolve("--layouts", name));
  for (const std::string& name : selection.indexes) subjects.push_back(resolve("--indexes", name));
  std::vector<std::string_view> known;
  for (const Study& study : all_studies()) known.push_back(study.name);
  std::vector<const Study*> studies;
  for (const size_t place :
       choose_many("study",
                   selection.studies.empty() ? implied_studies(subjects, selection.with_spans)
                                             : selection.studies,
                   known)) {
    studies.push_back(&all_studies()[place]);
  }
  // What no chosen study has would be left out in silence.
  const auto refuse = [](std::string_view what, const Study& home) {
    throw InputError(
        fmt::format("{} belongs to the {} study; add that to --studies", what, home.name));
  };
  for (const Named& subject : subjects) {
    if (!subject.is_all && !subject.is_measured_by(studies))
      refuse(fmt::format("'{}'", subject.name), *subject.home);
  }
  for (const Study& study : all_studies()) {
    const Option* given = given_option(study);
    if (given != nullptr && !has(studies, &study)) refuse(given->name, study);
  }
  return studies;
}

/// The study's subjects that are named, or its default ones if none is.
std::vector<const Subject*> choose_subjects(std::string_view study, const Names& names) {
  std::vector<const Subject*> chosen = subjects_of(study);
  for (const Subject* subject : chosen) {
    if (subject->about.name.empty() || find_subject(study, subject->about.name) != subject) {
      throw InputError(
          fmt::format("a layout is named '{}', which is empty or taken; give yours a "
                      "name of its own in `about`",
                      subject->about.name));
    }
  }
  if (has(names, "all")) return chosen;
  const auto named = [&](const Subject* subject) { return has(names, subject->about.name); };
  const bool any = std::ranges::any_of(chosen, named);
  std::erase_if(
      chosen, [&](const Subject* subject) { return any ? !named(subject) : !subject->is_default; });
  return chosen;
}

Meters choose_meters(const Names& words) {
  std::vector<std::string_view> names;
  names.reserve(meter_switches.size());
  for (const auto& [name, on] : meter_switches) names.push_back(name);
  Meters meters;
  for (const size_t place : choose_many("meter", words, names))
    meters.*meter_switches.at(place).second = true;
  meters.resident |= meters.time;
  return meters;
}

}  // namespace

const Study& study_named(std::string_view name) {
  return *std::ranges::find(all_studies(), name, &Study::name);
}

const Subject& choose_subject(std::string_view study, std::string_view name) {
  if (const Subject* subject = find_subject(study, name)) return *subject;
  const std::string_view list = study_named(study).subjects_option.substr(2);
  throw InputError(fmt::format("unknown {} '{}'; `locbench list {}` names them",
                               list == "indexes" ? "line index" : "layout", name, list));
}

RunPlan choose_plan(const Selection& selection) {
  RunPlan plan{.studies = choose_studies(selection), .meters = choose_meters(selection.meters)};
  for (const Study* study : plan.studies) {
    std::ranges::copy(choose_subjects(study->name, names_for(*study, selection)),
                      std::back_inserter(plan.subjects));
  }
  return plan;
}

}  // namespace locbench
