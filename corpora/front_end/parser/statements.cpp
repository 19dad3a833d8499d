// Items: statements, declarations and list elements, with their keywords, clauses and ends.
#include "corpora/front_end/parser/machine.hpp"

namespace locbench::parsing {

using Body = Construct::Body;
using Head = Construct::Head;

uint16_t Machine::phrase_here() const {
  const uint32_t next = tokens_.after(tokens_.index());
  for (const uint16_t id : grammar_->phrases_of[tokens_.kind()].ids) {
    const uint16_t second = grammar_->phrases[id].second;
    if (second == Phrase::none || (second == tokens_.kind(next) && !tokens_.starts_line(next))) {
      return id;
    }
  }
  return Phrase::none;
}

/// A soft keyword needs a word or a literal after it on its line, and no operand before it.
bool Machine::word_follows() const {
  const uint32_t index = tokens_.after(tokens_.index());
  const Syntax& next = tokens_.syntax(index);
  return !has_operand_ && !tokens_.starts_line(index) &&
         ((next.word && next.infix == 0) || next.role == Role::literal);
}

/// Returns false if the tokens turn out to be something else, such as an operator.
bool Machine::on_phrase(uint16_t phrase) {
  if (phrase == Phrase::none) return false;
  const Syntax& syntax = tokens_.syntax();
  if (has_item() && syntax.otherwise && item().conditionals != 0) return false;
  const Scope& around = scope();
  if (around.list && !has_operand_ && syntax.word && is_key()) {
    ensure_item();
    leaf(NodeKind::name);
  } else if (open_[open_base_ + grammar_->brackets + phrase] != 0) {
    on_closer(phrase);
  } else if (around.owner != nullptr && around.owner->clauses.has(phrase) &&
             !(has_operand_ && syntax.infix != 0 && !syntax.word)) {
    close_top();
  } else if (grammar_->phrases[phrase].construct == Phrase::none ||
             (syntax.infix != 0 && has_item() && (has_operand_ || has_operator()))) {
    return false;
  } else {
    open_construct(phrase);
  }
  return true;
}

/// The keyword is only the key of an element, as in `{default: 1}`.
bool Machine::is_key() const {
  const uint32_t index = tokens_.after(tokens_.index());
  const Syntax& next = tokens_.syntax(index);
  return next.infix != 0 && next.prefix == 0 && next.role != Role::separator && !next.word &&
         !next.opens_generics && !next.member && grammar_->lines != Lines::indentation;
}

TokenSpan Machine::take_phrase(uint16_t phrase) {
  const uint32_t first = raw(take().first);
  if (grammar_->phrases[phrase].second != Phrase::none) tokens_.take();
  return since(first);
}

void Machine::open_construct(uint16_t phrase) {
  const NodeKind node = grammar_->constructs[grammar_->phrases[phrase].construct].node;
  const bool declaration = node == NodeKind::declaration;
  if (has_operand_) {
    if (grammar_->application || declaration || item().construct->one_line) return juxtapose();
    return close_top();
  }
  // Modifiers and attributes before a keyword belong to its item.
  if (!has_item()) {
    push_item(Item::Place::element);
  } else if (has_operator() || item().assigned || !item().keyword.empty()) {
    // A simple statement is no operand: in `class A : public B`, the keyword only modifies.
    if (node == NodeKind::statement) return on_modifier();
    push_item(Item::Place::operand);
  }
  take_keyword(phrase);
}

void Machine::take_keyword(uint16_t phrase) {
  Item& opened = item();
  opened.construct = &grammar_->constructs[grammar_->phrases[phrase].construct];
  opened.keyword = take_phrase(phrase);
  opened.name = opened.arguments = {};
  opened.declares = opened.construct->node == NodeKind::declaration;
  opened.value_first = opened.declares ? 0 : tokens_.index();
  if (opened.construct->head == Head::none) begin_body(opened.one_line);
}

void Machine::on_closer(uint16_t phrase) {
  if (has_item() || scope().ending != Ending::closer || !scope().owner->closers.has(phrase)) {
    return close_top();
  }
  finish_scope();
  if (item().place == Item::Place::clause) finish_item();
  finish_item(take_phrase(phrase));
}

void Machine::after_body() {
  const Syntax& syntax = tokens_.syntax();
  const Item& done = item();
  const uint16_t phrase = syntax.begins_phrase ? phrase_here() : Phrase::none;
  if (done.place != Item::Place::clause && done.construct->clauses.has(phrase)) {
    const bool one_line = done.one_line;
    push_item(Item::Place::clause).one_line = one_line;
    return take_keyword(phrase);
  }
  if (done.place == Item::Place::clause) {
    // After its `else`, an inner `if` leaves the next one to the outer.
    const bool last = done.construct->head == Head::none && scope().ending == Ending::statement;
    finish_item();
    if (last) finish_item();
    return;
  }
  const bool terminated = syntax.role == Role::terminator && done.place == Item::Place::element &&
                          !scope().list && !tokens_.starts_line(tokens_.index());
  finish_item(terminated ? take() : TokenSpan{});
}

bool Machine::ends_head() const {
  const Item& open = item();
  return open.construct->markers.has(tokens_.kind()) && open.conditionals == 0 &&
         (!open.keyword.empty() || (!open.assigned && !scope().list));
}

void Machine::on_marker() {
  if (!end_part()) return;
  end_value();
  const TokenSpan marker = take();
  if (item().construct->body == Body::none) return finish_item(marker);
  begin_body(true);
}

void Machine::end_value() {
  Item& open = item();
  if (open.value_first != 0) open.value = since(open.value_first);
  open.value_first = 0;
}

void Machine::on_modifier() {
  if (has_operand_) return juxtapose();
  Item& around = ensure_item();
  around.declares |= around.keyword.empty() && !around.assigned && !has_operator();
  tokens_.take();
}

void Machine::on_separator() {
  const bool in_head = has_item() && item().construct->body != Body::none &&
                       !item().construct->markers.ids.empty() && !item().keyword.empty();
  if ((scope().list || scope().in_list) && !in_head) {
    return has_item() || !scope().list ? close_top() : tokens_.take();
  }
  if (!has_item()) return tokens_.take();
  if (has_operand_ && tokens_.syntax().infix != 0 && !item().declares) return infix();
  if (end_part()) tokens_.take();
}

void Machine::on_terminator() {
  if (!has_item()) {
    tokens_.take();
    if (scope().ending == Ending::statement) finish_scope();
    return;
  }
  if (scope().list && tokens_.syntax().infix != 0 && has_operand_) return infix();
  if (item().construct->body == Body::closed) {
    if (!end_part()) return;
    end_value();
    tokens_.take();
    begin_body(false);
  } else if (scope().list || item().place != Item::Place::element) {
    close_top();
  } else if (reduce_down_to(0)) {
    end_value();
    finish_item(take());
  }
}

/// No operator of the item is pending.
void Machine::finish_item(TokenSpan close) {
  end_value();
  const Item& finished = item();
  const Mark start = finished.start;
  const Item::Place place = finished.place;
  add_item_node(finished, close);
  items_.pop_back();
  has_operand_ = false;
  if (place == Item::Place::operand) set_operand(start);
  if (place == Item::Place::element && scope().ending == Ending::statement) finish_scope();
}

void Machine::add_item_node(const Item& item, TokenSpan close) {
  if (item.bare_block) return;
  const bool keyword = !item.keyword.empty();
  if (!keyword && !item.done && !(item.declares && (item.has_parts || !item.name.empty()))) {
    // An expression alone is its own statement.
    if (close.empty()) return;
    add(NodeKind::expression, item.start);
    return batch_.optional(Part::close, close);
  }
  const NodeKind kind = item.construct->node;
  add(item.place == Item::Place::clause ? NodeKind::clause : kind, item.start);
  if (keyword) batch_.required(Part::keyword, item.keyword);
  if (kind == NodeKind::declaration) {
    batch_.optional(Part::name, item.name);
    batch_.optional(Part::arguments, item.arguments);
  }
  batch_.optional(kind == NodeKind::control ? Part::condition : Part::value, item.value);
  if (item.construct->body != Body::none) batch_.optional(Part::body, item.body);
  if (item.place != Item::Place::clause) batch_.optional(Part::close, close);
}

}  // namespace locbench::parsing
