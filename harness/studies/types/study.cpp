// The `types` study: a corpus's type expressions as trees and as hash-consed tables.
#include "harness/measure/engine/study.hpp"

#include <fmt/format.h>

#include "corpora/input/catalogue.hpp"
#include "corpora/input/encoding.hpp"
#include "harness/measure/engine/heap_pass.hpp"
#include "harness/results/output_file.hpp"
#include "harness/studies/types/image.hpp"
#include "harness/studies/types/oracle.hpp"

namespace locbench {
namespace {

/// One change at a time, from the tree to the least that keeps every location.
constexpr auto causes = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"", "type-tree"},
     {"indexes", "module-table-key"},
     {"sharing", "module-table-side"},
     {"sharing across modules", "shared-table-side"},
     {"names", "shared-table-side-interned"}});

struct Findings {
  struct Counts {
    int64_t nodes = 0;
    int64_t edit_bytes = 0;
    int64_t edit_index_bytes = 0;
    int64_t edit_nodes = 0;
    int64_t edit_file_bytes = 0;
  } counts;
  std::vector<std::string> files;

  auto parts() { return std::tie(counts, files); }
};

/// Checks the subject when it is built, loaded from its files, and edited.
Findings check_and_edit(const Subject& subject, const TypeOracle& oracle, const HeapMeter& meter) {
  Findings found;
  // The process ends next, so it is never freed.
  TypeInstance& instance = *subject.make<TypeInstance>({}).release();
  instance.build(oracle.trees);
  oracle.check(instance, "once compacted");
  found.files = instance.files();
  found.counts.nodes = instance.nodes();
  const auto loaded = subject.make<TypeInstance>({});
  loaded->load(found.files, {});
  oracle.check(*loaded, "once loaded from CBOR");

  const int64_t before = meter.figures().bytes;
  instance.replace(oracle.edited_module, oracle.edited_types);
  const int64_t open = meter.figures().bytes;
  instance.seal();
  found.counts.edit_bytes = meter.figures().bytes - before;
  found.counts.edit_index_bytes = open - meter.figures().bytes;
  oracle.check(instance, "after an edit", true);
  found.counts.edit_nodes = instance.nodes() - found.counts.nodes;
  const std::vector<std::string> files = instance.files();
  for (size_t file = 0; file < files.size(); ++file) {
    if (files[file] != found.files[file]) found.counts.edit_file_bytes += std::ssize(files[file]);
  }
  return found;
}

class TypesSuite final : public Suite {
 public:
  /// Keeps the CBOR files under `folder`, unless that is empty.
  TypesSuite(StudyRun& run, std::filesystem::path folder)
      : run_(run), folder_(std::move(folder)), oracle_(run.corpus) {
    if (oracle_.all.empty()) return;
    resident = [this](const Subject& subject) {
      auto instance = subject.make<TypeInstance>({});
      instance->build(oracle_.trees);
      return instance;
    };
    builds = {{{}, resident, [](const Subject& subject) { return subject.factory({}); }}};
    benchmarks = type_benchmarks(oracle_);
  }

  void check_and_measure_heap() override {
    tell_of_unread_types();
    if (oracle_.all.empty()) {
      return run_.refuse(
          {Status::unsupported,
           "the corpus has no types: they are read from TypeScript, RBS and PureScript, "
           "and from what a tape marks"});
    }
    for (SubjectState& state : run_.subjects) {
      run_.announce_heap(state);
      const Findings found = under_heap_meter(run_, state, [&](const HeapMeter& meter) {
        return check_and_edit(*state.subject, oracle_, meter);
      });
      run_.add(state, "nodes", oracle_.nodes);
      run_.add(state, "unread_types", oracle_.corpus.unread);
      if (run_.plan.meters.heap) add_rows(state, found);
      if (!folder_.empty() && state.running()) keep_files(*state.subject, found.files);
    }
    if (std::ranges::all_of(causes, [&](auto cause) { return retained_.contains(cause.second); })) {
      add_causes();
    }
  }

 private:
  void tell_of_unread_types() const {
    const TypeCorpus& types = oracle_.corpus;
    if (types.unread == 0 || run_.plan.allocator != run_.plan.allocators[0]) return;
    const SourceFile& file = *types.first_unread_file;
    const auto line =
        1 + std::ranges::count(file.text.view().substr(0, raw(types.first_unread)), '\n');
    fmt::print(stderr,
               "locbench: {}: {} type{} couldn't be read and {} left out, the first at {}:{}; for "
               "all types, measure a tape from `locbench export`\n",
               printable(run_.corpus.name), types.unread, types.unread == 1 ? "" : "s",
               types.unread == 1 ? "is" : "are", printable(file.uri), line);
  }

  void add_rows(SubjectState& state, const Findings& found) {
    const HeapReading own = measure_build(run_, state, builds[0].full);
    const HeapReading empty = measure_build(run_, state, builds[0].empty);
    const HeapFigures heap = own.heap - empty.heap;
    if (state.running()) retained_[state.subject->about.name] = heap.bytes;
    add_heap_rows(run_, state, heap);
    add_jemalloc_rows(run_, state, own, empty);
    run_.add(state, "bytes_per_node", per(heap.bytes, oracle_.nodes));
    run_.add(state, "shared_share", per(oracle_.nodes - found.counts.nodes, oracle_.nodes));
    int64_t file_bytes = 0;
    for (const std::string& file : found.files) file_bytes += std::ssize(file);
    run_.add(state, "file_bytes", file_bytes);
    run_.add(state, "edit_bytes", found.counts.edit_bytes);
    run_.add(state, "edit_index_bytes", found.counts.edit_index_bytes);
    run_.add(state, "edit_nodes", found.counts.edit_nodes);
    run_.add(state, "edit_file_bytes", found.counts.edit_file_bytes);
  }

  void add_causes() {
    const SubjectState& best =
        *std::ranges::find(run_.subjects, causes.back().second,
                           [](const SubjectState& one) { return one.subject->about.name; });
    for (size_t step = 1; step < causes.size(); ++step) {
      run_.add(best, "saved_bytes",
               retained_[causes[step - 1].second] - retained_[causes[step].second],
               {{"cause", std::string(causes[step].first)}});
    }
  }

  /// Modules go by their numbers, so that no name in a tape becomes a path.
  void keep_files(const Subject& subject, std::span<const std::string> files) const {
    const auto folder = folder_ / std::to_string(run_.plan.corpus_place) / subject.about.name;
    std::filesystem::create_directories(folder);
    if (files.size() > oracle_.trees.size()) write_whole(folder / shared_table_file, files[0]);
    files = files.last(oracle_.trees.size());
    for (size_t module = 0; module < files.size(); ++module) {
      write_whole(folder / fmt::format("{}.cbor", module), files[module]);
    }
  }

  StudyRun& run_;
  std::filesystem::path folder_;
  TypeOracle oracle_;
  std::map<std::string_view, int64_t> retained_;
};

}  // namespace

Study make_types_study() {
  const auto folder = std::make_shared<std::string>();
  return {.name = types_study,
          .suite = [folder](StudyRun& run) { return std::make_unique<TypesSuite>(run, *folder); },
          // The default corpora have no types.
          .default_corpus = default_types_corpus,
          .options = {{"--type-files", folder.get(),
                       "For types: a folder to keep the CBOR files in", "DIR"}},
          .add_outputs =
              [folder](Outputs& outputs) {
                if (folder->empty()) return;
                outputs.add_folder("--type-files", *folder, "[0-9]+/[^/]+/(shared|[0-9]+)[.]cbor",
                                   Holds::types);
              }};
}

}  // namespace locbench
