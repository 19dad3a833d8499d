#include "corpora/tape/reader.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "corpora/json/document.hpp"
#include "corpora/tape/normalise.hpp"
#include "corpora/tape/unit_converter.hpp"

namespace locbench {
namespace {

constexpr uint64_t format_version = 1;
constexpr std::string_view manual = "docs/corpora.md";
constexpr size_t most_names = UINT16_MAX;

bool given(const Field& field) { return field && !field.is_null(); }

/// Parsers write "to the end" as the largest number that they have, which may be a float.
uint64_t read_count(const Field& field) {
  const long double number = field.number();
  if (number < 0 || number != std::floor(number)) {
    field.fail("expected a whole number from 0; a synthetic item has no start and no end");
  }
  return static_cast<uint64_t>(std::min<long double>(number, uint64_t{1} << 40));
}

class Names {
 public:
  uint16_t number(const std::string& name, const Field& place) {
    const auto [known, fresh] = numbers_.try_emplace(name, names.size());
    if (fresh && names.size() == most_names) {
      place.fail(
          fmt::format("a tape has at most {} kinds, and as many names of children", most_names));
    }
    if (fresh) names.push_back(name);
    return known->second;
  }

  std::vector<std::string> names;

 private:
  std::unordered_map<std::string, uint16_t> numbers_;
};

/// A file whose items are still coming.
struct OpenFile {
  struct Link {
    uint64_t line;
    std::optional<uint64_t> parent;
  };

  SourceFile file;
  UnitConverter converter;
  bool excluded;
  Draft draft;
  /// For each node.
  std::vector<Link> links;
  std::unordered_map<uint64_t, uint32_t> by_id;
};

class Reader {
 public:
  explicit Reader(const TapeOptions& options) : options_(options) {}

  void read(std::string_view text, uint64_t line) {
    if (text.find_first_not_of(" \t\r\xEF\xBB\xBF") == std::string_view::npos) return;
    line_ = line;
    const std::string place = place_of(line);
    const Document document(text, {place, manual, true});
    const Field root = document.root();
    if (root["tape"]) return header(root);
    if (!unit_) root.fail(R"(a tape begins with a line such as {"tape": 1, "unit": "utf-16"})");
    const Field token = root["token"];
    const Field node = root["node"];
    if (token && node) root.fail("a line is a token or a node, and not both");
    if (!token && !node) return begin_file(root);
    if (!open_) root.fail(R"(no line with "file" has come before this item)");
    if (open_->excluded) return;
    token ? add_token(root, token) : add_node(root, node);
  }

  Corpus finish() {
    if (!unit_)
      throw InputError(fmt::format("{}: the tape is empty (see {})", options_.name, manual));
    close_file();
    normalise_drafts();
    mark_required();
    tape_->language.name = "tape";
    tape_->language.lexicon.widths.resize(kinds_.names.size());
    tape_->language.kind_names = std::move(kinds_.names);
    tape_->child_names = std::move(child_names_.names);
    find_symbols(files_);
    return {.replayed = true, .tape = std::move(tape_), .files = std::move(files_)};
  }

  std::string place_of(uint64_t line) const {
    return fmt::format("{}: line {}", options_.name, line);
  }

 private:
  /// It may stand again, so that tapes can be joined with `cat`.
  void header(const Field& root) {
    if (const uint64_t version = root["tape"].whole_number(); version != format_version) {
      root["tape"].fail(fmt::format("format {} is not known: this locbench reads format {}{}",
                                    version, format_version,
                                    version > format_version ? "; update locbench" : ""));
    }
    close_file();
    unit_ = static_cast<Encoding>(root.required("unit").choice({"utf-8", "utf-16", "utf-32"}));
    if (root["parser"]) tape_->parser = root["parser"].text();
  }

