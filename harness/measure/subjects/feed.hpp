// Runs the front end over one file with a layout as its sink.
//
// These loops and the timed queries are flattened: a layout is inlined whole, so that none wins or
// loses by where it falls against the compiler's inlining threshold.
#pragma once

#include "corpora/front_end/lexer.hpp"
#include "corpora/front_end/parser.hpp"
#include "harness/measure/subjects/query.hpp"
#include "harness/measure/subjects/subject.hpp"
#include "layouts/build.hpp"

namespace locbench {

inline Source source_of(const SourceFile& file, const HostSettings& settings) {
  return {&file.uri, file.text.view(), settings.encoding, file.language, settings.keeps_tokens};
}

inline HostPlan plan_of(const SourceFile& file, const HostSettings& settings) {
  return {static_cast<uint32_t>(file.tokens.size()), static_cast<uint32_t>(file.nodes.size()),
          settings.storage};
}

template <class L>
[[gnu::flatten, gnu::noinline]] uint64_t lex_into(FileBuild<L>& build, const SourceFile& file) {
  uint64_t sum = 0;
  Lexer lexer(*file.language, file.text.view());
  for (TokenRecord token; lexer.next(token);) {
    sum += fold(token);
    build.token(token);
  }
  return sum;
}

template <class L>
[[gnu::flatten, gnu::noinline]] uint64_t parse_into(FileBuild<L>& build, const SourceFile& file,
                                                    Parser& parser) {
  uint64_t sum = 0;
  parser.start(*file.language, file.text.view(), file.tokens);
  for (auto nodes = parser.advance(); !nodes.empty(); nodes = parser.advance()) {
    for (const NodeRecord& node : nodes) {
      sum += fold(node);
      build.node(node);
    }
  }
  return sum;
}

template <class L>
uint64_t feed_tokens(FileBuild<L>& build, const SourceFile& file, const Job& job) {
  if (job.parser != nullptr) return lex_into(build, file);
  uint64_t sum = 0;
  for (const TokenRecord& token : file.tokens) {
    sum += fold(token);
    build.token(token);
  }
  return sum;
}

/// Also finishes the file.
template <class L>
uint64_t feed_nodes(FileBuild<L>& build, const SourceFile& file, const Job& job) {
  uint64_t sum = 0;
  if (job.parser != nullptr) {
    sum = parse_into(build, file, *job.parser);
  } else {
    for (const NodeRecord& node : file.nodes) {
      sum += fold(node);
      build.node(node);
    }
  }
  build.finish();
  return sum;
}

}  // namespace locbench
