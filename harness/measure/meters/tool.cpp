#include "harness/measure/meters/tool.hpp"

#include <fstream>
#include <sstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "corpora/corpus.hpp"

namespace locbench {

MemoryFile::MemoryFile(std::string_view content) : descriptor_(memfd_create("locbench", 0)) {
  if (descriptor_ < 0 ||
      pwrite(descriptor_, content.data(), content.size(), 0) != std::ssize(content)) {
    throw std::system_error(errno, std::generic_category(), "can't make a file");
  }
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

std::string MemoryFile::content() const {
  std::ostringstream all;
  all << std::ifstream(path(), std::ios::binary).rdbuf();
  return std::move(all).str();
}

std::filesystem::path find_tool(std::string_view name, std::string_view needed_for,
                                std::string_view package) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto tool = std::filesystem::path(folder) / name;
    if (access(tool.c_str(), X_OK) == 0) return std::filesystem::absolute(tool);
  }
  throw InputError(fmt::format("{} needs {}, which isn't on the PATH; install Debian's {}",
                               needed_for, name, package));
}

std::string own_program() { return fmt::format("/proc/{}/exe", getpid()); }

void replace_process(const Command& command) {
  std::vector<const char*> words;
  for (const std::string& word : command) words.push_back(word.c_str());
  words.push_back(nullptr);
  execv(words[0], const_cast<char* const*>(words.data()));
  std::perror(words[0]);
  _exit(127);
}

void replace_process(const Command& command, const Channel& parent) {
  fcntl(parent.descriptor(), F_SETFD, 0);
  replace_process(command);
}

void run_tool(const Command& command, std::chrono::seconds limit, const MemoryFile& output,
              const MemoryFile* input) {
  const MemoryFile errors;
  Child child([&](Channel& parent) {
    if (input != nullptr) {
      lseek(input->descriptor(), 0, SEEK_SET);
      dup2(input->descriptor(), STDIN_FILENO);
    }
    dup2(output.descriptor(), STDOUT_FILENO);
    dup2(errors.descriptor(), STDERR_FILENO);
    // With it, a tool that reads symbols would ask a server for them.
    unsetenv("DEBUGINFOD_URLS");
    replace_process(command, parent);
  });
  try {
    child.finish(limit);
  } catch (const ChildLost& lost) {
    const std::string said = errors.content();
    throw ChildLost(fmt::format("{} {}{}{}", std::filesystem::path(command[0]).filename().string(),
                                lost.what(), said.empty() ? "" : ": ",
                                said.substr(0, said.find('\n'))));
  }
}

}  // namespace locbench
