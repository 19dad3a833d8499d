#include "harness/heap/v8/snapshot_reader.hpp"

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

using Json = nlohmann::json;
using Link = Heap::Link;
using Words = std::vector<std::string>;

struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Bun runs on JavaScriptCore. It can write V8's format, but with objects of other sizes and
/// shapes.
struct NotOfV8 : std::exception {};

Fault out_of_range(std::string_view list, size_t record, std::string_view field) {
  return Fault(fmt::format("{}[{}]: its {} is out of range", list, record, field));
}

/// The strings of a list, and none if it is something else.
Words words_in(const Json& list) {
  const bool has_words = list.is_array() && std::ranges::all_of(list, &Json::is_string);
  return has_words ? list.get<Words>() : Words();
}

Link link_of(std::string_view type) {
  using enum Heap::Link;
  constexpr auto known =
      std::to_array<std::pair<std::string_view, Link>>({{"property", field},
                                                        {"context", variable},
                                                        {"internal", internal},
                                                        {"shortcut", program_root},
                                                        {"element", element},
                                                        {"hidden", hidden}});
  const auto* found = std::ranges::find(known, type, [](const auto& one) { return one.first; });
  return found != known.end() ? found->second : other;
}

class Reader {
 public:
  Reader(InputFile& file, Snapshot& snapshot) : snapshot_(snapshot), text_(file) {
    std::istream stream(&text_);
    try {
      const Json rest =
          Json::parse(stream, [this](int depth, Json::parse_event_t event, Json& value) {
            return keeps(depth, event, value);
          });
      if (rest.contains("locbench")) snapshot.run = RunFacts::from_json(rest["locbench"].dump());
    } catch (const Json::parse_error& error) {
      throw Fault(syntax_fault(error.what(), error.byte + text_.taken(), false));
    } catch (const Json::out_of_range& error) {
      throw Fault(syntax_fault(error.what(), text_.taken(), false));
    }
    take_nodes();
    take_edges();
    if (!nodes_.empty()) throw Fault("nodes: the last is cut short");
    if (!edges_.empty()) throw Fault("edges: the last is cut short");
    if (ids_.empty()) throw Fault("it has no nodes");
    check_nodes();
    link_edges();
  }

 private:
  /// Takes the parts that matter as they pass, and says whether the value goes into the document.
  bool keeps(int depth, Json::parse_event_t event, Json& value) {
    using Event = Json::parse_event_t;
    constexpr int deepest = 1000;
    if (depth > deepest) throw Fault(fmt::format("it is nested more than {} deep", deepest));
    if (depth == 1 && event == Event::key) part_ = value.get<std::string>();
    if (part_ == "nodeClassNames") throw NotOfV8();
    if (depth == 1 && event == Event::array_start) start_list();
    if (depth == 1 && event == Event::object_end && part_ == "snapshot") header_ = value;
    if (depth == 2 && part_ == "strings") {
      if (!value.is_string()) throw Fault("strings: expected only strings");
      snapshot_.strings.push_back(std::move(value.get_ref<std::string&>()));
    }
    return depth < 2 || part_ == "snapshot" || part_ == "locbench";
  }

  /// Numbers wait only if a tool has put them before the header.
  void start_list() {
    if (part_ == "locations") text_.skip_list();
    if (part_ != "nodes" && part_ != "edges") return;
    const bool of_nodes = part_ == "nodes";
    const auto take = [&] {
      if (!header_.is_null()) of_nodes ? take_nodes() : take_edges();
    };
    if (!text_.read_numbers(of_nodes ? nodes_ : edges_, take))
      throw Fault(fmt::format("{}: expected only whole numbers", part_));
  }

  Words meta(const std::string& path) const {
    const Json::json_pointer pointer("/meta/" + path);
    return header_.contains(pointer) ? words_in(header_[pointer]) : Words();
  }

