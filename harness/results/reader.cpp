#include "harness/results/reader.hpp"

#include <charconv>
#include <filesystem>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/encoding.hpp"
#include "corpora/json/document.hpp"
#include "harness/results/migration.hpp"

namespace locbench {
namespace {

/// Beyond any 64-bit count, and far enough inside a double's range to draw.
constexpr double largest_figure = 1e30;

bool given(const Field& field) { return field && !field.is_null(); }

/// A null counts as absent.
Field optional(const Field& holder, std::string_view key) {
  return given(holder) && given(holder[key]) ? holder[key] : Field::absent();
}

Amount number_in(const Field& field, double least = -largest_figure, double most = largest_figure) {
  const Amount number = field.number();
  if (number < least || number > most)
    field.fail(fmt::format("{} is not from {:g} to {:g}", field.spelling(), least, most));
  return number;
}

int64_t count_in(const Field& field, double most = 1e18) {
  return static_cast<int64_t>(number_in(field, 0, most));
}

Samples read_samples(const Field& field) {
  Samples samples = field.numbers();
  for (size_t at = 0; at < samples.size(); ++at) {
    if (std::abs(samples[at]) > largest_figure) number_in(field.items()[at]);
  }
  return samples;
}

bool has_range(const Field& holder) { return given(holder["low"]) || given(holder["high"]); }

Interval read_interval(const Field& holder) {
  const Amount value = number_in(holder.required("value"));
  if (!has_range(holder)) return {value, value, value};
  const Interval interval{value, number_in(holder.required("low")),
                          number_in(holder.required("high"))};
  if (interval.low > value || value > interval.high) {
    holder.fail(fmt::format("the value {} is not between low {} and high {}",
                            holder["value"].spelling(), holder["low"].spelling(),
                            holder["high"].spelling()));
  }
  return interval;
}

std::optional<Ratio> read_ratio(const Field& field) {
  if (!given(field)) return std::nullopt;
  for (const char* end : {"low", "high"}) field.required(end).number();
  return Ratio{field.required("to").string(), read_interval(field)};
}

Status read_status(const Field& field) {
  const std::string name = field.string();
  const auto* found = std::ranges::find(status_names, name);
  if (found == status_names.end()) {
    field.fail(fmt::format("\"{}\" is not one of {}", name, fmt::join(status_names, ", ")));
  }
  return static_cast<Status>(found - status_names.begin());
}

Rounds read_rounds(const Field& field) {
  Rounds rounds{read_samples(optional(field, "samples"))};
  if (const Field control = optional(field, "control")) {
    rounds.control = read_interval(control);
    if (rounds.control.value <= 0) control.fail("a ratio of two times is above zero");
  }
  return rounds;
}

/// All of them, so that a report words its answer as `heap` did, whatever a heap's reader notes.
void read_heap_notes(const Field& field, Row& row) {
  constexpr auto own_keys =
      std::to_array<std::string_view>({"study", "corpus", "subject", "runtime", "metric", "unit",
                                       "origin", "status", "reason", "value", "low", "high"});
  for (const std::string& key : field.keys()) {
    const Field note = field[key];
    if (std::ranges::count(own_keys, key) > 0 || note.is_null() || note.is_array() ||
        note.is_object())
      continue;
    const std::string text = note.spelling();
    int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc() && end == text.data() + text.size()) {
      row.notes.try_emplace(key, number);
    } else if (text == "true") {
      row.notes.try_emplace(key, true);
    } else if (text != "false") {
      row.notes.try_emplace(key, text);
    }
  }
}

Row read_row(const Field& field) {
  const auto name = [&](std::string_view key) { return field.required(key).string(); };
  Row row{name("study"),
          name("corpus"),
          name("subject"),
          name("runtime"),
          read_variant(field["variant"]),
          name("metric"),
          name("unit"),
          field["origin"].string(),
          {read_status(field.required("status")), optional(field, "reason").string()}};
  for (const char* key : {"probe", "shape", "nearest_layout", "role", "properties",
                          "commonest_class", "cause", "remedy"}) {
    if (const Field note = optional(field, key)) row.notes[key] = note.string();
  }
  for (const char* key : {"replay", "confirmed", "have_lines", "have_offsets", "have_file"}) {
    if (optional(field, key).flag()) row.notes[key] = true;
  }
  if (row.study == "heap") read_heap_notes(field, row);
  // Only the report's drawing has a use for these.
  read_samples(optional(field, "series"));
  count_in(optional(field, "owners"));
  for (const Field& rival : optional(field, "tied_with").items()) rival.string();
  row.ratio = read_ratio(field["ratio"]);
  row.reference = read_ratio(field["reference"]);
  row.rounds = read_rounds(field);
  row.extra_rounds = read_rounds(field["extra"]);
  if (given(field["value"])) row.figure = read_interval(field);
  row.ranged = row.figure && has_range(field);
  return row;
}

CorpusFacts read_corpus(const Field& field) {
  const auto count = [&](std::string_view key) -> uint64_t {
    return count_in(optional(field, key));
  };
  CorpusFacts corpus{field.required("name").string(),
                     optional(field, "description").string(),
                     optional(field, "generated").flag(),
                     optional(field, "digest").string(),
                     count("files"),
                     count("bytes"),
                     count("lines"),
                     count("tokens"),
                     count("nodes")};
  if (const Field unclosed = optional(field, "unclosed")) {
    count_in(unclosed.required("files"));
    corpus.unclosed = {unclosed.required("first").string()};
    for (const Field& name : optional(unclosed, "names").items() | std::views::drop(1))
      corpus.unclosed.push_back(name.string());
  }
  const Field changes = optional(field, "normalised");
  for (const std::string& key : changes.keys())
    corpus.normalised.emplace_back(key, count_in(changes[key]));
  const Field profile = optional(field, "profile");
  for (const std::string& key : profile.keys()) {
    const std::vector<Field> counts =
        profile[key].is_array() ? profile[key].items() : std::vector{profile[key]};
    if (counts.size() > 256) profile[key].fail("a histogram has at most 256 counts");
    for (const Field& one : counts) count_in(one);
  }
  return corpus;
}

/// What the item embeds, and then each object that it owns.
Shape read_shape(const Field& field) {
  Shape shape;
  size_t place = 0;
  for (const Field& one : field.items()) {
    const std::vector<Field> counts = one.items();
    if (counts.size() != 3 || place > shape.objects.size())
      one.fail("expected at most five lists of three counts");
    const auto count = [&](size_t at) { return static_cast<uint8_t>(count_in(counts[at], 255)); };
    (place == 0 ? shape.embedded : shape.objects[place - 1]) = {count(0), count(1), count(2)};
    ++place;
  }
  return shape;
}

ItemFacts read_item(const Field& field) {
  ItemFacts item{count_in(field["bytes"], 1e9),
                 std::max<int64_t>(1, count_in(field["align"], 1e9))};
  for (const std::string& runtime : field["managed"].keys())
    item.managed[runtime] = count_in(field["managed"][runtime], 1e9);
  return item;
}

SubjectFacts read_subject(const Field& field) {
  const auto text = [&](std::string_view key) { return lasting(optional(field, key).string()); };
  const Field slots = optional(field, "slots");
  const Field embedded = optional(field, "embedded");
  SubjectFacts subject{field.required("study").string(),
                       {lasting(field.required("name").string()),
                        text("summary"),
                        text("origin"),
                        text("limits"),
                        optional(field, "lossy").flag(),
                        {},
                        read_shape(slots["token"]),
                        read_shape(slots["node"])},
                       static_cast<bool>(slots)};
  for (const Field& need : optional(field, "needs").items()) {
    for (const auto& [name, member] : need_names)
      subject.about.needs.*member |= need.string() == name;
  }
  SpanFacts span{read_item(embedded["token"]), read_item(embedded["node"]),
                 std::string(text("offsets")), optional(field, "own").flag(),
                 std::string(text("module"))};
  for (const Field& name : optional(field, "fields").items()) span.fields.push_back(name.string());
  if (embedded || !span.module.empty()) subject.span = std::move(span);
  return subject;
}

/// `name`, or else the first of `name-2`, `name-3` and so on that will do.
std::string numbered(const std::string& name, const auto& will_do) {
  std::string free = name;
  for (int number = 2; !will_do(free); ++number) free = fmt::format("{}-{}", name, number);
  return free;
}

}  // namespace

