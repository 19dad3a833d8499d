// Other programs, and files for them that no interrupt can leave behind.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "harness/measure/processes/child.hpp"

namespace locbench {

using Command = std::vector<std::string>;

/// A file in memory. Programs that are started while it lives can open its `path`.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view content = "");
  /// Takes over a file on disk, and removes its name.
  struct Adopted {
    std::filesystem::path path;
  };
  explicit MemoryFile(const Adopted& file);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  int descriptor() const { return descriptor_; }
  std::string path() const;
  std::string content() const { return std::string(view()); }
  /// It lasts until the next call, or until this is destroyed.
  std::string_view view() const;

 private:
  int descriptor_;
  mutable std::string_view mapped_;
};

std::optional<std::filesystem::path> on_path(std::string_view name);

/// Looks along PATH. Throws an InputError that says what needs it, and names Debian's package.
std::filesystem::path find_tool(std::string_view name, std::string_view needed_for,
                                std::string_view package);

/// A path to this very program, even once its file is replaced.
std::string own_program();

/// `program` is the file to run, unless that is the first word.
[[noreturn]] void replace_process(const Command& command,
                                  const std::filesystem::path& program = {});

/// In a Child: becomes the command, which inherits the channel.
[[noreturn]] void replace_process(const Command& command, const Channel& parent);

/// Runs the command to its end. Throws ChildLost, with the tool's name, if it fails or overruns.
void run_tool(const Command& command, std::chrono::seconds limit, const MemoryFile& output,
              const MemoryFile* input = nullptr);

}  // namespace locbench
