// children-packed: ours. A node's child names are interned as its shape, and the children that are
// present are offsets from its start, in as many bits as its own width takes.
//
//   node   | start 32 | 0 | width 31 |     without named children
//          | start 32 | 1 | record 31 | -> in one array of bytes per file
//   record | shape 27 | bits 5 | width | start | end | start | end ...      `bits` each
//
// An absent optional is part of the shape and costs the node nothing. Offsets count the columns'
// units, and a binary search of the file's line starts converts them.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "layouts/children/shape_table.hpp"
#include "layouts/contract.hpp"
#include "layouts/parts/packed_bits.hpp"
#include "layouts/parts/unit_offsets.hpp"

namespace locbench {

class ChildrenPacked {
 public:
  static constexpr About about{
      .name = "children-packed",
      .summary = "Names interned per node shape, packed offsets from the parent, absent ones free",
      .origin = "ours",
      .limits = "A file, and its records, stay below 2 GB. Shapes are never freed",
      .needs = {.file = true},
      .node = {.embedded = {.words = 2}},
  };

  using Token = Nothing;
  struct Node {
    uint32_t start = UnitSpan::nowhere;
    uint32_t has_record : 1 = 0;
    uint32_t width_or_record : 31 = 0;
  };
  static_assert(sizeof(Node) == 8);

  struct File {
    std::vector<uint32_t> line_starts;
    PackedBytes records;
  };

  class Builder {
   public:
    Builder(ChildrenPacked& store, const Source& source)
        : shapes_(&store.shapes_), source_(source), tokens_(source), empties_(source) {
      require_31_bits(source.text.size());
    }

    Nothing token(const TokenRecord& token) {
      note(token.span.start);
      note(token.span.end);
      return {};
    }

    Node node(const NodeRecord& node, const auto& /*host*/) {
      const bool empty = node.tokens.empty();
      const uint32_t start =
          empty ? empties_.at(node.span.start).units(node.span.start) : units(node.span.start);
      const uint32_t width = empty ? 0 : units(node.span.end) - start;
      if (node.named.empty()) return {start, 0, width};
      return {start, 1, add_record(node.named, start, width)};
    }

    File finish(const auto& /*host*/) {
      return {line_starts_in_units(source_), std::move(records_).finish()};
    }

   private:
    /// From this token boundary on, units lag behind bytes by this much.
    struct Skew {
      Offset from;
      uint32_t lag;
    };

    static void require_31_bits(size_t size) {
      if (size >> 31 != 0) refuse_input("a file or its records take 2 GB or more");
    }

    void note(Offset boundary) {
      const uint32_t lag = raw(boundary) - tokens_.units(boundary);
      if (lag != skews_.back().lag) skews_.push_back({boundary, lag});
    }

    uint32_t units(Offset boundary) const {
      const auto after = [boundary](const Skew& skew) { return skew.from > boundary; };
      return raw(boundary) - skews_[last_not_after(std::span(skews_), after)].lag;
    }

    uint32_t add_record(std::span<const NamedChild> children, uint32_t start, uint32_t width) {
      const uint32_t record = records_.size();
      require_31_bits(record);
      fields_.assign(1, width);
      for (const NamedChild& child : children) {
        if (!child.present()) continue;
        fields_.push_back(units(child.span.start) - start);
        fields_.push_back(units(child.span.end) - start);
      }
      const uint32_t bits = std::bit_width(width);
      records_.add(RecordHead{shapes_->intern(children), bits});
      records_.add_bits(fields_, bits);
      return record;
    }

    ShapeTable* shapes_;
    Source source_;
    UnitTracker tokens_;
    AnyOrder<UnitTracker> empties_;
    std::vector<Skew> skews_{Skew{}};
    std::vector<uint32_t> fields_;
    ByteWriter records_;
  };

  static Location locate(Node node, NodeId /*id*/, const auto& host) {
    if (node.start == UnitSpan::nowhere) return {};
    const uint32_t width = node.has_record ? Record(host.file(), node)[0] : node.width_or_record;
    return convert({node.start, node.start + width}, host);
  }

  Location child(Node node, NodeId /*id*/, const auto& host, ChildName name) const {
    if (!node.has_record) return {};
    const Record record(host.file(), node);
    const std::optional<uint32_t> rank = shapes_.rank_of(record.head.shape, name);
    if (!rank) return {};
    return convert({node.start + record[2 * *rank + 1], node.start + record[2 * *rank + 2]}, host);
  }

 private:
  struct RecordHead {
    uint32_t shape : ShapeTable::id_width;
    uint32_t bits : 32 - ShapeTable::id_width;
  };

  struct Record {
    Record(const File& file, Node node)
        : bytes(file.records.get() + node.width_or_record), head(load<RecordHead>(bytes)) {}

    uint32_t operator[](uint32_t field) const {
      return load_bits(bytes + sizeof head, field, head.bits);
    }

    const std::byte* bytes;
    RecordHead head;
  };

  static Location convert(UnitSpan span, const auto& host) {
    return {host.uri(), range_by_search(host.file().line_starts, span)};
  }

  ShapeTable shapes_;
};

}  // namespace locbench