void check_schema(const Field& root, std::string_view kind, std::string_view list) {
  const Field field = root["schema"];
  if (const Amount version = field.number(); field && version != 1) {
    field.fail(fmt::format("schema {} is not known: this locbench reads schema 1{}",
                           field.spelling(), version > 1 ? "; update locbench" : ""));
  }
  if (!field || !root[list]) {
    root.fail(fmt::format(R"(the key "{}" is missing; a {} file has "schema": 1 and "{}")",
                          field ? list : "schema", kind, list));
  }
}

Variant read_variant(const Field& field) {
  Variant variant;
  for (const std::string& key : field.keys()) variant[key] = field[key].string();
  return variant;
}

Results read_results(std::string_view text, const std::string& file) {
  const Document document(text, {file, "docs/results.md"});
  const Field root = document.root();
  check_schema(root, "results", "measurements");
  Results results{.compiler = optional(root, "compiler").spelling(), .file = file};
  for (const std::string& key : root["context"].keys())
    results.context[key] = root["context"][key].spelling();
  for (const Field& field : root["corpora"].items()) {
    const CorpusFacts corpus = read_corpus(field);
    if (std::ranges::count(results.corpora, corpus.name, &CorpusFacts::name) > 0) {
      field.fail(fmt::format("the corpus \"{}\" stands twice; keep one", corpus.name));
    }
    results.corpora.push_back(corpus);
  }
  for (const Field& field : optional(root, "subjects").items())
    results.subjects.push_back(read_subject(field));
  std::unordered_map<std::string, size_t> places;
  for (const Field& field : root["measurements"].items()) {
    const Row& row = results.rows.emplace_back(read_row(field));
    if (const auto [first, fresh] = places.emplace(key_of(row, row.subject), places.size());
        !fresh) {
      field.fail(
          fmt::format("duplicate of measurements[{}], {}; keep one", first->second, title_of(row)));
    }
  }
  migrate(results);
  return results;
}

std::vector<Results> read_runs(std::span<const std::string> paths,
                               std::vector<std::string>& texts) {
  std::vector<Results> runs;
  std::map<std::string, std::string> digests;
  for (const std::string& path : paths) {
    std::string text = text_of_file(path);
    if (std::ranges::count(texts, text) > 0) continue;
    Results run = read_results(text, path);
    texts.push_back(std::move(text));
    run.file = numbered(utf8_name(std::filesystem::path(path).filename().native()),
                        [&](const std::string& name) {
                          return std::ranges::count(runs, name, &Results::file) == 0;
                        });
    for (CorpusFacts& corpus : run.corpora) {
      std::string& renamed = run.renamed[corpus.name];
      corpus.name = renamed = numbered(corpus.name, [&](const std::string& name) {
        return (name == corpus.name ||
                std::ranges::count(run.corpora, name, &CorpusFacts::name) == 0) &&
               digests.try_emplace(name, corpus.digest).first->second == corpus.digest;
      });
    }
    for (Row& row : run.rows) {
      if (run.renamed.contains(row.corpus)) row.corpus = run.renamed[row.corpus];
    }
    runs.push_back(std::move(run));
  }
  return runs;
}

}  // namespace locbench
