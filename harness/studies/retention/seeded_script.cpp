// The default script: the F# text's session, eight times over and with edits.
#include <algorithm>

#include "corpora/random.hpp"
#include "harness/measure/oracles/positions.hpp"
#include "harness/studies/retention/oracle.hpp"
#include "harness/studies/retention/script.hpp"

namespace locbench {
namespace {

constexpr uint32_t visits = 8;
constexpr uint32_t hovers_per_visit = 16;
constexpr uint32_t navigations_per_visit = 2;
constexpr size_t most_open = 3;

class ScriptGenerator {
 public:
  ScriptGenerator(const Project& project, Encoding encoding, uint64_t seed)
      : project_(project), encoding_(encoding), random_(seed) {}

  /// A search follows every second visit, and an edit each of the others.
  void visit(std::span<const uint32_t> files, bool searches) {
    const uint32_t file = files[random_.below(files.size())];
    const Project::Version& version = project_.files[file].versions[0];
    const PositionTable table(version.source->text.view(), encoding_);
    const auto ask = [&](Request request, uint32_t name) {
      const Span span = version.source->tokens[raw(version.names[name].token)].span;
      steps.push_back({request, file, name, table.position(span.start)});
    };
    const std::vector<Declaration> targets = resolved_naively(project_, file);
    const std::vector<uint32_t> far = farthest(targets, file);
    steps.push_back({Request::open, file});
    opened(file);
    for (uint32_t i = 0; i < hovers_per_visit; ++i) {
      if (!searches && i == hovers_per_visit / 2) steps.push_back({Request::edit, file});
      ask(Request::hover, random_.below(targets.size()));
    }
    for (uint32_t i = 0; i < navigations_per_visit; ++i) {
      const uint32_t name = far[random_.below(far.size())];
      ask(Request::navigate, name);
      opened(targets[name].file);
    }
    if (searches) ask(Request::references, far[random_.below(far.size())]);
  }

  std::vector<Step> steps;

 private:
  /// The names that another file declares, or else all.
  static std::vector<uint32_t> farthest(std::span<const Declaration> targets, uint32_t file) {
    const bool any = std::ranges::any_of(targets, [&](Declaration to) { return to.file != file; });
    std::vector<uint32_t> names;
    for (uint32_t name = 0; name < targets.size(); ++name) {
      if (!any || targets[name].file != file) names.push_back(name);
    }
    return names;
  }

  void opened(uint32_t file) {
    std::erase(open_, file);
    open_.push_back(file);
    if (open_.size() <= most_open) return;
    steps.push_back({Request::close, open_.front()});
    open_.erase(open_.begin());
  }

  const Project& project_;
  Encoding encoding_;
  Random random_;
  std::vector<uint32_t> open_;
};

}  // namespace

std::vector<Step> seeded_script(const Project& project, Encoding encoding, uint64_t seed) {
  std::vector<uint32_t> files;
  for (uint32_t file = 0; file < project.files.size(); ++file) {
    if (!project.files[file].versions[0].names.empty()) files.push_back(file);
  }
  ScriptGenerator generator(project, encoding, seed);
  for (uint32_t visit = 0; visit < visits && !files.empty(); ++visit) {
    generator.visit(files, visit % 2 == 1);
  }
  return std::move(generator.steps);
}

}  // namespace locbench
