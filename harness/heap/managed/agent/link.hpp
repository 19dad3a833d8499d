// An agent's link to locbench, from inside the user's process.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/heap/managed/agent/protocol.hpp"

namespace locbench::agent {

/// Whether locbench wants the heaps of this runtime. All below needs that.
bool connect(std::string_view runtime);

Control& control();

/// The path of a copy's file.
std::string path_of(uint32_t copy);

/// The path by which this library was loaded.
std::string own_library();

/// The file name of this process's program, without its folder.
std::string program_name();

void note(Verb verb, uint32_t heap, uint64_t first = 0, uint64_t second = 0,
          std::string_view text = "");

/// Gives the number of a new heap. From then on, the files that the process opens are noted.
uint32_t start_heap(bool is_worker, std::string_view owner);

/// Starts the program again with `options` before its own, unless it has them. A runtime reads
/// them only as it starts, and they can't all be given through the environment.
void restart_with(const std::vector<std::string>& options, char** arguments);

/// Calls `answer` on a thread of its own, when locbench asks for the heap.
void on_request(std::function<void()> answer);

/// If set, it is told of each file that this thread opens for reading.
extern thread_local void (*on_open)(std::string_view path);

}  // namespace locbench::agent
