// The memory of a process that has been stopped.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

#include "harness/heap/native/memory.hpp"

namespace locbench::native {

class ProcessMemory {
 public:
  /// Throws if this process may not read that one.
  explicit ProcessMemory(pid_t process);
  ProcessMemory(const ProcessMemory&) = delete;
  ProcessMemory& operator=(const ProcessMemory&) = delete;
  ~ProcessMemory();

  /// What is not mapped stays as it is. Says whether all was read.
  bool read(uint64_t address, std::span<char> bytes) const;
  /// One after the other, into `bytes`, which starts as zeros.
  void read(std::span<const Memory::Run> runs, std::span<char> bytes) const;

  template <class T>
  std::vector<T> array_at(const void* address, size_t count) const {
    std::vector<T> values(count);
    read(reinterpret_cast<uint64_t>(address),
         {reinterpret_cast<char*>(values.data()), count * sizeof(T)});
    return values;
  }
  uint64_t word_at(uint64_t address) const;

  /// The pages of a range that have been touched.
  std::vector<Memory::Run> touched(uint64_t start, uint64_t end) const;

  /// In order.
  std::vector<std::pair<uint64_t, uint64_t>> mapped;

 private:
  /// Only the part of the runs that lies in `wanted`, which is a part of `bytes`.
  void read_part(std::span<const Memory::Run> runs, char* bytes, std::span<char> wanted) const;

  pid_t process_;
  int pages_;
};

}  // namespace locbench::native
