// The queries of the `indexes` study, and a line index's timed loop and single answer for each.
#pragma once

#include <utility>
#include <vector>

#include "harness/measure/subjects/query.hpp"
#include "harness/measure/subjects/subject.hpp"
#include "layouts/line_index.hpp"

namespace locbench {

inline constexpr std::string_view indexes_study = "indexes";

enum class IndexQuery : uint8_t {
  position,  ///< The position of the offset `item`.
  chained,   ///< The same, once the last answer is in.
  offset,    ///< The offset of `position`.
  range,  ///< The range of `argument` bytes from the offset `item`. It is checked, and not timed.
};

/// One index for each file of the job. A peer has no more than this.
class TimedIndexes : public Instance {
 public:
  virtual void build() = 0;
  /// The part of `build` that is timed.
  virtual void build_tables() { build(); }

  /// The checksum of at most `count` answers.
  virtual uint64_t run(IndexQuery kind, std::span<const Query> queries, uint32_t count) = 0;
};

class IndexInstance : public TimedIndexes {
 public:
  virtual Answer answer(IndexQuery kind, const Query& query) const = 0;

  /// Types a letter in the first file, and deletes it. An index that has no `edit` is built again
  /// each time.
  virtual void type_and_delete(Position caret) = 0;
};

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
class IndexInstanceOf final : public IndexInstance {
 public:
  explicit IndexInstanceOf(const Job& job) : job_(job), indexes_(job.files.size()) {}

  void build() override {
    for (size_t file = 0; file < indexes_.size(); ++file) {
      indexes_[file] = I(job_.files[file]->text.view(), job_.settings.encoding);
    }
  }

  uint64_t run(IndexQuery kind, std::span<const Query> queries, uint32_t count) override {
    queries = first_of(queries, count);
    if (kind == IndexQuery::offset) return offsets(queries);
    const auto position = [indexes = indexes_.data()](uint32_t file, Offset offset) {
      return std::as_const(indexes[file]).position(offset);
    };
    return kind == IndexQuery::chained ? convert_offsets<true>(queries, position)
                                       : convert_offsets<false>(queries, position);
  }

  Answer answer(IndexQuery kind, const Query& query) const override {
    const I& index = indexes_[query.file];
    const Span span{Offset{query.item}, Offset{query.item + query.argument}};
    if (kind == IndexQuery::offset) return {.number = raw(index.offset(query.position))};
    if (kind == IndexQuery::range) return {{.range = index.range(span)}};
    return {{.range = {.start = index.position(span.start)}}};
  }

  void type_and_delete(Position caret) override {
    if constexpr (requires { indexes_[0].edit(Range{}, ""); }) {
      indexes_[0].edit({caret, caret}, "a");
      indexes_[0].edit({caret, {caret.line, Column{raw(caret.column) + 1}}}, "");
    } else {
      for (int edit = 0; edit < 2; ++edit) build();
    }
  }

 private:
  [[gnu::flatten, gnu::noinline]] uint64_t offsets(std::span<const Query> queries) const {
    uint64_t sum = 0;
    for (const Query& query : queries) sum += raw(indexes_[query.file].offset(query.position));
    return sum;
  }

  Job job_;
  std::vector<I> indexes_;
};

}  // namespace locbench
