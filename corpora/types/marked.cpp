#include <algorithm>
#include <cctype>
#include <set>

#include "corpora/front_end/language.hpp"
#include "corpora/types/dialects.hpp"

namespace locbench {
namespace {

class Marked {
 public:
  Marked(const SourceFile& file, TypeKinds& kinds) : file_(file), kinds_(kinds) {}

  void add_token(TokenId id) {
    const TokenRecord& token = file_.tokens[raw(id)];
    records.push_back({kinds_.number(kind_name(token.kind)), 0, spelling(token), token.span});
  }

  void add_tree(uint32_t root) {
    enter(root);
    while (!open_.empty()) {
      Open& top = open_.back();
      const bool last = top.children.empty();
      const NodeRecord& next = file_.nodes[last ? top.node : top.children.back()];
      take_tokens(top, last ? next.tokens.end : next.tokens.first);
      if (last) {
        leave();
        continue;
      }
      top.token = std::max(top.token, next.tokens.end);
      ++top.arity;
      const uint32_t child = top.children.back();
      top.children.pop_back();
      enter(child);
    }
  }

  TypeRecords records;

 private:
  struct Open {
    uint32_t node;
    TokenId token;
    /// The last first.
    std::vector<uint32_t> children;
    uint32_t arity = 0;
    std::set<std::string_view> punctuation;
  };

  const std::string& kind_name(uint16_t kind) const { return file_.language->kind_names[kind]; }

  std::string_view spelling(const TokenRecord& token) const {
    return file_.text.view().substr(raw(token.span.start), token.span.width());
  }

  void enter(uint32_t node) {
    Open& open = open_.emplace_back(node, file_.nodes[node].tokens.first);
    for (uint32_t after = node; after > node - file_.nodes[node].descendants;) {
      open.children.push_back(after - 1);
      after -= file_.nodes[after - 1].descendants + 1;
    }
  }

  void take_tokens(Open& open, TokenId end) {
    for (; open.token < end; open.token = TokenId{raw(open.token) + 1}) {
      const std::string_view text = spelling(file_.tokens[raw(open.token)]);
      if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) continue;
      if (text.size() <= 3 && std::ranges::all_of(text, [](uint8_t byte) {
            return std::ispunct(byte) != 0 && byte != '_' && byte != '$' && byte != '"' &&
                   byte != '\'';
          })) {
        open.punctuation.insert(text);
      } else {
        add_token(open.token);
        ++open.arity;
      }
    }
  }

  void leave() {
    const Open& open = open_.back();
    const NodeRecord& node = file_.nodes[open.node];
    std::string kind = kind_name(node.kind);
    for (const std::string_view mark : open.punctuation) (kind += ' ') += mark;
    TypeRecord record{kinds_.number(kind), open.arity, {}, node.span};
    if (node.descendants == 0 && open.arity == 1) {
      record.name = records.back().name;
      record.arity = 0;
      records.pop_back();
    }
    records.push_back(record);
    open_.pop_back();
  }

  const SourceFile& file_;
  TypeKinds& kinds_;
  std::vector<Open> open_;
};

}  // namespace

TypeRecords marked_types(const SourceFile& file, TypeKinds& kinds) {
  std::vector<uint32_t> roots;
  for (const NodeId id : file.type_nodes) {
    const uint32_t first = raw(id) - file.nodes[raw(id)].descendants;
    while (!roots.empty() && roots.back() >= first) roots.pop_back();
    roots.push_back(raw(id));
  }
  Marked marked(file, kinds);
  auto token = file.type_tokens.begin();
  for (const uint32_t root : roots) {
    const TokenSpan held = file.nodes[root].tokens;
    for (; token != file.type_tokens.end() && *token < held.end; ++token) {
      if (*token < held.first) marked.add_token(*token);
    }
    marked.add_tree(root);
  }
  for (; token != file.type_tokens.end(); ++token) marked.add_token(*token);
  return std::move(marked.records);
}

}  // namespace locbench
