// The stack above an allocation. The C runtime's unwinder takes microseconds, so it only teaches a
// table the size of the frame at each return address, and later walks read the stack directly.
#include <optional>

#include <pthread.h>
#include <unwind.h>

#include "harness/heap/native/recorder/state.hpp"

// The linker's names for the ends of this library.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("hidden")]] char __ehdr_start, __etext;

namespace locbench::recorder {
namespace {

/// Only there does a return address always lie right below its frame's top.
#ifdef __x86_64__
constexpr bool can_walk = true;
#else
constexpr bool can_walk = false;
#endif

constexpr int size_bits = 16;
constexpr uint64_t size_mask = (1 << size_bits) - 1;
/// A walk ends at the outermost frame, at a huge one, and at one whose size varies.
constexpr uint64_t ends_the_walk = 0;
constexpr uint32_t frame_slots = 1 << 16;
constexpr uint32_t buckets = 1 << 15;

/// A return address, above its frame's size in words. A later one may take its slot.
uint64_t* frame_sizes;
uint32_t* stack_buckets;
uint32_t* recent_stacks;
[[gnu::tls_model("initial-exec")]] thread_local uint64_t stack_low;
[[gnu::tls_model("initial-exec")]] thread_local uint64_t stack_high;

uint64_t mixed(uint64_t number) { return number * 0x9E3779B97F4A7C15 >> 32; }

/// The slot that has the address, or else the one for it.
[[gnu::always_inline]] inline std::atomic_ref<uint64_t> slot_of(uint64_t address) {
  constexpr int tries = 4;
  uint32_t at = mixed(address) % frame_slots;
  for (int tried = 1; tried < tries; ++tried, at = (at + 1) % frame_slots) {
    const uint64_t own = shared(frame_sizes[at]).load(relaxed);
    if (own == 0 || own >> size_bits == address) break;
  }
  return shared(frame_sizes[at]);
}

bool is_own(uint64_t address) {
  return address >= reinterpret_cast<uint64_t>(&__ehdr_start) &&
         address < reinterpret_cast<uint64_t>(&__etext);
}

uint64_t return_address_below(uint64_t top) {
  return reinterpret_cast<const uint64_t*>(top)[-1];  // NOLINT(performance-no-int-to-ptr)
}

struct Walk {
  /// Adds the frame that it is at, and says whether there is room for more.
  bool add() {
    if (is_own(at.address)) return true;
    if (stack.depth == 0) first = at.stack;
    if ((at.stack - first) / sizeof(void*) > UINT16_MAX) return false;
    stack.frames[stack.depth] = at.address;
    stack.places[stack.depth] = (at.stack - first) / sizeof(void*);
    stack.hash = (stack.hash ^ at.address) * 0x2545F4914F6CDD1D;
    return ++stack.depth < stack.frames.size();
  }

  /// Goes up one frame by the table. Nothing if the table lacks it, and false at the end.
  std::optional<bool> step() {
    const uint64_t entry = slot_of(at.address).load(relaxed);
    const uint64_t top = at.stack + (entry & size_mask) * sizeof(void*);
    if (entry >> size_bits != at.address || top > stack_high) return std::nullopt;
    at = {return_address_below(top), top};
    return (entry & size_mask) != ends_the_walk;
  }

