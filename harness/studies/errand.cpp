#include "harness/studies/errand.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include "harness/studies/studies.hpp"

namespace locbench {
namespace {

constexpr const char* channel_variable = "LOCBENCH_ERRAND";
/// A process that holds its own contenders to the time limit needs none itself.
constexpr std::chrono::seconds no_limit = std::chrono::years(1);

enum class Message : uint8_t { progress, row, end };

/// Sends or receives a count, and then as many elements.
void pass_all(auto& elements, const auto& pass, const auto& pass_one) {
  size_t count = elements.size();
  pass(count);
  elements.resize(count);
  for (auto& element : elements) pass_one(element);
}

/// `pass` sends or receives one field.
void pass_row(Row& row, const auto& pass) {
  for (auto* text :
       {&row.study, &row.subject, &row.runtime, &row.metric, &row.unit, &row.verdict.reason}) {
    pass(*text);
  }
  pass(row.value);
  pass(row.spread);
  pass(row.verdict.status);
  std::vector<std::pair<std::string, std::string>> variant(row.variant.begin(), row.variant.end());
  pass_all(variant, pass, [&](auto& pair) {
    pass(pair.first);
    pass(pair.second);
  });
  row.variant = {variant.begin(), variant.end()};
  pass(row.series);
  std::vector<std::pair<std::string, Note>> notes(row.notes.begin(), row.notes.end());
  pass_all(notes, pass, [&](auto& pair) {
    // Only a model or a probe has another kind, and neither is made on an errand.
    std::variant<bool, int64_t> plain = false;
    if (const auto* flag = std::get_if<bool>(&pair.second)) plain = *flag;
    if (const auto* count = std::get_if<int64_t>(&pair.second)) plain = *count;
    pass(pair.first);
    pass(plain);
    std::visit([&](auto value) { pair.second = value; }, plain);
  });
  row.notes = {notes.begin(), notes.end()};
  bool timed = row.timing.has_value();
  pass(timed);
  if (!timed) return;
  Timing& timing = row.timing ? *row.timing : row.timing.emplace();
  for (auto* figure : {&timing.estimate, &timing.control, &timing.ratio, &timing.to_reference})
    pass(*figure);
  pass(timing.pace);
  pass(timing.samples);
  pass(timing.baseline);
  pass(timing.reference);
  pass_all(timing.tied_with, pass, pass);
}

void send_rows(const Channel& parent, RunPlan plan, const Corpus& corpus) {
  plan.allocator = Allocator::jemalloc;
  plan.progress = [&](std::string_view step, double share) {
    parent.send(Message::progress);
    parent.send(std::string(step));
    parent.send(share);
  };
  for (Row& row : run_studies(plan, corpus)) {
    parent.send(Message::row);
    pass_row(row, [&](const auto& field) { parent.send(field); });
  }
  parent.send(Message::end);
}

}  // namespace

std::unique_ptr<Child> send_on(Errand errand, const RunPlan& plan, const Corpus& corpus,
                               Command tool) {
  const bool jemalloc = errand.kind == Errand::Kind::jemalloc;
  errand.corpus = plan.corpus_place;
  tool.push_back(own_program());
  tool.insert(tool.end(), plan.arguments.begin(), plan.arguments.end());
  auto child = std::make_unique<Child>([&](Channel& parent) {
    setenv(channel_variable, std::to_string(parent.descriptor()).c_str(), 1);
    if (jemalloc) preload_jemalloc();
    become(tool, parent);
  });
  child->send(errand);
  child->send(plan.jemalloc_classes);
  if (child->receive<Allocator>(plan.time_limit) !=
      (jemalloc ? Allocator::jemalloc : Allocator::glibc)) {
    throw ChildLost("got another allocator than it was given");
  }
  if (child->receive<std::string>(plan.time_limit) != corpus.digest) {
    throw InputError(fmt::format("{}: changed while it was measured; run again", corpus.name));
  }
  return child;
}

std::optional<Channel> errand_channel() {
  const char* descriptor = std::getenv(channel_variable);
  if (descriptor == nullptr) return std::nullopt;
  const Channel parent(std::stoi(descriptor));
  fcntl(parent.descriptor(), F_SETFD, FD_CLOEXEC);
  unsetenv(channel_variable);
  unsetenv("LD_PRELOAD");
  return parent;
}

std::vector<Row> rows_under_jemalloc(const RunPlan& plan, const Corpus& corpus) try {
  const auto child = send_on({Errand::Kind::jemalloc}, plan, corpus);
  std::vector<Row> rows;
  const auto receive = [&]<class T>(T& field) { field = child->receive<T>(no_limit); };
  for (Message message{}; receive(message), message != Message::end;) {
    if (message == Message::row) {
      pass_row(rows.emplace_back(Row{.corpus = corpus.name}), receive);
    } else {
      const auto step = child->receive<std::string>(no_limit);
      plan.progress("jemalloc, " + step, child->receive<double>(no_limit));
    }
  }
  return rows;
} catch (const ChildLost& lost) {
  throw std::runtime_error(fmt::format("the process under jemalloc {}", lost.what()));
}

void run_errand(const Channel& parent, RunPlan plan,
                const std::function<Corpus(size_t, RunPlan&)>& load) {
  Errand errand;
  parent.receive(errand);
  parent.receive(plan.jemalloc_classes);
  parent.send(malloc_is(Allocator::jemalloc) ? Allocator::jemalloc : Allocator::glibc);
  const Corpus corpus = load(errand.corpus, plan);
  plan.corpus_place = errand.corpus;
  parent.send(corpus.digest);
  if (errand.kind == Errand::Kind::jemalloc) {
    send_rows(parent, std::move(plan), corpus);
  } else {
    serve_counts(parent, plan, corpus, errand.study, errand.dumps);
  }
}

}  // namespace locbench
