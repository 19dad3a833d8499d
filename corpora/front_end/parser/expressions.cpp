// Operands, and operators by precedence. A missing operand is left out, never made up.
#include "corpora/front_end/parser/machine.hpp"

namespace locbench::parsing {
namespace {

/// A call without brackets binds tighter than a prefix operator that has no level of its own.
constexpr uint8_t application = Syntax::tightest;
constexpr uint8_t stray_prefix = Syntax::tightest - 1;

bool is_declaring(const Item& item) { return item.declares && !item.assigned; }

}  // namespace

void Machine::operand_or_prefix() {
  const Syntax& syntax = tokens_.syntax();
  Item& item = ensure_item();
  if (syntax.prefix != 0 && syntax.role != Role::none && word_follows()) return prefix();
  if (syntax.role == Role::name) {
    const bool modifier = syntax.soft_modifier && !has_operator() && word_follows();
    return modifier ? on_modifier() : leaf(NodeKind::name);
  }
  if (syntax.role == Role::literal) return leaf(NodeKind::literal);
  if (syntax.role == Role::type) {
    item.declares |= item.keyword.empty() && item.start.token == tokens_.index();
    return leaf(NodeKind::name);
  }
  if (tokens_.kind() == token_kind::unknown) return leaf(NodeKind::error);
  if (syntax.otherwise && item.conditionals != 0) return otherwise();
  if (syntax.word && syntax.prefix == 0 && syntax.infix == 0) return on_modifier();
  prefix();
}

void Machine::after_operand() {
  const Syntax& syntax = tokens_.syntax();
  if (syntax.member) return member();
  if (syntax.opens_generics && tokens_.previous().word && generics_ahead()) return apply_bracket();
  if (syntax.otherwise && item().conditionals != 0) return otherwise();
  if (syntax.postfix) {
    const uint32_t next = tokens_.after(tokens_.index());
    if (syntax.infix == 0 || tokens_.starts_line(next) || !begins_operand(next)) return postfix();
  }
  // The star of `const T* p` belongs to a declarator.
  const bool declarator = syntax.prefix != 0 && !grammar_->application && is_declaring(item());
  return syntax.infix != 0 && !declarator ? infix() : juxtapose();
}

/// What follows an operand is no operator. Afterwards it stands where an operand is expected.
void Machine::juxtapose() {
  if (grammar_->application) {
    if (!has_operator() || operators_.back().node != NodeKind::call) {
      operators_.push_back(
          {operand_, since(operand_.token), tokens_.index(), application, NodeKind::call});
    }
    has_operand_ = false;
  } else if (end_part()) {
    if (item().construct->one_line) return begin_body(true);
    item().declares |= item().keyword.empty() && !item().assigned;
  }
}

void Machine::leaf(NodeKind kind) {
  const Mark start = here();
  const bool is_name = tokens_.syntax().role == Role::name;
  const TokenSpan token = take();
  add(kind, start);
  set_operand(start);
  // The first name is the declared one, except in the style of C, where types come before it.
  Item& around = item();
  if (!is_name || around.assigned || !around.arguments.empty()) return;
  const bool declarator = around.keyword.empty() && !grammar_->application &&
                          (!has_operator() || operators_.back().node == NodeKind::unary);
  if (around.name.empty() || declarator) around.name = token;
}

/// Takes `operator ==`, `operator ()` or `def end` as a name, but no bracket that holds anything.
bool Machine::quoted_name() {
  const Syntax& syntax = tokens_.syntax();
  const Syntax& next = tokens_.syntax(tokens_.after(tokens_.index()));
  const bool pair =
      syntax.role == Role::open && next.role == Role::close && next.bracket == syntax.bracket;
  if (tokens_.starts_line(tokens_.index()) || (syntax.role != Role::none && !pair)) return false;
  const Mark start = here();
  tokens_.take();
  if (pair) tokens_.take();
  add(NodeKind::name, start);
  if (!has_operand_) set_operand(start);
  if (item().name.empty() || item().keyword.empty()) item().name = since(start.token);
  return true;
}

/// Any operator is a prefix where an operand is expected, unless it goes on another: `not in`.
void Machine::prefix() {
  const Syntax& syntax = tokens_.syntax();
  if (syntax.prefix == 0 && syntax.word && has_operator() &&
      operators_.back().node == NodeKind::binary &&
      raw(operators_.back().tokens.end) == tokens_.taken()) {
    operators_.back().tokens.end = take().end;
    return;
  }
  const Mark start = here();
  const uint8_t precedence = syntax.prefix != 0 ? syntax.prefix : stray_prefix;
  operators_.push_back({start, take(), 0, precedence, NodeKind::unary});
}

void Machine::infix() {
  Syntax syntax = tokens_.syntax();
  if (syntax.assignment != 0 && !has_operator() && !item().assigned && !scope().list &&
      item().construct->node == NodeKind::declaration) {
    syntax.infix = syntax.assignment;
    syntax.infix_node = NodeKind::assignment;
  }
  // An arrow's parameters are the one operand before it.
  const uint32_t left = syntax.infix_node == NodeKind::lambda
                            ? application
                            : syntax.infix + (syntax.right_associative ? 1 : 0);
  if (!reduce_down_to(left)) return;
  const bool outermost = !has_operator();
  operators_.push_back({operand_, take(), 0, syntax.infix, syntax.infix_node});
  has_operand_ = false;
  Item& around = item();
  if (syntax.infix_node == NodeKind::conditional) ++around.conditionals;
  if (syntax.infix_node == NodeKind::assignment && !around.assigned) {
    around.assigned = true;
    if (around.value_first == 0) around.value_first = tokens_.index();
    // A declaration has an initial value, where a statement would have an assignment.
    if (around.declares && outermost) operators_.pop_back();
  }
}

void Machine::postfix() {
  const TokenSpan op = take();
  add(NodeKind::unary, operand_);
  batch_.required(Part::op, op);
}

void Machine::member() {
  Item& around = item();
  const bool qualifies_name = raw(around.name.end) == tokens_.taken();
  const TokenSpan op = take();
  TokenSpan name;
  const bool on_line = grammar_->lines == Lines::ignored || !tokens_.on_new_line();
  if (tokens_.syntax().word && (on_line || tokens_.kind() == token_kind::name)) {
    const Mark start = here();
    name = take();
    add(NodeKind::name, start);
    if (qualifies_name) around.name.end = name.end;
  }
  add(NodeKind::member, operand_);
  batch_.required(Part::op, op);
  batch_.optional(Part::name, name);
}

void Machine::otherwise() {
  Operator& top = operators_.back();
  if (top.node != NodeKind::conditional || top.second != 0) return reduce();
  top.second = raw(take().first);
  --item().conditionals;
  has_operand_ = false;
}

void Machine::reduce() {
  Operator op = operators_.back();
  operators_.pop_back();
  set_operand(op.start);
  if (op.node == NodeKind::call) {
    const TokenSpan arguments = since(op.second);
    // Parameters without brackets are the declaration's own children.
    if (call_or_signature(arguments) == NodeKind::signature) return;
    add(NodeKind::call, op.start);
    batch_.required(Part::name, op.tokens);
    batch_.optional(Part::arguments, arguments);
    return;
  }
  add(op.node, op.start);
  batch_.required(Part::op, op.tokens);
  if (op.node == NodeKind::conditional) {
    if (op.second == 0) --item().conditionals;
    batch_.optional(Part::otherwise, token_span(op.second, op.second != 0 ? op.second + 1 : 0));
  }
}

/// Returns false if the batch filled first. The step is then tried again.
bool Machine::reduce_down_to(uint32_t precedence) {
  while (has_operator() && operators_.back().precedence >= precedence) {
    // What stands between the two operators of a conditional is as good as in brackets.
    const Operator& top = operators_.back();
    if (precedence != 0 && top.node == NodeKind::conditional && top.second == 0) break;
    if (batch_.full()) return false;
    reduce();
  }
  return true;
}

/// Completes the expression in progress, and leaves the item open for more.
bool Machine::end_part() {
  if (!reduce_down_to(0)) return false;
  item().has_parts |= has_operand_;
  has_operand_ = false;
  return true;
}

bool Machine::begins_operand(uint32_t index) const {
  const Syntax& syntax = tokens_.syntax(index);
  return syntax.word || syntax.prefix != 0 || syntax.role == Role::literal ||
         syntax.role == Role::open;
}

/// The first call in the head of a declaration is its signature.
NodeKind Machine::call_or_signature(TokenSpan arguments) {
  Item& around = item();
  if (around.assigned || !around.arguments.empty()) return NodeKind::call;
  if (around.name.empty() && around.keyword.empty()) return NodeKind::call;
  around.arguments = arguments;
  const bool before_body = around.keyword.empty() && (ends_head() || tokens_.syntax().opens_block);
  return around.declares || before_body ? NodeKind::signature : NodeKind::call;
}

}  // namespace locbench::parsing
