#include "harness/heap/native/capture/record.hpp"

#include <cstring>
#include <fstream>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "corpora/corpus.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/heap/native/capture/capture.hpp"
#include "harness/heap/native/capture/process_memory.hpp"
#include "harness/heap/native/recorder/ledger.hpp"

// The recorder is a part of this program, so it can't be lost or be of another version.
asm(R"(.pushsection .rodata
locbench_recorder_start: .incbin ")" LOCBENCH_LIBRARY_FILE R"("
locbench_recorder_end:
.popsection)");
extern "C" [[gnu::visibility("hidden")]] const char locbench_recorder_start[],
    locbench_recorder_end[];

namespace locbench::native {
namespace {

using recorder::Control;

InputError static_program(const std::string& name) {
  return InputError(fmt::format(
      "{}: locbench can't load its recorder into this program; link it dynamically against glibc, "
      "for this machine: without -static or crt-static, and without set-user-ID",
      printable(name)));
}

/// So that a long run is not made in vain.
void refuse_if_static(const std::string& name) {
  elf_version(EV_CURRENT);
  const int file = open(find_program(name).c_str(), O_RDONLY | O_CLOEXEC);
  Elf* elf = elf_begin(file, ELF_C_READ, nullptr);
  size_t segments = 0;
  bool has_loader = elf_getphdrnum(elf, &segments) != 0;
  for (size_t at = 0; at < segments; ++at) {
    GElf_Phdr segment;
    has_loader |=
        gelf_getphdr(elf, static_cast<int>(at), &segment) != nullptr && segment.p_type == PT_INTERP;
  }
  elf_end(elf);
  close(file);
  // The loader itself has no loader.
  if (!has_loader && name.find("ld-linux") == name.npos) throw static_program(name);
}

/// The two files that every recorded process opens, by a path that needs no descriptor of its own.
class SharedFiles {
 public:
  SharedFiles() : recorder_({locbench_recorder_start, locbench_recorder_end}) {
    void* mapped = ftruncate(control_.descriptor(), sizeof(Control)) != 0
                       ? MAP_FAILED
                       : mmap(nullptr, sizeof(Control), PROT_READ | PROT_WRITE, MAP_SHARED,
                              control_.descriptor(), 0);
    if (mapped == MAP_FAILED)
      throw std::system_error(errno, std::generic_category(), "can't share a file");
    control = static_cast<Control*>(mapped);
    control->locbench = getpid();
  }
  SharedFiles(const SharedFiles&) = delete;
  SharedFiles& operator=(const SharedFiles&) = delete;
  ~SharedFiles() { munmap(control, sizeof(Control)); }

  /// In the new process.
  void put_in_environment() const {
    const auto path_of = [&](const MemoryFile& file) {
      close(file.descriptor());
      return fmt::format("/proc/{}/fd/{}", control->locbench, file.descriptor());
    };
    setenv(recorder::control_variable, path_of(control_).c_str(), 1);
    put_first("LD_PRELOAD", path_of(recorder_));
    // The recorder must start, to say that there is a sanitizer.
    put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
  }

  Control* control = nullptr;

 private:
  MemoryFile recorder_;
  MemoryFile control_;
};

/// Stops the whole tree, and gives the process with the largest heap, or 0.
pid_t stop_at_once(const Control& control) {
  const std::vector<pid_t> processes = ProcessTree::processes();
  for (const pid_t process : processes) kill(process, SIGSTOP);
  std::pair<int64_t, pid_t> largest;
  for (const pid_t process : processes) {
    char state = 'R';
    for (std::string line; std::strchr("TtZ", state) == nullptr; std::this_thread::yield()) {
      const bool lives =
          !!std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line, '\0');
      state = lives ? line[line.rfind(')') + 2] : 'Z';
    }
    if (state == 'Z' || control.ledgers.at(process) == 0) continue;
    const auto live =
        static_cast<int64_t>(ProcessMemory(process).word_at(control.ledgers.at(process)));
    largest = std::max(largest, {live, process});
  }
  return largest.second;
}

/// The frozen copy of the largest heap, or 0.
pid_t frozen_copy(const Control& control) {
  const auto frozen_bytes = static_cast<int64_t>(control.frozen >> recorder::process_bits);
  const bool has_missed = control.moment == recorder::Moment::peak &&
                          frozen_bytes < control.highest - control.highest / 40 - (16 << 10);
  if (control.highest_process != 0 &&
      (has_missed || !control.has_ended.at(control.highest_process))) {
    throw std::runtime_error(
        fmt::format("{} had the largest heap, but it crashed, was killed, was still running or had "
                    "no memory for a copy; {}",
                    printable(control.highest_name.data()), remedy_for_crash));
  }
  return static_cast<pid_t>(control.frozen % (1 << recorder::process_bits));
}

}  // namespace

Recording record(const ProgramRun& run) {
  using Kind = Moment::Kind;
  const std::string& name = run.command[0];
  refuse_if_static(name);
  const SharedFiles files;
  Control& control = *files.control;
  const bool is_on_request = run.moment.is_request();
  control.moment = is_on_request                   ? recorder::Moment::on_request
                   : run.moment.kind == Kind::exit ? recorder::Moment::exit
                                                   : recorder::Moment::peak;
  ProcessTree tree(run, [&] { files.put_in_environment(); });
  const ProcessTree::Event event = tree.wait();
  if (control.has_sanitizer != 0) {
    throw InputError(
        fmt::format("{}: the program is built with a sanitizer, which has a heap of its own; build "
                    "it without -fsanitize",
                    printable(name)));
  }
  tree.check(event);
  const pid_t process = is_on_request ? stop_at_once(control) : frozen_copy(control);
  if (process == 0) throw static_program(name);
  std::error_code ignored;
  const bool is_child = !std::filesystem::equivalent(find_program(name),
                                                     fmt::format("/proc/{}/exe", process), ignored);
  Recording recording = capture(process, control.ledgers.at(process));
  recording.moment = is_on_request ? "request" : run.moment.kind == Kind::exit ? "exit" : "peak";
  recording.status = is_on_request ? 0 : WEXITSTATUS(tree.status);
  recording.is_child = is_child;
  recording.threads = control.threads.at(is_on_request ? process : control.highest_process);
  if (control.moment == recorder::Moment::peak) recording.peak_bytes = control.highest;
  return recording;
}

}  // namespace locbench::native
