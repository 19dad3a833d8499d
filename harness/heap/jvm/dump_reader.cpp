// A dump has about 45 bytes for an object, and the analysis is to take less. So the first pass
// numbers the objects, the second links them, and only once their dominators are known does the
// third read what they are.
#include "harness/heap/jvm/dump_reader.hpp"

#include <bit>
#include <numeric>

#include <fmt/format.h>
#include <malloc.h>

#include "harness/heap/jvm/classes.hpp"

namespace locbench::jvm {
namespace {

using Kind = Record::Kind;

/// The string with which locbench ends a dump that it has taken.
constexpr std::string_view facts_mark = "locbench:";
/// Of a name, of those facts, and of a string that is compared with others.
constexpr uint64_t longest_string = 1 << 16;

/// Finds a node by its object's id.
class Addresses {
 public:
  void add(uint64_t id) {
    if (entries_.size() > most_objects)
      throw Damage("it has more objects than 32-bit numbers can count");
    entries_.push_back({id, static_cast<uint32_t>(entries_.size() + 1)});
  }
  uint32_t size() const { return entries_.size(); }

  void sort() {
    if (entries_.empty()) throw Damage("it has no objects");
    // A dump has long runs in the order of addresses, which a merge sort is quick for.
    std::ranges::stable_sort(entries_, {}, id_of);
    while (page_of(entries_.back().id) > entries_.size() / 2 + 1) ++shift_;
    pages_.resize(page_of(entries_.back().id) + 2);
    for (const Entry& entry : entries_) ++pages_[page_of(entry.id) + 1];
    std::partial_sum(pages_.begin(), pages_.end(), pages_.begin());
  }

  /// 0 if the dump lacks it.
  uint32_t node_of(uint64_t id) const {
    if (id < entries_[0].id || id > entries_.back().id) return 0;
    const auto found =
        std::ranges::lower_bound(entries_.begin() + pages_[page_of(id)],
                                 entries_.begin() + pages_[page_of(id) + 1], id, {}, id_of);
    return found->id == id ? found->node : 0;
  }

 private:
  struct [[gnu::packed]] Entry {
    uint64_t id;
    uint32_t node;
  };

  static constexpr auto id_of = [](const Entry& entry) -> uint64_t { return entry.id; };
  uint64_t page_of(uint64_t id) const { return (id - entries_[0].id) >> shift_; }

  std::vector<Entry> entries_;
  /// Where in `entries_` each stretch of addresses starts.
  std::vector<uint32_t> pages_;
  int shift_ = 0;
};

class Reader {
 public:
  Reader(InputFile& file, Dump& heap) : file_(file), heap_(heap), classes_(declarations(), heap) {
    heap.mode = classes_.mode;
    // The dump's strings have been freed, between blocks that stay.
    malloc_trim(0);
    link_objects();
    heap.find_tree([&] { return DominatorTree(heap.graph); });
    heap.tree();
    describe_objects();
    check_references();
  }

 private:
  Declarations declarations() {
    Declarations declared;
    Hprof dump(file_);
    for (Record record; dump.next(record);) {
      if (record.is_object()) {
        addresses_.add(record.id);
        declared.address_bits |= record.id;
      }
      if (record.kind == Kind::class_object)
        declared.classes.emplace_back(record.id, std::move(dump.last_class()));
      if (record.kind == Kind::class_name) declared.class_names[record.id] = record.other;
      if (record.kind == Kind::root || record.kind == Kind::class_object)
        roots_.push_back(record.id);
      if (record.kind != Kind::string) continue;
      const std::string_view text = dump.read(std::min(dump.unread(), longest_string));
      if (record.id == 0 && text.starts_with(facts_mark))
        heap_.run = RunFacts::from_json(text.substr(facts_mark.size()));
      declared.strings[record.id] = text;
    }
    addresses_.sort();
    return declared;
  }

  /// Calls `visit` with the id in each reference that isn't null, and its slot. Gives the bytes of
  /// an instance.
  std::string_view for_references(Hprof& dump, const Record& record, const auto& visit) {
    const auto follow = [&](uint64_t id, const Slot& slot) {
      if (id != 0) visit(id, slot);
    };
    if (record.kind == Kind::instance) {
      const JavaClass& own = classes_.of_instance(record.other);
      const std::string_view bytes = dump.read(own.dumped_bytes);
      for (const Slot& slot : own.slots) follow(big_endian(bytes.substr(slot.offset, 8)), slot);
      return bytes;
    }
    if (record.kind == Kind::class_object) {
      for (const auto& [id, place] : classes_.find(record.id).references)
        follow(id, {.place = place});
    }
    while (record.kind == Kind::object_array && dump.unread() > 0)
      follow(big_endian(dump.read(8)), {});
    return {};
  }

  /// Calls `visit` with each object's node and record.
  void for_objects(const auto& visit) {
    Hprof dump(file_);
    uint32_t node = 0;
    for (Record record; dump.next(record);) {
      if (record.is_object() && ++node <= objects_) visit(dump, node, record);
    }
    if (node != objects_) throw Damage("it changed while it was read");
  }

  void end_node() {
    if (heap_.graph.targets.size() > most_objects)
      throw Damage("it has more references than 32-bit numbers can count");
    heap_.graph.firsts.push_back(heap_.graph.targets.size());
  }

