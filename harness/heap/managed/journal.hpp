// What the agents of one run have noted.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/heap/managed/agent/protocol.hpp"
#include "harness/heap/source_text.hpp"

namespace locbench {

/// A heap as it was at one moment.
struct HeapCopy {
  uint32_t number = 0;
  agent::Occasion occasion = agent::Occasion::sample;
  uint64_t live_bytes = 0;
  /// It writes the file on SIGUSR2. 0 once the file is written.
  int process = 0;
  /// How many of the journal's `files` came before it.
  size_t files = 0;
  /// A later copy has replaced it.
  bool is_outgrown = false;
  /// Of a sample: the most that the heap has fallen below it since.
  uint64_t fall = 0;
};

/// The heap of one process, or of one worker thread.
struct HeapHistory {
  uint64_t growth() const { return highest_bytes - lowest_bytes; }

  std::string owner;
  bool is_worker = false;
  bool has_ended = false;
  bool has_thrown = false;
  /// Live. The lowest is little more than the runtime's own.
  uint64_t lowest_bytes = 0;
  uint64_t highest_bytes = 0;
  /// In all, once it has ended.
  uint64_t allocated_bytes = 0;
  /// The earliest first.
  std::vector<HeapCopy> copies;
};

struct Journal {
  struct File {
    std::string path;
    bool is_code = false;
  };

  explicit Journal(const std::filesystem::path& folder);

  /// The text that had been read by then, other than the program's own code.
  TextCounts input_before(const HeapCopy& copy, std::string_view settings_file) const;

  std::map<uint32_t, HeapHistory> heaps;
  std::vector<File> files;
  size_t spawned_workers = 0;
  /// With its remedy. Empty if there was none.
  std::string failure;
};

}  // namespace locbench
