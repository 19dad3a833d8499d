// Locations in each kind of place that C++ has. There are `count` in each of twelve.
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "report.h"

namespace ast {

constexpr int count = 2000;

#ifdef CHANGED
struct SourceRange {
  uint32_t start = 0, end = 0;
};
#else
struct Position {
  enum class Line : uint32_t {} myLine{};
  struct Column {
    uint32_t value = 1;
  } myColumn;
};
struct SourceRange {
  std::string m_file = "SECRET/a/name/too/long/to/be/short.src";
  Position m_begin, m_end;
};
#endif

struct Node {
  virtual ~Node() = default;
  SourceRange range;
  char kind = 0;
};
struct Name : Node {
  int symbol = 0;
};
struct Printable {
  virtual ~Printable() = default;
};
struct Call : virtual Node, Printable {
  std::vector<std::unique_ptr<Node>> arguments;
};
struct Symbol {
  SourceRange declared;
  int flags = 0;
};

// No vtable: the kind tells the class.
enum class Kind : uint8_t { unary, binary };
struct Term {
  Kind kind;
  SourceRange range;
};
struct UnaryTerm : Term {
  UnaryTerm() : Term{Kind::unary, {}} {}
  Term* operand = nullptr;
};
struct BinaryTerm : Term {
  explicit BinaryTerm(Term* first) : Term{Kind::binary, {}}, left(first) {}
  Term* left;
  Term* right = nullptr;
};

struct Unit {
  std::vector<std::unique_ptr<Node>> nodes;
  std::map<int, Symbol> ordered;
  std::unordered_map<int, Symbol> hashed;
  std::list<Symbol> listed;
  std::vector<std::shared_ptr<Symbol>> shared;
  std::vector<std::optional<Symbol>> optional;
  std::vector<std::variant<int, Symbol, std::string>> variants;
  std::unique_ptr<Symbol[]> array{new Symbol[count]};
  std::vector<Symbol> plain;
  std::vector<Term*> terms;
};

}  // namespace ast

int main() {
  using namespace ast;
  const auto unit = std::make_unique<Unit>();
  for (int at = 0; at < count; ++at) {
    auto call = std::make_unique<Call>();
    call->arguments.push_back(std::make_unique<Name>());
    unit->nodes.push_back(std::move(call));
    unit->ordered[at];
    unit->hashed[at];
    unit->listed.emplace_back();
    unit->shared.push_back(std::make_shared<Symbol>());
    unit->optional.emplace_back(Symbol());
    unit->optional.emplace_back();
    unit->variants.emplace_back(Symbol());
    unit->variants.emplace_back(at);
    unit->plain.emplace_back();
    unit->terms.push_back(new BinaryTerm(new UnaryTerm()));
  }
  // The peak must be here, and not where a vector moves.
  const std::vector<char> ballast(1 << 20, 'x');
  report_heap();
  return ballast[count] == 'x' ? 0 : 1;
}
