#include "harness/studies/retention/oracle.hpp"

#include <algorithm>
#include <map>

#include "harness/measure/oracles/positions.hpp"

namespace locbench {
namespace {

std::vector<Location> locations_of(const Project::Version& version, Encoding encoding) {
  if (version.source == nullptr) return {};
  const PositionTable table(version.source->text.view(), encoding);
  std::vector<Location> locations;
  locations.reserve(version.names.size());
  for (const NameToken& name : version.names) {
    locations.push_back(
        {&version.source->uri, table.range(version.source->tokens[raw(name.token)].span)});
  }
  return locations;
}

}  // namespace

std::vector<Declaration> resolved_naively(const Project& project, uint32_t file) {
  const auto& [source, names] = project.files[file].versions[0];
  const std::vector<TokenId> ends = statement_ends(*source);
  std::map<std::pair<ptrdiff_t, uint32_t>, uint32_t> first_uses;
  std::vector<Declaration> targets;
  for (const auto [token, symbol] : names) {
    const auto declared = project.declarations.find(symbol);
    if (declared != project.declarations.end() && declared->second.file <= file) {
      targets.push_back(declared->second);
    } else {
      const ptrdiff_t statement = std::ranges::upper_bound(ends, token) - ends.begin();
      targets.push_back(
          {file, true, first_uses.try_emplace({statement, symbol}, targets.size()).first->second});
    }
  }
  return targets;
}

std::vector<uint64_t> right_answers(const Project& project, std::span<const Step> steps,
                                    Encoding encoding) {
  std::vector<std::vector<Declaration>> targets;
  // For each file, those of its present version first.
  std::vector<std::array<std::vector<Location>, 2>> locations;
  for (const Project::File& file : project.files) {
    targets.push_back(resolved_naively(project, targets.size()));
    locations.push_back(
        {locations_of(file.versions[0], encoding), locations_of(file.versions[1], encoding)});
  }
  std::vector<uint64_t> answers;
  for (const Step& step : steps) {
    uint64_t& answer = answers.emplace_back();
    if (step.request == Request::edit) locations[step.file][0].swap(locations[step.file][1]);
    if (!step.has_position()) continue;
    const Declaration target = targets[step.file][step.name];
    if (step.request == Request::hover) answer = fold(locations[step.file][0][step.name], target);
    if (step.request == Request::navigate) {
      answer = fold(locations[target.file][0][target.name], target);
    }
    for (size_t file = 0; step.request == Request::references && file < targets.size(); ++file) {
      for (size_t name = 0; name < targets[file].size(); ++name) {
        if (targets[file][name].key() == target.key()) {
          answer += fold(locations[file][0][name], target);
        }
      }
    }
  }
  return answers;
}

}  // namespace locbench
