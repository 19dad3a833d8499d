// source_map.hpp against a fresh line table of each text, while files come, change and go.
#include "source_map.hpp"

#include <unordered_set>

#include "property_test.hpp"

namespace {

using namespace locbench::standalone;
using namespace locbench::property_test;

struct Made {
  Span span;
  Extent bytes;
};

/// What the map should know of one file.
struct Model {
  const SourceMap::File* file = nullptr;
  std::string text;
  bool has_text = true;
  std::vector<Made> spans;
};

struct Session {
  Encoding encoding = static_cast<Encoding>(seed % 3);
  SourceMap map{encoding};
  std::vector<Model> files;
  std::vector<Span> stale{Span{}};

  static std::string text() { return random_text(below(4) == 0 ? 2000 : 30, below(8)); }

  void forget_spans(Model& model) {
    for (const Made& made : std::exchange(model.spans, {})) stale.push_back(made.span);
  }

  static void make_spans(Model& model) {
    const auto size = static_cast<uint32_t>(model.text.size());
    const auto make = [&](uint32_t a, uint32_t b) {
      model.spans.push_back(
          {model.file->span(a, b), {std::min({a, b, size}), std::min(std::max(a, b), size)}});
    };
    make(0, 0);
    make(size, UINT32_MAX);
    for (int left = 4; left > 0; --left) make(below(size + 3), below(size + 3));
  }

  void add() {
    Model& model = files.emplace_back(Model{nullptr, text(), below(4) != 0, {}});
    model.file =
        model.has_text ? map.add("name", model.text) : map.add_without_text("name", model.text);
    expect(model.file != nullptr && model.file->name() == "name", "file", files.size());
    make_spans(model);
  }

  void change(Model& model) {
    forget_spans(model);
    const std::string added = below(2) == 0 ? text() : random_text(1, 7);
    if (below(4) == 0) {
      expect(map.replace(model.file, model.text = added), "replacement", 0);
    } else {
      const LineTable lines(model.text, encoding);
      const uint32_t from = below(model.text.size() + 1);
      const Position start = lines.position(from),
                     end = lines.position(from + below(below(2) == 0 ? 3 : 9000));
      expect(map.edit(model.file, start, end, added), "edit", from);
      model.text.replace(lines.offset(start), lines.offset(end) - lines.offset(start), added);
    }
    make_spans(model);
  }

  void step() {
    if (files.empty() || below(3) == 0) return add();
    Model& model = files[below(files.size())];
    if (below(5) < 3) return change(model);
    forget_spans(model);
    map.remove(model.file);
    std::swap(model, files.back());
    files.pop_back();
  }

  void check(const Model& model) const {
    const LineTable lines(model.text, encoding);
    const auto part = [&](Extent bytes) {
      return model.has_text ? model.text.substr(bytes.start, bytes.end - bytes.start) : "";
    };
    for (const auto& [span, bytes] : model.spans) {
      const SourceMap::Location at = map.locate(span);
      expect(at.file == model.file && map.file_of(span) == model.file, "file", bytes.start);
      expect(at.bytes.start == bytes.start && at.bytes.end == bytes.end && at.text() == part(bytes),
             "bytes", bytes.start);
      expect(at.range.start == lines.position(bytes.start) &&
                 at.range.end == lines.position(bytes.end),
             "range", bytes.start);
      expect(at.line_text() == part(lines.line_extent(at.range.start.line)), "line", bytes.start);
      const std::string start = std::string(at.text_before()) + std::string(at.text_on_line());
      const Extent line = lines.line_extent(at.range.start.line);
      expect(at.text_before() == part({line.start, std::min(bytes.start, line.end)}) &&
                 start == part({line.start, std::min(bytes.end, line.end)}),
             "caret", bytes.start);
      const Position inside = lines.position(below(model.text.size() + 1));
      expect(model.file->contains(span, inside) ==
                 (bytes.start <= lines.offset(inside) && lines.offset(inside) < bytes.end),
             "hover", bytes.start);
      const Made& other = model.spans[below(model.spans.size())];
      expect(
          map.join(span, other.span) == model.file->span(std::min(bytes.start, other.bytes.start),
                                                         std::max(bytes.end, other.bytes.end)),
          "join", bytes.start);
      if (bytes.start != other.bytes.start)
        expect((span < other.span) == (bytes.start < other.bytes.start), "order", bytes.start);
      const Span old = stale[below(stale.size())];
      expect(map.join(span, old) == span && map.join(old, span) == span, "join with none",
             bytes.start);
      if (&model != &files[0])
        expect(map.join(span, files[0].spans[1].span) == span, "join of two files", bytes.start);
    }
  }

