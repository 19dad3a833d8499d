// Faults that only the `retention` and `types` studies can see.
#include <map>

#include "harness/studies/registry/register.hpp"
#include "harness/studies/types/instance_of.hpp"
#include "layouts/indexes/rank.hpp"
#include "layouts/parts/byte_span.hpp"
#include "layouts/spans/four_ints.hpp"

namespace locbench {
namespace {

/// Owns a block that it doesn't list.
struct Unlisted : FourInts {
  static constexpr About about{.name = "unlisted"};

  struct File {
    std::vector<char> block;
  };
  struct Builder : FourInts::Builder {
    using FourInts::Builder::Builder;
    static File finish(const auto& /*host*/) { return {std::vector<char>(100)}; }
  };
};

/// Binds lines to the file and not to the parse, so an old token resolves against new lines.
struct LinesByFile {
  static constexpr About about{.name = "lines-by-file", .needs = {.file = true}};

  using Token = ByteSpan;
  using Node = ByteSpan;
  struct Builder {
    Builder(LinesByFile& store, const Source& source) {
      store.lines[*source.uri] = Rank(source.text, source.encoding);
    }
    static ByteSpan token(const TokenRecord& token) { return ByteSpan(token.span); }
    static ByteSpan node(const NodeRecord& node, const auto& /*host*/) {
      return ByteSpan(node.span);
    }
  };

  Location locate(ByteSpan item, auto /*id*/, const auto& host) const {
    return {host.uri(), lines.at(*host.uri()).range(item)};
  }
  Offset cursor(Position position, const auto& host) const {
    return lines.at(*host.uri()).offset(position);
  }
  static Side side(ByteSpan item, auto /*id*/, const auto& /*host*/, Offset cursor) {
    return item.side(cursor);
  }

  std::map<Uri, Rank> lines;
};

using Honest = TypeTable<Sharing::all, Locations::side, InternedNames>;

struct LosesEnds : Honest {
  static constexpr About about{.name = "loses-ends"};

  struct Writer : Honest::Writer {
    using Honest::Writer::Writer;
    void add(TypeRecord record) {
      if (record.arity > 1) record.span.end = record.span.start;
      Honest::Writer::add(record);
    }
  };
};

struct AllEqual : Honest {
  static constexpr About about{.name = "all-equal"};

  struct Walker : Honest::Walker {
    using Honest::Walker::Walker;
    static bool equal(const auto&... /*types*/) { return true; }
  };
};

[[maybe_unused]] const bool registered =
    register_as::spans<Unlisted>(100) && register_as::spans<LinesByFile>(101) &&
    register_types<LosesEnds>(0) && register_types<AllEqual>(1);

}  // namespace
}  // namespace locbench
