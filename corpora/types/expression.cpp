#include "corpora/types/expression.hpp"

#include <algorithm>

namespace locbench {
namespace {

using Operator = Dialect::Operator;

const Operator* find(const std::vector<Operator>& operators, std::string_view text) {
  const auto found = std::ranges::find(operators, text, &Operator::text);
  return found != operators.end() ? &*found : nullptr;
}

class Reader {
 public:
  Reader(std::span<const Lexeme> words, const Dialect& dialect, TypeKinds& kinds,
         TypeRecords& records)
      : words_(words), dialect_(dialect), kinds_(kinds), records_(records) {}

  size_t read() {
    const size_t before = records_.size();
    while (at_ < words_.size() && (has_operand_ ? after_operand() : before_operand())) {
    }
    if (has_operand_ && depth_ == 0) {
      reduce_above(0);
    } else {
      records_.resize(before);
    }
    return at_;
  }

 private:
  /// An operator or a bracket that waits for its operands.
  struct Frame {
    std::string kind;
    /// 0 for a bracket.
    uint8_t level = 0;
    size_t first_operand = 0;
    Offset start{};
    /// An operator's own text, or a bracket's closer.
    std::string_view text;
    std::string_view label;
  };

  const Lexeme& word() const { return words_[at_]; }
  std::string_view ahead(size_t steps) const {
    return at_ + steps < words_.size() ? words_[at_ + steps].text : "";
  }

  void emit(const std::string& kind, size_t first_operand, std::string_view name, Span span) {
    records_.push_back(
        {kinds_.number(kind), static_cast<uint32_t>(operands_.size() - first_operand), name, span});
    operands_.resize(first_operand);
    operands_.push_back(span);
    has_operand_ = true;
  }

  void finish_frame(Offset end) {
    const Frame& frame = frames_.back();
    emit(frame.kind, frame.first_operand, frame.label, {frame.start, end});
    frames_.pop_back();
  }

  void reduce_above(uint8_t level) {
    while (!frames_.empty() && frames_.back().level > level) finish_frame(operands_.back().end);
  }

  /// With `binds`, the last operand is its first.
  void push(std::string kind, uint8_t level, bool binds, std::string_view text) {
    frames_.push_back({std::move(kind), level, operands_.size() - (binds ? 1 : 0),
                       binds ? operands_.back().start : word().span.start, text});
    has_operand_ = false;
  }

  std::string_view closer_of(std::string_view opener) const {
    const auto found =
        std::ranges::find(dialect_.brackets, opener, [](auto pair) { return pair.first; });
    return found != dialect_.brackets.end() ? found->second : "";
  }

  bool is_closer(std::string_view text) const {
    return std::ranges::count(dialect_.brackets, text, [](auto pair) { return pair.second; }) > 0;
  }

  bool open(bool applied) {
    push((applied ? "apply " : "group ") + std::string(word().text), 0, applied,
         closer_of(word().text));
    ++depth_;
    ++at_;
    return true;
  }

  bool close() {
    if (frames_.back().text != word().text) return false;
    finish_frame(words_[at_++].span.end);
    --depth_;
    return true;
  }

  bool starts_operand(const Lexeme& next) const {
    return (next.sort != Lexeme::Sort::mark && find(dialect_.infix, next.text) == nullptr) ||
           !closer_of(next.text).empty() || find(dialect_.prefix, next.text) != nullptr;
  }

  /// `name:` or `name?:`, where an element of a bracket begins.
  bool label() {
    const size_t mark = dialect_.optionals && ahead(1) == "?" ? 2 : 1;
    const bool begins =
        depth_ > 0 && (frames_.back().level == 0 || frames_.back().kind.starts_with("prefix"));
    if (!begins || word().sort == Lexeme::Sort::mark || ahead(mark) != dialect_.labelling)
      return false;
    push(mark == 2 ? "field ?" : "field", 1, false, "");
    frames_.back().label = word().text;
    at_ += mark + 1;
    return true;
  }

  void leaf() {
    const Lexeme& first = word();
    // In `forall a. a`, the point has a space after it.
    while (ahead(1) == dialect_.qualifier && at_ + 2 < words_.size() &&
           words_[at_ + 2].sort == Lexeme::Sort::word &&
           raw(words_[at_ + 2].span.start) == raw(word().span.end) + dialect_.qualifier.size()) {
      at_ += 2;
    }
    const Span span{first.span.start, words_[at_++].span.end};
    emit(first.sort == Lexeme::Sort::literal ? "literal" : "name", operands_.size(),
         {first.text.begin(), first.text.begin() + span.width()}, span);
  }