  /// A return address, and the bottom of its frame.
  Caller at;
  uint64_t first = 0;
  Stack stack{};
};

void learn(Caller frame, uint64_t top) {
  const uint64_t words = (top - frame.stack) / sizeof(void*);
  const uint64_t entry = frame.address << size_bits | (words <= size_mask ? words : ends_the_walk);
  const auto slot = slot_of(frame.address);
  const uint64_t old = slot.load(relaxed);
  slot.store(old >> size_bits != frame.address || old == entry ? entry : entry & ~size_mask,
             relaxed);
}

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* state) {
  Walk& walk = *static_cast<Walk*>(state);
  const Caller frame{_Unwind_GetIP(context), _Unwind_GetCFA(context)};
  // The first frames are the recorder's own.
  if (frame.stack <= walk.at.stack && frame.stack + (1 << 16) > walk.at.stack)
    return _URC_NO_REASON;
  learn(walk.at, frame.address != 0 ? frame.stack : walk.at.stack);
  walk.at = frame;
  if (frame.address != 0 && walk.add()) return _URC_NO_REASON;
  walk.at = {};
  return _URC_END_OF_STACK;
}

[[gnu::noinline]] Stack unwound(Caller caller) {
  const int error = errno;
  if (pthread_attr_t own; stack_high == 0 && pthread_getattr_np(pthread_self(), &own) == 0) {
    void* low = nullptr;
    size_t bytes = 0;
    pthread_attr_getstack(&own, &low, &bytes);
    pthread_attr_destroy(&own);
    stack_low = reinterpret_cast<uint64_t>(low);
    stack_high = stack_low + bytes;
  }
  Walk walk{caller};
  walk.add();
  _Unwind_Backtrace(add_frame, &walk);
  if (walk.at.address != 0) learn(walk.at, walk.at.stack);
  errno = error;
  return walk.stack;
}

[[gnu::noinline]] Stack walked(Caller hook, Caller from) {
  Walk walk{from};
  while (walk.add()) {
    const std::optional<bool> goes_on = walk.step();
    if (!goes_on) return unwound(hook);
    if (!*goes_on) break;
  }
  return walk.stack;
}

uint32_t number_of(Stack wanted) {
  const auto bucket = shared(stack_buckets[mixed(wanted.hash) % buckets]);
  wanted.next_in_bucket = bucket.load(std::memory_order_acquire);
  for (uint32_t at = wanted.next_in_bucket; at != 0; at = ledger.stacks[at].next_in_bucket) {
    if (ledger.stacks[at].hash == wanted.hash) return at;
  }
  if (shared(ledger.stack_count).load(relaxed) >= most_stacks / 2) return unknown_stack;
  const uint32_t fresh = shared(ledger.stack_count).fetch_add(1, relaxed);
  do {
    ledger.stacks[fresh] = wanted;
  } while (!bucket.compare_exchange_weak(wanted.next_in_bucket, fresh, std::memory_order_release));
  return fresh;
}

/// Unlike the steps of a walk, these loads don't wait for each other.
bool is_above(const Stack& stack, Caller from) {
  if (stack.depth == 0 || from.stack + stack.places[stack.depth - 1] * sizeof(void*) > stack_high)
    return false;
  uint64_t difference = 0;
  for (uint32_t at = 0; at < stack.depth; ++at)
    difference |=
        stack.frames[at] ^ return_address_below(from.stack + stack.places[at] * sizeof(void*));
  return difference == 0;
}

}  // namespace

void make_stack_tables() {
  ledger.stacks = zeros<Stack>(most_stacks * sizeof(Stack));
  ledger.stack_count = unknown_stack + 1;
  frame_sizes = zeros<uint64_t>(frame_slots * sizeof(uint64_t));
  stack_buckets = zeros<uint32_t>(buckets * sizeof(uint32_t));
  recent_stacks = zeros<uint32_t>(buckets * sizeof(uint32_t));
}

uint32_t stack_above(Caller caller) {
  // Before the C library has started, it can't say where the stack ends. A coroutine's has no known
  // end.
  if (control == nullptr) return number_of({{caller.address}, {}, caller.address, 1});
  if (!can_walk || caller.stack < stack_low || caller.stack >= stack_high)
    return number_of(unwound(caller));
  Walk walk{caller};
  while (is_own(walk.at.address)) {
    if (walk.step() != true) return number_of(unwound(caller));
  }
  // The same call at the same depth mostly has one of the last two stacks that it had.
  uint32_t* const recent =
      &recent_stacks[mixed(walk.at.address * 31 + walk.at.stack) % buckets & ~1U];
  const uint32_t last = shared(recent[0]).load(std::memory_order_acquire);
  if (is_above(ledger.stacks[last], walk.at)) return last;
  const uint32_t earlier = shared(recent[1]).load(std::memory_order_acquire);
  if (is_above(ledger.stacks[earlier], walk.at)) return earlier;
  const uint32_t number = number_of(walked(caller, walk.at));
  // One that was cut short would pass for all that start as it does.
  if (ledger.stacks[number].depth == 1) return number;
  shared(recent[1]).store(last, std::memory_order_release);
  shared(recent[0]).store(number, std::memory_order_release);
  return number;
}

}  // namespace locbench::recorder
