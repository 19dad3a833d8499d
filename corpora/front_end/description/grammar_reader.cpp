// The part of a description that says how tokens make a tree.
#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "corpora/front_end/description/description.hpp"

namespace locbench {
namespace {

constexpr size_t most_levels = 100;
constexpr size_t most_brackets = 100;
constexpr size_t most_phrases = 1000;

const nlohmann::json& defaults() {
  static const auto value = nlohmann::json::parse(R"json({
    "brackets": [{"open": "(", "close": ")", "call": true}, {"open": "[", "close": "]"},
                 {"open": "{", "close": "}", "block": true}],
    "separators": [","], "terminators": [";"], "members": ["."]})json");
  return value;
}

class GrammarReader {
 public:
  GrammarReader(Field field, Vocabulary& vocabulary, Grammar& grammar)
      : field_(std::move(field)), vocabulary_(vocabulary), grammar_(grammar) {}

  void read() {
    field_.allow({"lines", "juxtaposition", "brackets", "separators", "terminators", "values",
                  "types", "modifiers", "members", "postfix", "precedence", "generics",
                  "directives", "name_after", "constructs"});
    grammar_.lines =
        static_cast<Lines>(field_["lines"].choice({"ignored", "end-statements", "indentation"}));
    grammar_.application = field_["juxtaposition"].choice({"declaration", "application"}) == 1;
    shared_kinds();
    for (const Field& pair : list("brackets")) brackets(pair);
    assign("separators", Role::separator);
    assign("terminators", Role::terminator);
    assign("values", Role::literal);
    assign("types", Role::type);
    assign("modifiers", Role::modifier);
    mark(list("members"), &Syntax::member);
    mark(list("postfix"), &Syntax::postfix);
    mark(list("directives"), &Syntax::directive);
    mark(list("name_after"), &Syntax::quotes);
    for (const Field& item : list("precedence")) level(item);
    generics(field_["generics"]);
    for (const Field& item : list("constructs")) construct(item);
  }

  /// An operator without a role is infix, and tighter than every level.
  void finish() {
    for (const Field& clause : clauses_) {
      if (grammar_.phrases[phrase(clause)].construct == Phrase::none) {
        clause.fail("a clause must be among the \"keywords\" of a construct");
      }
    }
    grammar_.phrases_of.resize(grammar_.syntax.size());
    for (size_t id = 0; id < grammar_.phrases.size(); ++id) {
      const Phrase& phrase = grammar_.phrases[id];
      std::vector<uint16_t>& ids = grammar_.phrases_of[phrase.first].ids;
      ids.insert(phrase.second == Phrase::none ? ids.end() : ids.begin(), id);
      grammar_.syntax[phrase.first].begins_phrase = true;
    }
    for (size_t kind = token_kind::custom_operator; kind < grammar_.syntax.size(); ++kind) {
      Syntax& syntax = grammar_.syntax[kind];
      const bool has_role = syntax.role != Role::none || syntax.word || syntax.begins_phrase ||
                            syntax.prefix != 0 || syntax.infix != 0 || syntax.postfix ||
                            syntax.member || syntax.directive;
      if (!has_role) syntax.infix = levels_ + 1;
    }
  }

 private:
  std::vector<Field> list(std::string_view key) const {
    const Field given = field_[key];
    return given ? given.items()
                 : Field(defaults(), {"defaults", "docs/languages.md"})[key].items();
  }

  void shared_kinds() {
    using namespace token_kind;
    std::vector<Syntax>& syntax = grammar_.syntax;
    syntax[name] = {.role = Role::name, .word = true};
    for (const uint16_t kind : {number, string, regex}) syntax[kind].role = Role::literal;
    for (const uint16_t kind : {whitespace, line_end, comment}) syntax[kind].role = Role::trivia;
    syntax[template_head] = {.role = Role::open, .applied = NodeKind::call};
    syntax[template_middle].role = Role::separator;
    syntax[template_tail].role = Role::close;
    syntax[end_of_text].role = Role::end_of_text;
  }

  Syntax& give(const Field& field, Role role) {
    Syntax& syntax = vocabulary_.syntax(field);
    if (syntax.role != Role::none) field.fail(fmt::format("{} has a role already", field.text()));
    syntax.role = role;
    return syntax;
  }

  void assign(std::string_view key, Role role) {
    for (const Field& item : list(key)) give(item, role);
  }

  void mark(const std::vector<Field>& items, bool Syntax::* flag) {
    for (const Field& item : items) vocabulary_.syntax(item).*flag = true;
  }

  void brackets(const Field& pair) {
    pair.allow({"open", "close", "call", "block"});
    if (grammar_.brackets > most_brackets) pair.fail(fmt::format("the limit is {}", most_brackets));
    const auto index = static_cast<uint8_t>(grammar_.brackets++);
    give(pair.required("close"), Role::close).bracket = index;
    Syntax& open = give(pair.required("open"), Role::open);
    open.bracket = index;
    open.opens_block = pair["block"].flag();
    if (open.opens_block) open.applied = NodeKind::initializer;
    if (pair["call"].flag()) open.applied = NodeKind::call;
  }