  /// A last node holds what only soft references lead to.
  void link_objects() {
    const Addresses addresses = std::move(addresses_);
    objects_ = addresses.size();
    Graph& graph = heap_.graph;
    graph.firsts.reserve(objects_ + 3);
    for (const uint64_t id : roots_) graph.targets.push_back(addresses.node_of(id));
    graph.targets.push_back(objects_ + 1);
    end_node();
    std::vector<uint32_t> referents;
    for_objects([&](Hprof& dump, uint32_t /*node*/, const Record& record) {
      for_references(dump, record, [&](uint64_t id, const Slot& slot) {
        if (slot.strength == Strength::weak) return;
        (slot.strength == Strength::soft ? referents : graph.targets)
            .push_back(addresses.node_of(id));
      });
      end_node();
    });
    end_node();
    live_ = graph.reached_from({0});
    std::erase_if(referents, [&](uint32_t referent) { return live_[referent]; });
    graph.targets.insert(graph.targets.end(), referents.begin(), referents.end());
    graph.firsts.pop_back();
    end_node();
    if (!referents.empty()) live_ = graph.reached_from({0});
  }

  void add_node(TypeId type, int64_t bytes) {
    // A dump that wasn't preceded by a collection has garbage.
    heap_.bytes.push_back(live_[heap_.node_types.size()] ? bytes : 0);
    heap_.node_types.push_back(type);
  }

  void add_root(std::string name) {
    heap_.labels.resize(heap_.graph.firsts[heap_.node_types.size() + 1]);
    heap_.links.resize(heap_.labels.size(), Heap::Link::other);
    add_node(heap_.add_library_type(std::move(name), Type::Kind::root), 0);
  }

  void add_array(Hprof& dump, uint32_t node, const Record& record) {
    const bool of_objects = record.kind == Kind::object_array;
    add_node(
        of_objects ? classes_.find(record.other).type : classes_.array_of(record.element),
        heap_.mode.array_bytes(
            static_cast<int64_t>(record.length),
            record.element == Basic::object ? heap_.mode.reference : dumped_bytes(record.element)));
    if ((record.element == Basic::int8 || record.element == Basic::character) &&
        dump.unread() <= longest_string)
      heap_.hashes.push_back(node, std::hash<std::string_view>()(dump.read(dump.unread())));
  }

  void describe_objects() {
    heap_.node_types.reserve(heap_.graph.size());
    heap_.bytes.reserve(heap_.graph.size());
    heap_.labels.reserve(heap_.graph.targets.size());
    heap_.links.reserve(heap_.graph.targets.size());
    add_root("");
    for_objects([&](Hprof& dump, uint32_t node, const Record& record) {
      const std::string_view bytes =
          for_references(dump, record, [&](uint64_t /*id*/, const Slot& slot) {
            if (slot.strength != Strength::strong) return;
            heap_.labels.push_back(slot.place);
            heap_.links.push_back(slot.place != 0 ? Heap::Link::field : Heap::Link::element);
          });
      if (heap_.labels.size() != heap_.graph.firsts[node + 1])
        throw Damage("it changed while it was read");
      if (record.kind >= Kind::object_array) return add_array(dump, node, record);
      const bool is_instance = record.kind == Kind::instance;
      const JavaClass& own = classes_.find(is_instance ? record.other : record.id);
      const TypeId type = is_instance ? own.type : own.mirror;
      add_node(type, static_cast<int64_t>(heap_.types[type].bytes));
      if (!is_instance || !live_[node]) return;
      ++heap_.places[own.place].count;
      if (own.size_offset)
        heap_.list_sizes.push_back(node, big_endian(bytes.substr(*own.size_offset, 4)));
    });
    add_root("(only soft references or finalizers lead here)");
    for (Place& place : heap_.places) {
      if (place.parent != 0) place.count = heap_.places[place.parent].count;
    }
  }

  /// An edge to an object that the dump lacks leads to the root. The JVM leaves out some objects of
  /// its own, which never stand in or beside the program's.
  void check_references() const {
    constexpr int64_t most_missing = 16;
    const auto is_own = [&](uint32_t node) {
      return heap_.is_object(node) && !heap_.type_of(node).is_library;
    };
    const auto is_list_of_own = [&](uint32_t node) {
      return heap_.is(node, Type::Kind::array) &&
             2 * std::ranges::count_if(heap_.graph.from(node), is_own) >
                 std::ssize(heap_.graph.from(node));
    };
    int64_t missing = 0;
    for (uint32_t node = 1; node < heap_.graph.size(); ++node) {
      const int64_t count = live_[node] ? std::ranges::count(heap_.graph.from(node), 0) : 0;
      if (count > 0 && (is_own(node) || is_list_of_own(node))) missing += count;
    }
    if (missing > most_missing)
      throw Damage(fmt::format("{} references lead to objects that it lacks", missing));
  }

  InputFile& file_;
  Dump& heap_;
  Addresses addresses_;
  /// The ids of the collector's roots, and of all classes.
  std::vector<uint64_t> roots_;
  Classes classes_;
  uint32_t objects_ = 0;
  std::vector<bool> live_;
};

}  // namespace

void read_dump(InputFile& file, Dump& heap) { const Reader reader(file, heap); }

}  // namespace locbench::jvm