  /// RBS's `...` for further overloads, `(?)` for any parameters, and an operator as a symbol.
  bool is_mark_alone() const {
    if (word().sort != Lexeme::Sort::mark || !dialect_.marks_as_types) return false;
    return word().text == "..." || (word().text == "?" && ahead(1) == ")") ||
           (!frames_.empty() && frames_.back().kind == "prefix :" &&
            closer_of(word().text).empty());
  }

  bool before_operand() {
    const std::string_view text = word().text;
    const bool in_bracket = depth_ > 0 && frames_.back().level == 0;
    if (label()) return true;
    if (is_mark_alone()) {
      leaf();
      return true;
    }
    if (const Operator* prefix = find(dialect_.prefix, text);
        prefix != nullptr && at_ + 1 < words_.size() &&
        (word().sort == Lexeme::Sort::mark || starts_operand(words_[at_ + 1]))) {
      push("prefix " + std::string(text), prefix->level, false, text);
      ++at_;
    } else if (!closer_of(text).empty()) {
      open(false);
    } else if (word().sort != Lexeme::Sort::mark) {
      leaf();
    } else if (is_closer(text)) {
      return in_bracket && close();
    } else if (const Operator* infix = find(dialect_.infix, text);
               in_bracket || (infix != nullptr && infix->chains)) {
      // A separator, or a `|` that leads a union.
      ++at_;
    } else {
      return false;
    }
    return true;
  }

  bool take_infix(const Operator& infix) {
    reduce_above(infix.level);
    const bool awaited = !frames_.empty() && frames_.back().level > 0 && !infix.partner.empty() &&
                         frames_.back().text == infix.partner;
    if (infix.bracketed && depth_ == 0 && !awaited) return false;
    if (infix.after_parameters && depth_ == 0 && words_[at_ - 1].text != ")") return false;
    if (infix.chains && !frames_.empty() && frames_.back().text == infix.text) {
      has_operand_ = false;
    } else {
      push("infix " + std::string(infix.text), infix.level, true, infix.text);
    }
    ++at_;
    return true;
  }

  bool after_operand() {
    const Lexeme& next = word();
    // A mapped type's `-?` and `+?`.
    if (depth_ > 0 && ahead(1) == "?" && (next.text == "-" || next.text == "+")) {
      emit("optional " + std::string(next.text), operands_.size() - 1, {},
           {operands_.back().start, words_[at_ + 1].span.end});
      at_ += 2;
      return true;
    }
    if (next.text == "?" && dialect_.optionals && next.span.start == operands_.back().end) {
      emit("optional", operands_.size() - 1, {}, {operands_.back().start, next.span.end});
      ++at_;
      return true;
    }
    if (const Operator* infix = find(dialect_.infix, next.text)) {
      // At the start of a line, `is:` is a member's name.
      if (!next.starts_line || next.sort != Lexeme::Sort::word ||
          (ahead(1) != ":" && ahead(1) != "?"))
        return take_infix(*infix);
    } else if (next.text == dialect_.qualifier && next.span.start == operands_.back().end &&
               dialect_.juxtaposition == 0) {
      // As in `import("m").T`.
      reduce_above(UINT8_MAX - 1);
      push("member", UINT8_MAX, true, "");
      ++at_;
      return true;
    } else if (dialect_.any_operator > 0 && next.sort == Lexeme::Sort::mark &&
               !starts_operand(next) && !is_closer(next.text) && next.text != ",") {
      return take_infix({next.text, dialect_.any_operator});
    }
    if (!next.starts_line && std::ranges::count(dialect_.applying, next.text) > 0) {
      reduce_above(UINT8_MAX - 1);
      return open(true);
    }
    if (dialect_.juxtaposition > 0 && starts_operand(next)) {
      reduce_above(dialect_.juxtaposition - 1);
      push("apply", dialect_.juxtaposition, true, "");
      return true;
    }
    if (depth_ == 0) return false;
    // A separator, or the line end that stands for one.
    reduce_above(0);
    if (is_closer(next.text)) return close();
    has_operand_ = false;
    return true;
  }

  std::span<const Lexeme> words_;
  const Dialect& dialect_;
  TypeKinds& kinds_;
  TypeRecords& records_;
  size_t at_ = 0;
  size_t depth_ = 0;
  bool has_operand_ = false;
  std::vector<Frame> frames_;
  std::vector<Span> operands_;
};

}  // namespace

size_t read_type(std::span<const Lexeme> words, const Dialect& dialect, TypeKinds& kinds,
                 TypeRecords& records) {
  return Reader(words, dialect, kinds, records).read();
}

}  // namespace locbench
