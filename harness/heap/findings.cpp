#include "harness/heap/findings.hpp"

#include <algorithm>
#include <cmath>
#include <future>

#include "harness/advice/models.hpp"
#include "harness/heap/location_change.hpp"

namespace locbench {
namespace {

/// A compiler has no ordinal for most of its locations, and may have neither the text nor a lexer
/// that can restart.
bool is_only_fields(const About& layout) {
  const Needs& needs = layout.needs;
  return !layout.lossy && !needs.ordinal && !needs.tree && !needs.tokens && !needs.lexer &&
         layout.node.embedded.bytes() > 0 && layout.node.objects[0].bytes() == 0;
}

bool fits(const About& layout, const Heap& heap) {
  if (!heap.embeds()) return layout.adoption.plain;
  return is_only_fields(layout) && (layout.adoption.plain || !is_jvm(heap.runtime));
}

/// Each layout with offsets gets the same plain table, which is built as each file is read.
int64_t table_bytes(const Heap& heap, const About& layout, const HeapFindings& found) {
  // A list's own fields and its block's overhead, or a record with a typed array and its buffer.
  const uint64_t bytes_a_file = heap.embeds() ? 40 : 30 * heap.slot_bytes;
  // A program whose locations have no lines has its line tables already.
  if (layout.adoption.stores_lines || !found.locations.have_lines) return 0;
  return static_cast<int64_t>(bytes_a_line * found.text->lines + bytes_a_file * found.text->files);
}

/// Where types are embedded.
LayoutPrice fields_of(const Heap& heap, const About& layout) {
  const Slots slots = layout.node.embedded;
  const uint32_t align =
      slots.pointers > 0 && !heap.pointers_own ? heap.pointer_bytes : sizeof(uint32_t);
  const uint64_t bytes = slots.bytes() - slots.pointers * (sizeof(void*) - heap.pointer_bytes);
  const uint64_t end_bytes = sizeof(uint32_t) * (layout.adoption.stores_lines ? 2 : 1);
  const auto data = [&](uint64_t own) {
    return PlainData{static_cast<uint64_t>(rounded_up(own, align)), align};
  };
  return {layout.name, static_cast<double>(data(bytes).bytes), data(bytes),
          data(bytes - end_bytes)};
}

/// Where types are embedded. A layout with the same sizes among `earlier` has the same price.
LayoutPrice price_in_types(const Heap& heap, const LocationFinder& finder, const About& layout,
                           std::span<const LayoutPrice> earlier) {
  LayoutPrice price = fields_of(heap, layout);
  const auto same = std::ranges::find_if(earlier, [&](const LayoutPrice& one) {
    return one.span.bytes == price.span.bytes && one.position.bytes == price.position.bytes;
  });
  if (same != earlier.end()) {
    price.saved_bytes = same->saved_bytes + same->table_bytes;
    price.types = same->types;
  } else {
    const Change change = change_of_locations(heap, finder, price.span, price.position);
    price.saved_bytes = saving_of(heap, change).bytes();
    price.types = changed_types(heap, change);
  }
  return price;
}

LayoutPrice price_in_slots(const Heap& heap, const LocationScan& scan, const About& layout) {
  LayoutPrice price{layout.name, mean_bytes(layout, heap.runtime, Trap::none)};
  const int64_t slots = std::ssize(type_of(managed_shape(layout, true).embedded));
  price.saved_bytes = scan.freed_bytes - overhead_of_slots(heap, scan, slots) -
                      std::llround(price.bytes_each * scan.holders);
  return price;
}

std::vector<LayoutPrice> price_layouts(const Heap& heap, const LocationFinder& finder,
                                       const HeapQuestions& asked, const HeapFindings& found) {
  std::vector<LayoutPrice> prices;
  for (const About& layout : asked.layouts) {
    if (!fits(layout, heap)) continue;
    LayoutPrice price = heap.embeds() ? price_in_types(heap, finder, layout, prices)
                                      : price_in_slots(heap, found.locations, layout);
    price.table_bytes = table_bytes(heap, layout, found);
    price.saved_bytes -= price.table_bytes;
    prices.push_back(price);
  }
  return prices;
}

void add_run(const RunFacts& run, HeapFindings& found) {
  found.notes.insert({{"moment", run.moment},
                      {"exit_status", run.exit_status},
                      {"thread", run.thread},
                      {"warning", run.warning},
                      {"partial", run.partial}});
  if (!found.text) found.text = run.text.value_or(TextCounts());
}

}  // namespace

void keep_worthwhile(std::vector<CheapWin>& wins, const Heap& heap) {
  constexpr int64_t fewest_objects = 100;
  constexpr uint64_t least_heap_parts = 500;
  constexpr size_t most_of_a_kind = 3;
  std::erase_if(wins, [&](const CheapWin& win) {
    return win.objects < fewest_objects || win.bytes <= 0 ||
           win.bytes < static_cast<int64_t>(heap.bytes.sum() / least_heap_parts);
  });
  std::ranges::stable_sort(wins, std::greater(), &CheapWin::bytes);
  wins.resize(std::min(wins.size(), most_of_a_kind));
}

HeapFindings analyse(const Heap& heap, const HeapQuestions& asked) {
  HeapFindings found{heap.runtime, heap.digest};
  auto beside = std::async(std::launch::async, [&] {
    if (!asked.replacements.empty()) found.replaced = saving_with(heap, asked.replacements);
    if (!asked.without.empty()) found.without = saving_without(heap, asked.without);
  });
  const LocationFinder finder(heap, asked.shapes);
  found.locations = scan_locations(heap, finder);
  auto summary = std::async(std::launch::async, [&] {
    Holdings holdings = holdings_of(heap, finder, found.locations);
    return std::pair(summary_of(heap, holdings), std::move(holdings.all));
  });
  heap.describe(finder, found);
  std::tie(found.heap, found.holdings) = summary.get();
  beside.get();
  std::ranges::stable_sort(found.wins, std::greater(), &CheapWin::bytes);
  if (asked.text) found.text = asked.text;
  add_run(heap.run, found);
  if (found.locations.holders > 0) found.layouts = price_layouts(heap, finder, asked, found);
  return found;
}

}  // namespace locbench
