// How a forked process tells the parent what came of a contender's work.
#pragma once

#include <chrono>
#include <exception>

#include "harness/meters/child.hpp"
#include "harness/results/results.hpp"
#include "layouts/records.hpp"

namespace locbench {

/// Thrown where a contender is caught out.
struct WrongAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class Payload>
struct Reply {
  Verdict verdict;
  Payload payload{};
};

inline constexpr std::string_view past_the_meter =
    "a library takes memory for it past operator new, so none of its bytes can be trusted";

template <class Payload>
void send_reply(const Channel& parent, const Reply<Payload>& reply) {
  parent.send(reply.verdict.status);
  parent.send(reply.verdict.reason);
  parent.send(reply.payload);
}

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
  } catch (const std::exception& error) {
    reply.verdict = {Status::crashed, std::string("threw ") + error.what()};
  }
  send_reply(parent, reply);
}

/// In the parent: sends the request's parts, and waits for the reply.
template <class Payload>
Reply<Payload> request(Child& child, std::chrono::seconds limit, const auto&... parts) {
  try {
    (child.send(parts), ...);
    return {{child.receive<Status>(limit), child.receive<std::string>(limit)},
            child.receive<Payload>(limit)};
  } catch (const ChildLost& lost) {
    return {{Status::crashed, lost.what()}};
  }
}

}  // namespace locbench
