// The agent in Node: an addon that joins PeakWatch to scripts/locbench_probes/snapshot.cjs. Only
// native code can interrupt a script that never pauses, and fork.
#include <array>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <utility>

#include <sys/wait.h>

#include "harness/heap/managed/agent/link.hpp"
#include "harness/heap/managed/agent/peak_watch.hpp"
#include "harness/heap/v8/capture/agent/frozen_copy.hpp"
#include "harness/heap/v8/capture/agent/node_api.hpp"
#include "harness/heap/v8/capture/node.hpp"

namespace locbench::agent {
namespace {

using namespace napi;

/// One for each thread of JavaScript. It is never destroyed, since an interrupt may be pending.
class NodeHeap final : public WatchedHeap {
 public:
  /// `probes` is the script's object with a method for each question about the heap.
  NodeHeap(Env env, Value probes, uint32_t number) : env_(env), number_(number) {
    napi_create_reference(env, probes, 1, &probes_);
    napi_add_env_cleanup_hook(env, [](void* self) { of(self).close(); }, this);
    watch_.emplace(*this, number, 0);
    resume();
    if (control().mode == Mode::request) {
      on_request([this] { interrupt(); });
    } else {
      isolate_->AddGCEpilogueCallback(after_collection, this, v8::every_collection);
    }
  }

  uint64_t allocated_bytes() override { return allocated_; }
  uint64_t used_bytes() override { return number_in(env_, ask("usedBytes")); }
  void collect() override { ask("collect"); }
  void wake_after(uint64_t bytes) override { wake_at_ = allocated_ + bytes; }

  std::vector<Function> stack() override {
    Value list = ask("stack");
    uint32_t count = 0;
    napi_get_array_length(env_, list, &count);
    std::vector<Function> functions;
    for (uint32_t at = 0; at < count; ++at) {
      Value element = nullptr;
      napi_get_element(env_, list, at, &element);
      functions.push_back(number_in(env_, element));
    }
    return functions;
  }

  bool watch(Function function) override { return number_in(env_, ask("watch", function)) > 0; }

  /// V8 is still evaluating the breakpoint's condition, so that is removed later.
  void unwatch(Function function) override {
    unwatched_.push_back(function);
    interrupt();
  }

  int keep(uint32_t copy) override {
    const int process = freeze_copy([&] {
      const std::string path = path_of(copy);
      Value argument = nullptr;
      napi_create_string_utf8(env_, path.data(), path.size(), &argument);
      if (ask("writeSnapshot", argument) != nullptr) note(Verb::written, number_, copy);
    });
    if (process < 0) {
      note(Verb::failed, number_, 0, 0,
           "Node could not fork a copy of itself; free some memory, or give it less input");
    } else if (ask("usedBytes") == nullptr) {
      // This worker is being terminated, so its copy may be unable to run JavaScript too.
      kill(process, SIGKILL);
      waitpid(process, nullptr, 0);
      return -1;
    }
    return process;
  }

  /// The probes are JavaScript too, so they can be interrupted.
  void enter(const std::function<void(PeakWatch&)>& event) {
    if (!is_open_ || std::exchange(is_busy_, true)) return;
    Scope scope = nullptr;
    napi_open_handle_scope(env_, &scope);
    advance_clock();
    event(*watch_);
    if (wake_at_ <= allocated_) watch_->on_allocation(false);
    resume();
    napi_close_handle_scope(env_, scope);
    is_busy_ = false;
  }

  void on_idle() {
    enter([](PeakWatch& watch) {
      if (control().is_requested) watch.finish(Occasion::request);
      if (control().mode != Mode::request) watch.on_idle();
    });
  }

  void on_open(std::string_view path) {
    if (is_busy_ || path.find("/node_modules/") != path.npos) return;
    has_input_ = true;
    interrupt();
  }

  static uint64_t number_in(Env env, Value value) {
    double number = 0;
    napi_get_value_double(env, value, &number);
    return static_cast<uint64_t>(number);
  }

 private:
  static NodeHeap& of(void* self) { return *static_cast<NodeHeap*>(self); }

  void advance_clock() {
    constexpr uint64_t young_bytes = uint64_t{node::young_megabytes} << 20;
    const uint64_t room = number_in(env_, ask("youngRoom"));
    const uint32_t collections = std::exchange(collections_, 0);
    has_collected_ |= collections > 0;
    allocated_ +=
        collections > 0 ? room_ + (collections - 1) * young_bytes : room_ - std::min(room_, room);
  }

  /// Only a collection gives the agent its turn, so garbage fills all of the young generation that
  /// the program isn't to use. What the agent allocates is not on the clock.
  void resume() {
    const uint64_t most = wake_at_ > allocated_ ? wake_at_ - allocated_ : UINT32_MAX;
    room_ = number_in(env_, ask("youngRoom", most));
  }

  /// No JavaScript may run here.
  static void after_collection(v8::Isolate*, v8::GCType, v8::GCCallbackFlags, void* self) {
    if (of(self).is_busy_) return;
    ++of(self).collections_;
    of(self).interrupt();
  }

  void interrupt() {
    const std::scoped_lock lock(closing_);
    if (!is_open_) return;
    isolate_->RequestInterrupt([](v8::Isolate*, void* self) { of(self).on_interrupt(); }, this);
  }

