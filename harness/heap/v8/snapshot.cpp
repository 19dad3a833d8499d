#include "harness/heap/v8/snapshot.hpp"

#include <algorithm>
#include <array>
#include <istream>
#include <map>
#include <unordered_map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "corpora/corpus.hpp"
#include "corpora/json/document.hpp"
#include "harness/heap/v8/snapshot_text.hpp"

namespace locbench {
namespace {

using Words = std::vector<std::string>;

struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Bun runs on JavaScriptCore. It can write V8's format, but with objects of other sizes and
/// shapes.
struct NotOfV8 : std::exception {};

/// Takes the few arrays that matter from the stream of JSON events. No tree is built.
class Arrays {
 public:
  std::vector<uint64_t> nodes;
  std::vector<uint32_t> edges;
  Words strings;
  /// The lists of `snapshot.meta`. Of a list of lists, the first.
  std::map<std::string, Words> meta;

  bool number_unsigned(uint64_t value) {
    if (part_ == Part::nodes) nodes.push_back(value);
    if (part_ == Part::edges) edges.push_back(std::min<uint64_t>(value, UINT32_MAX));
    return part_ != Part::strings || other();
  }

  bool string(std::string& value) {
    if (part_ == Part::strings) {
      strings.push_back(value);
      return true;
    }
    const bool typed = key_.ends_with("_types");
    if (top_ == "snapshot" && depth_ == (typed ? 5 : 4)) meta[key_].push_back(value);
    return other();
  }

  bool key(const std::string& name) {
    if (depth_ == 1 && name == "nodeClassNames") throw NotOfV8();
    (depth_ == 1 ? top_ : key_) = name;
    return true;
  }

  bool start_array(size_t size) {
    start_object(size);
    if (depth_ > 2) return true;
    if (top_ == "nodes") part_ = Part::nodes;
    if (top_ == "edges") part_ = Part::edges;
    if (top_ == "strings") part_ = Part::strings;
    return true;
  }

  bool start_object(size_t /*size*/) { return ++depth_ > 0 && other(); }
  bool end_array() { return end_object(); }
  bool end_object() {
    --depth_;
    part_ = Part::other;
    return true;
  }
  bool null() const { return other(); }
  bool boolean(bool /*value*/) const { return other(); }
  bool number_integer(int64_t /*value*/) const { return other(); }
  bool number_float(double /*value*/, const std::string& /*spelling*/) const { return other(); }
  bool binary(const nlohmann::json::binary_t& /*value*/) const { return other(); }
  static bool parse_error(size_t offset, const std::string& /*token*/,
                          const std::exception& error) {
    throw Fault(syntax_fault(error.what(), offset, false));
  }

 private:
  enum class Part : uint8_t { other, nodes, edges, strings };

  bool other() const {
    if (part_ == Part::other) return true;
    throw Fault(fmt::format("{}: expected only {}", top_,
                            part_ == Part::strings ? "strings" : "whole numbers"));
  }

  uint64_t depth_ = 0;
  std::string top_;
  std::string key_;
  Part part_ = Part::other;
};

Arrays read_arrays(InputFile& file, std::string& digest) {
  SnapshotText text(file);
  std::istream stream(&text);
  Arrays arrays;
  nlohmann::json::sax_parse(stream, &arrays);
  digest = text.digest();
  if (arrays.nodes.size() >= UINT32_MAX || arrays.edges.size() / 3 >= UINT32_MAX) {
    throw InputError(
        fmt::format("{}: it has more objects than 32-bit numbers can count; take a snapshot of a "
                    "run on less source",
                    file.name()));
  }
  return arrays;
}

/// A flat array of records, whose fields `snapshot.meta` names.
template <class Number>
struct Records {
  std::string_view name;
  const std::vector<Number>& numbers;
  const Words& fields;

  size_t size() const {
    if (fields.empty()) throw Fault(fmt::format("snapshot.meta names no fields of {}", name));
    if (numbers.size() % fields.size() != 0)
      throw Fault(fmt::format("{}: the last is cut short", name));
    return numbers.size() / fields.size();
  }

  /// Reads one field of any record, and holds it below a bound.
  auto column(std::string_view field) const {
    const auto place = static_cast<size_t>(std::ranges::find(fields, field) - fields.begin());
    if (place == fields.size()) throw Fault(fmt::format("{} have no field \"{}\"", name, field));
    return [this, place, field](size_t record, uint64_t bound) {
      const Number value = numbers[record * fields.size() + place];
      if (value >= bound)
        throw Fault(fmt::format("{}[{}]: its {} is out of range", name, record, field));
      return value;
    };
  }
};

Snapshot::Link link_of(std::string_view type) {
  using enum Snapshot::Link;
  constexpr auto known =
      std::to_array<std::pair<std::string_view, Snapshot::Link>>({{"property", field},
                                                                  {"context", variable},
                                                                  {"internal", internal},
                                                                  {"shortcut", program_root},
                                                                  {"element", element},
                                                                  {"hidden", hidden}});
  const auto* found = std::ranges::find(known, type, [](const auto& one) { return one.first; });
  return found != known.end() ? found->second : other;
}

/// V8 names both edges to a WeakMap's value "N / part of key (K @1) -> value (V @3) pair in WeakMap
/// (table @5)". Only N differs between the two.
class WeakMapEntries {
 public:
  /// Turns the snapshot's last edge into an entry's, if it is one. `source` gives its node's id.
  void recognise(Snapshot& snapshot, const auto& source) {
    const std::string_view name = snapshot.strings[snapshot.labels.back()];
    const size_t entry = name.ends_with(')') ? name.find(" / part of key (") : name.npos;
    if (entry == name.npos) return;
    snapshot.links.back() = name.ends_with(fmt::format("(table @{})", source()))
                                ? Snapshot::Link::from_table
                                : Snapshot::Link::from_key;
    snapshot.labels.back() =
        numbers_.try_emplace(name.substr(entry), numbers_.size()).first->second;
    snapshot.weak_map_entries = numbers_.size();
  }