  void level(const Field& field) {
    field.allow({"left", "right", "assignment", "arrow", "conditional", "prefix"});
    if (++levels_ > most_levels) field.fail(fmt::format("the limit is {} levels", most_levels));
    infix(field["left"], NodeKind::binary, false);
    infix(field["right"], NodeKind::binary, true);
    infix(field["assignment"], NodeKind::assignment, true);
    infix(field["arrow"], NodeKind::lambda, true);
    for (const Field& item : field["prefix"].items()) vocabulary_.syntax(item).prefix = levels_;
    if (!field["conditional"]) return;
    const std::vector<Field> pair = field["conditional"].items();
    if (pair.size() != 2) field["conditional"].fail(R"(expected two operators, as in ["?", ":"])");
    set_infix(pair[0], NodeKind::conditional, true);
    vocabulary_.syntax(pair[1]).otherwise = true;
  }

  void infix(const Field& operators, NodeKind node, bool right) {
    for (const Field& item : operators.items()) set_infix(item, node, right);
  }

  void set_infix(const Field& field, NodeKind node, bool right) {
    Syntax& syntax = vocabulary_.syntax(field);
    if (syntax.infix_node == NodeKind::assignment && node == NodeKind::binary) {
      syntax.assignment = syntax.infix;
    } else if (syntax.infix != 0) {
      field.fail(fmt::format("{} has a precedence already", field.text()));
    }
    syntax.infix = levels_;
    syntax.infix_node = node;
    syntax.right_associative = right;
  }

  void generics(const Field& field) {
    if (!field) return;
    field.allow({"open", "close", "within"});
    vocabulary_.syntax(field.required("open")).opens_generics = true;
    uint8_t count = 0;
    for (const Field& close : field.required("close").items()) {
      vocabulary_.syntax(close).closes_generics = ++count;
    }
    mark(field["within"].items(), &Syntax::within_generics);
  }

  uint16_t phrase(const Field& field) {
    const std::string text = field.text();
    const size_t space = vocabulary_.is_joined(field) ? std::string::npos : text.find(' ');
    Phrase read{.first = vocabulary_.kind(field, text.substr(0, space))};
    if (space != std::string::npos) read.second = vocabulary_.kind(field, text.substr(space + 1));
    std::vector<Phrase>& phrases = grammar_.phrases;
    const auto known = std::ranges::find_if(phrases, [&](const Phrase& other) {
      return other.first == read.first && other.second == read.second;
    });
    const auto id = static_cast<uint16_t>(known - phrases.begin());
    if (id == most_phrases) field.fail(fmt::format("the limit is {} phrases", most_phrases));
    if (known == phrases.end()) phrases.push_back(read);
    return id;
  }

  void construct(const Field& field) {
    field.allow(
        {"keywords", "node", "head", "head_ends", "body", "one_line", "clauses", "closers"});
    constexpr std::array nodes{NodeKind::statement, NodeKind::control, NodeKind::declaration};
    Construct read{
        .node = nodes.at(field["node"].choice({"statement", "control", "declaration"})),
        .head = static_cast<Construct::Head>(field["head"].choice({"any", "brackets", "none"})),
        .body = static_cast<Construct::Body>(
            field["body"].choice({"none", "block", "statement", "indented", "closed"})),
        .one_line = field["one_line"].flag()};
    for (const Field& end : field["head_ends"].items()) add(read.markers, vocabulary_.kind(end));
    mark(field["head_ends"].items(), &Syntax::ends_heads);
    for (const Field& closer : field["closers"].items()) add(read.closers, phrase(closer));
    for (const Field& clause : field["clauses"].items()) {
      add(read.clauses, phrase(clause));
      clauses_.push_back(clause);
    }
    enter(field.required("keywords").items(), std::move(read));
  }

  void enter(const std::vector<Field>& keywords, Construct construct) {
    for (const Field& keyword : keywords) {
      const uint16_t id = phrase(keyword);
      uint16_t& opened = grammar_.phrases[id].construct;
      if (opened != Phrase::none) {
        keyword.fail(fmt::format("{} opens a construct already", keyword.text()));
      }
      opened = static_cast<uint16_t>(grammar_.constructs.size());
    }
    (keywords.empty() ? grammar_.plain : grammar_.constructs.emplace_back()) = std::move(construct);
  }

  static void add(IdSet& set, uint16_t id) {
    if (!set.has(id)) set.ids.push_back(id);
  }

  Field field_;
  Vocabulary& vocabulary_;
  Grammar& grammar_;
  uint8_t levels_ = 0;
  std::vector<Field> clauses_;
};

void soften(const Field& field, Syntax& syntax) {
  if (!syntax.word) field.fail("a soft keyword must be spelled like a name");
  if (syntax.role != Role::none && syntax.role != Role::modifier && syntax.role != Role::name) {
    field.fail("only a modifier, an operator or the keyword of a construct can be soft");
  }
  syntax.soft_modifier |= syntax.role == Role::modifier;
  syntax.role = Role::name;
}

}  // namespace

void read_grammar(const Field& description, Vocabulary& vocabulary, Grammar& grammar) {
  GrammarReader reader(description["grammar"], vocabulary, grammar);
  reader.read();
  for (const Field& word : description["keywords"].items()) vocabulary.kind(word);
  for (const Field& symbol : description["operators"].items()) vocabulary.kind(symbol);
  for (const Field& word : description["soft_keywords"].items()) {
    soften(word, vocabulary.syntax(word));
  }
  reader.finish();
}

}  // namespace locbench
