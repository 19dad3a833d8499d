// source-map: ours. This adapter only gives the harness the header that a compiler would adopt,
// standalone/source_map.hpp, which has the picture of its bytes. Files are added without their
// text.
#pragma once

#include <optional>

#include "layouts/contract.hpp"
#include "layouts/parts/standalone_units.hpp"
#include "layouts/standalone/source_map.hpp"

namespace locbench {

class MappedSpan {
  using Map = standalone::BasicSourceMap<const Uri*>;
  static constexpr Shape shape{
      .embedded = {.words = 2, .names = "start in the map, end in the map"}};

 public:
  static constexpr About about{
      .name = "source-map",
      .summary = "Two 32-bit numbers that also tell the file; line-table index",
      .origin = "ours",
      .limits = "4 GiB of source at one time, where each file takes a whole number of 4 KiB",
      .token = shape,
      .node = shape,
      .adoption =
          {.idea = "each node holds two 32-bit numbers, from which one map of all files gives the "
                   "file, the byte offsets, and the lines and columns",
           .tables =
               "the file of every 4 KiB of source; a line table for each file, about 2.8 B a line",
           .change = "each file must be added to the map when it is read, and code that needs a "
                     "location's file or offsets must ask the map. After an edit, the file's "
                     "earlier spans have no location",
           .header = "standalone/source_map.hpp",
           .standalone = "source_map.hpp"},
  };

  using Token = standalone::Span;
  using Node = standalone::Span;
  using File = const Map::File*;

  class Builder {
   public:
    Builder(MappedSpan& store, const Source& source) {
      store.map_.set_encoding(to_standalone(source.encoding));
      file_ = store.map_.add_without_text(source.uri, source.text);
      if (file_ == nullptr) refuse_input("the 32-bit space for all files is full");
    }

    Token token(const TokenRecord& token) const { return span(token.span); }
    Node node(const NodeRecord& node, const auto& /*host*/) const { return span(node.span); }
    File finish(const auto& /*host*/) const { return file_; }

   private:
    standalone::Span span(Span bytes) const {
      return file_->span(raw(bytes.start), raw(bytes.end));
    }

    File file_;
  };

  void drop(const auto& host) { map_.remove(host.file()); }

  Location locate(standalone::Span item, auto /*id*/, const auto& /*host*/) const {
    const Map::Location found = map_.locate(item);
    return found ? Location{found.file->name(), from_standalone(found.range)} : Location{};
  }

  std::optional<Span> offsets(standalone::Span item, auto /*id*/, const auto& /*host*/) const {
    return from_standalone(map_.bytes(item));
  }

  static uint32_t cursor(Position position, const auto& host) {
    return host.file()->lines().offset(to_standalone(position));
  }

  static Side side(standalone::Span item, auto /*id*/, const auto& host, uint32_t cursor) {
    return side_of_bytes(host.file()->bytes(item), cursor);
  }

 private:
  Map map_;
};

}  // namespace locbench
