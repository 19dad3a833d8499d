#include "harness/heap/native/graph_builder.hpp"

namespace locbench::native {
namespace {

/// So much before an object is its header or its alignment.
constexpr uint64_t widest_object_gap = 16;

}  // namespace

GraphBuilder::GraphBuilder(NativeHeap& heap, Walker& walker)
    : heap_(heap),
      walker_(walker),
      recording_(heap.recording),
      memory_(recording_.memory),
      typing_(heap.typing),
      unknown_by_site_(recording_.sites.size()) {}

TypeId GraphBuilder::array_of(TypeId element) {
  const auto [known, fresh] = arrays_.try_emplace(element);
  if (fresh)
    known->second = heap_.add_library_type(recording_.types[element].name + "[]", Type::Kind::array,
                                           0, element);
  return known->second;
}

TypeId GraphBuilder::unknown_at(uint32_t site) {
  if (unknown_by_site_[site] != 0) return unknown_by_site_[site];
  const Site& own = recording_.sites[site];
  const auto [known, fresh] =
      unknowns_.try_emplace((own.is_mapping ? "untyped, mapped by " : "untyped, from ") + own.name);
  if (fresh) known->second = heap_.add_library_type(known->first, Type::Kind::unknown);
  return unknown_by_site_[site] = known->second;
}

/// An arena rounds if it aligns objects that don't need it. The pages of one function share that.
void GraphBuilder::find_granules() {
  std::map<std::string_view, uint64_t> bits;
  const auto name_at = [&](uint32_t site) -> std::string_view {
    return recording_.sites[site].name;
  };
  for (size_t at = 1; at < typing_.inner.size(); ++at) {
    const InnerObjects& objects = typing_.inner[at];
    const uint64_t step = objects.address - typing_.inner[at - 1].address;
    const Block& block = memory_.blocks[memory_.block_at(objects.address)];
    if (step <= objects.address - block.address && recording_.types[objects.type].is_composite())
      bits[name_at(block.site)] |= step;
  }
  for (uint32_t site = 0; site < recording_.sites.size(); ++site) {
    const auto known = bits.find(name_at(site));
    heap_.granules_.push_back(
        known == bits.end() ? 1 : 1 << std::min(4, std::countr_zero(known->second)));
  }
}

/// Each object takes the padding after it. What is blank, or the page's own, is known too.
void GraphBuilder::add_arena(uint32_t block, std::span<const InnerObjects> inner,
                             std::vector<uint64_t>& overheads) {
  const Block& own = memory_.blocks[block];
  uint64_t unknown = 0;
  uint64_t taken = 0;
  const auto add_gap = [&](uint64_t from, uint64_t to, uint64_t known_up_to) {
    const size_t end =
        to > from ? std::string_view(memory_.bytes_at(from), to - from).find_last_not_of('\0') + 1
                  : 0;
    const bool is_page = own.bytes >= least_page;
    if (!is_page || to - from > known_up_to)
      unknown += is_page && to - from - end > longest_page_end ? end : to - from;
  };
  add_gap(own.address, inner[0].address, longest_page_end);
  for (const InnerObjects& objects : inner) {
    const uint64_t end = objects.address + objects.count * recording_.types[objects.type].bytes;
    const bool is_last = &objects == &inner.back();
    const uint64_t next = is_last ? own.end() : (&objects)[1].address;
    const bool takes_gap = !is_last && next - end < widest_object_gap;
    if (!takes_gap) add_gap(end, next, is_last ? longest_page_end : 0);
    const size_t node = 1 + memory_.blocks.size() + (&objects - typing_.inner.data());
    heap_.bytes.set(node, (takes_gap ? next : end) - objects.address);
    taken += heap_.bytes[node];
    heap_.node_types[node] = objects.count == 1 ? objects.type : array_of(objects.type);
  }
  const uint64_t rest = heap_.bytes[1 + block] - taken;
  // A small block is one object, of which only the start is known.
  if (own.bytes < least_page) unknown = rest;
  heap_.bytes.set(1 + block, unknown);
  if (rest > unknown) overheads.push_back(rest - unknown);
  heap_.node_types[1 + block] = unknown_at(own.site);
}

void GraphBuilder::add_nodes() {
  const size_t blocks = memory_.blocks.size();
  for (const Variable& variable : recording_.variables) {
    if (variable.bytes.size() >= recording_.types[variable.type].bytes && !variable.bytes.empty())
      variables_.push_back(&variable);
  }
  const size_t nodes =
      3 + blocks + typing_.inner.size() + variables_.size() +
      std::ranges::count_if(typing_.blocks, [](const Contents& one) { return one.has_inner; });
  heap_.bytes.reserve(nodes);
  heap_.node_types.reserve(nodes);
  heap_.graph.firsts.reserve(nodes + 1);
  heap_.bytes.resize(1 + blocks + typing_.inner.size());
  heap_.node_types.resize(heap_.bytes.size());
  heap_.node_types[0] = heap_.add_library_type("", Type::Kind::root);
  std::vector<uint64_t> overheads;
  if (heap_.bytes_beside_chunks_ > 0) overheads.push_back(heap_.bytes_beside_chunks_);
  for (uint32_t block = 0, next_inner = 0; block < blocks; ++block) {
    const Block& own = memory_.blocks[block];
    const Contents& contents = typing_.blocks[block];
    heap_.bytes.set(1 + block, heap_.footprint_at(own.site, own.bytes));
    const uint32_t first = next_inner;
    while (next_inner < typing_.inner.size() && typing_.inner[next_inner].address < own.end())
      ++next_inner;
    if (!typing_.inner.empty()) first_inner_.push_back(first);
    if (contents.has_inner) {
      add_arena(block, std::span(typing_.inner).subspan(first, next_inner - first), overheads);
    } else if (!contents.is_known()) {
      heap_.node_types[1 + block] = unknown_at(own.site);
    } else {
      const bool is_one = contents.form == Contents::Form::with_tail ||
                          (capacity_of(recording_, own, contents.type) == 1 &&
                           recording_.types[contents.type].kind != Type::Kind::character);
      heap_.node_types[1 + block] = is_one ? contents.type : array_of(contents.type);
    }
  }
  first_inner_.push_back(typing_.inner.size());
  const auto add = [&](TypeId type, uint64_t bytes) {
    heap_.node_types.push_back(type);
    heap_.bytes.push_back(bytes);
  };
  const TypeId overhead =
      heap_.add_library_type("(arenas' headers and free room)", Type::Kind::storage);
  for (const uint64_t bytes : overheads) add(overhead, bytes);
  for (const Variable* variable : variables_)
    add(heap_.add_library_type(variable->name, Type::Kind::root), 0);
  add(heap_.add_library_type("(no variable leads here)", Type::Kind::root), 0);
}

uint32_t GraphBuilder::node_at(uint32_t block, uint64_t address) const {
  if (!typing_.blocks[block].has_inner) return 1 + block;
  const auto inner =
      std::span(typing_.inner)
          .subspan(first_inner_[block], first_inner_[block + 1] - first_inner_[block]);
  const auto after = std::ranges::upper_bound(inner, address, {}, &InnerObjects::address);
  if (after == inner.begin() ||
      address - after[-1].address >= after[-1].count * recording_.types[after[-1].type].bytes)
    return 1 + block;
  return 1 + memory_.blocks.size() + (&after[-1] - typing_.inner.data());
}

void GraphBuilder::add_edge(uint32_t target, uint32_t place) {
  if (target == heap_.graph.size()) return;
  heap_.graph.targets.push_back(target);
  heap_.labels.push_back(place);
}

void GraphBuilder::count(Plan& plan, uint64_t values) {
  if (!is_in_heap_ || values == 0) return;
  if (plan.count == 0) counted_.push_back(&plan);
  plan.count += values;
}

void GraphBuilder::add_spare_room(const Reference& one, uint32_t block) {
  const TypeFacts& facts = recording_.facts[heap_.places[one.place].type];
  const Contents& contents = typing_.blocks[block];
  if (!facts.can_grow || contents.type != one.type || contents.form != Contents::Form::array ||
      contents.has_inner || one.address != memory_.blocks[block].address)
    return;
  // A string of C++ ends with a zero, and lies in its holder if it is short.
  const bool is_cpp_string = facts.is_string && !facts.is_reordered;
  const uint64_t bytes = (one.length + (is_cpp_string ? 1 : 0)) * recording_.types[one.type].bytes;
  const int64_t spare =
      heap_.bytes_of(1 + block) - (bytes <= (is_cpp_string ? 16 : 0)
                                       ? 0
                                       : heap_.footprint_at(memory_.blocks[block].site, bytes));
  if (spare <= 0) return;
  NativeHeap::Held& held = held_at(one.place);
  ++held.roomy;
  held.spare_bytes += spare;
}

void GraphBuilder::reference(const Reference& one) {
  const uint32_t block = memory_.block_at(one.address);
  if (block == no_block) return;
  add_edge(node_at(block, one.address), one.place);
  if (!is_in_heap_) return;
  if (one.extent == Reference::Extent::counted) return add_spare_room(one, block);
  const Block& own = memory_.blocks[block];
  if (recording_.types[one.type].kind != Type::Kind::character) return;
  const bool is_whole = one.address == own.address && !typing_.blocks[block].has_inner;
  const uint64_t length = is_whole ? strnlen(memory_.bytes_at(one.address), own.bytes) : own.bytes;
  if (length < own.bytes) return string(one.place, nullptr, length, one.address);
  held_at(one.place).has_slices = true;
}

NativeHeap::Held& GraphBuilder::held_at(uint32_t place) {
  held_.resize(heap_.places.size());
  if (held_[place] == nullptr) held_[place] = &heap_.held[place];
  return *held_[place];
}

void GraphBuilder::string(uint32_t place, const char* bytes, uint64_t size, uint64_t address) {
  uint64_t own_bytes = 0;
  if (address != 0) {
    const uint32_t block = memory_.block_at(address);
    if (block == no_block || size > memory_.blocks[block].end() - address) return;
    bytes = memory_.bytes_at(address);
    if (address == memory_.blocks[block].address) own_bytes = heap_.bytes[1 + block];
  }
  if (!is_in_heap_ || own_bytes >> NativeHeap::string_size_bits != 0) return;
  held_at(place).strings.push_back(
      std::hash<std::string_view>()({bytes, size}) << NativeHeap::string_size_bits | own_bytes);
}

/// Any word there may be a pointer.
void GraphBuilder::add_untyped_edges(uint32_t block) {
  const Block& own = memory_.blocks[block];
  const auto scan = [&](uint64_t from, uint64_t to) {
    for (from += (own.address - from) % 8; from + 8 <= to; from += 8) {
      const uint64_t address = number_in(memory_.bytes_at(from));
      if (const uint32_t target = address > 0xFFFF ? memory_.block_at(address) : no_block;
          target != no_block)
        add_edge(node_at(target, address), 0);
    }
  };
  uint64_t from = own.address;
  for (uint32_t at = typing_.blocks[block].has_inner ? first_inner_[block] : 0;
       typing_.blocks[block].has_inner && at < first_inner_[block + 1]; ++at) {
    const InnerObjects& objects = typing_.inner[at];
    scan(from, objects.address);
    from = objects.address + objects.count * recording_.types[objects.type].bytes;
  }
  scan(from, own.end());
}

void GraphBuilder::add_edges() {
  Graph& graph = heap_.graph;
  const auto end_node = [&] { graph.firsts.push_back(graph.targets.size()); };
  const size_t nodes = heap_.bytes.size();
  const size_t first_variable = nodes - 1 - variables_.size();
  for (size_t root = first_variable; root < nodes; ++root) add_edge(root, 0);
  end_node();
  for (uint32_t block = 0; block < memory_.blocks.size(); ++block) {
    const Contents& contents = typing_.blocks[block];
    if (contents.is_known() && !contents.has_inner) {
      walk_block(recording_, walker_, memory_.blocks[block], contents, *this);
      if (contents.form == Contents::Form::with_tail)
        heap_.in_tails[walker_.tail_of(contents.type).element][contents.type] += contents.used;
    } else {
      add_untyped_edges(block);
    }
    end_node();
  }
  for (const InnerObjects& objects : typing_.inner) {
    Plan& plan = walker_.plan_of(objects.type);
    if (plan.slots.empty()) count(plan, objects.count);
    for (uint64_t at = 0; at < objects.count && !plan.slots.empty(); ++at)
      walker_.walk(plan,
                   memory_.bytes_at(objects.address) + at * recording_.types[objects.type].bytes,
                   *this);
    end_node();
  }
  while (graph.size() < first_variable) end_node();
  is_in_heap_ = false;
  for (const Variable* variable : variables_) {
    walker_.walk(walker_.plan_of(variable->type), variable->bytes.data(), *this);
    end_node();
  }
}

/// A program that never frees loses most of its blocks. They are in the heap all the same.
void GraphBuilder::add_orphans() {
  Graph& graph = heap_.graph;
  const uint32_t last = graph.size();
  std::vector<bool> is_held(last + 1);
  for (const uint32_t target : graph.targets) is_held[target] = true;
  std::vector<bool> is_reached(last + 1);
  is_reached[last] = true;
  std::vector<uint32_t> pending;
  const auto reach = [&](uint32_t start) {
    is_reached[start] = true;
    for (pending = {start}; !pending.empty();) {
      const uint32_t node = pending.back();
      pending.pop_back();
      for (const uint32_t target : graph.from(node)) {
        if (!is_reached[target]) pending.push_back(target);
        is_reached[target] = true;
      }
    }
  };
  reach(0);
  // What is left after the first round lies in cycles.
  for (const bool takes_held : {false, true}) {
    for (uint32_t node = 1; node < last; ++node) {
      if (is_reached[node] || (is_held[node] && !takes_held)) continue;
      reach(node);
      add_edge(node, 0);
    }
  }
  graph.firsts.push_back(graph.targets.size());
}

void GraphBuilder::build() {
  heap_.types = recording_.types;
  find_granules();
  add_nodes();
  add_edges();
  heap_.recording.memory.drop_bytes();
  add_orphans();
  for (const Plan* plan : counted_) {
    for (uint32_t place = plan->first_place; place < plan->end_place; ++place)
      heap_.places[place].count = plan->count;
  }
  heap_.links.reserve(heap_.labels.size());
  for (const uint32_t place : heap_.labels)
    heap_.links.push_back(place != 0 ? Heap::Link::field : Heap::Link::other);
}

}  // namespace locbench::native
