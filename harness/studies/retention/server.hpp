// A small language server: open documents, and a cache of parses and checks under a policy.
#pragma once

#include <list>
#include <map>

#include "harness/studies/retention/checker.hpp"
#include "harness/studies/retention/policy.hpp"
#include "harness/studies/retention/script.hpp"

namespace locbench {

/// By a layout's name: the heap bytes of each file's parse, with its text if the layout needs
/// that. A bound on bytes goes by them.
using ParseBytes = std::map<std::string_view, std::vector<int64_t>>;

struct Session {
  Job job;
  const Project* project = nullptr;
  std::span<const Step> steps;
  /// Its bounds are not 0.
  Policy policy;
  const ParseBytes* parse_bytes = nullptr;
};

class Server {
 public:
  struct Work {
    int64_t checks = 0;
    /// Of a file that was checked before, after an edit or because something was dropped.
    int64_t rechecks = 0;
    /// Of a text that was parsed before.
    int64_t reparses = 0;
  };

  /// The session outlives the server.
  Server(const Subject& subject, const Session& session);

  /// The checksum of the answer.
  uint64_t serve(const Step& step);

  /// Serves the whole session, and gives the sum of the checksums.
  uint64_t serve_all(std::span<const Step> steps);

  const Work& work() const { return work_; }
  /// Of the files whose parses it holds.
  int64_t text_bytes() const;
  ParseStore& store() { return *store_; }
  void list(Lister lister) const;

 private:
  struct Entry {
    static constexpr std::string_view label = "entry";

    uint32_t file;
    std::shared_ptr<const Parse> parse;
    Uses resolutions;
    Uses uses;
    std::optional<std::vector<ItemKey>> keys;
    /// As they stand in `cached_bytes_`.
    int64_t bytes = 0;

    void list(Lister lister) const;
  };
  using Cache = std::list<Entry>;

  struct FileState {
    std::optional<Cache::iterator> entry;
    bool edited = false;
    /// Its declarations are in the environment, and nothing that it depends on has changed since.
    bool current = false;
    bool ever_checked = false;
    bool ever_parsed = false;
  };

  const Project::Version& version(uint32_t file) const;
  std::shared_ptr<const Parse> parse(uint32_t file);
  /// Makes it the most recent, with a parse at least.
  Entry& touch(uint32_t file);
  void forget(uint32_t file);
  /// Counts an entry's bytes anew, and drops the least recent entries that are past the bounds.
  void account(Entry& entry);

  void check_dependencies(uint32_t file);
  Entry& check(uint32_t file, bool wants_keys);
  Entry& open(uint32_t file);
  void close(uint32_t file);
  void edit(uint32_t file);
  uint64_t locate(const Entry& entry, uint32_t name, Declaration target) const;
  uint64_t references(Declaration target, uint32_t file);

  /// Else it is told which name a position means, so that its work is the same as the others'.
  bool exact_;
  const Job& job_;
  const Project& project_;
  const Policy& policy_;
  const std::vector<int64_t>* parse_bytes_ = nullptr;
  std::unique_ptr<ParseStore> store_;
  std::vector<FileState> files_;
  SymbolTable environment_;
  /// By file. Null where it is closed.
  std::vector<std::shared_ptr<const Parse>> documents_;
  /// The most recent first.
  Cache cache_;
  int64_t cached_bytes_ = 0;
  Work work_;
};

}  // namespace locbench
