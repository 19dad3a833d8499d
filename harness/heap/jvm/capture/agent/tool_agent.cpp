// The agent in HotSpot: it joins PeakWatch to JVMTI. It has no Java code, so it adds next to
// nothing to the heap.
#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include <dlfcn.h>
#include <unistd.h>

#include "harness/heap/jvm/capture/agent/bytecode.hpp"
#include "harness/heap/jvm/capture/agent/jvm_api.hpp"
#include "harness/heap/jvm/capture/java.hpp"
#include "harness/heap/managed/agent/link.hpp"
#include "harness/heap/managed/agent/peak_watch.hpp"

/// Only the JDK's launchers, such as `java` and `javac`, have it.
extern "C" [[gnu::weak, gnu::visibility("default")]] void JLI_Launch();

namespace locbench::agent {
namespace {

using namespace jvm_api;

/// The mean number of bytes between two events lies between these.
constexpr int32_t least_interval = 2 << 10;
constexpr int32_t most_interval = 64 << 10;
/// In collections.
constexpr uint32_t dump_cost = 3;
constexpr int32_t deepest_stack = 2048;

JavaVm* vm = nullptr;
ToolEnv* tool = nullptr;
std::atomic<uint64_t> allocated = 0;
std::atomic<int32_t> sampling_interval = least_interval;
std::atomic<bool> has_collected = false;
/// Set while this thread is inside the agent, whose own allocations are events too.
thread_local JniEnv* jni = nullptr;
thread_local bool is_main_thread = false;

std::string property(const char* name) {
  char* value = nullptr;
  if (tool->call(Ti::get_system_property, name, &value) != 0) return "";
  std::string text = value;
  tool->call(Ti::deallocate, value);
  return text;
}

class JavaHeap final : public WatchedHeap {
 public:
  explicit JavaHeap(uint32_t number) : number_(number) {
    // Its function is called directly, which loads no class and works with any set of modules.
    const std::string path = property("java.home") + "/lib/libmanagement_ext.so";
    void* library = dlopen(path.c_str(), RTLD_LAZY);
    const auto find = [&]<typename Pointer>(Pointer& function, const char* name) {
      function = reinterpret_cast<Pointer>(library != nullptr ? dlsym(library, name) : nullptr);
      return function != nullptr;
    };
    int32_t (*load)(JavaVm*, void*) = nullptr;
    is_usable = find(total_bytes_, "JVM_TotalMemory") && find(free_bytes_, "JVM_FreeMemory") &&
                find(dump_, "Java_com_sun_management_internal_HotSpotDiagnostic_dumpHeap0") &&
                find(load, "JNI_OnLoad") && load(vm, nullptr) > 0;
  }

  uint64_t allocated_bytes() override { return allocated; }
  uint64_t used_bytes() override { return std::max<int64_t>(0, total_bytes_() - free_bytes_()); }

  void collect() override {
    tool->call(Ti::force_collection);
    has_collected = false;
  }

  /// The gaps are random, so their mean is well below `bytes`.
  void wake_after(uint64_t bytes) override {
    sampling_interval =
        static_cast<int32_t>(std::clamp<uint64_t>(bytes / 4, least_interval, most_interval));
    tool->call(Ti::set_sampling_interval, sampling_interval.load());
  }

  /// Of all threads, since the one that holds the trees may wait for those that make them.
  std::vector<Function> stack() override {
    Stack* stacks = nullptr;
    int32_t count = 0;
    std::vector<Function> methods;
    if (tool->call(Ti::get_all_stacks, deepest_stack, &stacks, &count) != 0) return methods;
    for (const Stack& one : std::span(stacks, count)) {
      for (int32_t at = one.count; at-- > 0;)
        methods.push_back(reinterpret_cast<Function>(one.frames[at].method));
    }
    tool->call(Ti::deallocate, stacks);
    return methods;
  }

  bool watch(Function function) override {
    Object owner = nullptr;
    Object loader = nullptr;
    tool->call(Ti::get_declaring_class, method_of(function), &owner);
    tool->call(Ti::get_class_loader, owner, &loader);
    return loader != nullptr && at_returns(Ti::set_breakpoint, function);
  }

  void unwatch(Function function) override { at_returns(Ti::clear_breakpoint, function); }

