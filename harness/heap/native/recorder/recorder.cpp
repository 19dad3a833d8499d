#include <algorithm>
#include <csignal>
#include <cstring>
#include <utility>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/advice/allocators.hpp"
#include "harness/heap/native/recorder/state.hpp"

namespace locbench::recorder {
namespace {

constexpr int highest_address_bit = 48;
/// A larger mapping may be mostly reserve, and counts by the pages that it has used.
constexpr uint64_t small_mapping = 1 << 20;

/// A copy is frozen once the heap falls by one part in so many from its peak, if it has grown by as
/// much since the last. Together, that keeps the last copy within 2% of the peak.
constexpr int64_t parts = 105;
constexpr uint32_t most_held = 1 << 22;
constexpr int64_t least_growth = 8 << 10;

/// A thread that allocates less, such as one that only waits for another, doesn't move the peak.
constexpr uint64_t least_thread_bytes = 64 << 10;

[[gnu::tls_model("initial-exec")]] thread_local uint64_t thread_bytes;
uint64_t mapping_room;
Leaf** leaves;
/// Near the peak, blocks that are freed in a row wait here until the next allocation. So a copy
/// still has them, and the allocator gets the same calls in the same order.
void** held;
uint32_t held_count;
int64_t held_bytes;
int64_t page_bytes;
/// Allocations, now and when a copy was last frozen or the mappings were last counted.
int64_t calls;
int64_t calls_at_copy;
int64_t calls_to_recount = INT64_MAX;
/// This process's last two copies, which it must wait for once they are killed.
std::array<pid_t, 2> copies;

void register_process() {
  own_process = getpid();
  copies = {};
  is_locked = false;
  control->ledgers[own_process] = reinterpret_cast<uint64_t>(&ledger);
  control->has_ended[own_process] = false;
  control->threads[own_process] = 0;
  thread_bytes = 0;
}

void count_for_thread(uint64_t bytes) {
  if (thread_bytes >= least_thread_bytes) return;
  thread_bytes += bytes;
  if (thread_bytes >= least_thread_bytes && control != nullptr)
    shared(control->threads[own_process]).fetch_add(1, relaxed);
}

Allocator next_allocator() {
  Dl_info of_malloc{};
  const auto is_beside_malloc = [&](const char* name) {
    Dl_info other{};
    void* const symbol = dlsym(RTLD_NEXT, name);
    return symbol != nullptr && dladdr(symbol, &other) != 0 &&
           other.dli_fbase == of_malloc.dli_fbase;
  };
  dladdr(dlsym(RTLD_NEXT, "malloc"), &of_malloc);
  return is_beside_malloc("gnu_get_libc_version") ? Allocator::glibc
         : is_beside_malloc("mallctl")            ? Allocator::jemalloc
                                                  : Allocator::other;
}

/// The first allocation comes before any second thread.
[[gnu::noinline]] void make_tables() {
  page_bytes = getpagesize();
  ledger.allocator = next_allocator();
  ledger.granule_bits = ledger.allocator == Allocator::glibc ? 5 : 3;
  make_stack_tables();
  held = zeros<void*>(most_held * sizeof(void*));
  leaves = zeros<Leaf*>(sizeof(void*) << (highest_address_bit - Leaf::address_bits));
}

[[gnu::noinline]] Leaf* add_leaf(uint64_t number) {
  const Lock lock;
  if (leaves[number] != nullptr) return leaves[number];
  Leaf* leaf =
      zeros<Leaf>(sizeof(Leaf) + (sizeof(Entry) << (Leaf::address_bits - ledger.granule_bits)));
  *leaf = {ledger.newest_leaf, number << Leaf::address_bits};
  shared(leaves[number]).store(ledger.newest_leaf = leaf, std::memory_order_release);
  return leaf;
}

Entry& entry_of(void* block) {
  const auto address = reinterpret_cast<uint64_t>(block);
  const uint64_t number = address >> Leaf::address_bits;
  Leaf* leaf = shared(leaves[number]).load(std::memory_order_acquire);
  if (leaf == nullptr) leaf = add_leaf(number);
  return reinterpret_cast<Entry*>(leaf + 1)[(address - leaf->base) >> ledger.granule_bits];
}

int64_t footprint(size_t bytes) {
  return ledger.allocator == Allocator::glibc ? glibc_footprint(bytes) : jemalloc_footprint(bytes);
}

int64_t add_to_live(int64_t bytes) {
  if (__libc_single_threaded != 0) return ledger.live += bytes;
  return shared(ledger.live).fetch_add(bytes, relaxed) + bytes;
}

void grow(int64_t bytes) {
  const int64_t live = add_to_live(bytes);
  if (live <= shared(ledger.peak).load(relaxed)) return;
  shared(ledger.peak).store(live, relaxed);
  if (control == nullptr || live <= shared(control->highest).load(relaxed)) return;
  shared(control->highest).store(live, relaxed);
  // A process keeps its number when it becomes another program.
  static bool has_given_name = false;
  if (std::exchange(has_given_name, true) && control->highest_process == own_process) return;
  control->highest_process = own_process;
  std::strncpy(control->highest_name.data(), program_invocation_short_name,
               control->highest_name.size() - 1);
}

/// From its start, up to the first long stretch that was never touched.
int64_t used_bytes_of(const Mapping& mapping) {
  static std::array<unsigned char, 4096> pages;
  int64_t used = 0;
  for (uint64_t at = mapping.start; at < mapping.end; at += pages.size() * page_bytes) {
    const uint64_t bytes = std::min<uint64_t>(mapping.end - at, pages.size() * page_bytes);
    if (syscall(SYS_mincore, at, bytes, pages.data()) != 0) break;
    const int64_t before = used;
    for (uint64_t page = 0; page < bytes / page_bytes; ++page)
      used += (pages[page] & 1) * page_bytes;
    if (used == before) break;
  }
  return used;
}

/// It needs the lock.
void recount_mappings() {
  int64_t pages = 0;
  for (uint32_t at = 0; at < ledger.mapping_count; ++at) {
    Mapping& mapping = ledger.mappings[at];
    if (mapping.used == static_cast<int64_t>(mapping.end - mapping.start)) continue;
    const int64_t used = used_bytes_of(mapping);
    grow(used - mapping.used);
    mapping.used = used;
    pages += used / page_bytes + 256;
  }
  calls_to_recount = pages == 0 ? INT64_MAX : calls + pages;
}

[[noreturn]] void stay_frozen() {
  sigset_t all;
  sigfillset(&all);
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, nullptr, _NSIG / 8);
  // Whoever reads the program's pipes must see them close.
  if (syscall(SYS_close_range, 0, ~0U, 0) != 0) {
    for (int descriptor = 0; descriptor < 1024; ++descriptor) syscall(SYS_close, descriptor);
  }
  constexpr timespec second{1, 0};
  while (kill(control->locbench, 0) == 0) syscall(SYS_nanosleep, &second, nullptr);
  syscall(SYS_exit_group, 0);
  __builtin_unreachable();
}

int64_t frozen_bytes() {
  return static_cast<int64_t>(shared(control->frozen).load(relaxed) >> process_bits);
}

/// It needs the lock. The copy is a fork that runs no handler, and that `wait` doesn't report.
void freeze() {
  note_open_inputs();
  const auto live = static_cast<uint64_t>(shared(ledger.live).load(relaxed));
  // At most one of them lives.
  if (static_cast<uint64_t>(copies[0]) == shared(control->frozen).load() % (1 << process_bits))
    std::swap(copies[0], copies[1]);
  if (copies[0] != 0) waitpid(copies[0], nullptr, __WCLONE);
  const auto copy = static_cast<pid_t>(syscall(SYS_clone, 0, nullptr, nullptr, nullptr, nullptr));
  if (copy == 0) stay_frozen();
  calls_at_copy = calls;
  copies[0] = 0;
  if (copy < 0) return;
  control->ledgers[copy] = reinterpret_cast<uint64_t>(&ledger);
  const uint64_t own = live << process_bits | copy;
  uint64_t other = shared(control->frozen).load();
  while (other < own && !shared(control->frozen).compare_exchange_weak(other, own)) continue;
  if (const auto smaller = static_cast<pid_t>(std::min(own, other) % (1 << process_bits)))
    kill(smaller, SIGKILL);
  copies = {copies[1], copy};
}

/// The frozen copy falls short of the heap.
bool needs_a_copy() {
  if (control == nullptr || control->moment != Moment::peak) return false;
  const int64_t live = shared(ledger.live).load(relaxed);
  // Several threads together may have left the peak without any of them seeing it.
  const int64_t peak = shared(ledger.peak).load(relaxed);
  if (live < peak - peak / parts)
    return live - frozen_bytes() > std::max(least_growth, live / parts);
  // After so many allocations, a fork costs little beside them, and any growth is worth one.
  const bool is_cheap = calls - calls_at_copy > 2000 + live / (16 << 10);
  return live - frozen_bytes() > (is_cheap ? live / 2000 : std::max(least_growth, live / parts));
}

bool stays_near_the_peak(int64_t freed) {
  const int64_t peak = shared(ledger.peak).load(relaxed);
  return shared(ledger.live).load(relaxed) - held_bytes - freed >= peak - peak / parts;
}

bool leaves_a_peak(int64_t freed) { return !stays_near_the_peak(freed) && needs_a_copy(); }

void before_freeing(int64_t bytes) {
  if (calls < calls_to_recount && !leaves_a_peak(bytes)) return;
  const Lock lock;
  recount_mappings();
  if (leaves_a_peak(bytes)) freeze();
}

void note_mapping(uint64_t start, uint64_t bytes, uint32_t stack, bool is_small) {
  make_room(ledger.mappings, mapping_room, uint64_t{ledger.mapping_count} + 1);
  const int64_t used = is_small ? static_cast<int64_t>(bytes) : 0;
  ledger.mappings[ledger.mapping_count++] = {start, start + bytes, used, stack};
  grow(used);
  if (!is_small) calls_to_recount = calls;
}

/// A large array without initial values is anonymous memory too, and may be an arena.
int note_static_memory(dl_phdr_info* program, size_t /*size*/, void* /*data*/) {
  for (int at = 0; at < program->dlpi_phnum; ++at) {
    const ElfW(Phdr)& segment = program->dlpi_phdr[at];
    if (segment.p_type != PT_LOAD || segment.p_memsz - segment.p_filesz < small_mapping) continue;
    const uint64_t base = program->dlpi_addr + segment.p_vaddr;
    const uint64_t start = (base + segment.p_filesz) / page_bytes * page_bytes;
    note_mapping(start, rounded_up(base + segment.p_memsz, page_bytes) - start, unknown_stack,
                 false);
  }
  return 1;
}

void join_locbench() {
  if (leaves == nullptr) make_tables();
  const char* path = std::getenv(control_variable);
  const int file = path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return;
  void* mapped = mmap(nullptr, sizeof(Control), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (mapped == MAP_FAILED) return;
  control = static_cast<Control*>(mapped);
  if (dlsym(RTLD_DEFAULT, "__sanitizer_get_allocated_size") != nullptr) {
    control->has_sanitizer = 1;
    syscall(SYS_exit_group, 1);
  }
  if (Dl_info own{}; dladdr(&ledger, &own) != 0) own_settings.library = own.dli_fname;
  std::snprintf(own_settings.control.data(), own_settings.control.size(), "%s=%s", control_variable,
                path);
  register_process();
  pthread_atfork(nullptr, nullptr, register_process);
  dl_iterate_phdr(note_static_memory, nullptr);
}

[[gnu::constructor(102)]] void start() {
  const Inside inside;
  join_locbench();
  // The program must not find the errors of the recorder's calls.
  dlerror();
  errno = 0;
}

[[gnu::destructor]] void end() {
  const Inside inside;
  finish();
}

}  // namespace

void add_block(void* block, size_t bytes, Caller caller) {
  if (leaves == nullptr) make_tables();
  const uint32_t stack = stack_above(caller);
  const uint64_t within = reinterpret_cast<uint64_t>(block) % (1U << ledger.granule_bits);
  shared(calls).store(shared(calls).load(relaxed) + 1, relaxed);
  count_for_thread(bytes);
  restore_block(block, {bytes, stack, within / 8});
}

void restore_block(void* block, Entry entry) {
  if (entry.stack == 0) return;
  // What was there went by a call that no hook sees.
  const Entry stale = shared(entry_of(block)).load(relaxed);
  shared(entry_of(block)).store(entry, relaxed);
  grow(footprint(entry.bytes) - (stale.stack != 0 ? footprint(stale.bytes) : 0));
}

Entry remove_block(void* block, bool may_freeze, size_t kept_bytes) {
  if (leaves == nullptr || block == nullptr) return {};
  const auto place = shared(entry_of(block));
  const Entry entry = place.load(relaxed);
  if (entry.stack == 0) return entry;
  const int64_t bytes = footprint(entry.bytes);
  if (may_freeze && kept_bytes < entry.bytes)
    before_freeing(bytes - (kept_bytes > 0 ? footprint(kept_bytes) : 0));
  place.store({}, relaxed);
  add_to_live(-bytes);
  return entry;
}

void free_held(void (*free)(void*)) {
  // A second thread may have started since they were held.
  if (shared(held_count).load(relaxed) == 0) return;
  const uint32_t count = shared(held_count).exchange(0);
  held_bytes = 0;
  for (uint32_t at = 0; at < count; ++at) {
    remove_block(held[at], false);
    free(held[at]);
  }
}

void free_block(void* block, bool is_programs, void (*free)(void*)) {
  if (leaves == nullptr || block == nullptr) return free(block);
  if (const Entry entry = shared(entry_of(block)).load(relaxed); is_programs && entry.stack != 0) {
    const int64_t bytes = footprint(entry.bytes);
    before_freeing(bytes);
    if (__libc_single_threaded != 0 && held_count < most_held && stays_near_the_peak(bytes) &&
        needs_a_copy()) {
      held[held_count++] = block;
      held_bytes += bytes;
      return;
    }
    free_held(free);
  }
  remove_block(block, false);
  free(block);
}

void add_mapping(void* start, size_t bytes, Caller caller) {
  if (leaves == nullptr) make_tables();
  const uint32_t stack = stack_above(caller);
  count_for_thread(bytes);
  const Lock lock;
  note_mapping(reinterpret_cast<uint64_t>(start), bytes, stack, bytes <= small_mapping);
}

bool remove_mapping(void* start, size_t bytes, bool may_freeze) {
  if (leaves == nullptr) return false;
  const auto from = reinterpret_cast<uint64_t>(start);
  const uint64_t to = from + rounded_up(bytes, page_bytes);
  const Lock lock;
  bool was_noted = false;
  for (uint32_t at = ledger.mapping_count; at-- > 0;) {
    if (ledger.mappings[at].end <= from || ledger.mappings[at].start >= to) continue;
    if (!was_noted && calls_to_recount != INT64_MAX) recount_mappings();
    was_noted = true;
    const Mapping old = ledger.mappings[at];
    if (may_freeze && leaves_a_peak(std::min<int64_t>(old.used, to - from))) freeze();
    ledger.mappings[at] = ledger.mappings[--ledger.mapping_count];
    add_to_live(-old.used);
    const bool was_full = old.used == static_cast<int64_t>(old.end - old.start);
    if (old.start < from) note_mapping(old.start, from - old.start, old.stack, was_full);
    if (old.end > to) note_mapping(to, old.end - to, old.stack, was_full);
    if (old.start <= from && old.end >= to) break;
  }
  return was_noted;
}

void finish() {
  // A child of `vfork` has its parent's memory.
  if (control == nullptr || getpid() != own_process || control->moment == Moment::on_request ||
      (control->has_ended[own_process] && control->moment == Moment::exit)) {
    return;
  }
  const Lock lock;
  recount_mappings();
  if (ledger.live > frozen_bytes() || control->frozen == 0) freeze();
  shared(control->has_ended[own_process]).store(true);
}

void await_ending(int32_t process) {
  if (control == nullptr || process == own_process || process != control->highest_process) return;
  constexpr timespec millisecond{0, 1'000'000};
  for (int left = 2000; left > 0 && !shared(control->has_ended[process]).load(); --left)
    syscall(SYS_nanosleep, &millisecond, nullptr);
}

}  // namespace locbench::recorder