  /// Calls `add` with these fields of each whole record, and takes the record from `numbers`.
  template <size_t count>
  void take_records(const std::string& kind, std::vector<uint64_t>& numbers,
                    std::array<std::string_view, count> wanted, const auto& add) const {
    const Words fields = meta(kind + "_fields");
    if (fields.empty()) throw Fault(fmt::format("snapshot.meta names no fields of {}s", kind));
    std::array<size_t, count> places{};
    for (size_t at = 0; at < count; ++at) {
      places[at] = std::ranges::find(fields, wanted[at]) - fields.begin();
      if (places[at] == fields.size())
        throw Fault(fmt::format("{}s have no field \"{}\"", kind, wanted[at]));
    }
    auto record = numbers.begin();
    for (; numbers.end() - record >= std::ssize(fields); record += std::ssize(fields))
      std::apply([&](auto... place) { add(record[place]...); }, places);
    numbers.erase(numbers.begin(), record);
  }

  /// As many as the header says, within what a file of that size can hold.
  size_t expected(const char* key) const {
    const auto count = header_.find(key);
    return count != header_.end() && count->is_number_unsigned()
               ? std::min(count->get<uint64_t>(), text_.most_records())
               : 0;
  }

  void take_nodes() {
    const size_t count = expected("node_count");
    for (auto* numbers : {&snapshot_.names, &ids_, &snapshot_.graph.firsts})
      numbers->reserve(count + 1);
    snapshot_.v8_types.reserve(count);
    snapshot_.bytes.reserve(count);
    std::vector<uint32_t>& firsts = snapshot_.graph.firsts;
    take_records<5>("node", nodes_, {"type", "name", "id", "self_size", "edge_count"},
                    [&](uint64_t type, uint64_t name, uint64_t id, uint64_t bytes, uint64_t edges) {
                      check_count(ids_.size());
                      if (edges > most_objects)
                        throw out_of_range("nodes", ids_.size(), "edge_count");
                      check_count(firsts.back() + edges);
                      if (bytes > largest_heap - heap_bytes_)
                        throw out_of_range("nodes", ids_.size(), "self_size");
                      heap_bytes_ += bytes;
                      snapshot_.v8_types.push_back(std::min<uint64_t>(type, UINT8_MAX));
                      snapshot_.names.push_back(std::min<uint64_t>(name, UINT32_MAX));
                      ids_.push_back(id);
                      snapshot_.bytes.push_back(bytes);
                      firsts.push_back(firsts.back() + edges);
                    });
  }

  /// Until `link_edges`, a link is the snapshot's own number for the edge's type.
  void take_edges() {
    const size_t count = expected("edge_count");
    for (auto* numbers : {&snapshot_.labels, &snapshot_.graph.targets}) numbers->reserve(count);
    snapshot_.links.reserve(count);
    const size_t node_fields = meta("node_fields").size();
    take_records<3>(
        "edge", edges_, {"type", "name_or_index", "to_node"},
        [&](uint64_t type, uint64_t name, uint64_t target) {
          snapshot_.links.push_back(static_cast<Link>(std::min<uint64_t>(type, UINT8_MAX)));
          snapshot_.labels.push_back(std::min<uint64_t>(name, UINT32_MAX));
          snapshot_.graph.targets.push_back(
              std::min<uint64_t>(target / std::max<size_t>(node_fields, 1), UINT32_MAX));
        });
  }

  static void check_count(uint64_t count) {
    if (count > most_objects)
      throw Fault("it has more objects or edges than 32-bit numbers can count");
  }

