#include "harness/heap/native/capture/capture.hpp"

#include <filesystem>
#include <fstream>
#include <future>
#include <set>

#include <fcntl.h>
#include <fmt/format.h>

#include "corpora/corpus.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/heap/native/capture/evidence.hpp"

namespace locbench::native {
namespace {

namespace fs = std::filesystem;

/// A block's `site` is still the number of its stack, with this bit for a mapping.
constexpr uint32_t mapping_bit = recorder::most_stacks;

void add_allocated(const ProcessMemory& memory, const recorder::Ledger& ledger,
                   std::vector<Block>& blocks) {
  using recorder::Entry;
  using recorder::Leaf;
  std::map<uint64_t, uint64_t> entries_by_base;
  for (const Leaf* at = ledger.newest_leaf; at != nullptr;) {
    const Leaf leaf = memory.array_at<Leaf>(at, 1)[0];
    if (!entries_by_base.emplace(leaf.base, reinterpret_cast<uint64_t>(at + 1)).second) break;
    at = leaf.older;
  }
  constexpr uint64_t step = 1 << 18;
  std::vector<Entry> entries(step / sizeof(Entry));
  for (const auto& [base, first] : entries_by_base) {
    const uint64_t end = first + (sizeof(Entry) << (Leaf::address_bits - ledger.granule_bits));
    for (const Memory::Run& run : memory.touched(first, end)) {
      for (uint64_t done = 0; done < run.bytes; done += step) {
        const uint64_t bytes = std::min(step, run.bytes - done);
        memory.read(run.address + done, {reinterpret_cast<char*>(entries.data()), bytes});
        uint64_t granule =
            base + ((run.address + done - first) / sizeof(Entry) << ledger.granule_bits);
        for (const Entry entry : std::span(entries).first(bytes / sizeof(Entry))) {
          if (entry.stack != 0)
            blocks.push_back({granule + 8 * uint64_t{entry.start}, entry.bytes, entry.stack});
          granule += uint64_t{1} << ledger.granule_bits;
        }
      }
    }
  }
}

/// A mapping counts up to its last page that isn't all zeros, since huge pages make the number of
/// touched ones a matter of chance.
void add_mapped(const ProcessMemory& memory, const recorder::Ledger& ledger,
                std::vector<Block>& blocks) {
  constexpr uint64_t page = 4096;
  std::string bytes;
  const auto is_blank = [&](uint64_t start, uint64_t size) {
    bytes.assign(size, '\0');
    memory.read(start, bytes);
    return bytes.find_first_not_of('\0') == bytes.npos;
  };
  for (const auto& mapping :
       memory.array_at<recorder::Mapping>(ledger.mappings, ledger.mapping_count)) {
    for (auto [start, size] : memory.touched(mapping.start, mapping.end)) {
      while (size >= page && is_blank(start + size - page, page)) size -= page;
      for (; size >= page && is_blank(start, page); size -= page) start += page;
      if (size > 0) blocks.push_back({start, size, mapping.stack | mapping_bit});
    }
  }
}

std::vector<Block> blocks_of(const ProcessMemory& memory, const recorder::Ledger& ledger) {
  std::vector<Block> blocks;
  add_allocated(memory, ledger, blocks);
  const auto allocated = std::ssize(blocks);
  add_mapped(memory, ledger, blocks);
  std::ranges::sort(blocks.begin() + allocated, blocks.end(), {}, &Block::address);
  std::ranges::inplace_merge(blocks, blocks.begin() + allocated, {}, &Block::address);
  // A block that was freed by a call that no hook sees may overlap a later one.
  uint64_t free_from = 1;
  std::erase_if(blocks, [&](const Block& block) {
    if (block.address < free_from) return true;
    free_from = std::max(block.end(), block.address + 1);
    return false;
  });
  return blocks;
}

/// A process that locbench stopped may be in the middle of them. A frozen copy has none.
std::vector<std::string> files_being_read(pid_t process) {
  std::vector<std::string> paths;
  std::error_code ignored;
  for (const auto& file : fs::directory_iterator(fmt::format("/proc/{}/fd", process), ignored)) {
    std::string label;
    int64_t position = 0;
    int flags = 0;
    std::ifstream(fmt::format("/proc/{}/fdinfo/{}", process, file.path().filename().native())) >>
        label >> position >> label >> std::oct >> flags;
    if (position > 0 && (flags & O_ACCMODE) == O_RDONLY)
      paths.push_back(fs::read_symlink(file, ignored));
  }
  return paths;
}

TextCounts text_read_by(pid_t process, const ProcessMemory& memory,
                        const recorder::Ledger& ledger) {
  const std::vector<std::string> still_open = files_being_read(process);
  const std::vector<char> listed = memory.array_at<char>(ledger.paths, ledger.path_bytes + 1);
  std::set<std::string_view> paths(still_open.begin(), still_open.end());
  for (size_t at = 0; at < ledger.path_bytes; at += std::strlen(&listed[at]) + 1)
    paths.emplace(&listed[at]);
  return count_text_files(paths);
}

void name_sites(const StoppedProcess& process, const recorder::Ledger& ledger,
                Recording& recording) {
  const auto stacks = process.memory.array_at<recorder::Stack>(ledger.stacks, ledger.stack_count);
  SiteReader reader(process, recording.sites);
  std::vector<uint32_t> sites(2 * stacks.size(), UINT32_MAX);
  std::array<uint64_t, 2> bytes_by_described{};
  for (Block& block : recording.memory.blocks) {
    const bool is_mapping = (block.site & mapping_bit) != 0;
    const size_t stack = std::min<size_t>(block.site & ~mapping_bit, stacks.size() - 1);
    uint32_t& site = sites[2 * stack + (is_mapping ? 1 : 0)];
    if (site == UINT32_MAX) site = reader.site_of(stacks[stack], is_mapping);
    block.site = site;
    if (const auto is_described = reader.is_described[site])
      bytes_by_described.at(*is_described ? 1 : 0) += block.bytes;
  }
  if (bytes_by_described[0] > 20 * bytes_by_described[1] || !process.declarations.has_any()) {
    throw InputError(fmt::format(
        "{} had the largest heap, and its debug information has no types; build it with -g, or in "
        "Cargo with `debug = true`, and don't strip it. If it only starts your compiler, check "
        "that the compiler is linked dynamically",
        printable(recording.program)));
  }
}

}  // namespace

Recording capture(pid_t process, uint64_t ledger_address) {
  const ProcessMemory memory(process);
  recorder::Ledger ledger{};
  memory.read(ledger_address, {reinterpret_cast<char*>(&ledger), sizeof ledger});
  Recording recording{
      .program =
          utf8_name(fs::read_symlink(fmt::format("/proc/{}/exe", process)).filename().native()),
      .allocator =
          ledger.allocator == recorder::Allocator::jemalloc ? Runtime::jemalloc : Runtime::glibc,
      .address_space = memory.mapped};
  if (ledger.allocator == recorder::Allocator::other) {
    throw InputError(fmt::format(
        "{} gets `malloc` from a library whose sizes locbench doesn't know; build it with glibc's "
        "allocator or with jemalloc",
        printable(recording.program)));
  }
  // Half of the time goes to the memory, and half to the debug information.
  std::future<void> copied = std::async(std::launch::async, [&] {
    recording.memory = Memory(blocks_of(memory, ledger));
    const std::vector<Memory::Run> runs = recording.memory.runs();
    memory.read(runs, recording.memory.stored());
  });
  DebugInfo debug(process);
  Declarations declarations(debug);
  recording.text = text_read_by(process, memory, ledger);
  copied.get();
  TypeReader types(declarations, recording);
  const StoppedProcess stopped{process, memory, debug, declarations, types};
  name_sites(stopped, ledger, recording);
  add_variables(stopped, recording);
  types.finish();
  return recording;
}

}  // namespace locbench::native
