// A layout or a line index as the rest of the harness sees it. A virtual call starts a whole loop,
// and inside the loop all is bound at compile time.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "corpora/corpus.hpp"
#include "harness/contenders/query.hpp"
#include "layouts/host.hpp"

namespace locbench {

class Parser;
struct Session;
struct TypeWork;

struct HostSettings {
  Encoding encoding = Encoding::utf16;
  bool keeps_tokens = true;
  Housing housing = Housing::arrays;
};

/// What one contender is to build.
struct Job {
  std::span<const SourceFile* const> files;
  HostSettings settings;
  /// One that has seen the files, so that it allocates nothing. Without it, records are replayed.
  Parser* parser = nullptr;
  /// In a replay, makes synthetic every node that has another number of named children.
  std::optional<size_t> only_children;
  /// What a contender of the `retention` study replays, or one of the `types` study keeps. Without
  /// it, such a contender builds nothing.
  const Session* session = nullptr;
  const TypeWork* types = nullptr;
};

/// What a built contender can tell about itself.
struct Census {
  /// The bytes that lie in the host's items.
  int64_t payload_bytes = 0;
  int64_t pointer_bytes = 0;
  int64_t padding_bytes = 0;
  /// Items that took the layout's overflow path, if it counts them.
  std::optional<uint64_t> overflows;
};

/// Every call that returns a number returns a checksum. Destroying a contender frees all it built.
class Contender {
 public:
  Contender() = default;
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  /// Builds one file. An earlier parse of it is dropped once the new one stands.
  virtual uint64_t build(uint32_t /*file*/) { return 0; }

  /// Builds all that is weighed.
  virtual uint64_t build_whole(const Job& job) {
    uint64_t sum = 0;
    for (uint32_t file = 0; file < job.files.size(); ++file) sum += build(file);
    return sum;
  }

  /// Builds all files in two stages, so that each has a clock. A line index has only the first.
  virtual uint64_t lex() { return 0; }
  virtual uint64_t parse() { return 0; }

  /// Visits every node, as a pass that needs no location does.
  virtual uint64_t walk() const { return 0; }

  /// Answers until `count` answers are given or the queries run out. `contains` uses the cursors of
  /// the last `resolve`, which must have had the same queries.
  virtual uint64_t ask(Ask /*ask*/, std::span<const Query> /*queries*/, uint32_t /*count*/) {
    return 0;
  }

  /// Answers one query, with no more at hand than the contender declares that it needs.
  virtual void answer(Ask /*ask*/, const Query& /*query*/, std::span<Answer> /*answers*/) const {}

  virtual Census census() const { return {}; }
};

}  // namespace locbench