  void check() const {
    for (const Model& model : files) check(model);
    for (const Span span : stale) {
      const SourceMap::Location at = map.locate(span);
      expect(!at && at.line_text().empty() && !map.bytes(span) && !map.file_of(span) &&
                 map.join(span, span) == Span{},
             "stale span", 0);
    }
  }
};

/// The runs that are out at one time never overlap, and all pages come back.
void check_pages() {
  PageAllocator pages;
  std::vector<std::pair<uint32_t, uint32_t>> runs;
  std::vector<bool> used(400);
  const auto mark = [&](std::pair<uint32_t, uint32_t> run, bool is_used) {
    for (uint32_t page = run.first; page < run.first + run.second; ++page) {
      expect(page < used.size() && used[page] != is_used, "page", page);
      used[page] = is_used;
    }
  };
  for (int left = 2000; left > 0 || !runs.empty(); --left) {
    const uint32_t count = 1 + below(40);
    if (const auto first = left > 0 && below(3) != 0 ? pages.take(count, 400) : std::nullopt) {
      mark(runs.emplace_back(*first, count), true);
    } else if (!runs.empty()) {
      std::swap(runs[below(runs.size())], runs.back());
      mark(runs.back(), false);
      pages.give_back(runs.back().first, runs.back().second);
      runs.pop_back();
    }
  }
  expect(pages.end() == 0, "end of the pages", pages.end());
}

/// Over 4 GiB pass through a map, in edits that each make a new version of a large file.
void check_long_session() {
  SourceMap map;
  const SourceMap::File* other = map.add("other", "a\nb");
  const Span lasting = other->span(2, 3);
  const SourceMap::File* file = map.add_without_text("large", std::string(8 << 20, 'x'));
  const std::string page(4096, 'y');
  for (uint32_t edit = 1; edit <= 600; ++edit) {
    const Span before = file->span(0, 1);
    expect(map.edit(file, {}, {}, page) && !map.locate(before), "long session", edit);
    const Extent all =
        map.locate(map.join(file->span(0, 1), file->span(UINT32_MAX, UINT32_MAX))).bytes;
    expect(all.start == 0 && all.end == (8U << 20) + 4096 * edit, "bytes in a long session", edit);
  }
  const SourceMap::Location marked = map.locate(map.add("marked", "\xEF\xBB\xBFx\n")->span(0, 5));
  expect(marked.text_before().empty() && marked.text_on_line() == "x",
         "caret after a byte-order mark", 0);
  expect(std::unordered_set<Span>{lasting, other->span(2, 3), Span{}}.size() == 2, "hash", 0);
  SourceMap moved = std::move(map);
  expect(moved.locate(lasting).text() == "b", "span after a long session", 0);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  expect(!map.locate(lasting) && !map.edit(other, {}, {}, "x") && !moved.replace(nullptr, ""),
         "map", 0);
}

/// As in a server that reloads its workspace, where the new files lie where the old ones did.
void check_other_maps() {
  SourceMap map;
  SourceMap other;
  const Span span = map.add("a.c", "int alpha;")->span(4, 9);
  expect(other.add("a.c", "int alpha;") != nullptr && !other.locate(span), "place in another map",
         0);
  map = SourceMap();
  expect(map.add("c.c", "void gamma();") != nullptr && !map.locate(span), "place in a new map", 0);
}

}  // namespace

int main() {
  for (seed = 1; seed <= 30; ++seed) {
    engine.seed(seed);
    check_pages();
    Session session;
    for (int left = 60; left > 0; --left) {
      session.step();
      session.check();
    }
  }
  check_other_maps();
  check_long_session();
  std::puts("ok");
}
