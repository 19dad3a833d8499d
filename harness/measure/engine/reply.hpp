// How a forked process tells the parent what came of a subject's work.
#pragma once

#include <array>
#include <chrono>
#include <exception>
#include <memory>
#include <span>
#include <vector>

#include "harness/measure/engine/study_run.hpp"
#include "harness/measure/processes/child.hpp"

namespace locbench {

/// Thrown where a subject gives a wrong answer, or breaks a rule of measurement.
struct WrongAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class Payload>
struct Reply {
  Verdict verdict;
  Payload payload{};

  auto parts() { return std::tie(verdict, payload); }
};

inline constexpr std::string_view past_the_meter =
    "a library takes memory for it past operator new, so none of its bytes can be trusted";

/// In the child: sends what `work` returns, or why it failed.
template <class Work>
void reply_with(const Channel& parent, const Work& work) {
  Reply<decltype(work())> reply;
  try {
    reply.payload = work();
  } catch (const LimitReached& limit) {
    reply.verdict = {Status::limit, limit.what()};
  } catch (const WrongAnswer& wrong) {
    reply.verdict = {Status::wrong, wrong.what()};
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    reply.verdict = {Status::crashed, std::string("threw ") + error.what()};
  }
  parent.send(reply);
}

/// In the parent: sends the request's parts, and waits for the reply.
template <class Payload>
Reply<Payload> request(Child& child, std::chrono::seconds limit, const auto&... parts) {
  try {
    (child.send(parts), ...);
    return child.receive<Reply<Payload>>(limit);
  } catch (const ChildLost& lost) {
    return {{Status::crashed, lost.what()}};
  }
}

/// Forks at a time, in a pass that times nothing. One more than two cores can run keeps both busy
/// while the parent waits for the oldest.
inline constexpr size_t concurrent_forks = 3;

/// What `work` returns for each of the subjects, in a fork of its own. Empty for a subject that has
/// failed, or fails now. A subject may stand in the list several times.
template <class Work, class Payload = std::invoke_result_t<Work, const SubjectState&>>
std::vector<Payload> in_children(const StudyRun& run, std::span<SubjectState* const> states,
                                 const Work& work) {
  std::vector<Payload> payloads(states.size());
  std::vector<std::unique_ptr<Child>> children(states.size());
  for (size_t started = 0, done = 0; done < states.size(); ++done) {
    for (; started < std::min(done + concurrent_forks, states.size()); ++started) {
      const SubjectState& state = *states[started];
      if (!state.running()) continue;
      if (!run.fit_together(states.subspan(done, started + 1 - done))) break;
      children[started] = std::make_unique<Child>(
          [&](Channel& parent) { reply_with(parent, [&] { return work(state); }); });
    }
    const std::unique_ptr<Child> child = std::move(children[done]);
    if (!child || !states[done]->running()) continue;
    auto reply = request<Payload>(*child, run.plan.time_limit);
    states[done]->verdict = std::move(reply.verdict);
    payloads[done] = std::move(reply.payload);
  }
  return payloads;
}

/// The same for one subject.
template <class Work, class Payload = std::invoke_result_t<Work>>
Payload in_child(const StudyRun& run, SubjectState& state, const Work& work) {
  const auto own = [&](const SubjectState& /*state*/) { return work(); };
  return std::move(in_children(run, std::array{&state}, own)[0]);
}

}  // namespace locbench
