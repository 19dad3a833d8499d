#include "harness/heap/readers/readers.hpp"

#include <fstream>

#include <fmt/format.h>

#include "corpora/input/encoding.hpp"
#include "harness/heap/jvm/capture/java.hpp"
#include "harness/heap/jvm/dump.hpp"
#include "harness/heap/jvm/hprof.hpp"
#include "harness/heap/location_scan.hpp"
#include "harness/heap/managed/catch_heap.hpp"
#include "harness/heap/native/capture/record.hpp"
#include "harness/heap/native/native_heap.hpp"
#include "harness/heap/v8/capture/node.hpp"
#include "harness/heap/v8/snapshot.hpp"

namespace locbench {
namespace {

/// Null for a native program.
const ManagedRuntime* runtime_of(const ProgramRun& run) {
  return runtime_started_by(run.command, {&node::runtime(), &java::runtime()});
}

/// Of the program's own objects that have a kind, that another of their type keeps alive, or that
/// come after thousands of their type.
uint64_t bytes_like_nodes(const Heap& heap, const LocationFinder& finder) {
  constexpr uint32_t many = 4000;
  const DominatorTree& tree = heap.tree();
  uint64_t bytes = 0;
  std::vector<uint32_t> counts(heap.types.size());
  // By type, where the last subtree of one of its objects ends in the preorder.
  std::vector<uint32_t> ends(heap.types.size());
  for (uint32_t place = 0; place < tree.preorder.size(); ++place) {
    const uint32_t node = tree.preorder[place];
    const TypeId type = heap.node_types[node];
    if (!heap.is(node, Type::Kind::record) || heap.types[type].is_library) continue;
    if (++counts[type] > many || finder.rules(type).has_kind || place < ends[type])
      bytes += heap.bytes[node];
    ends[type] = std::max(ends[type], place + tree.extent[node]);
  }
  return bytes;
}

/// Keeps the last heap that it has read, which is usually the one that is chosen.
struct Weigher {
  Weight operator()(const std::filesystem::path& file) {
    heap.reset();
    heap = read_heap(path = file);
    const LocationFinder finder(*heap, shapes);
    const LocationScan scan = scan_locations(*heap, finder);
    const auto bytes = static_cast<uint64_t>(std::max(scan.bytes, scan.freed_bytes));
    return {bytes, static_cast<uint64_t>(scan.items),
            std::max<uint64_t>(scan.tree_bytes, bytes + bytes_like_nodes(*heap, finder))};
  }

  LocationShapes shapes;
  std::filesystem::path path;
  std::unique_ptr<Heap> heap;
};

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

std::unique_ptr<Heap> heap_of(const ProgramRun& run, const LocationShapes& shapes) {
  const ManagedRuntime* runtime = runtime_of(run);
  if (runtime == nullptr) return std::make_unique<native::NativeHeap>(native::record(run));
  Weigher weigher{shapes};
  const CaughtHeap caught = catch_heap(run, *runtime, std::ref(weigher));
  if (weigher.path != caught.weighed_as) {
    weigher.heap.reset();
    return read_heap(caught.file->path());
  }
  weigher.heap->run = RunFacts::from_json(caught.facts);
  return std::move(weigher.heap);
}

std::string write_heap(ProgramRun run, const std::string& path, Outputs& outputs) {
  const ManagedRuntime* runtime = runtime_of(run);
  const Holds holds = runtime != nullptr ? runtime->holds : Holds::recording;
  outputs.add("-o", path, holds);
  run.diverts_output = outputs.has_standard_output();
  if (runtime != nullptr) {
    Weigher weigher;
    const CaughtHeap caught = catch_heap(run, *runtime, std::ref(weigher));
    outputs.write(holds, caught.file->view());
    return caught.description;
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
