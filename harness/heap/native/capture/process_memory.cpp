#include "harness/heap/native/capture/process_memory.hpp"

#include <climits>
#include <fstream>
#include <future>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

namespace locbench::native {
namespace {

iovec vector_at(uint64_t address, uint64_t bytes) {
  return {reinterpret_cast<void*>(address), bytes};  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

ProcessMemory::ProcessMemory(pid_t process)
    : process_(process),
      pages_(open(fmt::format("/proc/{}/pagemap", process).c_str(), O_RDONLY | O_CLOEXEC)) {
  std::ifstream maps(fmt::format("/proc/{}/maps", process));
  for (std::string line; std::getline(maps, line);) {
    char* rest = nullptr;
    const uint64_t start = std::strtoull(line.c_str(), &rest, 16);
    const uint64_t end = std::strtoull(rest + 1, &rest, 16);
    if (rest[1] == 'r') mapped.emplace_back(start, end);
  }
  char first = 0;
  if (pages_ < 0 || mapped.empty() || !read(mapped[0].first, {&first, 1})) {
    const int cause = errno;
    close(pages_);
    throw std::system_error(cause, std::generic_category(),
                            "can't read the program's memory; allow it as for a debugger, with "
                            "kernel.yama.ptrace_scope at most 1, or the capability SYS_PTRACE");
  }
}

ProcessMemory::~ProcessMemory() { close(pages_); }

bool ProcessMemory::read(uint64_t address, std::span<char> bytes) const {
  const uint64_t page = getpagesize();
  bool is_whole = true;
  for (uint64_t done = 0; done < bytes.size();) {
    const iovec here{&bytes[done], bytes.size() - done};
    const iovec there = vector_at(address + done, here.iov_len);
    const ssize_t moved = process_vm_readv(process_, &here, 1, &there, 1, 0);
    is_whole &= moved > 0;
    done += moved > 0 ? moved : page - (address + done) % page;
  }
  return is_whole;
}

void ProcessMemory::read(std::span<const Memory::Run> runs, std::span<char> bytes) const {
  const size_t half = bytes.size() / 2 / Memory::unit * Memory::unit;
  std::future<void> first =
      std::async(std::launch::async, [&] { read_part(runs, bytes.data(), bytes.first(half)); });
  read_part(runs, bytes.data(), bytes.subspan(half));
  first.get();
}

void ProcessMemory::read_part(std::span<const Memory::Run> runs, char* bytes,
                              std::span<char> wanted) const {
  // Of a long run, much may be a reserve that was never touched.
  constexpr uint64_t long_run = 1 << 20;
  std::vector<iovec> here;
  std::vector<iovec> there;
  const auto flush = [&] {
    ssize_t left =
        process_vm_readv(process_, here.data(), here.size(), there.data(), there.size(), 0);
    for (size_t at = 0; at < here.size(); ++at) {
      left -= static_cast<ssize_t>(here[at].iov_len);
      if (left < 0)
        read(reinterpret_cast<uint64_t>(there[at].iov_base),
             {static_cast<char*>(here[at].iov_base), here[at].iov_len});
    }
    here.clear();
    there.clear();
  };
  for (const Memory::Run& run : runs) {
    char* const from = std::max(bytes, wanted.data());
    char* const to = std::min(bytes + run.bytes, wanted.data() + wanted.size());
    const Memory::Run own{run.address + (from - bytes), static_cast<uint64_t>(to - from)};
    bytes += run.bytes;
    if (from >= to) continue;
    for (const Memory::Run& part :
         own.bytes < long_run ? std::vector{own} : touched(own.address, own.address + own.bytes)) {
      char* const start = from + (part.address - own.address);
      // One call is quicker than a fault for each page.
      const size_t into_page = reinterpret_cast<uintptr_t>(start) % getpagesize();
      if (part.bytes >= long_run / 16)
        madvise(start - into_page, part.bytes + into_page, MADV_POPULATE_WRITE);
      here.push_back({start, part.bytes});
      there.push_back(vector_at(part.address, part.bytes));
      if (here.size() == IOV_MAX) flush();
    }
  }
  flush();
}

uint64_t ProcessMemory::word_at(uint64_t address) const {
  uint64_t word = 0;
  read(address, {reinterpret_cast<char*>(&word), sizeof word});
  return word;
}

std::vector<Memory::Run> ProcessMemory::touched(uint64_t start, uint64_t end) const {
  constexpr uint64_t present_or_swapped = uint64_t{3} << 62;
  const uint64_t page = getpagesize();
  std::vector<Memory::Run> runs;
  std::vector<uint64_t> entries;
  for (auto range =
           std::ranges::upper_bound(mapped, start, {}, [](const auto& one) { return one.second; });
       range != mapped.end() && range->first < end; ++range) {
    const uint64_t stop = std::min(end, range->second);
    for (uint64_t at = std::max(start, range->first) / page * page; at < stop;) {
      entries.assign(std::min<uint64_t>((stop - at + page - 1) / page, 1 << 16),
                     present_or_swapped);
      if (pread(pages_, entries.data(), entries.size() * 8, static_cast<off_t>(at / page * 8)) < 0)
        throw std::system_error(errno, std::generic_category(), "can't list the program's pages");
      for (const uint64_t entry : entries) {
        const uint64_t from = std::max(at, start);
        at += page;
        if ((entry & present_or_swapped) == 0) continue;
        if (runs.empty() || runs.back().address + runs.back().bytes != from)
          runs.push_back({from, 0});
        runs.back().bytes += std::min(at, end) - from;
      }
    }
  }
  return runs;
}

}  // namespace locbench::native