  void begin_file(const Field& root) {
    const Field name = root["file"];
    if (!name) root.fail(R"(a line has one of the keys "tape", "file", "token" and "node")");
    close_file();
    SourceFile file;
    file.uri = name.string();
    file.language = &tape_->language;
    if (!uris_.insert(file.uri).second)
      name.fail("this file stands twice; keep its items together");
    const bool excluded = options_.excluded(file.uri);
    if (!excluded)
      file.text = PaddedText(given(root["text"]) ? root["text"].string() : text_at(name));
    offsets_ += file.text.view().size() + 1;
    if (offsets_ >= UINT32_MAX)
      name.fail("too large for 32-bit offsets, which hold 4 GiB of source");
    UnitConverter converter(file.text.view(), *unit_);
    open_ = {std::move(file), std::move(converter), excluded};
    open_->draft.root_kind = kinds_.number("file", name);
  }

  std::string text_at(const Field& name) const {
    try {
      return options_.read(name.string());
    } catch (const InputError& error) {
      name.fail(fmt::format(R"(it has no "text", and {})", error.what()));
    }
  }

  Offset read_offset(const Field& field) const {
    if (!field.is_array()) return open_->converter.offset(read_count(field), tape_->changes);
    const std::vector<Field> pair = field.items();
    if (pair.size() != 2) field.fail("expected an offset, or [line, column]");
    return open_->converter.offset(read_count(pair[0]), read_count(pair[1]), tape_->changes);
  }

  Span read_span(const Field& start, const Field& end) const {
    const Span span{read_offset(start), read_offset(end)};
    tape_->changes.reversed += span.end < span.start ? 1 : 0;
    return {span.start, std::max(span.start, span.end)};
  }

  std::optional<Span> item_span(const Field& root) const {
    const Field start = root["start"];
    const Field end = root["end"];
    if (given(start) != given(end)) root.fail(R"(an item has both "start" and "end", or neither)");
    return given(start) ? std::optional(read_span(start, end)) : std::nullopt;
  }

  bool left_out(const Field& root) const {
    const bool out = root["trivia"].flag() && !options_.trivia;
    tape_->changes.trivia_left_out += out ? 1 : 0;
    return out;
  }

  void add_token(const Field& root, const Field& kind) {
    const uint16_t number = kinds_.number(kind.string(), kind);
    if (left_out(root)) return;
    const std::optional<Span> span = item_span(root);
    tape_->locates_tokens |= span.has_value();
    if (root["type"].flag() && span) open_->draft.type_spans.push_back(*span);
    open_->draft.tokens.push_back(
        {.span = span.value_or(Span{}), .kind = number, .synthetic = !span});
  }

  void add_node(const Field& root, const Field& kind) {
    Draft& draft = open_->draft;
    DraftNode node{.span = item_span(root),
                   .kind = kinds_.number(kind.string(), kind),
                   .first_named = static_cast<uint32_t>(draft.named.size()),
                   .type = root["type"].flag()};
    tape_->locates_nodes |= node.span.has_value();
    if (const Field id = root["id"]; given(id)) {
      node.id = id.whole_number();
      const auto [first, fresh] = open_->by_id.try_emplace(node.id, draft.nodes.size());
      if (!fresh) id.fail(fmt::format("line {} has the same id", open_->links[first->second].line));
    }
    if (const Field children = root["children"]; given(children)) {
      for (const std::string& name : children.keys()) add_named(node, name, children[name]);
    }
    const Field parent = root["parent"];
    open_->links.push_back(
        {line_, given(parent) ? std::optional(parent.whole_number()) : std::nullopt});
    draft.nodes.push_back(node);
  }

  void add_named(DraftNode& node, const std::string& name, const Field& range) {
    NamedChild child{.name = ChildName{child_names_.number(name, range)}};
    if (!range.is_null()) {
      const std::vector<Field> ends = range.items();
      if (ends.size() != 2) range.fail("expected [start, end], or null");
      child.span = read_span(ends[0], ends[1]);
    }
    open_->draft.named.push_back(child);
    ++node.named;
  }

