#include "harness/heap/managed/agent/peak_watch.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

#include <sys/wait.h>
#include <unistd.h>

#include "harness/heap/managed/agent/link.hpp"

namespace locbench::agent {
namespace {

constexpr uint64_t megabyte = 1 << 20;
/// Until this much is allocated, looks are eager.
constexpr uint64_t start_bytes = 16 * megabyte;
/// A watched function runs unoptimised, so a look adds only the outermost few, unless it is eager.
constexpr size_t most_new_watches = 4;
constexpr size_t most_eager_watches = 32;
constexpr uint32_t most_looks_at_input = 32;
constexpr uint64_t least_span = megabyte / 8;
/// The runtime's own heap varies by less than this.
constexpr uint64_t least_fall = 16 << 10;
/// The first may end a long call whose start was not seen.
constexpr uint32_t most_short_returns = 4;
constexpr size_t most_steps = 3;
/// A heap that keeps growing is sampled each time it has gained about one in so many.
constexpr uint64_t sample_parts = 10;

}  // namespace

PeakWatch::PeakWatch(WatchedHeap& heap, uint32_t number, uint32_t copy_cost)
    : heap_(heap),
      number_(number),
      copy_cost_(copy_cost),
      mode_(control().mode),
      keeps_(number == 1) {
  if (mode_ == Mode::request) return;
  measure();
  heap_.wake_after(least_fall);
}

void PeakWatch::on_allocation(bool has_collected) {
  if (is_over_) return;
  const uint64_t clock = heap_.allocated_bytes();
  const uint64_t earlier = highest_;
  if (awaits_fall_) small_calls_.work += measure();
  if (clock >= next_sample_ || has_collected) {
    // Either gap grows with the run or with the heap, which bounds the samples of a new height.
    const uint64_t parts = clock >= next_sample_ ? sample_parts : 2;
    const uint64_t used = heap_.used_bytes();
    if (used > above(highest_, parts)) {
      sample(2 * sample_parts);
    } else if (mode_ == Mode::peak_and_later && lower_samples_.allows(clock) &&
               (used > above(last_live_, parts) || above(used, parts) < last_live_)) {
      const bool has_kept = sample(2 * sample_parts);
      lower_samples_.work += (1 + (has_kept ? copy_cost_ : 0)) * last_live_;
    }
  }
  const bool has_leapt = highest_ > earlier + earlier / 4;
  if (clock >= next_look_ || has_leapt) look(clock < start_bytes || has_leapt);
  heap_.wake_after(next_look_ - clock);
}

void PeakWatch::on_input() {
  if (!is_over_ && ++inputs_ <= most_looks_at_input) look(true);
}

void PeakWatch::on_idle() {
  if (is_over_) return;
  const uint64_t clock = heap_.allocated_bytes();
  const bool is_quiet = clock - std::exchange(clock_when_idle_, clock) < megabyte / 16;
  if (!is_quiet || !small_calls_.allows(clock) || heap_.used_bytes() <= above(highest_, 32)) return;
  sample(32);
  small_calls_.work += last_live_;
}

uint64_t PeakWatch::above(uint64_t bytes, uint64_t parts) const {
  return bytes + std::max(megabyte / 4, (bytes - std::min(bytes, lowest_)) / parts);
}

void PeakWatch::look(bool is_eager) {
  const uint64_t clock = heap_.allocated_bytes();
  next_look_ = clock + gap_between_looks(clock, highest_);
  const std::vector<Function> stack = heap_.stack();
  std::vector<Function> sorted = stack;
  std::ranges::sort(sorted);
  for (auto& [function, call] : calls_) {
    if (call.is_watched && !std::ranges::binary_search(sorted, function))
      call.running_since = clock;
  }
  size_t room = is_eager ? most_eager_watches : most_new_watches;
  for (const Function function : stack) {
    // An inner call of a recursive function would be taken for the outer one.
    if (std::ranges::equal_range(sorted, function).size() > 1) continue;
    Call& call = calls_[function];
    if (call.is_watched || clock < call.rests_until) continue;
    call = heap_.watch(function) ? Call{true, clock, highest_, clock}
                                 : Call{.rests_until = UINT64_MAX};
    if (call.is_watched && --room == 0) break;
  }
}

void PeakWatch::on_return(Function function) {
  Call& call = calls_[function];
  if (!call.is_watched) return;
  const uint64_t clock = heap_.allocated_bytes();
  const uint64_t span = clock - call.since;
  const bool is_long = clock - std::exchange(call.running_since, clock) >= clock / 4;
  const bool has_leapt = highest_ > call.highest_then + call.highest_then / 2;
  const bool is_large = span >= last_live_ / 8;
  // What the agent itself allocates at a return must not keep a function measured.
  const uint64_t least = std::min(std::max(last_live_ / 64, least_span), least_fall + clock / 64);
  const bool is_notable = span >= least << call.small_measures;
  Budget& budget = is_large ? large_calls_ : small_calls_;
  if (is_over_ || !(is_long || has_leapt || ((is_large || is_notable) && budget.allows(clock)))) {
    if (++call.short_returns < most_short_returns) return;
    heap_.unwatch(function);
    // One that allocates next to nothing is called often.
    call = {.rests_until = clock + (is_notable ? clock / 4 : clock)};
    return;
  }
  const uint64_t earlier = last_live_;
  const bool awaited_fall = awaits_fall_;
  const bool has_risen = measure() > earlier + least_fall;
  const Occasion occasion = is_long ? Occasion::long_call : Occasion::brief_call;
  const bool has_kept = keep_step(occasion, has_risen, function);
  awaits_fall_ = (awaited_fall || (has_kept && has_risen)) && small_calls_.allows(clock);
  if (awaits_fall_) heap_.wake_after(least_fall);
  if (!is_long) budget.work += (1 + (has_kept ? copy_cost_ : 0)) * last_live_;
  call = {.is_watched = true,
          .since = heap_.allocated_bytes(),
          .highest_then = highest_,
          .running_since = clock,
          .small_measures = call.small_measures + (is_large || is_long ? 0 : 1)};
}

void PeakWatch::finish(Occasion occasion) {
  if (std::exchange(is_over_, true)) return;
  measure();
  keep_step(occasion, true);
  note(Verb::ended, number_, heap_.allocated_bytes());
}

uint64_t PeakWatch::measure() {
  heap_.collect();
  const uint64_t earlier = std::exchange(last_live_, heap_.used_bytes());
  awaits_fall_ = false;
  foot_ = std::min(foot_, last_live_);
  for (std::vector<Copy>* steps : {&long_steps_, &brief_steps_, &samples_}) {
    for (Copy& copy : *steps)
      copy.fall = std::max(copy.fall, copy.live - std::min(copy.live, last_live_));
  }
  const uint64_t clock = heap_.allocated_bytes();
  // As much of what the program allocates may survive as has since the last measure.
  const uint64_t rise = std::max<uint64_t>(1, last_live_ - std::min(last_live_, earlier));
  const uint64_t ratio = std::max<uint64_t>(1, (clock - std::exchange(measured_at_, clock)) / rise);
  // One small rise proves little: the last measure may have met a growing array beside its copy.
  const uint64_t cost = std::min(ratio, std::exchange(last_ratio_, ratio));
  const uint64_t step = above(last_live_, sample_parts) - last_live_;
  // A fall may start a new phase, of which nothing is known.
  const bool has_fallen = earlier > last_live_ + step;
  const uint64_t most = has_fallen ? step : 4 * gap_between_looks(clock, highest_);
  next_sample_ = clock + (step < most / cost ? step * cost : most);
  if (last_live_ >= lowest_ && last_live_ <= highest_) return last_live_;
  lowest_ = std::min(lowest_, last_live_);
  highest_ = std::max(highest_, last_live_);
  note(Verb::ranged, number_, lowest_, highest_);
  if (number_ != 1) {
    std::atomic<uint64_t>& others = control().highest_of_others;
    uint64_t known = others;
    while (known < highest_ && !others.compare_exchange_weak(known, highest_)) continue;
    keeps_ = keeps_ || known < highest_;
  }
  return last_live_;
}

bool PeakWatch::sample(uint64_t parts) {
  const uint64_t live = measure();
  const uint64_t kept =
      mode_ == Mode::peak ? std::max({lowest_, highest_sample(), highest_step()}) : foot_;
  if (!keeps_ || live <= above(kept, parts)) return false;
  const Copy copy = keep(Occasion::sample, live);
  if (copy.number == 0) return false;
  replace_samples(live);
  samples_.push_back(copy);
  return true;
}

uint64_t PeakWatch::highest_sample() const {
  return samples_.empty() ? 0 : std::ranges::max(samples_, {}, &Copy::live).live;
}

void PeakWatch::replace_samples(uint64_t live) {
  constexpr size_t most_earlier = 2;
  const uint64_t highest = highest_sample();
  const auto is_peak = [&](const Copy& copy) { return copy.live == highest && highest > live; };
  std::ranges::sort(samples_, std::greater(),
                    [&](const Copy& copy) { return std::pair(is_peak(copy), copy.fall); });
  size_t count = 0;
  for (Copy& copy : samples_) {
    const bool has_lost_trees =
        mode_ == Mode::peak_and_later && copy.fall > above(copy.live, sample_parts) - copy.live;
    if ((is_peak(copy) || has_lost_trees) && ++count <= most_earlier) {
      note(Verb::fell, number_, copy.number, copy.fall);
    } else {
      drop(copy);
    }
  }
  std::erase_if(samples_, [](const Copy& copy) { return copy.number == 0; });
}

uint64_t PeakWatch::highest_step() const {
  return std::max(long_steps_.empty() ? 0 : long_steps_[0].height,
                  brief_steps_.empty() ? 0 : brief_steps_[0].height);
}

bool PeakWatch::is_worth_keeping(Occasion occasion, bool has_risen) const {
  const uint64_t live = last_live_;
  if (!keeps_ || (mode_ == Mode::peak && live < highest_step() - highest_step() / 8)) return false;
  if (copy_cost_ == 0 || has_risen) return true;
  // Some collectors count whole pages, and then equal sizes say nothing.
  if (live % (megabyte / 4) == 0) return true;
  const auto ends_near = [&](const std::vector<Copy>& steps, uint64_t parts) {
    return !steps.empty() && live <= steps.back().live &&
           live >= steps.back().live - steps.back().live / parts;
  };
  return occasion == Occasion::long_call
             ? !ends_near(long_steps_, 1000)
             : !ends_near(brief_steps_, 1000) && !ends_near(long_steps_, 10);
}

bool PeakWatch::keep_step(Occasion occasion, bool has_risen, Function function) {
  const uint64_t live = last_live_;
  Copy copy = is_worth_keeping(occasion, has_risen) ? keep(occasion, live) : Copy{};
  if (copy.number == 0) return false;
  copy.function = function;
  // Of two heaps of nearly one size, the later has fewer temporary objects.
  const auto replace_in = [&](std::vector<Copy>& steps) {
    uint64_t height = live;
    for (; !steps.empty() && live >= steps.back().height - steps.back().height / 100;
         steps.pop_back()) {
      height = std::max(height, steps.back().height);
      retire(steps.back(), copy);
    }
    return height;
  };
  std::vector<Copy>& steps = occasion == Occasion::brief_call ? brief_steps_ : long_steps_;
  copy.height = replace_in(steps);
  if (occasion != Occasion::brief_call) replace_in(brief_steps_);
  replace_samples(live);
  steps.push_back(copy);
  if (steps.size() > most_steps) {
    // Of the two between the first and the last, the one that is more like its successor goes.
    const bool is_first = steps[1].height - steps[2].height < steps[2].height - steps[3].height;
    const auto spare = steps.begin() + (is_first ? 1 : 2);
    set_aside(*spare);
    steps.erase(spare);
  }
  return true;
}

PeakWatch::Copy PeakWatch::keep(Occasion occasion, uint64_t live) {
  const uint32_t copy = ++control().last_number;
  const int process = heap_.keep(copy);
  if (process < 0) {
    is_over_ = true;
    return {};
  }
  note(Verb::kept, number_, copy, live, static_cast<char>(occasion) + std::to_string(process));
  foot_ = live;
  return {copy, process, live, live};
}

void PeakWatch::retire(Copy& copy, const Copy& later) {
  constexpr size_t most_outgrown = 3;
  // A function that returns again is still in the same phase.
  const bool ends_a_phase =
      later.live > above(copy.live, 20) && (later.function != copy.function || later.function == 0);
  // The next phase may have grown too fast for a fall to be seen.
  if (ends_a_phase && copy.live > lowest_ + least_span) copy.fall = std::max(copy.fall, least_fall);
  if (mode_ != Mode::peak_and_later || copy.live < lowest_ + megabyte / 2 || !ends_a_phase)
    return set_aside(copy);
  note(Verb::outgrown, number_, copy.number);
  outgrown_.insert(std::ranges::upper_bound(outgrown_, copy.live, {}, &Copy::live), copy);
  if (outgrown_.size() <= most_outgrown) return;
  // The one that is most like the next goes.
  const auto likeness = [&](const Copy& one) {
    return static_cast<double>(one.live - lowest_) /
           static_cast<double>((&one + 1)->live - lowest_);
  };
  const auto spare = std::ranges::max_element(outgrown_.begin(), outgrown_.end() - 1, {}, likeness);
  set_aside(*spare);
  outgrown_.erase(spare);
}

void PeakWatch::set_aside(Copy& copy) {
  constexpr size_t most_fallen = 3;
  if (mode_ != Mode::peak_and_later || copy.fall < least_fall) return drop(copy);
  note(Verb::outgrown, number_, copy.number);
  fallen_.insert(std::ranges::lower_bound(fallen_, copy.fall, std::greater(), &Copy::fall), copy);
  // One copy of each function is enough.
  const auto is_its = [&](const Copy& one) { return one.function == copy.function; };
  auto spare = std::find_if(std::ranges::find_if(fallen_, is_its) + 1, fallen_.end(), is_its);
  if (spare == fallen_.end() && fallen_.size() <= most_fallen) return;
  if (spare == fallen_.end()) --spare;
  drop(*spare);
  fallen_.erase(spare);
}

void PeakWatch::drop(Copy& copy) const {
  if (copy.number == 0) return;
  note(Verb::dropped, number_, copy.number);
  if (copy.process > 0) {
    kill(copy.process, SIGKILL);
    waitpid(copy.process, nullptr, 0);
  } else {
    unlink(path_of(copy.number).c_str());
  }
  copy = {};
}

}  // namespace locbench::agent
