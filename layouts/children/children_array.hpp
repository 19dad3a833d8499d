// children-array: RBS::Location in rbs 3.5. A record per item, and its children in one block.
//
//   item     | pointer | -> record | buffer 64 | range | children 64 |               48 bytes
//   range    | byte 32 | character 32 | line 32 | column 32 | twice                  32
//   children | length 16 | capacity 16 | required 32 | and each: | name 64 | range |  8 + 40n
//
// An optional child that is absent has an entry too. A name is found by a linear search. The
// buffer is the file's URI, and Ruby's own slot for the object is left to the runtime models.
#pragma once

#include "layouts/contract.hpp"
#include "layouts/parts/child_block.hpp"
#include "layouts/parts/rbs_records.hpp"

namespace locbench {

/// Without children it is a span layout, with a record for each token too.
template <bool HoldsChildren>
struct ChildrenArray : RbsRangeLayout<ChildBlock<RbsName, RbsRange>, HoldsChildren> {
  static constexpr Shape shape{
      .embedded = {.pointers = 1, .names = "pointer to a location object"},
      .objects = {{{.pointers = 2,
                    .words = 8,
                    .names = "buffer, children, start byte, start char, start line, start column, "
                             "end byte, end char, end line, end column"}}},
      .native = true};
  static constexpr About about{
      .name = "children-array",
      .summary = "A pointer to a 48-byte record; children in one block of 8 + 40n bytes",
      .origin = "rbs 3.5",
      .limits = "32 named children a node",
      .token = HoldsChildren ? Shape{} : shape,
      .node = shape,
      .adoption = {.idea = "each node points to a record with its byte offsets, character offsets, "
                           "lines and columns",
                   .header = "children/children_array.hpp",
                   .plain = true,
                   .stores_lines = true},
  };
  static_assert(sizeof(typename ChildrenArray::Record) == shape.objects[0].bytes());
};

}  // namespace locbench
