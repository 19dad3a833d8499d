#include "harness/studies/retention/project.hpp"

#include <algorithm>

#include "corpora/front_end/front_end.hpp"
#include "corpora/front_end/parser.hpp"
#include "corpora/random.hpp"
#include "corpora/tape/reader.hpp"

namespace locbench {
namespace {

Project::Version version_of(const SourceFile& source) {
  Project::Version version{&source};
  for (uint32_t token = 0; token < source.tokens.size(); ++token) {
    const uint32_t symbol = source.tokens[token].symbol;
    if (symbol != 0) version.names.push_back({TokenId{token}, symbol});
  }
  return version;
}

}  // namespace

uint32_t place_among(std::span<const NameToken> names, TokenId token) {
  return std::ranges::lower_bound(names, token, {}, &NameToken::token) - names.begin();
}

std::vector<TokenId> statement_ends(const SourceFile& source) {
  std::vector<TokenId> ends{static_cast<TokenId>(source.tokens.size())};
  for (size_t after = source.nodes.size() - 1; after > 0;) {
    const NodeRecord& statement = source.nodes[after - 1];
    ends.push_back(statement.tokens.end);
    after -= statement.descendants + 1;
  }
  std::ranges::reverse(ends);
  return ends;
}

Project::Project(const Corpus& corpus, uint64_t most_items, uint64_t seed)
    : replayed(corpus.replayed) {
  choose_files(corpus, most_items, seed);
  learn_kinds(corpus);
  link();
}

void Project::allow_edits(uint32_t file) {
  auto& [first, second] = files[file].versions;
  if (second.source != nullptr) return;
  second = version_of(made_.emplace_back(with_lines_added(*first.source, 1, replayed)));
}

void Project::add(const SourceFile& source) {
  files.emplace_back().versions[0] = version_of(source);
  items += items_of(source);
}

void Project::choose_files(const Corpus& corpus, uint64_t most_items, uint64_t seed) {
  uint64_t whole = 0;
  for (const SourceFile& file : corpus.files) whole += weight_of(file);
  const uint64_t largest = whole <= most_items ? most_items : most_items / 8;
  std::vector<const SourceFile*> fitting;
  uint64_t left = 0;
  for (const SourceFile& file : corpus.files) {
    if (weight_of(file) > largest) continue;
    fitting.push_back(&file);
    left += weight_of(file);
  }
  uint64_t taken = 0;
  if (left < largest && largest < most_items && !replayed) {
    for (const SourceFile& file : corpus.files) {
      if (taken + largest > most_items) break;
      add(made_.emplace_back(head_of(file, largest)));
      taken += weight_of(made_.back());
    }
    return;
  }
  size_t starts = 1;
  while (left > most_items) left -= weight_of(*fitting[starts++ - 1]);
  for (const SourceFile* file : std::span(fitting).subspan(Random(seed).below(starts))) {
    taken += weight_of(*file);
    if (taken > most_items) break;
    add(*file);
  }
}

void Project::learn_kinds(const Corpus& corpus) {
  if (!corpus.tape) {
    declaring_.resize(raw(NodeKind::directive) + 1);
    for (const NodeKind kind : {NodeKind::declaration, NodeKind::signature, NodeKind::directive}) {
      declaring_[raw(kind)] = true;
    }
    while (child_name(name_child_) != "name") name_child_ = ChildName(raw(name_child_) + 1);
    return;
  }
  const std::vector<std::string>& names = corpus.tape->child_names;
  name_child_ = static_cast<ChildName>(std::ranges::find(names, "name") - names.begin());
  for (const std::string& kind : corpus.tape->language.kind_names) {
    declaring_.push_back(!kind.ends_with("xpression"));
  }
}

void Project::link() {
  for (uint32_t file = 0; file < files.size(); ++file) {
    const auto& [source, names] = files[file].versions[0];
    for_each_declared(*source, names, [&, &names = names](uint32_t name) {
      declarations.try_emplace(names[name].symbol, Declaration{file, false, name});
    });
    for (const NameToken& name : names) {
      const auto found = declarations.find(name.symbol);
      if (found == declarations.end() || found->second.file == file) continue;
      std::vector<uint32_t>& dependents = files[found->second.file].dependents;
      if (!dependents.empty() && dependents.back() == file) continue;
      dependents.push_back(file);
      files[file].dependencies.push_back(found->second.file);
    }
  }
}

SourceFile with_lines_added(const SourceFile& file, uint32_t lines, bool replayed) {
  std::string text(file.text.view());
  text.insert(byte_order_mark_size(text), lines, '\n');
  if (!replayed) return parse_file(file.uri, std::move(text), *file.language);
  SourceFile moved;
  moved.uri = file.uri;
  moved.text = PaddedText(std::move(text));
  moved.language = file.language;
  const auto shifted = [&](auto records) {
    for (auto& record : records) {
      record.span = {Offset{raw(record.span.start) + lines}, Offset{raw(record.span.end) + lines}};
    }
    return records;
  };
  moved.tokens = shifted(file.tokens);
  moved.nodes = shifted(file.nodes);
  moved.named = shifted(file.named);
  for (NodeRecord& node : moved.nodes) {
    if (node.named.empty()) continue;
    node.named = {moved.named.data() + (node.named.data() - file.named.data()), node.named.size()};
  }
  return moved;
}

SourceFile head_of(const SourceFile& file, uint64_t items) {
  const size_t tokens = file.tokens.size() * items / items_of(file);
  size_t end = tokens < file.tokens.size() ? raw(file.tokens[tokens].span.start) : SIZE_MAX;
  if (weight_of(file) > std::max(items, items_of(file))) {
    const uint64_t most_bytes = file.text.view().size() * items / weight_of(file);
    const auto past = std::ranges::find_if(
        file.tokens, [&](const TokenRecord& token) { return raw(token.span.end) > most_bytes; });
    end = std::min<size_t>(end, past == file.tokens.begin() ? 0 : raw(past[-1].span.end));
  }
  return parse_file(file.uri, std::string(file.text.view().substr(0, end)), *file.language);
}

}  // namespace locbench
