#include "harness/heap/native/memory.hpp"

#include <new>

#include <fmt/format.h>
#include <sys/mman.h>

#include "corpora/corpus.hpp"

namespace locbench::native {
namespace {

/// Units without a block that a cluster may have in a row.
constexpr uint64_t widest_gap = 64;

/// Calls `visit` with each block's place, and those of its units that no earlier block has.
void for_new_units(std::span<const Block> blocks, const auto& visit) {
  uint64_t next = 0;
  for (uint32_t at = 0; at < blocks.size(); ++at) {
    const uint64_t first = std::max(next, blocks[at].address / Memory::unit);
    const uint64_t end =
        (std::max(blocks[at].end(), blocks[at].address + 1) - 1) / Memory::unit + 1;
    if (first < end) visit(at, first, next = end);
  }
}

}  // namespace

uint64_t stored_bytes_of(std::span<const Block> sorted) {
  uint64_t units = 0;
  for_new_units(sorted,
                [&](uint32_t /*block*/, uint64_t first, uint64_t end) { units += end - first; });
  return units * Memory::unit;
}

void Memory::Unmap::operator()(char* start) const { munmap(start, bytes); }

Memory::Memory(std::vector<Block> sorted)
    : blocks(std::move(sorted)), stored_bytes_(stored_bytes_of(blocks)) {
  if (blocks.size() > most_blocks || stored_bytes_ > largest_heap) {
    throw InputError(fmt::format(
        "the heap has {} blocks in {} MB, and locbench reads at most {} blocks in {} GiB; run the "
        "program on less source",
        blocks.size(), stored_bytes_ / 1000000, most_blocks, largest_heap >> 30));
  }
  units_.reserve(stored_bytes_ / unit + stored_bytes_ / unit / 16);
  uint32_t place = 0;
  for_new_units(blocks, [&](uint32_t block, uint64_t first, uint64_t end) {
    if (clusters_.empty() ||
        first - clusters_.back().first_unit > clusters_.back().units + widest_gap)
      clusters_.push_back({first, 0, units_.size()});
    Cluster& cluster = clusters_.back();
    units_.resize(cluster.first_entry + first - cluster.first_unit);
    for (; first < end; ++first) units_.push_back({block, place++});
    cluster.units = end - cluster.first_unit;
  });
  // A word may be read at the very end.
  const size_t bytes = stored_bytes_ + unit;
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  bytes_ = {static_cast<char*>(pages), Unmap{bytes}};
}

void Memory::subdivide(std::vector<Block> sorted) {
  blocks = std::move(sorted);
  for (Unit& one : units_) one.first_block = no_block;
  auto cluster = clusters_.begin();
  for_new_units(blocks, [&](uint32_t block, uint64_t first, uint64_t end) {
    while (first - cluster->first_unit >= cluster->units) ++cluster;
    for (; first < end; ++first)
      units_[cluster->first_entry + first - cluster->first_unit].first_block = block;
  });
}

std::vector<Memory::Run> Memory::runs() const {
  std::vector<Run> all;
  for_new_units(blocks, [&](uint32_t /*block*/, uint64_t first, uint64_t end) {
    if (all.empty() || all.back().address + all.back().bytes != first * unit)
      all.push_back({first * unit, 0});
    all.back().bytes += (end - first) * unit;
  });
  return all;
}

}  // namespace locbench::native
