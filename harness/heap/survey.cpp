#include "harness/heap/survey.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include <fmt/format.h>

#include "harness/heap/properties.hpp"

namespace locbench {
namespace {

constexpr size_t names_in_a_class = 6;
constexpr int deepest_owner = 12;
/// An owner is shown if it retains one part in this many.
constexpr uint64_t owner_parts = 50;
/// A range holds positions, and a location a range.
constexpr int wrapper_levels = 2;
constexpr auto file_names = std::to_array<std::string_view>(
    {"uri", "url", "file", "filename", "fileName", "path", "source"});

class Surveyor {
 public:
  explicit Surveyor(const Snapshot& snapshot)
      : snapshot_(snapshot),
        graph_(snapshot.graph),
        tree_(graph_),
        retained_(tree_.retained(snapshot.bytes)),
        properties_(snapshot),
        class_of_(graph_.size()),
        levels_(graph_.size()) {}

  Survey run(const std::vector<std::vector<std::string>>& shapes) && {
    classify(shapes);
    for (int level = 1; level <= wrapper_levels; ++level) find_wrappers(level);
    tally();
    add_owners(0, 0);
    std::ranges::stable_sort(survey_.classes, std::greater(), &Survey::Class::bytes);
    return std::move(survey_);
  }

 private:
  bool is_object(uint32_t node) const { return snapshot_.type(node) == "object"; }

  static std::string plain_class(const PropertyNames& names) {
    const auto shown = std::span(names).first(std::min(names.size(), names_in_a_class));
    return fmt::format("{{{}{}}}", fmt::join(shown, ", "),
                       shown.size() < names.size() ? ", ..." : "");
  }

  void classify(const std::vector<std::vector<std::string>>& shapes) {
    std::unordered_map<std::string, uint32_t> places;
    for (uint32_t node = 0; node < graph_.size(); ++node) {
      const std::string_view type = snapshot_.type(node);
      std::string name(snapshot_.name(node));
      if (type == "object") {
        const PropertyNames& names = properties_.of(node);
        const auto fits = [&](const auto& shape) { return std::ranges::equal(shape, names); };
        if (std::ranges::any_of(shapes, fits)) levels_[node] = 1;
        if (name == "Object") name = plain_class(names);
        // Objects are multiples of a slot, and only compressed slots have 4 bytes.
        survey_.compressed |= snapshot_.bytes[node] % 8 == 4;
      } else {
        name = fmt::format("({})", name == "heap number" ? "number" : type);
      }
      const auto [place, fresh] = places.try_emplace(name, places.size());
      if (fresh) survey_.classes.push_back({name});
      class_of_[node] = place->second;
    }
  }

  /// Calls `visit` with the name of each property that holds a location of at most that level.
  void for_located_properties(uint32_t node, int level, const auto& visit) const {
    for (uint32_t edge = graph_.firsts[node]; edge < graph_.firsts[node + 1]; ++edge) {
      const int found = levels_[graph_.targets[edge]];
      if (snapshot_.links[edge] == Snapshot::Link::property && found > 0 && found <= level) {
        visit(snapshot_.link_name(edge));
      }
    }
  }

  /// Objects that hold nothing but locations, and perhaps their file.
  void find_wrappers(int level) {
    std::vector<std::string_view> located;
    const auto belongs = [&](std::string_view name) {
      return std::ranges::count(located, name) + std::ranges::count(file_names, name) > 0;
    };
    for (uint32_t node = 0; node < graph_.size(); ++node) {
      if (levels_[node] != 0 || !is_object(node)) continue;
      located.clear();
      for_located_properties(node, level, [&](std::string_view name) { located.push_back(name); });
      if (!located.empty() && located.size() <= 2 &&
          std::ranges::all_of(properties_.of(node), belongs)) {
        levels_[node] = level + 1;
      }
    }
  }

  /// With the boxes of its numbers, and the array of its late fields.
  bool is_in_a_location(uint32_t node) const {
    if (levels_[node] > 0) return true;
    const std::string_view name = snapshot_.name(node);
    const bool part = snapshot_.type(node) != "string" &&
                      (name == "heap number" || name == "(object properties)" ||
                       name == "system / PropertyArray");
    return part && levels_[tree_.owner[node]] > 0;
  }

  void tally() {
    // For each class, where in the preorder the last subtree that it was credited with ends.
    std::vector<uint32_t> covered(survey_.classes.size());
    for (uint32_t place = 0; place < graph_.size(); ++place) {
      const uint32_t node = tree_.preorder[place];
      const auto bytes = static_cast<int64_t>(snapshot_.bytes[node]);
      Survey::Class& own = survey_.classes[class_of_[node]];
      ++own.objects;
      own.bytes += bytes;
      if (place >= covered[class_of_[node]]) {
        own.retained += static_cast<int64_t>(retained_[node]);
        covered[class_of_[node]] = place + tree_.extent[node];
      }
      if (is_in_a_location(node)) {
        ++own.location_objects;
        own.location_bytes += bytes;
      } else if (is_object(node)) {
        for_located_properties(node, wrapper_levels + 1, [&](auto /*name*/) { ++survey_.holders; });
      }
    }
    for (const Survey::Class& one : survey_.classes) {
      survey_.objects += one.objects;
      survey_.bytes += one.bytes;
      survey_.location_objects += one.location_objects;
      survey_.location_bytes += one.location_bytes;
    }
  }

  std::string label_of(uint32_t node) const {
    const std::string name(snapshot_.type(node) == "synthetic"
                               ? snapshot_.name(node)
                               : survey_.classes[class_of_[node]].name);
    const uint32_t owner = tree_.owner[node];
    for (uint32_t edge = graph_.firsts[owner]; edge < graph_.firsts[owner + 1]; ++edge) {
      if (graph_.targets[edge] != node || snapshot_.type(owner) == "synthetic") continue;
      const bool numbered = snapshot_.links[edge] == Snapshot::Link::numbered;
      return numbered ? fmt::format("[{}]: {}", snapshot_.link_names[edge], name)
                      : fmt::format("{}: {}", snapshot_.link_name(edge), name);
    }
    return name;
  }

  /// Below the node at a place in the preorder.
  void add_owners(uint32_t place, int depth) {
    const auto node_at = [&](uint32_t at) { return tree_.preorder[at]; };
    std::vector<uint32_t> large;
    const uint32_t end = place + tree_.extent[node_at(place)];
    for (uint32_t at = place + 1; at < end; at += tree_.extent[node_at(at)]) {
      if (retained_[node_at(at)] > retained_[0] / owner_parts) large.push_back(at);
    }
    std::ranges::stable_sort(large, std::greater(),
                             [&](uint32_t at) { return retained_[node_at(at)]; });
    for (const uint32_t at : large) {
      survey_.owners.push_back(
          {depth, label_of(node_at(at)), static_cast<int64_t>(retained_[node_at(at)])});
      if (depth + 1 < deepest_owner) add_owners(at, depth + 1);
    }
  }

  const Snapshot& snapshot_;
  const Graph& graph_;
  DominatorTree tree_;
  std::vector<uint64_t> retained_;
  Properties properties_;
  std::vector<uint32_t> class_of_;
  /// 1 for a position, more for what wraps it, and 0 for all else.
  std::vector<uint8_t> levels_;
  Survey survey_;
};

}  // namespace

Survey survey(const Snapshot& snapshot, const std::vector<std::vector<std::string>>& shapes) {
  auto sorted = shapes;
  for (auto& shape : sorted) std::ranges::sort(shape);
  return Surveyor(snapshot).run(sorted);
}

}  // namespace locbench
