// Decides when to measure a collected heap, and when to keep a copy of it.
//
// Only a full collection tells what is live, and a sample at an arbitrary moment differs from run
// to run. But what a function holds is complete just before it returns, and that moment repeats. So
// this looks at the stack as the program allocates, and measures at the returns of the calls that
// last. Samples remain for a peak that lies between returns.
//
// The clock is the number of bytes allocated, so a busy machine changes nothing.
#pragma once

#include <map>
#include <vector>

#include "harness/heap/managed/agent/protocol.hpp"

namespace locbench::agent {

/// A runtime's own handle of a function.
using Function = uint64_t;

/// One heap, and the threads that use it.
class WatchedHeap {
 public:
  WatchedHeap() = default;
  WatchedHeap(const WatchedHeap&) = delete;
  WatchedHeap& operator=(const WatchedHeap&) = delete;
  virtual ~WatchedHeap() = default;

  /// Since the start.
  virtual uint64_t allocated_bytes() = 0;
  /// With garbage.
  virtual uint64_t used_bytes() = 0;
  virtual void collect() = 0;
  /// Has `PeakWatch::on_allocation` called after about so many bytes, or sooner.
  virtual void wake_after(uint64_t bytes) = 0;
  /// The functions that are running, the outermost first.
  virtual std::vector<Function> stack() = 0;
  /// Has `PeakWatch::on_return` called before each return. False for the runtime's own functions.
  virtual bool watch(Function function) = 0;
  virtual void unwatch(Function function) = 0;
  /// Gives the process that holds the copy, 0 if its file is written, or -1 if no more can be kept.
  virtual int keep(uint32_t copy) = 0;
};

/// One thread at a time may call it.
class PeakWatch {
 public:
  /// `copy_cost` is the time of `keep`, in collections.
  PeakWatch(WatchedHeap& heap, uint32_t number, uint32_t copy_cost);

  /// `has_collected`: the runtime has, since the last call.
  void on_allocation(bool has_collected);
  /// The program has opened a file, so its driver is probably on the stack.
  void on_input();
  /// The program waits for events.
  void on_idle();
  void on_return(Function function);
  /// Its occasion is the exit or the request. Nothing happens after it.
  void finish(Occasion occasion);

 private:
  struct Call {
    bool is_watched = false;
    /// The clock and the highest heap when it was first watched, or last measured.
    uint64_t since = 0;
    uint64_t highest_then = 0;
    /// The clock since which it has been on the stack without a return.
    uint64_t running_since = 0;
    /// The clock before which it isn't watched again.
    uint64_t rests_until = 0;
    /// In a row, too soon after `since` to be measured.
    uint32_t short_returns = 0;
    /// Each doubles what its next call must allocate to be measured.
    uint32_t small_measures = 0;
  };

  struct Copy {
    uint32_t number = 0;
    int process = 0;
    uint64_t live = 0;
    /// The most live bytes of the copies that it has replaced, and its own.
    uint64_t height = 0;
    /// That was about to return, or 0.
    Function function = 0;
    /// The most that the heap has fallen below it since. No later copy has those bytes.
    uint64_t fall = 0;
  };

  /// In live bytes, summed over collections and copies.
  struct Budget {
    bool allows(uint64_t clock) const { return work <= granted + clock / 8; }

    uint64_t granted = 0;
    uint64_t work = 0;
  };

  void look(bool is_eager);
  uint64_t measure();
  /// `bytes`, and one in `parts` of what the program has added to reach them.
  uint64_t above(uint64_t bytes, uint64_t parts) const;
  /// Keeps a copy, and says so, if the heap has risen by so much since the last.
  bool sample(uint64_t parts);
  uint64_t highest_sample() const;
  /// For a new copy of that size. The peak stays, and the samples after which the heap fell most.
  void replace_samples(uint64_t live);
  uint64_t highest_step() const;
  /// Both are for the heap that was just measured. `has_risen`: since the measure before.
  bool is_worth_keeping(Occasion occasion, bool has_risen) const;
  bool keep_step(Occasion occasion, bool has_risen, Function function = 0);
  /// Its number is 0 if it could not be kept.
  Copy keep(Occasion occasion, uint64_t live);
  void drop(Copy& copy) const;
  /// For a copy that a later one replaces.
  void retire(Copy& copy, const Copy& later);
  /// Keeps the copy only if it is among those with the largest falls.
  void set_aside(Copy& copy);

  WatchedHeap& heap_;
  uint32_t number_;
  uint32_t copy_cost_;
  Mode mode_;
  bool is_over_ = false;
  /// A build may start hundreds of processes. After the first heap, one keeps copies only once it
  /// has been the highest of the others.
  bool keeps_;

  /// Live bytes.
  uint64_t lowest_ = UINT64_MAX;
  uint64_t highest_ = 0;
  uint64_t last_live_ = 0;
  /// Of the last copy, or the fewest since.
  uint64_t foot_ = UINT64_MAX;
  /// The last measure was at a return, before which the heap had risen.
  bool awaits_fall_ = false;
  /// For brief calls. Those that allocate little must not use up the budget of the others.
  Budget small_calls_{256 << 20};
  Budget large_calls_{768 << 20};
  /// For samples below the highest heap, where a loop may build the trees.
  Budget lower_samples_{512 << 20};
  uint64_t measured_at_ = 0;
  /// Bytes allocated for each that survived, between the last two measures.
  uint64_t last_ratio_ = UINT64_MAX;
  uint64_t next_look_ = 0;
  uint64_t next_sample_ = 0;
  uint64_t clock_when_idle_ = 0;
  uint32_t inputs_ = 0;

  std::map<Function, Call> calls_;
  /// In each, a copy is later and lower than the one before it. The exit counts as a long call.
  std::vector<Copy> long_steps_;
  std::vector<Copy> brief_steps_;
  /// The lowest first. A back end may outgrow the front end that had the trees.
  std::vector<Copy> outgrown_;
  /// The largest fall first. Trees that one call makes and drops need not be the peak.
  std::vector<Copy> fallen_;
  std::vector<Copy> samples_;
};

}  // namespace locbench::agent