  [[noreturn]] void refuse_parent(uint32_t node, std::string_view cause) const {
    const OpenFile::Link& link = open_->links[node];
    throw InputError(fmt::format("{}: parent {}: {} (see {})", place_of(link.line), *link.parent,
                                 cause, manual));
  }

  void link_parents() {
    std::vector<DraftNode>& nodes = open_->draft.nodes;
    for (uint32_t node = 0; node < nodes.size(); ++node) {
      const auto id = open_->links[node].parent;
      if (!id) continue;
      const auto parent = open_->by_id.find(*id);
      if (parent == open_->by_id.end()) refuse_parent(node, "no node of this file has that id");
      nodes[node].parent = parent->second;
    }
    // Each climb marks its way, and stops at a root or at a mark. Its own mark is a cycle.
    std::vector<uint32_t> marks(nodes.size());
    for (uint32_t climb = 1; climb <= nodes.size(); ++climb) {
      std::optional<uint32_t> node = climb - 1;
      for (; node && marks[*node] == 0; node = nodes[*node].parent) marks[*node] = climb;
      if (node && marks[*node] == climb)
        refuse_parent(*node, "a cycle: the node is its own ancestor");
    }
  }

  void close_file() {
    if (open_ && !open_->excluded) {
      link_parents();
      files_.push_back(std::move(open_->file));
      drafts_.push_back(std::move(open_->draft));
      if (tape_->locates_tokens) normalise_drafts();
    }
    open_.reset();
  }

  void normalise_drafts() {
    auto file = files_.end() - std::ssize(drafts_);
    for (Draft& draft : drafts_) {
      if (!tape_->locates_tokens && !options_.keeps_tokens)
        add_tokens_at_boundaries(draft, tape_->changes);
      normalise(std::move(draft), *file++, tape_->changes);
    }
    drafts_.clear();
  }

  /// A child is required if no node of that kind, in the whole tape, names it as absent.
  void mark_required() {
    std::set<std::pair<uint16_t, ChildName>> optional;
    for (const SourceFile& file : files_) {
      for (const NodeRecord& node : file.nodes) {
        for (const NamedChild& child : node.named) {
          if (!child.present()) optional.emplace(node.kind, child.name);
        }
      }
    }
    for (SourceFile& file : files_) {
      for (const NodeRecord& node : file.nodes) {
        const auto named =
            std::span(file.named).subspan(node.named.data() - file.named.data(), node.named.size());
        for (NamedChild& child : named)
          child.required = !optional.contains({node.kind, child.name});
        std::ranges::stable_partition(named, &NamedChild::required);
      }
    }
  }

  const TapeOptions& options_;
  std::shared_ptr<Tape> tape_ = std::make_shared<Tape>();
  std::optional<Encoding> unit_;
  uint64_t line_ = 0;
  uint64_t offsets_ = 0;
  Names kinds_;
  Names child_names_;
  std::set<Uri> uris_;
  std::optional<OpenFile> open_;
  std::vector<SourceFile> files_;
  /// Of the last files. They wait until it is known whether the tape locates any token.
  std::vector<Draft> drafts_;
};

}  // namespace

Corpus read_tape(std::istream& lines, const TapeOptions& options) {
  Reader reader(options);
  const auto room = static_cast<std::streamsize>(std::min(options.size, longest_tape_line) + 1);
  const auto buffer = std::make_unique_for_overwrite<char[]>(room);
  uint64_t line = 1;
  for (; lines.getline(buffer.get(), room); ++line) {
    reader.read({buffer.get(), static_cast<size_t>(lines.gcount() - (lines.eof() ? 0 : 1))}, line);
  }
  if (!lines.eof()) {
    throw InputError(fmt::format(
        R"({}: longer than {} MiB; leave out "text", and the file is read from its path)",
        reader.place_of(line), longest_tape_line >> 20));
  }
  return reader.finish();
}

}  // namespace locbench
