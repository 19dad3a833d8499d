#include "harness/heap/native/native_heap.hpp"

#include <fmt/format.h>

#include "harness/heap/members.hpp"
#include "harness/heap/native/chunks.hpp"
#include "harness/heap/native/graph_builder.hpp"

namespace locbench::native {
namespace {

constexpr int64_t deque_block_bytes = 512;

}  // namespace

NativeHeap::NativeHeap(Recording read) : recording(std::move(read)), layout(recording) {
  runtime = recording.allocator;
  for (Type& type : recording.types) {
    if (!type.is_library && !is_anonymous(type)) type.name = written_name(type);
  }
  digest = fmt::format("{:08x}", recording.checksum);
  for (const Block& block : recording.memory.blocks)
    mapped_bytes_ += recording.sites[block.site].is_mapping ? static_cast<int64_t>(block.bytes) : 0;
  {
    Walker walker(recording, places);
    typing = give_types(recording, walker);
    const std::vector<SplitPage> split = split_into_chunks(recording, typing);
    for (const auto& [page, chunk_bytes] : split)
      bytes_beside_chunks_ += footprint_at(page.site, page.bytes) - chunk_bytes;
    if (!split.empty()) {
      // Two typings at once would add to the peak of memory.
      typing = {};
      typing = give_types(recording, walker);
    }
    GraphBuilder(*this, walker).build();
  }
  find_tree([this] { return DominatorTree(graph); });
}

int64_t NativeHeap::footprint(uint64_t request) const {
  return runtime == Runtime::glibc ? glibc_footprint(request) : jemalloc_footprint(request);
}

int64_t NativeHeap::footprint_at(uint32_t site, uint64_t request) const {
  const Site& own = recording.sites[site];
  if (own.has_chunks()) return static_cast<int64_t>(own.chunks.footprint(request));
  return own.is_mapping ? static_cast<int64_t>(request) : footprint(request);
}

uint32_t NativeHeap::own_field_at(uint32_t place) const {
  for (; place != 0; place = places[place].parent) {
    const Type& holder = types[places[places[place].parent].type];
    if (!holder.is_library && places[place].field < holder.fields.size()) break;
  }
  return place;
}

std::string NativeHeap::step(uint32_t edge) const {
  const uint32_t place = own_field_at(labels[edge]);
  return place != 0 ? types[places[places[place].parent].type].fields[places[place].field].name
                    : "[]";
}

/// No container gave its capacity, and the library was asked for as many as libstdc++ puts in one.
bool NativeHeap::is_part_of_a_deque(uint32_t block) const {
  const Block& own = recording.memory.blocks[block];
  const uint64_t each = types[typing.blocks[block].type].bytes;
  const std::vector<Site::Candidate>& named = recording.sites[own.site].candidates;
  return typing.blocks[block].evidence == Contents::Evidence::guess && !named.empty() &&
         named[0].is_requested && !recording.facts[named[0].type].is_reordered &&
         own.bytes == deque_block_bytes / each * each;
}

/// Calls `visit` with each node that changes its size, and the bytes that it loses.
void NativeHeap::for_shrunk(const Change& change, const auto& visit) const {
  Relayout after(layout, change);
  const std::vector<Block>& blocks = recording.memory.blocks;
  for (uint32_t at = 0; at < blocks.size(); ++at) {
    const Contents& contents = typing.blocks[at];
    if (!contents.is_known() || contents.has_inner) continue;
    const auto each = static_cast<int64_t>(types[contents.type].bytes);
    const auto request = static_cast<int64_t>(blocks[at].bytes);
    int64_t lost = after.shrinkage_of(contents.type);
    if (contents.form == Contents::Form::with_tail) {
      const TypeId element = find_tail(recording.types, contents.type).element;
      lost += after.shrinkage_of(element) *
              ((request - each) / static_cast<int64_t>(types[element].bytes));
    } else if (contents.form == Contents::Form::buckets) {
      lost = request -
             static_cast<int64_t>(HashTable{contents.used, after.of(contents.type).bytes}.bytes());
    } else if (lost != 0 && lost < each && is_part_of_a_deque(at)) {
      // Its blocks keep their size, and fewer or more of them hold the elements.
      const int64_t count = std::max<int64_t>(deque_block_bytes / (each - lost), 1);
      visit(1 + at, bytes_of(1 + at) -
                        (request / each * footprint(count * (each - lost)) + count / 2) / count);
      continue;
    } else if (lost != 0) {
      // What is left beside the elements is a chunk's rounding, which is done again.
      lost = (request - contents.head) / each * lost + (request - contents.head) % each;
    }
    if (lost == 0) continue;
    visit(1 + at,
          bytes_of(1 + at) - (lost >= request ? 0 : footprint_at(blocks[at].site, request - lost)));
  }
  for (size_t at = 0; at < typing.inner.size(); ++at) {
    const auto [address, type, count] = typing.inner[at];
    const int64_t lost = after.shrinkage_of(type) * count;
    if (lost == 0) continue;
    const uint32_t block = recording.memory.block_at(address);
    const auto request = static_cast<int64_t>(blocks[block].bytes);
    const auto size = static_cast<int64_t>(types[type].bytes * count);
    const uint32_t site = blocks[block].site;
    const int64_t granule = granules_[site];
    // An object with more bytes of its own behind it is still one block.
    const bool is_alone =
        address == blocks[block].address && !recording.sites[site].is_mapping &&
        (at + 1 == typing.inner.size() || typing.inner[at + 1].address >= blocks[block].end());
    visit(1 + blocks.size() + at,
          is_alone ? footprint_at(site, request) - footprint_at(site, request - lost)
                   : rounded_up(size, granule) - rounded_up(size - lost, granule));
  }
}

void NativeHeap::apply(const Change& change, Effects& effects) const {
  const std::vector<bool> removed = change.removed_places(*this);
  for (uint32_t edge = 0; edge < labels.size(); ++edge) {
    if (removed[labels[edge]]) effects.cut[edge] = true;
  }
  effects.shrunk.reserve(graph.size());
  for_shrunk(change, [&](uint32_t node, int64_t lost) { effects.shrunk.emplace_back(node, lost); });
}

int64_t NativeHeap::shrinkage_of(const Change& change) const {
  int64_t sum = 0;
  for_shrunk(change, [&](uint32_t /*node*/, int64_t lost) { sum += lost; });
  return sum;
}

void NativeHeap::describe(const LocationFinder& /*finder*/, HeapFindings& found) const {
  const LocationScan& scan = found.locations;
  found.description = "A recording of a native program";
  found.nearest_layout = scan.have_lines  ? "four-ints"
                         : scan.have_file ? "file-start-end"
                                          : "offset-pair";
  found.wins = cheap_wins(*this);
  found.text = recording.text;
  found.totals["mapped_bytes"] = mapped_bytes_;
  if (recording.moment == "peak")
    found.totals["peak_bytes"] = static_cast<int64_t>(recording.peak_bytes);
  found.notes = {{"program", recording.program},
                 {"moment", recording.moment},
                 {"exit_status", int64_t{recording.status}},
                 {"is_child", recording.is_child}};
  // By the exit, the order in which threads ran has mostly stopped mattering.
  if (recording.threads > 1 && recording.moment != "exit")
    found.notes["allocating_threads"] = int64_t{recording.threads};
}

}  // namespace locbench::native