  /// A heap of JavaScriptCore has that engine's own cells, and none of the hidden classes that V8
  /// always lists.
  void check_nodes() const {
    snapshot_.v8_type_names = meta("node_types/0");
    for (uint32_t node = 0; node < ids_.size(); ++node) {
      if (snapshot_.v8_types[node] >= snapshot_.v8_type_names.size())
        throw out_of_range("nodes", node, "type");
      if (snapshot_.names[node] >= snapshot_.strings.size())
        throw out_of_range("nodes", node, "name");
    }
    bool has_its_cells = false;
    for (uint32_t node = 0; node < ids_.size(); ++node) {
      const std::string_view name = snapshot_.name(node);
      if (name == "system / Map") return;
      has_its_cells |= name == "Structure" || name == "FunctionExecutable" ||
                       name == "NativeExecutable" || name == "GlobalObject";
    }
    if (has_its_cells) throw NotOfV8();
  }

  /// V8 names both edges to a WeakMap's value "N / part of key (K @1) -> value (V @3) pair in
  /// WeakMap (table @5)". Only N differs between the two.
  static std::string_view weak_map_entry(std::string_view name) {
    return name.substr(name.ends_with(')') ? std::min(name.find(" / part of key ("), name.size())
                                           : name.size());
  }

  /// For an edge whose name makes it another kind.
  void relink(uint32_t node, Link& link, uint32_t& label) {
    const std::string_view name = snapshot_.strings[label];
    if (link == Link::field && name == "__proto__") link = Link::other;
    if (link != Link::internal || weak_map_entry(name).empty()) return;
    link =
        name.ends_with(fmt::format("(table @{})", ids_[node])) ? Link::from_table : Link::from_key;
    label = entries_.try_emplace(weak_map_entry(name), entries_.size()).first->second;
    snapshot_.weak_map_entries = entries_.size();
  }

  /// Drops the edges that keep nothing alive.
  void link_edges() {
    const Words types = meta("edge_types/0");
    std::vector<Link> links;
    std::ranges::transform(types, std::back_inserter(links), link_of);
    const auto weak = static_cast<size_t>(std::ranges::find(types, "weak") - types.begin());
    std::vector<bool> is_special;
    is_special.reserve(snapshot_.strings.size());
    for (const std::string& name : snapshot_.strings)
      is_special.push_back(name == "__proto__" || !weak_map_entry(name).empty());
    auto& [firsts, targets] = snapshot_.graph;
    uint32_t kept = 0;
    uint32_t edge = 0;
    for (uint32_t node = 0; node < ids_.size(); ++node) {
      if (firsts[node + 1] > targets.size()) throw out_of_range("nodes", node, "edge_count");
      for (; edge < firsts[node + 1]; ++edge) {
        const auto type = static_cast<size_t>(snapshot_.links[edge]);
        if (type >= links.size()) throw out_of_range("edges", edge, "type");
        Link link = links[type];
        // Below the root, a shortcut only repeats a longer path.
        if (type == weak || (link == Link::program_root && node != 0)) continue;
        uint32_t label = snapshot_.labels[edge];
        if (link < Link::element && label >= is_special.size())
          throw out_of_range("edges", edge, "name_or_index");
        if (targets[edge] >= ids_.size()) throw out_of_range("edges", edge, "to_node");
        if (link < Link::element && is_special[label]) relink(node, link, label);
        snapshot_.links[kept] = link;
        snapshot_.labels[kept] = label;
        targets[kept++] = targets[edge];
      }
      firsts[node + 1] = kept;
    }
    if (edge != targets.size()) throw Fault(fmt::format("edges[{}]: belongs to no node", edge));
    snapshot_.links.resize(kept);
    snapshot_.labels.resize(kept);
    targets.resize(kept);
  }

  Snapshot& snapshot_;
  SnapshotText text_;
  /// The last key of the outermost object.
  std::string part_;
  Json header_;
  /// Numbers that are in no record yet.
  std::vector<uint64_t> nodes_;
  std::vector<uint64_t> edges_;
  std::vector<uint32_t> ids_;
  uint64_t heap_bytes_ = 0;
  std::unordered_map<std::string_view, uint32_t> entries_;
};

}  // namespace

void read_snapshot(InputFile& file, Snapshot& snapshot) try {
  const Reader reader(file, snapshot);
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
