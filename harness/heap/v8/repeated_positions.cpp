// An item that has its offsets needs no other form of the same span.
#include <algorithm>
#include <future>
#include <map>

#include <fmt/format.h>

#include "harness/heap/v8/cheap_wins.hpp"

namespace locbench {
namespace {

/// The fields that such an item could compute.
std::vector<uint32_t> repeats_in(const Snapshot& heap, const LocationFinder& finder,
                                 const ItemForm& form) {
  const LocationFields& found = form.found;
  const bool is_flat = found.flat_parts.has_offsets && found.flat_parts.ends == 2;
  const auto is_array = [&](uint32_t field) {
    return heap.is(found.fields.values[field], Type::Kind::array);
  };
  if (!is_flat && std::ranges::none_of(found.pointers, is_array)) return {};
  std::vector<uint32_t> repeats;
  for (const uint32_t field : found.pointers) {
    // `nameRange` is another span, and two offsets don't give a third.
    if ((is_flat || !is_array(field)) && finder.rules(form.type).fields[field].names_own_location &&
        numbers_in(heap, found.fields.values[field]) != 3) {
      repeats.push_back(field);
    }
  }
  return repeats;
}

struct Repeat {
  /// Each item is taken to retain as much as the first of its form.
  WinSum estimate;
  bool has_lines = false;
  /// By form.
  std::map<uint32_t, uint32_t> fields;
};

int64_t price_of(const Snapshot& heap, const LocationFinder& finder, const Repeat& repeat) {
  std::vector<Edit> edits(finder.forms().size());
  for (const auto& [form, field] : repeat.fields) edits[form].swaps.push_back({{field}});
  const auto edit_of = [&](uint32_t node) {
    const Edit& edit = edits[finder.form_of(node)];
    return edit.swaps.empty() ? nullptr : &edit;
  };
  return saving_of(heap, {.of_object = edit_of}).bytes();
}

}  // namespace

std::vector<CheapWin> repeated_positions(const Snapshot& heap, const LocationFinder& finder) {
  const std::span<const ItemForm> forms = finder.forms();
  std::map<std::string, Repeat> repeats;
  for (uint32_t at = 1; at < forms.size(); ++at) {
    const Type& type = heap.types[forms[at].type];
    for (const uint32_t field : repeats_in(heap, finder, forms[at])) {
      const uint32_t value = forms[at].found.fields.values[field];
      Repeat& repeat = repeats[type.fields[field].name];
      repeat.estimate.add(type, forms[at].items,
                          forms[at].items * static_cast<int64_t>(heap.tree().retained[value]));
      repeat.has_lines |= finder.parts_of(value).has_lines;
      repeat.fields[at] = field;
    }
  }
  std::vector<CheapWin> wins;
  wins.reserve(repeats.size());
  for (const auto& [name, repeat] : repeats)
    wins.push_back(repeat.estimate.win("repeated-positions", name));
  // Each exact price takes a pass over the heap.
  keep_worthwhile(wins, heap);
  std::vector<std::future<int64_t>> prices;
  prices.reserve(wins.size());
  for (const CheapWin& win : wins) {
    prices.push_back(std::async(std::launch::async, price_of, std::cref(heap), std::cref(finder),
                                std::cref(repeats[win.property])));
  }
  for (size_t at = 0; at < wins.size(); ++at) {
    CheapWin& win = wins[at];
    const Repeat& repeat = repeats[win.property];
    win.bytes = prices[at].get();
    win.change = fmt::format("Compute `{}` from the offsets", win.property);
    win.cause = "These objects already have their start and end offsets in other fields.";
    win.remedy = repeat.has_lines
                     ? "Make it a getter on the prototype, which converts the offsets "
                       "with a table of line starts."
                     : "Make it a getter on the prototype, which returns those offsets.";
  }
  keep_worthwhile(wins, heap);
  return wins;
}

}  // namespace locbench
