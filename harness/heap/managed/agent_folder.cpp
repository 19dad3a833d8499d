#include "harness/heap/managed/agent_folder.hpp"

#include <cstring>
#include <fstream>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "corpora/corpus.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/measure/processes/program_run.hpp"

// The agent is a part of this program, so it can't be lost or be of another version.
asm(R"(.pushsection .rodata
locbench_agent_start: .incbin ")" LOCBENCH_LIBRARY_FILE R"("
locbench_agent_end:
.popsection)");
extern "C" [[gnu::visibility("hidden")]] const char locbench_agent_start[], locbench_agent_end[];

namespace locbench {

AgentFolder::AgentFolder(const ManagedRuntime& runtime, agent::Mode mode)
    : runtime_(runtime), library_({locbench_agent_start, locbench_agent_end}) {
  const char* given = std::getenv("TMPDIR");
  const auto parent =
      std::filesystem::absolute(given != nullptr && *given != '\0' ? given : "/tmp");
  const auto refusal = [&](int cause) {
    return InputError(fmt::format("{}: can't write there ({}); set TMPDIR to another folder",
                                  printable(parent.native()), std::strerror(cause)));
  };
  std::string name = parent / "locbench-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw refusal(errno);
  path = name;
  const std::ofstream journal(path / agent::journal_name);
  const int file = open((path / agent::control_name).c_str(), O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
  const int cause = posix_fallocate(file, 0, sizeof *control);
  void* mapped = mmap(nullptr, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (cause != 0 || mapped == MAP_FAILED) {
    remove();
    throw refusal(cause != 0 ? cause : ENODEV);
  }
  control = static_cast<agent::Control*>(mapped);
  control->locbench = getpid();
  control->mode = mode;
  runtime.name.copy(control->runtime, sizeof control->runtime - 1);
}

AgentFolder::~AgentFolder() {
  munmap(control, sizeof *control);
  remove();
}

void AgentFolder::remove() const {
  std::error_code ignored;
  remove_all(path, ignored);
}

void AgentFolder::put_in_environment() const {
  // This path needs no descriptor of the program's, and no folder where programs may run.
  const std::string library =
      fmt::format("/proc/{}/fd/{}", control->locbench, library_.descriptor());
  close(library_.descriptor());
  setenv(agent::folder_variable, path.c_str(), 1);
  put_first("LD_PRELOAD", library);
  runtime_.prepare(library);
}

}  // namespace locbench
