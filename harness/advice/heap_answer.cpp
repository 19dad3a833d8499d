#include "harness/advice/heap_answer.hpp"

#include <cmath>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/encoding.hpp"
#include "harness/advice/cases.hpp"
#include "harness/advice/choice_json.hpp"
#include "harness/advice/models.hpp"
#include "harness/results/table.hpp"

namespace locbench {
namespace {

constexpr size_t most_layouts = 3;
constexpr size_t most_wins = 4;
/// With less of the heap typed, the answer says that its savings are lower bounds.
constexpr double least_typed = 0.95;
/// Locations that fill less of the heap may be strays, such as the runtime's own.
constexpr double least_share = 0.001;

std::string size_words(double bytes) {
  const double size = std::abs(bytes);
  if (size < 1e3) return fmt::format("{:.0f} bytes", bytes);
  return size < 1e5 ? fmt::format("{:.1f} kB", bytes / 1e3)
                    : fmt::format("{:.{}f} MB", bytes / 1e6, size < 1e6 ? 2 : 1);
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

class AnswerWriter {
 public:
  AnswerWriter(const Results& run, const std::string& name, const Choice* choice)
      : run_(run),
        rows_{run, name},
        heap_(*rows_.find("heap", "retained_bytes")),
        choice_(choice) {}

  HeapAnswer write() && {
    add_locations();
    add_named("without", "Without `{}`");
    add_named("replace", "With `{}`");
    add_run();
    add_layouts();
    for (const Row* win : rows_.parts("", "avoidable_bytes") | std::views::take(most_wins)) {
      const std::string change =
          fmt::format("Fix the {} in `{}`", win->subject, win->variant.begin()->second);
      add_step(win->notes.contains("change") ? win->words("change") : change, win->words("remedy"),
               win->figure->value);
    }
    std::ranges::stable_sort(answer_.steps, std::greater(), &HeapAnswer::Step::saved_bytes);
    add_notes();
    return std::move(answer_);
  }

 private:
  bool is_on_the_jvm() const {
    return is_jvm(managed_runtime(heap_.runtime).value_or(Runtime::arena));
  }
  double heap_bytes() const { return static_cast<double>(heap_.figure->value); }
  std::string share_words(double bytes) const {
    const double share = 100 * bytes / std::max(heap_bytes(), 1.0);
    return fmt::format("{:.{}f}%", share,
                       std::abs(share) < 9.5 || (share > 95 && share < 100) ? 1 : 0);
  }

  void add_step(std::string change, std::string you_must, double bytes) {
    answer_.steps.push_back({std::move(change), std::move(you_must), std::llround(bytes),
                             size_words(bytes), share_words(bytes)});
  }

  /// Those that are locations themselves.
  std::vector<const Row*> main_kinds() const {
    std::vector<const Row*> kinds = rows_.parts("locations", "shallow_bytes");
    std::erase_if(kinds, [](const Row* kind) {
      return !kind->words("role").starts_with("a ") && !kind->words("role").starts_with("numbers");
    });
    return kinds;
  }

  static std::string name_of(const Row& kind) {
    return kind.notes.contains("what") ? kind.words("what") : kind.variant.begin()->second;
  }

  std::string where_to_look() const {
    return fmt::format(
        "If `--tables` shows your tokens and nodes, name their location with `--shape`. If it "
        "doesn't, {}the program held none at that moment.",
        heap_.notes.contains("program") ? "they are among the untyped bytes, or " : "");
  }

  void add_locations() {
    const std::string moment = heap_.words("moment");
    const std::string whole = fmt::format("your heap{} ({})",
                                          moment == "peak"   ? " at its peak"
                                          : moment == "exit" ? " at exit"
                                                             : "",
                                          size_words(heap_bytes()));
    const double bytes = rows_.value("locations", "retained_bytes");
    const Row* holders = rows_.find("locations", "holders");
    if (bytes == 0 || holders == nullptr) {
      answer_.lead = fmt::format("No locations were found in {}.", whole);
      answer_.findings.emplace_back(
          holders != nullptr && holders->notes.contains("shapes_given")
              ? "No object has exactly the fields of `--shape`, as numbers of one class. "
                "`--tables` "
                "shows the classes that there are."
              : where_to_look());
      return;
    }
    answer_.lead = fmt::format("Source locations take {}, {} of {}.", size_words(bytes),
                               share_words(bytes), whole);
    std::vector<std::string> kinds;
    const std::vector<const Row*> all = main_kinds();
    for (const Row* kind : all | std::views::take(3)) {
      if (kind->figure->value < all[0]->figure->value / 50) break;
      const Row* count = rows_.find("locations", "retained_blocks", kind->variant);
      const std::string number = grouped(count != nullptr ? std::llround(count->figure->value) : 0);
      const std::string name = name_of(*kind);
      const std::string size = kind->notes.contains("bytes_each")
                                   ? " of " + counted(kind->number("bytes_each"), "byte")
                                   : "";
      kinds.push_back(name.starts_with("fields: ") ? fmt::format("the fields `{}` of {} object{}",
                                                                 name.substr(name.find(' ') + 1),
                                                                 number, number == "1" ? "" : "s")
                                                   : fmt::format("{} `{}`{}", number, name, size));
    }
    std::string words = fmt::format("They are {}{}", fmt::join(kinds, ", "),
                                    all.size() > kinds.size() ? " and others" : "");
    if (const int64_t types = holders->number("item_types"))
      words += ", in " + counted(types, "type");
    answer_.findings.push_back(
        words + (holders->figure->value == 0 ? ", but no token or node holds them." : "."));
    if (bytes < least_share * heap_bytes() && !holders->notes.contains("shapes_given"))
      answer_.findings.push_back("So few may not be your compiler's own. " + where_to_look());
  }

  void add_named(std::string_view subject, std::string_view lead) {
    const Row* row = rows_.find(subject, "freed_bytes");
    if (row == nullptr) return;
    const auto bytes = static_cast<double>(row->figure->value);
    std::string words =
        fmt::format("{} you {} {} ({} bytes, {} of the heap).",
                    fmt::format(fmt::runtime(lead), row->words("properties")),
                    bytes < 0 ? "lose" : "save", size_words(std::abs(bytes)),
                    grouped(std::llround(std::abs(bytes))), share_words(std::abs(bytes)));
    if (const int64_t slot = row->number("number_bytes"))
      words += fmt::format(" Each number takes {} bytes on this runtime, so two offsets need {}.",
                           slot, 2 * slot);
    if (row->notes.contains("unknown"))
      words +=
          fmt::format(" No object has a field `{}`; check its spelling.", row->words("unknown"));
    if (row->number("type_count") > 1 && heap_.notes.contains("program"))
      words += fmt::format(" That changes {}: `{}`.", counted(row->number("type_count"), "type"),
                           row->words("types"));
    for (const Row* held : rows_.parts(subject, "retained_bytes") | std::views::take(1)) {
      words += fmt::format(" {} would still be held by paths such as `{}`.",
                           size_words(held->figure->value), held->variant.begin()->second);
    }
    answer_.findings.push_back(words);
  }

  std::string typing_words() const {
    const double typed = rows_.value("heap", "typed_bytes");
    // Rounded down, so that it never says 100% of less.
    std::string words = fmt::format(" {:g}% of the heap has a known type.",
                                    std::floor(1000 * typed / std::max(heap_bytes(), 1.0)) / 10);
    if (typed < least_typed * heap_bytes()) {
      words.replace(words.size() - 1, 1, ", so all savings are lower bounds.");
      const auto classes = rows_.parts("heap", "shallow_bytes");
      if (const auto most = std::ranges::find_if(
              classes, [](const Row* one) { return one->notes.contains("is_untyped"); });
          most != classes.end())
        words += fmt::format(" {} is {}.", size_words((*most)->figure->value),
                             (*most)->variant.begin()->second);
    }
    if (const double mapped = rows_.value("heap", "mapped_bytes"); mapped >= heap_bytes() / 1000)
      words += fmt::format(
          " {} is anonymous memory, such as an arena from `mmap`, and not from `malloc`.",
          size_words(mapped));
    return words;
  }

  /// What is unknown, and what the run itself did.
  void add_run() {
    std::string words = heap_.notes.contains("program") ? typing_words() : "";
    if (heap_.notes.contains("thread"))
      words += fmt::format(" The heap is that of {}.", heap_.words("thread"));
    if (heap_.notes.contains("is_child"))
      words += fmt::format(" The heap is that of `{}`, the command's largest process.",
                           heap_.words("program"));
    if (const int64_t status = heap_.number("exit_status"))
      words += fmt::format(" The command ended with status {}.", status);
    answer_.findings[0] += words;
    if (const int64_t threads = heap_.number("allocating_threads")) {
      answer_.findings.push_back(
          fmt::format("{} threads allocated, so the heap{} may vary from run to run. For a steady "
                      "figure, as `compare` needs, run the program with one thread, or use `--at "
                      "exit` if it keeps its trees to the end.",
                      threads, heap_.words("moment") == "peak" ? "'s peak" : ""));
    }
    for (const char* key : {"warning", "caution"}) {
      if (heap_.notes.contains(key)) answer_.findings.push_back(heap_.words(key));
    }
  }

  std::string change_words(const Candidate& one) const {
    const Row* price = rows_.find(one.name(), "projected_bytes");
    std::vector<const Row*> kinds = main_kinds();
    std::erase_if(kinds, [](const Row* kind) { return kind->words("role").starts_with("a part"); });
    std::string removal;
    std::erase_if(kinds, [&](const Row* kind) {
      if (!kind->words("role").ends_with("of its span")) return false;
      removal += fmt::format("{} `{}`", removal.empty() ? ", without" : " or", name_of(*kind));
      return true;
    });
    if (!price->notes.contains("span_bytes") || kinds.empty()) return "Switch to the layout";
    const bool is_span = kinds[0]->notes.contains("is_span");
    const int64_t bytes = price->number(is_span ? "span_bytes" : "position_bytes");
    return fmt::format("Make `{}` {} {}-byte {}{}", name_of(*kinds[0]), bytes == 8 ? "an" : "a",
                       bytes, is_span ? "span" : "position", removal);
  }

  /// The choice, and then the smallest of the others. Those that differ only in name share a step.
  void add_layouts() {
    if (choice_ == nullptr) return;
    std::vector<const Candidate*> shown{choice_->best};
    for (const Candidate& one : choice_->candidates)
      shown.push_back(&one != choice_->best ? &one : nullptr);
    // Of those that save as much, the smallest location shows best what the layouts can do.
    std::stable_sort(
        shown.begin() + 1, shown.end(), [&](const Candidate* one, const Candidate* other) {
          const auto rank = [&](const Candidate* own) {
            const Row* price =
                own != nullptr && own->price ? rows_.find(own->name(), "projected_bytes") : nullptr;
            return price != nullptr ? std::pair(own->tree_bytes(), price->number("span_bytes"))
                                    : std::pair(INT64_MAX, int64_t{0});
          };
          return rank(one) < rank(other);
        });
    std::vector<std::vector<std::string_view>> names;
    for (const Candidate* one : shown) {
      if (one == nullptr || one == choice_->present || !one->obstacle.empty()) continue;
      std::vector<std::string_view> briefs;
      for (const Adaptation& change : one->changes) {
        if (!change.brief.empty() && std::ranges::count(briefs, change.brief) == 0)
          briefs.push_back(change.brief);
      }
      std::string must =
          briefs.empty() ? "change only the fields." : fmt::format("{}.", fmt::join(briefs, "; "));
      must[0] = static_cast<char>(std::toupper(must[0]));
      const auto same = std::ranges::find_if(answer_.steps, [&](const HeapAnswer::Step& step) {
        return step.saved_bytes == choice_->saved(*one) && step.you_must == must &&
               step.change == change_words(*one);
      });
      if (static_cast<double>(choice_->saved(*one)) < heap_bytes() / 1000 && names.empty()) return;
      if (same != answer_.steps.end()) {
        names[same - answer_.steps.begin()].push_back(one->name());
      } else if (names.empty() || (names.size() < most_layouts && choice_->saved(*one) > 0)) {
        add_step(change_words(*one), must, static_cast<double>(choice_->saved(*one)));
        names.push_back({one->name()});
      }
    }
    for (size_t at = 0; at < names.size(); ++at) {
      const bool is_bare = answer_.steps[at].change.ends_with("layout");
      answer_.steps[at].change +=
          fmt::format(fmt::runtime(is_bare ? " `{}`" : " (`{}`)"), fmt::join(names[at], "` or `"));
    }
  }

  std::string table_words() const {
    const Row* files = rows_.find("input", "files");
    const Row* holders = rows_.find("locations", "holders");
    if (files == nullptr)
      return run_.corpora.size() > 1
                 ? fmt::format(" Line tables are sized as on `{}`.", run_.corpora.back().name)
                 : "";
    if (!holders->notes.contains("have_lines"))
      return " Your tokens and nodes hold no lines today, so no layout pays for a line table.";
    if (choice_->asked.view->whole->lacks_source) return " " + cautions(*choice_)[0];
    return fmt::format(
        " Layouts with offsets pay for tables of {} in {}. If your parser has a line table today, "
        "no saving includes it.",
        counted(std::llround(rows_.value("input", "lines")), "line"),
        counted(std::llround(files->figure->value), "file"));
  }

  std::string choice_words() const {
    const Candidate* best = choice_->best;
    if (best == nullptr)
      return fmt::format("No layout saves {:g}% of the heap{}, so keep yours.", 100 * least_saving,
                         choice_->present->time ? " in good time" : "");
    std::string words = fmt::format(
        "The advice is {}`{}`. ",
        choice_->action == Action::measure_again ? "to time again, and then to try " : "",
        best->name());
    const Candidate& smallest = *std::ranges::find_if(
        choice_->candidates, [](const Candidate& one) { return one.obstacle.empty(); });
    if (smallest.tree_bytes() < best->tree_bytes() &&
        smallest.change_weight() > best->change_weight() && !best->time)
      words += fmt::format("It needs less change than `{}`, and saves nearly as much. ",
                           smallest.name());
    if (best->time) {
      const Interval& ratio = best->time->ratio;
      words += fmt::format(
          "In locbench's own front end, on `{}`, it takes {:.2f} times as long as the layout most "
          "like yours "
          "(95% confidence interval {:.2f} to {:.2f}). ",
          run_.corpora.back().name, static_cast<double>(ratio.value),
          static_cast<double>(ratio.low), static_cast<double>(ratio.high));
    } else if (is_on_the_jvm()) {
      words += "Time was not measured. ";
    } else {
      words += fmt::format("Time was not measured: add `--scenarios {}`. ",
                           scenario_names[raw(choice_->asked.compiler.workload)]);
    }
    const std::string start = start_of(*best->layout, choice_->asked.compiler);
    return start.empty() ? words : words + fmt::format("Start from `{}`.", start);
  }

  void add_notes() {
    std::string words =
        answer_.steps.empty()
            ? ""
            : "Each saving is for that change alone, and is modelled from the measured heap.";
    if (const double freed = rows_.value("locations", "freed_bytes"); freed != 0)
      words +=
          fmt::format(" Removing locations altogether would save {}{}.", size_words(freed),
                      std::abs(freed / rows_.value("locations", "retained_bytes") - 1) < 0.1 ? ""
                      : heap_.notes.contains("program")
                          ? ", given padding, spare capacity and the allocator's rounding"
                      : is_on_the_jvm() ? ", given padding and the fields that point to them"
                                        : ", given the fields that point to them");
    if (choice_ != nullptr) words += table_words();
    if (!words.empty()) answer_.notes.push_back(words);
    if (choice_ != nullptr) answer_.notes.push_back(choice_words());
  }

  const Results& run_;
  HeapRows rows_;
  const Row& heap_;
  const Choice* choice_;
  HeapAnswer answer_;
};

/// The first line starts with `lead`, and the others with as many spaces.
std::string wrapped(const std::string& text, const std::string& lead = "") {
  constexpr size_t width = 100;
  std::string lines = lead;
  size_t column = lead.size();
  std::istringstream words(printable(text));
  for (std::string word; words >> word; column += word.size()) {
    if (column > lead.size() && column + 1 + word.size() > width) {
      lines += "\n" + std::string(column = lead.size(), ' ');
    } else if (column > lead.size()) {
      lines += ' ';
      ++column;
    }
    lines += word;
  }
  return lines + "\n";
}

}  // namespace

HeapAnswer heap_answer(const View& heap, const Case* asked) {
  std::optional<Choice> choice;
  if (asked != nullptr) choice.emplace(*asked);
  return AnswerWriter(*heap.run, heap.corpus.name, choice ? &*choice : nullptr).write();
}

std::string to_text(HeapAnswer answer) {
  constexpr int most_lines = 30;
  for (;; answer.steps.pop_back()) {
    std::string text = wrapped(answer.lead);
    for (const std::string& finding : answer.findings) text += wrapped(finding);
    if (!answer.steps.empty()) text += "\n     Saves  Of the heap  Change, and what you must do\n";
    for (const HeapAnswer::Step& step : answer.steps) {
      const std::string figures = fmt::format("{:>10}  {:>11}  ", step.saves, step.share);
      text += wrapped(step.change, figures) +
              wrapped(step.you_must, std::string(figures.size() + 2, ' '));
    }
    if (!answer.notes.empty()) text += "\n";
    for (const std::string& note : answer.notes) text += wrapped(note);
    if (std::ranges::count(text, '\n') <= most_lines || answer.steps.empty()) return text;
  }
}

}  // namespace locbench
