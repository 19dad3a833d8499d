// The few functions of JNI and JVMTI that the agent calls, so that building needs no JDK. Both
// interfaces are tables of functions, whose positions their specifications fix.
#pragma once

#include <cstddef>
#include <cstdint>

namespace locbench::jvm_api {

using Object = struct OpaqueObject*;
using Method = struct OpaqueMethod*;

/// `Entry` lists the positions in the table, from 0.
template <typename Entry>
struct Interface {
  /// Each argument must have exactly the type of its parameter.
  template <typename Result = int32_t, typename... Arguments>
  Result call(Entry entry, Arguments... arguments) {
    using Signature = Result (*)(Interface*, Arguments...);
    return reinterpret_cast<Signature>(table[static_cast<size_t>(entry)])(this, arguments...);
  }

  void* const* table;
};

enum class Vm : uint8_t { detach_thread = 5, get_env = 6, attach_as_daemon = 7 };

enum class Jni : uint8_t {
  find_class = 6,
  exception_occurred = 15,
  exception_clear = 17,
  push_local_frame = 19,
  pop_local_frame = 20,
  get_method = 33,
  get_static_method = 113,
  new_string = 167
};

/// The specification counts these from 1. Each gives 0 for success.
enum class Ti : uint8_t {
  set_event_mode = 2 - 1,
  set_breakpoint = 38 - 1,
  clear_breakpoint = 39 - 1,
  deallocate = 47 - 1,
  get_class_methods = 52 - 1,
  get_class_loader = 57 - 1,
  get_method_name = 64 - 1,
  get_declaring_class = 65 - 1,
  get_bytecodes = 75 - 1,
  get_all_stacks = 100 - 1,
  force_collection = 108 - 1,
  set_event_callbacks = 122 - 1,
  get_system_property = 131 - 1,
  add_capabilities = 142 - 1,
  set_sampling_interval = 156 - 1
};

using JavaVm = Interface<Vm>;
using JniEnv = Interface<Jni>;
using ToolEnv = Interface<Ti>;

inline constexpr int32_t tool_version_11 = 0x300B0000;

/// Their callbacks lie in the same order.
enum Event : int32_t {
  vm_init = 50,
  breakpoint = 62,
  collection_finish = 82,
  sampled_allocation = 86,
  first_event = vm_init,
  event_count = sampled_allocation - first_event + 1
};

/// Bits, in a set of 128.
enum Capability : uint8_t {
  can_get_bytecodes = 3,
  can_access_locals = 14,
  can_set_breakpoints = 19,
  can_see_collections = 31,
  can_sample_allocations = 43
};

struct Frame {
  Method method;
  int64_t location;
};

struct Stack {
  Object thread;
  int32_t state;
  /// The innermost first.
  Frame* frames;
  int32_t count;
};

}  // namespace locbench::jvm_api
