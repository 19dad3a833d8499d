// A line index as a Contender: one index for each file of the job.
#pragma once

#include <algorithm>
#include <vector>

#include "harness/contenders/contender.hpp"
#include "layouts/line_index.hpp"

namespace locbench {

/// The timed loop from offsets to positions. `position` takes a file's place and an offset.
template <bool Chained>
[[gnu::flatten, gnu::noinline]] uint64_t convert_offsets(std::span<const Query> queries,
                                                         auto position) {
  const uint32_t zero = Chained ? hidden_zero() : 0;
  uint64_t sum = 0;
  for (const Query& query : queries) {
    const uint32_t wait = sum & zero;
    sum += fold(position(query.file + wait, Offset{query.item + wait}));
  }
  return sum;
}

template <LineIndex I>
class IndexContender final : public Contender {
 public:
  explicit IndexContender(const Job& job) : job_(job), indexes_(job.files.size()) {}

  uint64_t build(uint32_t file) override {
    indexes_[file] = I(job_.files[file]->text.view(), job_.settings.encoding);
    return 0;
  }

  uint64_t lex() override { return build_whole(job_); }

  uint64_t ask(Ask ask, std::span<const Query> queries, uint32_t count) override {
    queries = queries.first(std::min<size_t>(count, queries.size()));
    if (ask == Ask::resolve) return resolve(queries);
    const auto position = [indexes = indexes_.data()](uint32_t file, Offset offset) {
      return std::as_const(indexes[file]).position(offset);
    };
    return ask == Ask::chained ? convert_offsets<true>(queries, position)
                               : convert_offsets<false>(queries, position);
  }

  void answer(Ask ask, const Query& query, std::span<Answer> answers) const override {
    const I& index = indexes_[query.file];
    const Offset offset{query.item};
    if (ask == Ask::resolve) {
      answers[0] = {.number = raw(index.offset(query.position))};
    } else if (ask == Ask::range) {
      answers[0] = {{.range = index.range({offset, Offset{query.item + query.argument}})}};
    } else {
      answers[0] = {{.range = {.start = index.position(offset)}}};
    }
  }

 private:
  [[gnu::flatten, gnu::noinline]] uint64_t resolve(std::span<const Query> queries) const {
    uint64_t sum = 0;
    for (const Query& query : queries) sum += raw(indexes_[query.file].offset(query.position));
    return sum;
  }

  Job job_;
  std::vector<I> indexes_;
};

}  // namespace locbench
