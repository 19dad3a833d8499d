#include "harness/studies/retention/script.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/digest.hpp"
#include "corpora/json/document.hpp"
#include "harness/measure/oracles/positions.hpp"

namespace locbench {
namespace {

constexpr std::string_view manual = "docs/studies.md";
constexpr size_t most_steps = 100000;

Position read_position(const Field& field) {
  const std::vector<Field> pair = field.items();
  if (pair.size() != 2) field.fail("expected [line, column], both from 0");
  const auto read = [](const Field& number) {
    return static_cast<uint32_t>(std::min<uint64_t>(number.whole_number(), UINT32_MAX));
  };
  return {Line{read(pair[0])}, Column{read(pair[1])}};
}

WrittenStep read_step(const Field& field, const std::string& path) {
  field.allow({"open", "close", "hover", "navigate", "references", "edit", "at"});
  const auto given = [&](std::string_view name) { return static_cast<bool>(field[name]); };
  if (std::ranges::count_if(request_names, given) != 1) {
    field.fail(fmt::format("a step has one of {}", fmt::join(request_names, ", ")));
  }
  const auto* name = std::ranges::find_if(request_names, given);
  WrittenStep step{static_cast<Request>(name - request_names.begin()), field[*name].string()};
  step.place = fmt::format("{}: {}", path, field.place());
  if (Step{step.request}.has_position()) {
    step.position = read_position(field.required("at"));
  } else if (field["at"]) {
    field["at"].fail(fmt::format("{} takes no position; leave it out", *name));
  }
  return step;
}

}  // namespace

std::vector<WrittenStep> read_script(const std::string& path) {
  const Document document(text_of_file(path), {path, manual});
  const Field root = document.root();
  if (root.required("script").whole_number() != 1) {
    root["script"].fail("this locbench reads format 1");
  }
  root.allow({"script", "steps"});
  const std::vector<Field> fields = root.required("steps").items();
  if (fields.empty() || fields.size() > most_steps) {
    root["steps"].fail(fmt::format("a script has from 1 to {} steps", most_steps));
  }
  std::vector<WrittenStep> steps;
  steps.reserve(fields.size());
  for (const Field& field : fields) steps.push_back(read_step(field, path));
  return steps;
}

std::string digest_of(std::span<const WrittenStep> script) {
  Fnv1a hash;
  for (const WrittenStep& step : script) {
    hash.add(fmt::format("{} {} {} {}\n", raw(step.request), raw(step.position.line),
                         raw(step.position.column), step.file));
  }
  return hash.hex();
}

std::vector<Step> bind_script(std::span<const WrittenStep> script, const Project& project,
                              Encoding encoding) {
  std::map<std::filesystem::path, uint32_t> places;
  for (const Project::File& file : project.files) {
    places.try_emplace(std::filesystem::path(file.versions[0].source->uri).lexically_normal(),
                       &file - project.files.data());
  }
  std::map<uint32_t, PositionTable> tables;
  std::vector<Step> steps;
  for (const WrittenStep& written : script) {
    const auto place = places.find(std::filesystem::path(written.file).lexically_normal());
    if (place == places.end()) {
      throw InputError(fmt::format(
          "{}: the corpus has no file '{}'; name it from the corpus's folder, as in '{}'",
          written.place, written.file, project.files[0].versions[0].source->uri));
    }
    Step& step = steps.emplace_back(written.request, place->second);
    if (!step.has_position()) continue;
    const auto& [source, names] = project.files[step.file].versions[0];
    const PositionTable& table =
        tables.try_emplace(step.file, source->text.view(), encoding).first->second;
    const Offset offset = table.offset(written.position);
    const auto span_of = [source = source](const NameToken& name) {
      return source->tokens[raw(name.token)].span;
    };
    const auto name = std::ranges::partition_point(
        names, [&](const NameToken& one) { return span_of(one).end <= offset; });
    if (name == names.end() || offset < span_of(*name).start) {
      throw InputError(fmt::format("{}: no name stands at [{}, {}] of '{}'; both count from 0",
                                   written.place, raw(written.position.line),
                                   raw(written.position.column), written.file));
    }
    step.name = name - names.begin();
    step.position = table.position(offset);
  }
  return steps;
}

}  // namespace locbench
