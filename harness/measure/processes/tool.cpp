#include "harness/measure/processes/tool.hpp"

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

MemoryFile::MemoryFile(const Adopted& file) : descriptor_(open(file.path.c_str(), O_RDWR)) {
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), file.path);
  unlink(file.path.c_str());
}

MemoryFile::~MemoryFile() {
  munmap(const_cast<char*>(mapped_.data()), mapped_.size());
  close(descriptor_);
}

std::string MemoryFile::path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

std::string_view MemoryFile::view() const {
  munmap(const_cast<char*>(mapped_.data()), mapped_.size());
  mapped_ = {};
  const size_t size = std::filesystem::file_size(path());
  if (size == 0) return "";
  const void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (bytes == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "can't read a file");
  return mapped_ = {static_cast<const char*>(bytes), size};
}

std::optional<std::filesystem::path> on_path(std::string_view name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto tool = std::filesystem::path(folder) / name;
    if (access(tool.c_str(), X_OK) == 0) return std::filesystem::absolute(tool);
  }
  return std::nullopt;
}

std::filesystem::path find_tool(std::string_view name, std::string_view needed_for,
                                std::string_view package) {
  if (const auto tool = on_path(name)) return *tool;
  throw InputError(fmt::format("{} needs {}, which isn't on the PATH; install Debian's {}",
                               needed_for, name, package));
}

std::string own_program() { return fmt::format("/proc/{}/exe", getpid()); }

void replace_process(const Command& command, const std::filesystem::path& program) {
  std::vector<const char*> words;
  for (const std::string& word : command) words.push_back(word.c_str());
  words.push_back(nullptr);
  execv(program.empty() ? words[0] : program.c_str(), const_cast<char* const*>(words.data()));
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