 private:
  std::unordered_map<std::string_view, uint32_t> numbers_;
};

/// It has that engine's own cells, and none of the hidden classes that V8 always lists.
bool is_of_javascript_core(const Snapshot& snapshot) {
  bool has_its_cells = false;
  for (uint32_t node = 0; node < snapshot.graph.size(); ++node) {
    const std::string_view name = snapshot.name(node);
    if (name == "system / Map") return false;
    has_its_cells |= name == "Structure" || name == "FunctionExecutable" ||
                     name == "NativeExecutable" || name == "GlobalObject";
  }
  return has_its_cells;
}

void unpack(Arrays arrays, Snapshot& snapshot) {
  const Records<uint64_t> nodes{"nodes", arrays.nodes, arrays.meta["node_fields"]};
  const Records<uint32_t> edges{"edges", arrays.edges, arrays.meta["edge_fields"]};
  const size_t node_count = nodes.size();
  const size_t edge_count = edges.size();
  if (node_count == 0) throw Fault("it has no nodes");
  snapshot.strings = std::move(arrays.strings);
  snapshot.v8_type_names = arrays.meta["node_types"];
  const Words& edge_types = arrays.meta["edge_types"];
  const auto type = nodes.column("type");
  const auto name = nodes.column("name");
  const auto bytes = nodes.column("self_size");
  const auto degree = nodes.column("edge_count");
  const auto edge_type = edges.column("type");
  const auto edge_name = edges.column("name_or_index");
  const auto target = edges.column("to_node");

  std::vector<Snapshot::Link> links;
  std::ranges::transform(edge_types, std::back_inserter(links), link_of);
  WeakMapEntries entries;
  size_t edge = 0;
  for (size_t node = 0; node < node_count; ++node) {
    snapshot.v8_types.push_back(type(node, std::min<size_t>(snapshot.v8_type_names.size(), 256)));
    snapshot.names.push_back(name(node, snapshot.strings.size()));
    snapshot.bytes.push_back(bytes(node, (uint64_t{1} << 62) / node_count));
    for (const size_t end = edge + degree(node, edge_count - edge + 1); edge < end; ++edge) {
      const uint32_t kind = edge_type(edge, edge_types.size());
      const Snapshot::Link link = links[kind];
      // Below the root, a shortcut only repeats a longer path.
      if (edge_types[kind] == "weak" || (link == Snapshot::Link::program_root && node != 0))
        continue;
      snapshot.links.push_back(link);
      snapshot.labels.push_back(
          edge_name(edge, link >= Snapshot::Link::element ? UINT64_MAX : snapshot.strings.size()));
      snapshot.graph.targets.push_back(target(edge, arrays.nodes.size()) / nodes.fields.size());
      if (link == Snapshot::Link::field && snapshot.strings[snapshot.labels.back()] == "__proto__")
        snapshot.links.back() = Snapshot::Link::other;
      if (link != Snapshot::Link::internal) continue;
      entries.recognise(snapshot, [&] { return nodes.column("id")(node, UINT64_MAX); });
    }
    snapshot.graph.firsts.push_back(snapshot.links.size());
  }
  if (edge != edge_count) throw Fault(fmt::format("edges[{}]: belongs to no node", edge));
}

}  // namespace

uint32_t Snapshot::follow(uint32_t node, std::string_view internal) const {
  // From the end, since an array's or a dictionary's entries come first.
  for (const uint32_t edge : edges(node) | std::views::reverse) {
    if (links[edge] == Link::internal && link_name(edge) == internal) return graph.targets[edge];
  }
  return 0;
}

std::string Snapshot::step(uint32_t edge) const {
  if (links[edge] >= Link::from_key) return "(its value in a WeakMap)";
  return links[edge] >= Link::element ? fmt::format("[{}]", labels[edge])
                                      : std::string(link_name(edge));
}

std::string_view Snapshot::spelling_of(uint32_t number) const {
  const uint32_t value = number != 0 ? follow(number, "value") : 0;
  return value != 0 ? name(value) : "";
}

std::optional<double> Snapshot::value_of(uint32_t number) const {
  const std::string_view spelling = spelling_of(number);
  return spelling.empty() ? std::nullopt
                          : std::optional(std::strtod(std::string(spelling).c_str(), nullptr));
}

Snapshot::Snapshot(InputFile& file) try {
  unpack(read_arrays(file, digest), *this);
  if (is_of_javascript_core(*this)) throw NotOfV8();
  find_types();
  find_owners(owning_edges());
} catch (const NotOfV8&) {
  throw InputError(
      fmt::format("{}: this snapshot is from Bun or another JavaScriptCore runtime, and locbench "
                  "knows only V8's objects; run the program on Node, with `locbench snapshot`",
                  file.name()));
} catch (const Fault& fault) {
  throw InputError(
      fmt::format("{}: {}; write a whole snapshot with v8.writeHeapSnapshot() or DevTools",
                  file.name(), fault.what()));
}

}  // namespace locbench
