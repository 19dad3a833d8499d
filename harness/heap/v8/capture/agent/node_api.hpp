// The few functions of Node-API and V8 that the agent calls, so that building needs no Node.
// They are weak: in any other process they are null.
#pragma once

#include <cstddef>
#include <cstdint>

namespace v8 {

enum GCType : int { every_collection = 31 };
enum GCCallbackFlags : int {};

class [[gnu::visibility("default")]] Isolate {
 public:
  using AfterCollection = void (*)(Isolate*, GCType, GCCallbackFlags, void*);

  [[gnu::weak]] static Isolate* GetCurrent();
  [[gnu::weak]] void AddGCEpilogueCallback(AfterCollection, void* data, GCType);
  [[gnu::weak]] void RemoveGCEpilogueCallback(AfterCollection, void* data);
  /// The callback runs on the isolate's thread, soon after that next runs JavaScript.
  [[gnu::weak]] void RequestInterrupt(void (*)(Isolate*, void*), void* data);
};

}  // namespace v8

namespace locbench::napi {

using Env = struct OpaqueEnv*;
using Value = struct OpaqueValue*;
using Reference = struct OpaqueReference*;
using Scope = struct OpaqueScope*;
using CallInfo = struct OpaqueCallInfo*;

// Each gives 0 for success.
#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] int napi_add_env_cleanup_hook(Env, void (*)(void*), void* data);
[[gnu::weak]] int napi_call_function(Env, Value self, Value function, size_t count, const Value*,
                                     Value* result);
[[gnu::weak]] int napi_close_handle_scope(Env, Scope);
[[gnu::weak]] int napi_create_double(Env, double, Value*);
[[gnu::weak]] int napi_create_function(Env, const char* name, size_t, Value (*)(Env, CallInfo),
                                       void* data, Value*);
[[gnu::weak]] int napi_create_reference(Env, Value, uint32_t count, Reference*);
[[gnu::weak]] int napi_create_string_utf8(Env, const char*, size_t, Value*);
[[gnu::weak]] int napi_get_and_clear_last_exception(Env, Value*);
[[gnu::weak]] int napi_get_array_length(Env, Value, uint32_t*);
[[gnu::weak]] int napi_get_cb_info(Env, CallInfo, size_t* count, Value* arguments, Value* self,
                                   void** data);
[[gnu::weak]] int napi_get_element(Env, Value, uint32_t index, Value*);
[[gnu::weak]] int napi_get_named_property(Env, Value, const char* name, Value*);
[[gnu::weak]] int napi_get_reference_value(Env, Reference, Value*);
[[gnu::weak]] int napi_get_value_double(Env, Value, double*);
[[gnu::weak]] int napi_get_value_string_utf8(Env, Value, char*, size_t room, size_t* length);
[[gnu::weak]] int napi_open_handle_scope(Env, Scope*);
[[gnu::weak]] int napi_set_named_property(Env, Value, const char* name, Value);
}
#pragma GCC visibility pop

}  // namespace locbench::napi
