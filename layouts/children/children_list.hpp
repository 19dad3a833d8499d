// children-list: RBS::Location up to rbs 3.4. A record per item, and its children in two lists.
//
//   item  | pointer | -> record | buffer 64 | range | required 64 | optional 64 |     56 bytes
//   range | byte 32 | character 32 | line 32 | column 32 | twice                      32
//   child | name 64 | range | next 64 |                                               48 each
//
// An optional child that is absent has a cell too. A name is looked for among the required first.
// The buffer is the file's URI, and Ruby's own slot for the object is left to the runtime models.
#pragma once

#include <memory>
#include <span>
#include <utility>

#include "layouts/contract.hpp"
#include "layouts/parts/rbs_records.hpp"

namespace locbench {

class ChildLists {
 public:
  void assign(std::span<const NamedChild> children, auto bounds_of) {
    for (const NamedChild& child : children) {
      (child.required ? required_ : optional_).prepend(raw(child.name), bounds_of(child));
    }
  }

  const RbsRange* find(ChildName name) const {
    const RbsRange* range = required_.find(raw(name));
    return range != nullptr ? range : optional_.find(raw(name));
  }

 private:
  class List {
   public:
    /// In a loop: the cells' own destructors would recurse as deep as the list is long.
    ~List() {
      while (head_) head_ = std::move(head_->next);
    }

    void prepend(RbsName name, const RbsRange& range) {
      head_ = std::make_unique<Cell>(Cell{name, range, std::move(head_)});
    }

    const RbsRange* find(RbsName name) const {
      for (const Cell* cell = head_.get(); cell != nullptr; cell = cell->next.get()) {
        if (cell->name == name) return &cell->range;
      }
      return nullptr;
    }

   private:
    struct Cell {
      RbsName name;
      RbsRange range;
      std::unique_ptr<Cell> next;
    };

    std::unique_ptr<Cell> head_;
  };

  List required_;
  List optional_;
};

/// Without children it is a span layout, with a record for each token too.
template <bool HoldsChildren>
struct ChildrenList : RbsRangeLayout<ChildLists, HoldsChildren> {
  static constexpr Shape shape{
      .embedded = {.pointers = 1, .names = "pointer to a location object"},
      .objects = {{{.pointers = 3,
                    .words = 8,
                    .names =
                        "buffer, required children, optional children, start byte, start char, "
                        "start line, start column, end byte, end char, end line, end column"}}},
      .native = true};
  static constexpr About about{
      .name = "children-list",
      .summary = "A pointer to a 56-byte record; children in two linked lists of 48 bytes each",
      .origin = "rbs 3.4",
      .token = HoldsChildren ? Shape{} : shape,
      .node = shape,
      .adoption = {.idea = "each node points to a record with its byte offsets, character offsets, "
                           "lines and columns",
                   .header = "children/children_list.hpp",
                   .plain = true,
                   .stores_lines = true},
  };
  static_assert(sizeof(typename ChildrenList::Record) == shape.objects[0].bytes());
};

}  // namespace locbench
