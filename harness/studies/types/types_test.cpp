// Every subject of the `types` study, and its files.
#include <deque>

#include <gmock/gmock.h>

#include "corpora/random.hpp"
#include "harness/measure/subjects/subject.hpp"
#include "harness/studies/types/image.hpp"
#include "harness/studies/types/instance.hpp"

namespace locbench {
namespace {

using Records = std::vector<TypeRecord>;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Few kinds, names and places, so that much is shared.
Records random_types(Random& random) {
  constexpr std::array<std::string_view, 5> names{"", "", "a", "b",
                                                  "a name too long for a small string"};
  Records records(random.below(60));
  uint32_t complete = 0;
  for (TypeRecord& record : records) {
    const auto start = static_cast<uint32_t>(random.below(3));
    record = {static_cast<uint16_t>(random.below(2) * UINT16_MAX),
              static_cast<uint32_t>(random.below(std::min(complete, 3U) + 1) * random.below(2)),
              names[random.below(names.size())],
              {Offset{start}, Offset{UINT32_MAX - start}}};
    complete = complete - record.arity + 1;
  }
  return records;
}

Records without_locations(Records records) {
  for (TypeRecord& record : records) record.span = {};
  return records;
}

std::unique_ptr<TypeInstance> instance_of(const Subject& subject,
                                          const std::vector<Records>& modules = {}) {
  TypeModules trees;
  for (const Records& records : modules) trees.push_back(trees_of(records));
  auto instance = subject.make<TypeInstance>({});
  instance->build(trees);
  return instance;
}

/// Each type of a module, through `decompact`. The trees hold their names.
std::vector<Records> decompacted(const TypeInstance& instance, uint32_t module, uint32_t count,
                                 std::deque<PlainTree::Type>& trees) {
  std::vector<Records> types(count);
  const PlainTree plain;
  for (uint32_t type = 0; type < count; ++type) {
    std::vector<PlainTree::Type> one;
    instance.decompact(std::array{Query{module, type}}, one);
    PlainTree::Walker(plain).walk(trees.emplace_back(std::move(one[0])),
                                  [&](const TypeRecord& record) { types[type].push_back(record); });
  }
  return types;
}

void expect_round_trip(const TypeInstance& instance, const std::vector<Records>& modules) {
  std::deque<PlainTree::Type> trees;
  for (uint32_t module = 0; module < modules.size(); ++module) {
    Records back;
    for (const Records& type :
         decompacted(instance, module, trees_of(modules[module]).size(), trees)) {
      back.insert(back.end(), type.begin(), type.end());
    }
    const bool dropped = instance.locations() == Locations::dropped;
    ASSERT_TRUE(back == (dropped ? without_locations(modules[module]) : modules[module]));
  }
}

void expect_round_trips(const Subject& subject, const std::vector<Records>& modules) {
  const auto instance = instance_of(subject, modules);
  expect_round_trip(*instance, modules);
  const auto loaded = instance_of(subject);
  loaded->load(instance->files(), {});
  expect_round_trip(*loaded, modules);
  EXPECT_TRUE(loaded->files() == instance->files());
}

class EveryTypeLayout : public testing::TestWithParam<const Subject*> {};

TEST_P(EveryTypeLayout, RoundTripsAlsoThroughFilesAndEdits) {
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    std::vector modules{random_types(random), random_types(random), random_types(random)};
    expect_round_trips(*GetParam(), modules);
    const auto instance = instance_of(*GetParam(), modules);
    instance->replace(1, trees_of(modules[1] = random_types(random)));
    expect_round_trip(*instance, modules);
  }
}

TEST_P(EveryTypeLayout, RoundTripsAtAnyDepthAndWidth) {
  Records deep(100000, {.arity = 1});
  deep[0] = {.name = "T"};
  Records wide(40000, {.name = "T"});
  wide.back() = {.arity = static_cast<uint32_t>(wide.size() - 1)};
  expect_round_trips(*GetParam(), {deep, wide});
  const auto instance = instance_of(*GetParam(), {deep, deep});
  EXPECT_NE(instance->compare(std::array{Query{0}, Query{1}}), 0);
}

TEST_P(EveryTypeLayout, KnowsWhichTypesAreEqualAlsoAfterAnEdit) {
  Random random(2);
  for (int round = 0; round < 10; ++round) {
    const std::vector modules{random_types(random), random_types(random)};
    const auto instance = instance_of(*GetParam(), {modules[0], {}});
    instance->replace(1, trees_of(modules[1]));
    std::deque<PlainTree::Type> trees;
    std::vector<std::pair<Query, Records>> types;
    for (uint32_t module = 0; module < 2; ++module) {
      uint32_t number = 0;
      for (const Records& type :
           decompacted(*instance, module, trees_of(modules[module]).size(), trees)) {
        types.emplace_back(Query{module, number++}, without_locations(type));
      }
    }
    for (const auto& [left, ours] : types) {
      for (const auto& [right, theirs] : types) {
        ASSERT_EQ(instance->compare(std::array{left, right}) != 0, ours == theirs);
      }
    }
  }
}

TEST_P(EveryTypeLayout, RefusesOrReadsAnyDamage) {
  Random random(3);
  const auto files = instance_of(*GetParam(), {random_types(random)})->files();
  for (size_t size = 0; size < files[0].size(); ++size) {
    auto cut = files;
    cut[0].resize(size);
    ASSERT_THAT([&] { instance_of(*GetParam())->load(cut, {}); },
                ThrowsMessage<InputError>(HasSubstr("truncated")));
  }
  for (int round = 0; round < 300; ++round) {
    auto damaged = files;
    std::string& file = damaged[random.below(damaged.size())];
    file[random.below(file.size())] = static_cast<char>(random.below(24));
    try {
      const auto instance = instance_of(*GetParam());
      instance->load(damaged, {});
      instance->records(0);
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), HasSubstr("--type-files"));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Types, EveryTypeLayout, testing::ValuesIn(subjects_of(types_study)));

TEST(TypeFiles, NameTheirDamage) {
  const auto damaged = [](const auto& harm) {
    TypeImage image{"table", "dropped", {1, 0}, {0, 1}, {0}, {"T"}, {0}, {1}};
    harm(image);
    return [bytes = to_cbor(image)] {
      std::vector<uint32_t> sizes;
      from_cbor(bytes, "f.cbor", sizes);
    };
  };
  const auto says = [](const char* words) { return ThrowsMessage<InputError>(HasSubstr(words)); };
  EXPECT_NO_THROW(damaged([](TypeImage&) {})());
  EXPECT_THAT(damaged([](TypeImage& image) { image.children = {1}; }),
              says("f.cbor: children[0]: a cycle"));
  EXPECT_THAT(damaged([](TypeImage& image) { image.children = {2}; }),
              says("index 2 is out of range"));
  EXPECT_THAT(damaged([](TypeImage& image) { image.roots = {9}; }), says("roots[0]: the index 9"));
  EXPECT_THAT(damaged([](TypeImage& image) { image.spellings = {1}; }), says("spellings[0]"));
  EXPECT_THAT(damaged([](TypeImage& image) { image.locations = "side"; }),
              says("\"spans\" has 0 entries"));
  EXPECT_THAT(damaged([](TypeImage& image) {
                for (uint32_t node = 1; node < 40; ++node) {
                  image.heads.push_back(0);
                  image.arities.push_back(2);
                  image.children.insert(image.children.end(), {node, node});
                }
              }),
              says("unfolds to over"));
  for (const char head : {'\x81', '\x7F', '\x5F', '\xA1'}) {
    EXPECT_THROW(form_of(std::string(1000000, head), "f"), InputError);
  }
}

TEST(TypeTables, ShareWhatTheirKeysAllow) {
  const Records twice{{.name = "T", .span = {Offset{0}, Offset{1}}},
                      {.name = "T", .span = {Offset{2}, Offset{3}}}};
  const auto nodes = [&](const char* name) {
    return instance_of(*find_subject(types_study, name), {twice, twice})->nodes();
  };
  EXPECT_EQ(nodes("type-tree"), 4);
  EXPECT_EQ(nodes("module-table-key"), 4);
  EXPECT_EQ(nodes("module-table-side"), 2);
  EXPECT_EQ(nodes("shared-table-side"), 1);
}

}  // namespace
}  // namespace locbench
