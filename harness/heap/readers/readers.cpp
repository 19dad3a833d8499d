#include "harness/heap/readers/readers.hpp"

#include <fstream>

#include <fmt/format.h>

#include "corpora/input/encoding.hpp"
#include "harness/heap/jvm/dump.hpp"
#include "harness/heap/jvm/hprof.hpp"
#include "harness/heap/native/capture/record.hpp"
#include "harness/heap/native/native_heap.hpp"
#include "harness/heap/v8/snapshot.hpp"
#include "harness/runtimes/node_snapshot.hpp"

namespace locbench {
namespace {

bool is_node(const ProgramRun& run) {
  const std::string name = std::filesystem::path(run.command[0]).filename();
  return name.starts_with("node") &&
         (name == "nodejs" || name.find_first_not_of("0123456789.-", 4) == name.npos);
}

}  // namespace

std::unique_ptr<Heap> read_heap(const std::filesystem::path& path) {
  InputFile file(path);
  const std::string_view start = file.peek();
  if (start.starts_with("\177ELF") || start.starts_with("#!")) {
    throw InputError(fmt::format("{0}: this is a program; to run it, write `locbench heap -- {0}`",
                                 printable(path.native())));
  }
  if (start.starts_with(jvm::hprof_mark)) {
    if (std::filesystem::is_regular_file(path)) return std::make_unique<jvm::Dump>(file);
    // A pipe can be read only once.
    const MemoryFile copy;
    std::ofstream stream(copy.path(), std::ios::binary);
    std::copy(std::istreambuf_iterator<char>(&file), {}, std::ostreambuf_iterator<char>(stream));
    stream.close();
    return read_heap(copy.path());
  }
  if (!start.starts_with(native::recording_mark.substr(0, native::recording_mark.size() - 1)))
    return std::make_unique<Snapshot>(file);
  return std::make_unique<native::NativeHeap>(
      native::read_recording(file, file.name(), file.size().value_or(UINT64_MAX)));
}

std::unique_ptr<Heap> heap_of(const ProgramRun& run) {
  if (!is_node(run)) return std::make_unique<native::NativeHeap>(native::record(run));
  const MemoryFile snapshot;
  take_node_snapshot(run, snapshot);
  return read_heap(snapshot.path());
}

std::string write_heap(ProgramRun run, const std::string& path, Outputs& outputs) {
  const Holds holds = is_node(run) ? Holds::snapshot : Holds::recording;
  outputs.add("-o", path, holds);
  run.diverts_output = outputs.has_standard_output();
  if (is_node(run)) {
    const MemoryFile snapshot;
    take_node_snapshot(run, snapshot);
    const std::string_view bytes = snapshot.view();
    outputs.write(holds, bytes);
    return fmt::format("a snapshot of {:.1f} MB", static_cast<double>(bytes.size()) / 1e6);
  }
  native::Recording recording = native::record(run);
  std::string header;
  outputs.write(holds, native::parts_of(recording, header));
  return fmt::format("a recording of {} with {} blocks{}", printable(recording.program),
                     recording.memory.blocks.size(),
                     recording.status != 0
                         ? fmt::format("; the command ended with status {}", recording.status)
                         : "");
}

}  // namespace locbench