  int keep(uint32_t copy) override {
    const std::string path = path_of(copy);
    auto* name = jni->call<Object>(Jni::new_string, path.c_str());
    if (name != nullptr) dump_(jni, nullptr, name, /*only_live=*/1);
    if (jni->call<Object>(Jni::exception_occurred) == nullptr) return 0;
    jni->call<void>(Jni::exception_clear);
    note(Verb::failed, number_, 0, 0,
         "the JVM could not write its heap; set TMPDIR to a folder with more room");
    return -1;
  }

  bool is_usable = false;

 private:
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer.
  static Method method_of(Function function) { return reinterpret_cast<Method>(function); }

  static bool at_returns(Ti action, Function function) {
    int32_t size = 0;
    uint8_t* code = nullptr;
    if (tool->call(Ti::get_bytecodes, method_of(function), &size, &code) != 0) return false;
    const std::vector<int64_t> offsets = returns_in({code, static_cast<size_t>(size)});
    tool->call(Ti::deallocate, code);
    for (const int64_t offset : offsets) tool->call(action, method_of(function), offset);
    return !offsets.empty();
  }

  uint32_t number_;
  int64_t (*total_bytes_)() = nullptr;
  int64_t (*free_bytes_)() = nullptr;
  void (*dump_)(JniEnv*, Object, Object path, uint8_t only_live) = nullptr;
};

std::mutex turn;
uint32_t heap_number = 0;
/// Never destroyed, since threads still run as the process ends.
PeakWatch* peak_watch = nullptr;
/// Every way to end passes one of these.
Method run_hooks = nullptr;
Method halt = nullptr;
Method dispatch_uncaught = nullptr;

/// Other threads wait their turn, so that the heap can't grow far while it is being measured.
template <typename Event>
void enter(JniEnv* env, Event event) {
  if (jni != nullptr) return;
  const std::scoped_lock lock(turn);
  jni = env;
  // What the agent refers to must not stay alive.
  jni->call(Jni::push_local_frame, int32_t{256});
  event();
  jni->call<Object>(Jni::pop_local_frame, Object{});
  jni = nullptr;
}

void enable(Event event) {
  using SetMode = int32_t (*)(ToolEnv*, int32_t is_on, Event, Object thread, ...);
  reinterpret_cast<SetMode>(tool->table[static_cast<size_t>(Ti::set_event_mode)])(tool, 1, event,
                                                                                  nullptr);
}

Method break_at_entry(const char* owner, Jni kind, const char* name, const char* signature) {
  auto* method =
      jni->call<Method>(kind, jni->call<Object>(Jni::find_class, owner), name, signature);
  jni->call<void>(Jni::exception_clear);
  tool->call(Ti::set_breakpoint, method, int64_t{0});
  return method;
}

void answer_request() {
  JniEnv* env = nullptr;
  if (vm->call(Vm::attach_as_daemon, &env, static_cast<void*>(nullptr)) != 0) return;
  enter(env, [] { peak_watch->finish(Occasion::request); });
  vm->call(Vm::detach_thread);
}

void start_watch(const std::string& program) {
  heap_number = start_heap(false, "java " + program);
  note(Verb::loaded, heap_number, 0, 0, property("java.home") + "/");
  static auto* const heap = new JavaHeap(heap_number);
  if (!heap->is_usable) {
    return note(Verb::failed, heap_number, 0, 0,
                "this Java can't dump its heap; use HotSpot with the module jdk.management");
  }
  allocated = 0;
  peak_watch = new PeakWatch(*heap, heap_number, dump_cost);
  if (control().mode == Mode::request) return on_request(answer_request);
  run_hooks = break_at_entry("java/lang/Shutdown", Jni::get_static_method, "runHooks", "()V");
  halt = break_at_entry("java/lang/Shutdown", Jni::get_static_method, "halt", "(I)V");
  dispatch_uncaught = break_at_entry("java/lang/Thread", Jni::get_method,
                                     "dispatchUncaughtException", "(Ljava/lang/Throwable;)V");
  enable(collection_finish);
}

/// The main class and its first argument.
std::array<std::string, 2> command_words() {
  const std::string command = property("sun.java.command") + "  ";
  const size_t second = command.find(' ') + 1;
  return {command.substr(0, second - 1),
          command.substr(second, command.find(' ', second) - second)};
}

/// `java App.java` first compiles the program, and javac's trees are not the program's. False for
/// any other main class.
bool break_after_compiling(std::string main_class) {
  if (!main_class.starts_with("jdk.compiler/com.sun.tools.javac.launcher.")) return false;
  main_class.erase(0, main_class.find('/') + 1);
  std::ranges::replace(main_class, '.', '/');
  auto* launcher = jni->call<Object>(Jni::find_class, main_class.c_str());
  jni->call<void>(Jni::exception_clear);
  int32_t count = 0;
  Method* methods = nullptr;
  if (tool->call(Ti::get_class_methods, launcher, &count, &methods) != 0) return false;
  bool is_set = false;
  // Its parameters differ between releases.
  for (Method method : std::span(methods, count)) {
    char* name = nullptr;
    char** const unwanted = nullptr;
    if (tool->call(Ti::get_method_name, method, &name, unwanted, unwanted) != 0) continue;
    if (std::string_view(name) == "execute")
      is_set |= tool->call(Ti::set_breakpoint, method, int64_t{0}) == 0;
    tool->call(Ti::deallocate, name);
  }
  tool->call(Ti::deallocate, methods);
  return is_set;
}

void on_start(ToolEnv*, JniEnv* env, Object) {
  is_main_thread = true;
  enter(env, [] {
    const std::string main_class = command_words()[0];
    if (!break_after_compiling(main_class)) start_watch(main_class);
    enable(breakpoint);
  });
}

void on_breakpoint(ToolEnv*, JniEnv* env, Object, Method method, int64_t) {
  enter(env, [&] {
    if (peak_watch == nullptr) {
      start_watch(command_words()[1]);
    } else if (method == run_hooks || method == halt) {
      peak_watch->finish(Occasion::exit);
    } else if (method != dispatch_uncaught) {
      peak_watch->on_return(reinterpret_cast<Function>(method));
    } else if (is_main_thread) {
      note(Verb::threw, heap_number);
    }
  });
}

void on_collection(ToolEnv*) { has_collected = true; }

void on_allocation(ToolEnv*, JniEnv* env, Object, Object, Object, int64_t bytes) {
  allocated += std::max<int64_t>(bytes, sampling_interval);
  enter(env, [] {
    if (peak_watch != nullptr) peak_watch->on_allocation(has_collected.exchange(false));
  });
}

/// glibc gives a constructor the arguments of `main`.
[[gnu::constructor]] void start_java(int, char** arguments) {
  if (JLI_Launch == nullptr || !connect(java::name)) return;
  const std::string prefix = program_name() == "java" ? "" : "-J";
  // Without the second, a full collection leaves some dead objects in the count of used bytes.
  restart_with({prefix + "-agentpath:" + own_library(), prefix + "-XX:MarkSweepDeadRatio=0"},
               arguments);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] int32_t Agent_OnLoad(JavaVm* loading, char*, void*) {
  // A JVM that copies its options to another may give the agent twice.
  if (!connect(java::name) || std::exchange(vm, loading) != nullptr) return 0;
  std::array<uint64_t, 2> capabilities{};
  // With access to locals, compiled code keeps a variable alive as long as the interpreter would.
  for (const Capability bit : {can_get_bytecodes, can_access_locals, can_set_breakpoints,
                               can_see_collections, can_sample_allocations})
    capabilities[0] |= uint64_t{1} << bit;
  if (vm->call(Vm::get_env, &tool, tool_version_11) != 0 ||
      tool->call(Ti::add_capabilities, capabilities.data()) != 0) {
    note(Verb::failed, 0, 0, 0,
         "this JVM refuses locbench's agent; use HotSpot 17 or later, without a debugger");
    return -1;
  }
  std::array<void*, event_count> callbacks{};
  callbacks[vm_init - first_event] = reinterpret_cast<void*>(on_start);
  callbacks[breakpoint - first_event] = reinterpret_cast<void*>(on_breakpoint);
  callbacks[collection_finish - first_event] = reinterpret_cast<void*>(on_collection);
  callbacks[sampled_allocation - first_event] = reinterpret_cast<void*>(on_allocation);
  tool->call(Ti::set_event_callbacks, callbacks.data(), int32_t{sizeof callbacks});
  enable(vm_init);
  if (control().mode == Mode::request) return 0;
  tool->call(Ti::set_sampling_interval, least_interval);
  enable(sampled_allocation);
  return 0;
}

}  // namespace locbench::agent
