#include "harness/heap/native/chunks.hpp"

namespace locbench::native {
namespace {

/// Before the first chunk.
constexpr uint64_t widest_page_header = 64;
/// Fewer objects, or a shorter chain, may agree with a format by chance.
constexpr uint64_t fewest_witnesses = 32;
constexpr uint64_t shortest_chain = 8;
/// A header starts with the size. If that is wider, its upper half is left unread.
constexpr uint64_t size_bytes = 4;

struct Format {
  /// Of the first header in a page.
  uint64_t offset = 0;
  ChunkLayout layout;
  bool size_counts_header = false;
};

struct Page {
  uint32_t block;
  std::vector<InnerObjects> records;
};

/// Calls `visit` with the address and the size of each chunk, until it returns false or a size is
/// impossible. Returns the offset past the last one.
uint64_t walk_chain(const Memory& memory, const Block& page, const Format& format,
                    const auto& visit) {
  const char* bytes = memory.bytes_at(page.address);
  const uint64_t header = format.layout.header;
  uint64_t at = format.offset;
  for (bool was_empty = false; at + header <= page.bytes;) {
    uint64_t size = number_in(bytes + at, size_bytes);
    // One zero may be an empty request, and two are the page's unused end.
    if (format.size_counts_header ? size < header : size == 0 && was_empty) break;
    size -= format.size_counts_header ? header : 0;
    was_empty = size == 0;
    if (format.layout.footprint(size) > page.bytes - at ||
        (size > 0 && !visit(page.address + at + header, size)))
      break;
    at += format.layout.footprint(size);
  }
  return at;
}

/// How many records start a chunk that has room for them. 0 unless nine in ten do.
uint64_t witnesses_of(const Recording& recording, std::span<const Page> pages,
                      const Format& format) {
  uint64_t all = 0;
  for (const Page& page : pages) all += page.records.size();
  uint64_t against = 0;
  for (const Page& page : pages) {
    auto next = page.records.begin();
    walk_chain(recording.memory, recording.memory.blocks[page.block], format,
               [&](uint64_t address, uint64_t size) {
                 for (; next != page.records.end() && next->address < address + size; ++next) {
                   if (next->address != address || recording.types[next->type].bytes > size)
                     ++against;
                 }
                 return next != page.records.end() && 10 * against <= all;
               });
    against += page.records.end() - next;
    if (10 * against > all) return 0;
  }
  return all - against;
}

/// Of formats that agree equally, it has the widest granule, since no size shows a narrower one.
std::optional<Format> format_of(const Recording& recording, std::span<const Page> pages) {
  std::optional<Format> best;
  uint64_t most = fewest_witnesses - 1;
  for (const uint8_t granule : {16, 8, 4}) {
    for (const uint8_t header : {4, 8, 16}) {
      for (uint64_t offset = 0; offset <= widest_page_header; offset += size_bytes) {
        for (const bool size_counts_header : {false, true}) {
          const Format format{offset, {header, granule}, size_counts_header};
          const uint64_t witnesses = witnesses_of(recording, pages, format);
          if (witnesses > most) best = format;
          most = std::max(most, witnesses);
        }
      }
    }
  }
  return best;
}

/// The blocks that may be pages, by the name of their site. One arena's pages share a format.
std::map<std::string_view, std::vector<Page>> pages_in(const Recording& recording,
                                                       const Typing& typing) {
  std::map<std::string_view, std::vector<Page>> pages;
  auto inner = typing.inner.begin();
  for (uint32_t block = 0; block < typing.blocks.size(); ++block) {
    const Block& own = recording.memory.blocks[block];
    const Contents& contents = typing.blocks[block];
    if (own.bytes < least_page || (contents.is_known() && !contents.has_inner)) continue;
    Page& page = pages[recording.sites[own.site].name].emplace_back(Page{block});
    for (; inner != typing.inner.end() && inner->address < own.end(); ++inner) {
      if (inner->address >= own.address && recording.types[inner->type].is_composite())
        page.records.push_back(*inner);
    }
  }
  return pages;
}

/// What follows the chain and isn't blank is one more chunk. None for too short a chain.
std::vector<Block> chunks_of(const Memory& memory, const Block& page, const Format& format) {
  std::vector<Block> chunks;
  const uint64_t end = walk_chain(memory, page, format, [&](uint64_t address, uint64_t size) {
    chunks.push_back({address, size});
    return true;
  });
  if (chunks.size() < shortest_chain) return {};
  const auto [header, granule] = format.layout;
  const uint64_t used =
      std::string_view(memory.bytes_at(page.address), page.bytes).find_last_not_of('\0') + 1;
  if (const uint64_t rest = (used - std::min(used, end)) / granule * granule;
      rest > header && page.bytes - end > longest_page_end)
    chunks.push_back({page.address + end + header, rest - header});
  return chunks;
}

}  // namespace

std::vector<SplitPage> split_into_chunks(Recording& recording, const Typing& typing) {
  std::map<uint32_t, Format> formats;
  for (const auto& [name, pages] : pages_in(recording, typing)) {
    if (const std::optional<Format> format = format_of(recording, pages)) {
      for (const Page& page : pages) formats.emplace(page.block, *format);
    }
  }
  std::vector<SplitPage> split;
  std::vector<Block> blocks;
  std::map<uint32_t, uint32_t> chunk_sites;
  // A page's site is whichever request found the last page full, so one layout is one origin.
  std::map<std::pair<uint8_t, uint8_t>, uint32_t> origins;
  for (uint32_t at = 0; at < typing.blocks.size() && !formats.empty(); ++at) {
    const Block& own = recording.memory.blocks[at];
    const auto format = formats.find(at);
    const std::vector<Block> chunks = format != formats.end()
                                          ? chunks_of(recording.memory, own, format->second)
                                          : std::vector<Block>();
    if (chunks.empty() || recording.sites.size() >= most_sites ||
        typing.blocks.size() + blocks.size() + chunks.size() > most_blocks) {
      blocks.push_back(own);
      continue;
    }
    const ChunkLayout layout = format->second.layout;
    const auto [site, fresh] = chunk_sites.try_emplace(own.site, recording.sites.size());
    if (fresh) {
      const uint32_t origin =
          origins.try_emplace({layout.header, layout.granule}, site->second).first->second;
      recording.sites.push_back(
          {.name = recording.sites[own.site].name, .origin = origin, .chunks = layout});
    }
    split.push_back({own});
    for (const Block& chunk : chunks) {
      blocks.push_back({chunk.address, chunk.bytes, site->second});
      split.back().chunk_bytes += layout.footprint(chunk.bytes);
    }
  }
  if (!split.empty()) recording.memory.subdivide(std::move(blocks));
  return split;
}

}  // namespace locbench::native
