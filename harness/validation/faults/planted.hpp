// Layouts with planted faults, and one with a known pattern of allocations. The tests run them to
// prove the harness's checks.
#pragma once

#include <array>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <vector>

#include <sys/mman.h>
#include <unistd.h>

#include "layouts/spans/four_ints.hpp"

namespace locbench {

enum class Fault : uint8_t {
  off_by_one,
  off_in_order,
  closed_ranges,
  off_when_timed,
  undeclared_file,
  undeclared_text,
  undeclared_ordinal,
  stale_after_edit,
  crashes,
  crashes_when_timed,
  hangs,
  throws,
  hits_limit,
  runs_out,
  takes_malloc,
  takes_mmap,
  takes_static,
  takes_thread_local,
  takes_through_library,
  false_shape,
  keeps_spare,
  slow,
  known_pattern,
};

inline constexpr auto fault_names = std::to_array<std::string_view>({"off-by-one",
                                                                     "off-in-order",
                                                                     "closed-ranges",
                                                                     "off-when-timed",
                                                                     "undeclared-file",
                                                                     "undeclared-text",
                                                                     "undeclared-ordinal",
                                                                     "stale-after-edit",
                                                                     "crashes",
                                                                     "crashes-when-timed",
                                                                     "hangs",
                                                                     "throws",
                                                                     "hits-limit",
                                                                     "runs-out",
                                                                     "takes-malloc",
                                                                     "takes-mmap",
                                                                     "takes-static",
                                                                     "takes-thread-local",
                                                                     "takes-through-library",
                                                                     "false-shape",
                                                                     "keeps-spare",
                                                                     "slow",
                                                                     "known-pattern"});

/// four-ints, but for its fault.
template <Fault F>
class Planted : public FourInts {
 public:
  static constexpr About about{
      .name = fault_names[raw(F)],
      .node = F == Fault::false_shape ? Shape{.objects = {{{.words = 3}}}} : Shape{}};

  /// known-pattern: per file, 100 bytes are kept and 100,000 are given back; and a query builds a
  /// table of 300 bytes.
  struct Record {
    std::unique_ptr<std::array<char, 100>> kept;
    mutable std::unique_ptr<std::array<char, 300>> lazy;
    std::string_view text;
    char first_byte = 0;
  };
  using File = Record;

  class Builder : public FourInts::Builder {
   public:
    explicit Builder(const Source& source) : FourInts::Builder(source), text_(source.text) {}

    File finish(const auto& /*host*/) {
      misbehave();
      File file{.text = text_, .first_byte = text_[0]};
      if (F == Fault::keeps_spare) {
        roomy.reserve(1000);
        roomy.resize(10);
      }
      if (F == Fault::known_pattern) {
        file.kept = std::make_unique<std::array<char, 100>>();
        const std::vector<char> scratch(100000);
        escape(scratch.data());
      }
      return file;
    }

   private:
    std::string_view text_;
  };

  Location locate(Location item, auto id, const auto& host) const {
    if (F == Fault::off_by_one && item.range.start.line == Line{1}) widen(item);
    if (F == Fault::off_when_timed && timed()) widen(item);
    if (F == Fault::undeclared_file) item.uri = host.uri();
    if (F == Fault::undeclared_ordinal && raw(id) == 0 && item.range.start.line > Line{1000})
      std::abort();
    if (F == Fault::crashes_when_timed && timed()) std::abort();
    if (F == Fault::slow) spin(raw(id));
    return item;
  }

  static bool edit(auto& /*parse*/, const Source& /*source*/, const TokenEdit& /*edit*/)
    requires(F == Fault::stale_after_edit)
  {
    return true;
  }

  struct Walker {
    Walker(const Planted& /*store*/, const auto& host) {
      const File& file = host.file();
      if (F == Fault::known_pattern) file.lazy = std::make_unique<std::array<char, 300>>();
    }

    static Location locate(Location item, auto /*id*/, const auto& host) {
      if (F == Fault::off_in_order) widen(item);
      if (F == Fault::undeclared_text && host.file().text[0] != host.file().first_byte) widen(item);
      return item;
    }
  };

  static Side side(const Location& item, auto id, const auto& host, Position cursor) {
    if (F == Fault::closed_ranges && cursor == item.range.end) return Side::around;
    return FourInts::side(item, id, host, cursor);
  }

 private:
  static void escape(const void* pointer) { asm volatile("" : : "r"(pointer) : "memory"); }
  static void widen(Location& item) {
    item.range.end.column = Column{raw(item.range.end.column) + 1};
  }

  static void spin(uint32_t from) {
    for (uint32_t i = 0; i < 1000000; ++i) asm volatile("" : : "r"(from + i));
  }

  /// A worker has built a slice for its first sample, and the check has not.
  static bool timed() { return finished > 3; }
  static inline uint32_t finished = 0;
  static inline std::vector<uint32_t> roomy;

  static void misbehave() {
    ++finished;
    if (F == Fault::crashes) std::raise(SIGSEGV);
    if (F == Fault::hangs) pause();
    if (F == Fault::throws) throw std::logic_error("a planted exception");
    if (F == Fault::hits_limit) throw LimitReached("a planted limit");
    if (F == Fault::runs_out) throw std::bad_alloc();
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc)
    if (F == Fault::takes_malloc) escape(std::malloc(10));
    if (F == Fault::takes_through_library) escape(getcwd(nullptr, 5000));
    if (F == Fault::takes_mmap)
      escape(mmap(nullptr, 10, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if constexpr (F == Fault::takes_static) {
      static std::array<char, 1000> pool;
      pool.fill(1);
      escape(pool.data());
    }
    if constexpr (F == Fault::takes_thread_local) {
      thread_local std::array<char, 1000> pool;
      pool.fill(1);
      escape(pool.data());
    }
  }
};

}  // namespace locbench
