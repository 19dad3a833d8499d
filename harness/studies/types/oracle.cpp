#include "harness/studies/types/oracle.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "harness/measure/engine/reply.hpp"

namespace locbench {

TypeOracle::TypeOracle(const Corpus& source) : corpus(types_of(source)) {
  std::map<std::string, uint32_t> spelled;
  for (const auto& [file, records] : corpus.modules) {
    std::vector<Type>& own = types_.emplace_back();
    for (uint32_t node = 0; node < records.size(); ++node) {
      const size_t place = own.size() - records[node].arity;
      own.resize(place + 1, {node, 0, 0});
      own.back().end = node + 1;
    }
    for (Type& type : own) {
      std::string text;
      for (const TypeRecord& one : std::span(records).subspan(type.first, type.end - type.first)) {
        text += fmt::format("{} {} {}:{}", one.kind, one.arity, one.name.size(), one.name);
      }
      type.equality_class = spelled.try_emplace(text, spelled.size()).first->second;
      alike_.resize(spelled.size());
      alike_[type.equality_class].push_back(all.emplace_back(Query{
          static_cast<uint32_t>(types_.size() - 1), static_cast<uint32_t>(&type - own.data())}));
    }
    trees.push_back(trees_of(records));
    nodes += std::ssize(records);
  }
  if (!all.empty()) make_edit();
}

void TypeOracle::make_edit() {
  std::vector<uint32_t> by_size(types_.size());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::stable_sort(by_size, {}, [&](uint32_t one) { return types_[one].back().end; });
  edited_module = by_size[by_size.size() / 2];
  edited_records = corpus.modules[edited_module].records;
  for (TypeRecord& record : edited_records) {
    record.span = {Offset{raw(record.span.start) + 1}, Offset{raw(record.span.end) + 1}};
  }
  const std::vector<Type>& own = types_[edited_module];
  for (size_t type = 0; type < own.size(); type += 10) {
    for (uint32_t node = own[type].first; node < own[type].end; ++node) {
      std::string_view& name = edited_records[node].name;
      if (!name.empty()) name = new_names_.emplace_back(std::string(name) + "2");
    }
  }
  edited_types = trees_of(edited_records);
}

Queries TypeOracle::types(Random& random, uint32_t count) const {
  Queries queries(count);
  for (Query& type : queries) type = all[random.below(all.size())];
  return queries;
}

Queries TypeOracle::pairs(Random& random, uint32_t count, bool across) const {
  Queries queries;
  for (const Query& first : types(random, count)) {
    const auto partner = [&](const Queries& among, Query& second) {
      const auto own = std::ranges::equal_range(among, first.file, {}, &Query::file);
      const size_t choices = across ? among.size() - own.size() : own.size() - 1;
      if (choices == 0) return false;
      const auto choice = static_cast<ptrdiff_t>(random.below(choices));
      if (across) {
        second = among[choice < own.begin() - among.begin() ? choice : choice + own.size()];
      } else {
        second = own[own[choice].item < first.item ? choice : choice + 1];
      }
      return true;
    };
    Query second = first;
    if (queries.size() % 4 != 0 || !partner(alike_[at(first).equality_class], second))
      partner(all, second);
    queries.insert(queries.end(), {first, second});
  }
  return queries;
}

uint64_t TypeOracle::compare(std::span<const Query> pairs) const {
  uint64_t sum = 0;
  for (size_t place = 0; place + 1 < pairs.size(); place += 2) {
    sum += fold_pair(place, at(pairs[place]).equality_class == at(pairs[place + 1]).equality_class);
  }
  return sum;
}

std::span<const TypeRecord> TypeOracle::records(const Query& type) const {
  return std::span(corpus.modules[type.file].records)
      .subspan(at(type).first, at(type).end - at(type).first);
}

uint64_t TypeOracle::fold_types(std::span<const Query> types) const {
  uint64_t sum = 0;
  for (const Query& type : types) {
    for (const TypeRecord& record : records(type)) sum += fold(record);
  }
  return sum;
}

void TypeOracle::check(const TypeInstance& instance, std::string_view when, bool edited) const {
  for (uint32_t module = 0; module < corpus.modules.size(); ++module) {
    TypeRecords expected =
        edited && module == edited_module ? edited_records : corpus.modules[module].records;
    for (TypeRecord& record : expected) {
      if (instance.locations() == Locations::dropped) record.span = {};
    }
    const TypeRecords given = instance.records(module);
    if (given == expected) continue;
    throw WrongAnswer(fmt::format("{}: {}, node {} of its types doesn't come back as it went in",
                                  corpus.modules[module].file->uri, when,
                                  std::ranges::mismatch(given, expected).in1 - given.begin()));
  }
  Random random(1);
  for (const bool across : {false, true}) {
    const Queries queries =
        edited ? Queries() : pairs(random, std::min<size_t>(all.size(), 20000), across);
    if (instance.compare(queries) == compare(queries)) continue;
    throw WrongAnswer(fmt::format("{}, it is wrong about which types are equal", when));
  }
}

}  // namespace locbench
