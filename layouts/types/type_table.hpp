// module-table and shared-table: PureScript's proposal, after GHC's HIE files. Each distinct node
// stands once in a table and refers to its children by index. A module has a table of its own, or
// all have the same one.
//
//   type | root 32 | first location 32 |      location | start 32 | end 32 |, in post-order
//
// Equal types stand in different places. With the location in the key, nothing in a module is
// shared; in a side array it takes 8 bytes for each node of each use. A shared table only grows:
// what an edited module no longer uses stays until the table is built anew.
#pragma once

#include <array>
#include <type_traits>
#include <utility>
#include <vector>

#include "layouts/types/node_table.hpp"

namespace locbench {

enum class Sharing : uint8_t { module, all };

template <Sharing Scope, Locations Where, class Names>
class TypeTable {
  static constexpr std::array titles{
      "module-table-key",           "module-table-key-interned", "module-table-side",
      "module-table-side-interned", "module-table-dropped",      "module-table-dropped-interned",
      "shared-table-key",           "shared-table-key-interned", "shared-table-side",
      "shared-table-side-interned", "shared-table-dropped",      "shared-table-dropped-interned"};
  static constexpr std::array summaries{
      "Hash-consed nodes in a table per module, with locations in the key",
      "Hash-consed nodes in a table per module, with locations in a side array",
      "Hash-consed nodes in a table per module, without locations",
      "Hash-consed nodes in one table for all modules, with locations in the key",
      "Hash-consed nodes in one table for all modules, with locations in a side array",
      "Hash-consed nodes in one table for all modules, without locations"};
  static constexpr size_t form = 3 * raw(Scope) + raw(Where);

 public:
  static constexpr bool shared = Scope == Sharing::all;
  static constexpr Locations locations = Where;
  static constexpr About about{
      .name = titles[2 * form + Names::interned],
      .summary = summaries[form],
      .origin = "PureScript's proposal, GHC's HIE files",
      .limits = shared ? "An edit frees no node" : "",
  };

  using Table = NodeTable<Names, Where == Locations::key>;
  struct SideArray {
    std::vector<uint32_t> firsts;
    std::vector<Span> spans;
  };
  struct Module {
    std::vector<uint32_t> roots;
    [[no_unique_address]] std::conditional_t<Where == Locations::side, SideArray, Nothing> side;
    [[no_unique_address]] std::conditional_t<shared, Nothing, Table> table;

    uint32_t size() const { return roots.size(); }
  };

  /// The table that holds a module's nodes.
  static auto& table_of(auto& store, auto& module) {
    if constexpr (shared) {
      return store.table;
    } else {
      return module.table;
    }
  }

  class Writer {
   public:
    explicit Writer(TypeTable& store) : store_(store) {}

    /// The roots so far serve as the stack of children.
    void add(const TypeRecord& record) {
      std::vector<uint32_t>& done = module_.roots;
      const size_t place = done.size() - record.arity;
      const uint32_t id =
          table_of(store_, module_).intern(record, std::span(done).subspan(place), store_.names);
      done.resize(place);
      done.push_back(id);
      if constexpr (Where == Locations::side) {
        auto& [firsts, spans] = module_.side;
        firsts.resize(place + 1, spans.size());
        spans.push_back(record.span);
      }
    }

    Module finish() {
      module_.roots.shrink_to_fit();
      if constexpr (!shared) module_.table.seal();
      if constexpr (Where == Locations::side) {
        module_.side.firsts.shrink_to_fit();
        module_.side.spans.shrink_to_fit();
      }
      return std::move(module_);
    }

   private:
    TypeTable& store_;
    Module module_;
  };

  class Walker {
   public:
    explicit Walker(const TypeTable& store) : store_(store) {}

    void walk(const Module& module, uint32_t type, auto&& emit) {
      const Table& nodes = table_of(store_, module);
      [[maybe_unused]] const Span* span = nullptr;
      if constexpr (Where == Locations::side) span = &module.side.spans[module.side.firsts[type]];
      for (Step step{module.roots[type], 0};;) {
        const Node node = nodes[step.first];
        if (step.second < node.children.size()) {
          steps_.emplace_back(step.first, step.second + 1);
          step = {node.children[step.second], 0};
          continue;
        }
        emit(TypeRecord{node.kind, step.second, nodes.spelling(node, store_.names),
                        Where == Locations::side ? *span++ : node.span});
        if (steps_.empty()) return;
        step = pop();
      }
    }

    /// In one table without locations in the key, equal types have one id.
    bool equal(const Module& ours, uint32_t type, const Module& theirs, uint32_t other) {
      const Table& left = table_of(store_, ours);
      const Table& right = table_of(store_, theirs);
      Step ids{ours.roots[type], theirs.roots[other]};
      if (Where != Locations::key && &left == &right) return ids.first == ids.second;
      for (;; ids = pop()) {
        const Node one = left[ids.first];
        const Node two = right[ids.second];
        if (one.kind != two.kind || one.children.size() != two.children.size() ||
            (Names::interned
                 ? one.name != two.name
                 : left.spelling(one, store_.names) != right.spelling(two, store_.names))) {
          steps_.clear();
          return false;
        }
        for (size_t i = one.children.size(); i-- > 0;) {
          steps_.emplace_back(one.children[i], two.children[i]);
        }
        if (steps_.empty()) return true;
      }
    }

   private:
    using Node = typename Table::Node;
    /// A node and its next child, or two nodes to compare.
    using Step = std::pair<uint32_t, uint32_t>;

    Step pop() {
      const Step step = steps_.back();
      steps_.pop_back();
      return step;
    }

    const TypeTable& store_;
    std::vector<Step> steps_;
  };

  void seal() {
    names.seal();
    if constexpr (shared) table.seal();
  }

  [[no_unique_address]] Names names;
  [[no_unique_address]] std::conditional_t<shared, Table, Nothing> table;
};

}  // namespace locbench
