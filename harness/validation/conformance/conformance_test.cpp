// Every registered layout and line index but `none` runs through this suite, without being named in
// it.
#include <fstream>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "harness/measure/oracles/edge_cases.hpp"
#include "harness/studies/children/oracle.hpp"
#include "harness/studies/indexes/oracle.hpp"
#include "harness/studies/spans/instance.hpp"
#include "harness/studies/spans/parts.hpp"
#include "harness/validation/conformance/all_subjects.hpp"

namespace locbench {
namespace {

class Conformance : public testing::TestWithParam<const Subject*> {
 protected:
  static std::string mismatch(const Corpus& corpus, const HostSettings& settings, bool lossy) {
    const Subject& subject = *GetParam();
    const Needs& needs = subject.about.needs;
    if (subject.study == spans_study) return span_mismatch(subject, corpus, settings, needs, lossy);
    const EdgeCaseJob run(corpus, settings, lossy);
    if (subject.study == children_study) {
      const ChildrenOracle oracle(corpus, settings.encoding);
      const auto layout = subject.make<ChildrenInstance>(run.job);
      return run.layout_mismatch(*layout, needs,
                                 [&](Checker& checker) { oracle.check(*layout, checker); });
    }
    const IndexOracle oracle(corpus, settings.encoding);
    const auto indexes = subject.make<IndexInstance>(run.job);
    indexes->build();
    return run.mismatch(needs, [&](Checker& checker) { oracle.check(*indexes, checker); });
  }
};

TEST_P(Conformance, IsExactOnAPlainFile) {
  EXPECT_EQ(mismatch(corpus_of_texts({"let x = f(1, 'é')\r\nif (x) {\n  g()\n}"}), {}, false), "");
}

TEST_P(Conformance, EdgeCases) {
  const About& about = GetParam()->about;
  for (const EdgeCase& edge : edge_cases()) {
    if (edge.is_tape && about.needs.lexer) continue;
    int number = 0;
    edge.each([&](const Corpus& corpus, const HostSettings& settings) {
      EXPECT_EQ(mismatch(corpus, settings, about.lossy), "") << edge.name << ", corpus " << number;
      ++number;
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Registry, Conformance,
                         testing::ValuesIn(subjects_but_the_baseline({spans_study, children_study,
                                                                      indexes_study})),
                         subject_test_name);

Position position_of(const nlohmann::json& pair) { return {pair[0], pair[1]}; }

TEST(Vectors, BindTheOracleAndEveryLineIndex) {
  const auto cases = nlohmann::json::parse(
      std::ifstream(LOCBENCH_SOURCE_DIR "/harness/validation/conformance/positions.json"));
  ASSERT_FALSE(cases.empty());
  for (const auto& vector : cases) {
    const Encoding encoding = vector["encoding"] == "utf-8"    ? Encoding::utf8
                              : vector["encoding"] == "utf-16" ? Encoding::utf16
                                                               : Encoding::utf32;
    const Corpus corpus = corpus_of_texts({vector["text"].get<std::string>()});
    const std::array files{corpus.files.data()};
    const Job job{files, {encoding}};
    const auto expect_vector = [&](std::string_view name, const auto& answer) {
      SCOPED_TRACE(std::string(name) + ": " + vector["name"].dump() + vector["encoding"].dump());
      for (const auto& pair : vector["offset_to_position"]) {
        EXPECT_EQ(answer(IndexQuery::position, Query{.item = pair[0]}).location.range.start,
                  position_of(pair[1]))
            << pair;
      }
      for (const auto& pair : vector["position_to_offset"]) {
        EXPECT_EQ(answer(IndexQuery::offset, Query{.position = position_of(pair[0])}).number,
                  pair[1].template get<uint32_t>())
            << pair;
      }
    };
    const IndexOracle oracle(corpus, encoding);
    expect_vector("the oracle", [&](IndexQuery kind, const Query& query) {
      return oracle.answer(kind, corpus.files[0], query);
    });
    for (const Subject* subject : subjects_of(indexes_study)) {
      const auto indexes = subject->make<IndexInstance>(job);
      indexes->build();
      expect_vector(subject->about.name, [&](IndexQuery kind, const Query& query) {
        return indexes->answer(kind, query);
      });
    }
  }
}

}  // namespace
}  // namespace locbench
