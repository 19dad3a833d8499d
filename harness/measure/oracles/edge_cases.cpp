#include "harness/measure/oracles/edge_cases.hpp"

#include "corpora/front_end/front_end.hpp"
#include "corpora/front_end/languages.hpp"
#include "corpora/tape/untidy.hpp"
#include "harness/measure/oracles/item_ranges.hpp"
#include "harness/measure/oracles/samples.hpp"

namespace locbench {
namespace {

using Visit = EdgeCase::Visit;

constexpr std::array encodings{Encoding::utf8, Encoding::utf16, Encoding::utf32};

const Language& javascript(bool trivia) {
  static Languages plain(false);
  static Languages with_trivia(true);
  return (trivia ? with_trivia : plain).resolve("javascript");
}

Corpus sample_corpus(Random& random) {
  std::vector<std::string> texts(1 + random.below(3));
  for (std::string& text : texts) text = sample_text(random);
  return corpus_of_texts(texts, random.below(4) == 0);
}

HostSettings sample_settings(Random& random) {
  return {encodings[random.below(3)], random.below(3) != 0,
          random.below(3) == 0 ? ItemStorage::objects : ItemStorage::arrays};
}

void in_each_encoding(const Visit& visit, const std::vector<std::string>& texts) {
  const Corpus corpus = corpus_of_texts(texts);
  for (const Encoding encoding : encodings) visit(corpus, {encoding});
}

void little_files(const Visit& visit) {
  in_each_encoding(
      visit, {"", "x", "\n", "\r", "\r\n", "\xEF\xBB\xBF", "\xEF\xBB\xBFx", "// c", "😀", ""});
}

void sampled_files(const Visit& visit) {
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    Random random(seed);
    const Corpus corpus = sample_corpus(random);
    visit(corpus, sample_settings(random));
  }
}

void synthetic_and_empty_items(const Visit& visit) {
  for (uint64_t seed = 101; seed <= 140; ++seed) {
    Random random(seed);
    Corpus corpus = sample_corpus(random);
    corpus.replayed = true;
    for (SourceFile& file : corpus.files) file = made_untidy(std::move(file), random);
    visit(corpus, sample_settings(random));
  }
}

void untidy_tapes(const Visit& visit) {
  for (uint64_t seed = 1; seed <= 60; ++seed) {
    Random random(seed);
    const Corpus corpus = tape_of(untidy_tape(random));
    visit(corpus, sample_settings(random));
  }
}

void across_block_edges(const Visit& visit) {
  std::vector<std::string> texts;
  for (const size_t edge : {64, 512}) {
    for (size_t gap = edge - 12; gap <= edge + 1; ++gap) {
      texts.push_back(std::string(gap, ' ') + "a😀\r\n/é/\r>>>=");
      texts.push_back("x" + std::string(gap - 1, '\n') + "`${é}`");
    }
  }
  in_each_encoding(visit, texts);
}

void long_tokens(const Visit& visit) {
  // Each name is one byte short of a limit, which a keystroke in it then reaches.
  in_each_encoding(
      visit, {"a = ['" + std::string(33000, 's') + "é', b]; c = `" + std::string(600, '\n') + "`",
              std::string(32766, 'n'), std::string(65534, 'n'), std::string(65535, 'n')});
}

void column_65536(const Visit& visit) {
  std::string dense = "é";
  while (dense.size() < 66000) dense += "+f(a_rather_long_name,'😀')";
  in_each_encoding(visit, {"f('é" + std::string(65526, 's') + "',a,b,c,d,e,f)\ng()", dense});
}

void line_70000(const Visit& visit) {
  in_each_encoding(visit, {"f(a," + std::string(69999, '\n') + "b,\r\né,\rc)\ng()"});
}

constexpr auto all_cases = std::to_array<EdgeCase>({
    {"files with little in them", little_files},
    {"wide characters and mixed line ends", sampled_files},
    {"synthetic and empty items", synthetic_and_empty_items},
    {"the untidy trees of real parsers", untidy_tapes, true},
    {"tokens across blocks of 64 and 512 bytes", across_block_edges},
    {"tokens of over 32,000 bytes", long_tokens},
    {"items and columns past 65,535", column_65536},
    {"lines past 65,535", line_70000},
});

}  // namespace

Corpus corpus_of_texts(const std::vector<std::string>& texts, bool trivia) {
  Corpus corpus;
  for (const std::string& text : texts) {
    const std::string uri = "file" + std::to_string(corpus.files.size());
    corpus.files.push_back(parse_file(uri, text, javascript(trivia)));
  }
  return corpus;
}

std::span<const EdgeCase> edge_cases() { return all_cases; }

EdgeCaseJob::EdgeCaseJob(const Corpus& corpus, const HostSettings& settings, bool lossy) {
  size_t items = 0;
  for (const SourceFile& file : corpus.files) {
    files_.push_back(&file);
    items += file.tokens.size() + file.nodes.size();
  }
  job = {files_, settings, corpus.replayed ? nullptr : &parser_};
  const auto stride = static_cast<uint32_t>(1 + items / 300);
  // Only a subject that rescans the file for each answer runs out of these seconds.
  terms_ = {2, 1 + stride / 20, stride, lossy};
}

std::string EdgeCaseJob::mismatch(const Needs& needs,
                                  const std::function<void(Checker&)>& check) const {
  const TextWithheld withheld(job, needs);
  Checker checker(job, terms_);
  check(checker);
  return checker.report.mismatch;
}

std::string EdgeCaseJob::layout_mismatch(LayoutInstance& layout, const Needs& needs,
                                         const std::function<void(Checker&)>& check) const {
  const uint64_t lexed = layout.lex();
  if (lexed + layout.parse() != build_checksum(job)) return "the build has another checksum";
  if (std::string first = mismatch(needs, check); !first.empty()) return first;
  layout.build(0);
  const std::string second = mismatch(needs, check);
  return second.empty() ? "" : "after a reparse: " + second;
}

}  // namespace locbench
