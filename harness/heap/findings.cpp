#include "harness/heap/findings.hpp"

#include <algorithm>

namespace locbench {
namespace {

/// A compiler has no ordinal for most of its locations, and may have neither the text nor a lexer
/// that can restart.
bool is_only_fields(const About& layout) {
  const Needs& needs = layout.needs;
  return !layout.lossy && !needs.ordinal && !needs.tree && !needs.tokens && !needs.lexer &&
         layout.node.embedded.bytes() > 0 && layout.node.objects[0].bytes() == 0;
}

/// Each layout with offsets gets the same plain table, which is built as each file is read.
int64_t table_bytes(const About& layout, const TextCounts& text) {
  constexpr uint64_t bytes_a_line = 4;
  // A list's own fields, and what the allocator adds to its block.
  constexpr uint64_t bytes_a_file = 40;
  if (layout.adoption.stores_lines) return 0;
  return static_cast<int64_t>(bytes_a_line * text.lines + bytes_a_file * text.files);
}

std::vector<LayoutPrice> price_layouts(const Heap& heap, const LocationFinder& finder,
                                       const HeapQuestions& asked, const HeapFindings& found) {
  std::vector<LayoutPrice> prices;
  std::map<std::pair<uint64_t, uint64_t>, int64_t> by_sizes;
  for (const About& layout : asked.layouts) {
    if (!is_only_fields(layout)) continue;
    const Slots slots = layout.node.embedded;
    const uint32_t align = slots.pointers > 0 ? sizeof(void*) : sizeof(uint32_t);
    const uint64_t end_bytes = sizeof(uint32_t) * (layout.adoption.stores_lines ? 2 : 1);
    const auto data = [&](uint64_t bytes) {
      return PlainData{static_cast<uint64_t>(rounded_up(bytes, align)), align};
    };
    LayoutPrice price{layout.name, data(slots.bytes()), data(slots.bytes() - end_bytes)};
    // A program whose locations have no lines has its line tables already.
    if (found.locations.have_lines && found.text)
      price.table_bytes = table_bytes(layout, *found.text);
    const auto [known, fresh] = by_sizes.try_emplace({price.span.bytes, price.position.bytes});
    if (fresh) {
      known->second =
          saving_of(heap, change_of_locations(heap, finder, price.span, price.position)).bytes();
    }
    price.saved_bytes = known->second - price.table_bytes;
    prices.push_back(price);
  }
  return prices;
}

}  // namespace

void keep_worthwhile(std::vector<CheapWin>& wins, const Heap& heap) {
  constexpr int64_t fewest_objects = 100;
  constexpr uint64_t least_heap_parts = 500;
  constexpr size_t most_of_a_kind = 3;
  std::erase_if(wins, [&](const CheapWin& win) {
    return win.objects < fewest_objects || win.bytes <= 0 ||
           win.bytes < static_cast<int64_t>(heap.retained[0] / least_heap_parts);
  });
  std::ranges::stable_sort(wins, std::greater(), &CheapWin::bytes);
  wins.resize(std::min(wins.size(), most_of_a_kind));
}

HeapFindings analyse(const Heap& heap, const HeapQuestions& asked) {
  HeapFindings found{heap.runtime, heap.digest, summary_of(heap)};
  if (!asked.replacements.empty()) found.replaced = saving_with(heap, asked.replacements);
  if (!asked.without.empty()) found.without = saving_without(heap, asked.without);
  const LocationFinder finder(heap, asked.shapes);
  found.locations = scan_locations(heap, finder);
  heap.describe(finder, found);
  std::ranges::stable_sort(found.wins, std::greater(), &CheapWin::bytes);
  if (asked.text) found.text = asked.text;
  if (heap.embeds() && found.locations.holders > 0)
    found.layouts = price_layouts(heap, finder, asked, found);
  return found;
}

}  // namespace locbench
