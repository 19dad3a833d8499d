// Builds a corpus into trees such as a compiler has, with real layouts in nodes of several sizes,
// and prints what the heap meter finds. pricing_test.py holds the report's prices against that.
#include <array>
#include <memory>
#include <new>

#include <fmt/format.h>

#include "corpora/front_end/languages.hpp"
#include "corpora/input/load.hpp"
#include "harness/measure/meters/heap_meter.hpp"
#include "harness/measure/subjects/feed.hpp"
#include "layouts/spans/file_start_end.hpp"
#include "layouts/spans/four_ints.hpp"
#include "layouts/spans/mapped_span.hpp"
#include "layouts/spans/object_tree.hpp"
#include "layouts/spans/offset_pair.hpp"
#include "layouts/spans/pos_end_source.hpp"
#include "layouts/spans/succinct.hpp"
#include "layouts/spans/tabled_span.hpp"

namespace locbench {
namespace {

/// Nothing that it gives is ever freed: each tree lasts until the process ends.
class Storage {
 public:
  explicit Storage(bool objects) : objects_(objects) {}

  template <class T>
  T* make() {
    constexpr size_t block = 16384;
    if (objects_) return new T();
    if (std::align(alignof(T), sizeof(T), next_, room_) == nullptr) {
      next_ = operator new(block);
      room_ = block;
    }
    room_ -= sizeof(T);
    return new (std::exchange(next_, static_cast<std::byte*>(next_) + sizeof(T))) T();
  }

 private:
  bool objects_;
  void* next_ = nullptr;
  size_t room_ = 0;
};

struct NoOrdinal {};

/// The tree is rewritten, so an item that needs its ordinal holds it.
template <class L, size_t Bytes, size_t Align>
struct OwnItem {
  alignas(Align) std::array<std::byte, Bytes> payload;
  [[no_unique_address]] std::conditional_t<L::about.needs.ordinal, uint32_t, NoOrdinal> ordinal;
  [[no_unique_address]] typename L::Node location;
};

/// So that the compiler can't leave an allocation out.
void* volatile last_kept = nullptr;

void keep(auto* object) { last_kept = static_cast<void*>(object); }

template <class L, class Item>
void add_file(L& store, const SourceFile& file, bool keeps_tokens, Storage& storage) {
  const HostSettings settings{.keeps_tokens = keeps_tokens};
  HostFile<L> host;
  FileBuild<L> build(store, source_of(file, settings), plan_of(file, settings), host);
  feed_tokens(build, file, {});
  feed_nodes(build, file, {});
  store.locate(host[host.root()], host.root(), host);
  FileEdit<L> parse(host);
  for (uint32_t id = 0; id < host.token_count() + host.node_count(); ++id) {
    Item* item = storage.make<Item>();
    item->location = std::move(id < host.node_count() ? parse[NodeId{id}]
                                                      : parse[TokenId{id - host.node_count()}]);
    keep(item);
  }
  keep(new FileOf<L>(std::move(parse.file())));
}

template <class L, size_t Bytes, size_t Align>
void measure(const Corpus& corpus) {
  for (const bool objects : {false, true}) {
    for (const bool keeps_tokens : {false, true}) {
      HeapFigures heap;
      {
        const HeapMeter meter;
        L store;
        Storage storage(objects);
        for (const SourceFile& file : corpus.files) {
          add_file<L, OwnItem<L, Bytes, Align>>(store, file, keeps_tokens, storage);
        }
        heap = meter.figures();
      }
      fmt::print("{} {} {} {} {} {}\n", L::about.name, Bytes, Align, objects ? "objects" : "arena",
                 keeps_tokens, objects ? heap.glibc_bytes : heap.bytes);
    }
  }
}

template <class... Layouts>
void measure_all(const Corpus& corpus) {
  (measure<Layouts, 12, 4>(corpus), ...);
  (measure<Layouts, 37, 8>(corpus), ...);
  (measure<Layouts, 64, 16>(corpus), ...);
}

}  // namespace
}  // namespace locbench

int main(int /*count*/, char** arguments) try {
  using namespace locbench;
  Languages languages;
  measure_all<ObjectTree, FourInts, PosEndSource, FileStartEnd<>, OffsetPair<LazyLastHit>, Succinct,
              MappedSpan, TabledSpan>(load_corpus(arguments[1], languages, {}));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