  void on_interrupt() {
    enter([&](PeakWatch& watch) {
      if (control().is_requested) return watch.finish(Occasion::request);
      for (const Function function : std::exchange(unwatched_, {})) ask("unwatch", function);
      if (std::exchange(has_collected_, false)) watch.on_allocation(true);
      if (std::exchange(has_input_, false)) watch.on_input();
    });
  }

  void close() {
    const std::scoped_lock lock(closing_);
    is_open_ = false;
    if (control().mode != Mode::request) isolate_->RemoveGCEpilogueCallback(after_collection, this);
  }

  /// Null if it throws, as it does when the stack is nearly full.
  Value ask(const char* name, Value argument = nullptr) {
    Value probes = nullptr;
    Value method = nullptr;
    Value result = nullptr;
    napi_get_reference_value(env_, probes_, &probes);
    napi_get_named_property(env_, probes, name, &method);
    if (napi_call_function(env_, probes, method, argument != nullptr ? 1 : 0, &argument, &result) ==
        0)
      return result;
    napi_get_and_clear_last_exception(env_, &result);
    return nullptr;
  }

  Value ask(const char* name, uint64_t number) {
    Value argument = nullptr;
    napi_create_double(env_, static_cast<double>(number), &argument);
    return ask(name, argument);
  }

  Env env_;
  uint32_t number_;
  v8::Isolate* isolate_ = v8::Isolate::GetCurrent();
  Reference probes_ = nullptr;
  std::mutex closing_;
  bool is_open_ = true;
  bool is_busy_ = false;
  bool has_input_ = false;
  bool has_collected_ = false;
  /// Since the program was last resumed, with so many bytes free in the young generation.
  uint32_t collections_ = 0;
  uint64_t room_ = 0;
  uint64_t allocated_ = 0;
  uint64_t wake_at_ = UINT64_MAX;
  std::vector<Function> unwatched_;
  std::optional<PeakWatch> watch_;
};

thread_local NodeHeap* own_heap = nullptr;
thread_local uint32_t own_number = 0;

/// A call from the script.
struct Arguments {
  Arguments(Env env, CallInfo info) : env(env) {
    size_t count = values.size();
    napi_get_cb_info(env, info, &count, values.data(), nullptr, nullptr);
  }

  uint64_t number(size_t at) const { return NodeHeap::number_in(env, values.at(at)); }

  std::string text(size_t at) const {
    size_t length = 0;
    napi_get_value_string_utf8(env, values.at(at), nullptr, 0, &length);
    std::string text(length, '\0');
    napi_get_value_string_utf8(env, values.at(at), text.data(), length + 1, &length);
    return text;
  }

  Env env;
  std::array<Value, 3> values{};
};

void start(const Arguments& given) {
  own_number = start_heap(given.number(1) != 0, given.text(2));
  own_heap = new NodeHeap(given.env, given.values[0], own_number);
  if (control().mode != Mode::request)
    on_open = [](std::string_view path) { own_heap->on_open(path); };
}

void returning(const Arguments& given) {
  own_heap->enter([&](PeakWatch& watch) { watch.on_return(given.number(0)); });
}

void idle(const Arguments&) { own_heap->on_idle(); }

void exiting(const Arguments&) {
  if (control().mode != Mode::request)
    own_heap->enter([](PeakWatch& watch) { watch.finish(Occasion::exit); });
}

template <Verb verb>
void noted(const Arguments& given) {
  note(verb, own_number, 0, 0, given.text(0));
}

template <void (*function)(const Arguments&)>
void define(Env env, Value exports, std::string_view name) {
  const auto call = [](Env env, CallInfo info) -> Value {
    function({env, info});
    return nullptr;
  };
  Value value = nullptr;
  napi_create_function(env, name.data(), name.size(), call, nullptr, &value);
  napi_set_named_property(env, exports, std::string(name).c_str(), value);
}

/// glibc gives a constructor the arguments of `main`.
[[gnu::constructor]] void start_node(int, char** arguments) {
  const char* script = std::getenv(node::script_variable);
  if (napi_call_function == nullptr || script == nullptr || !node::is_program(program_name()) ||
      !connect(node::name))
    return;
  // The script removes these from `process.execArgv`, up to its own name.
  restart_with(
      {// See `freeze_copy`.
       "--single-threaded", "--v8-pool-size=1",
       // A breakpoint that is set as baseline code enters its function crashes Node 18.
       "--no-sparkplug",
       // All objects pass through a small young generation, whose collections are the clock.
       "--no-allocation-site-pretenuring",
       "--max-semi-space-size=" + std::to_string(node::young_megabytes), "--require", script},
      arguments);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] Value napi_register_module_v1(Env env, Value exports) {
  if (!connect(node::name)) return exports;
  define<start>(env, exports, "start");
  define<returning>(env, exports, "returning");
  define<idle>(env, exports, "idle");
  define<exiting>(env, exports, "exiting");
  define<noted<Verb::loaded>>(env, exports, "loaded");
  define<noted<Verb::spawned>>(env, exports, "spawned");
  define<noted<Verb::threw>>(env, exports, "threw");
  return exports;
}

}  // namespace locbench::agent
