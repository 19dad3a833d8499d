#include "harness/heap/rows.hpp"

#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/encoding.hpp"
#include "harness/advice/view.hpp"

namespace locbench {
namespace {

/// Smaller kinds of location are counted, and not listed: one part in so many of the locations.
constexpr int64_t least_listed_parts = 1000;
constexpr size_t most_item_types = 300;
constexpr size_t most_holdings = 30;
constexpr size_t most_untyped_classes = 10;

std::string joined(const auto& names, std::string_view between) {
  return utf8_name(fmt::format("{}", fmt::join(names, between)));
}

/// A line for each: its offset, its bytes, `*` if it changes or else `-`, and its name. The bytes
/// that bit fields share go to the first of them, and new data that lies together is one field.
std::string spelled_fields(std::vector<TypeBytes::Field> fields) {
  std::ranges::stable_sort(fields, {}, &TypeBytes::Field::offset);
  std::vector<TypeBytes::Field> apart;
  for (const TypeBytes::Field& field : fields) {
    if (field.bytes == 0) continue;
    TypeBytes::Field* last = apart.empty() ? nullptr : &apart.back();
    const int64_t end = last != nullptr ? last->offset + last->bytes : -1;
    if (last == nullptr || field.offset > end ||
        (field.offset == end && field.name != last->name)) {
      apart.push_back(field);
      continue;
    }
    if (field.name != last->name) last->name += ", " + field.name;
    last->bytes = std::max(end, field.offset + field.bytes) - last->offset;
    last->is_changed = last->is_changed || field.is_changed;
  }
  std::string lines;
  for (const auto& [name, offset, bytes, is_changed] : apart)
    lines += fmt::format("{} {} {} {}\n", offset, bytes, is_changed ? '*' : '-', printable(name));
  return utf8_name(lines);
}

class RowWriter {
 public:
  RowWriter(const HeapFindings& found, const std::string& name)
      : found_(found), key_{"heap", name, "", std::string(heap_runtime_name(found.runtime))} {}

  void add_totals() {
    add("heap", "retained_blocks", found_.heap.objects);
    add("heap", "retained_bytes", found_.heap.bytes, {}, found_.notes);
    add("heap", "typed_bytes", found_.heap.typed_bytes);
    for (const auto& [metric, value] : found_.totals) add("heap", metric, value);
    add("input", "files", found_.text->files, {},
        {{"gone_files", static_cast<int64_t>(found_.text->gone_files)}});
    if (found_.text->files == 0) return;
    add("input", "source_bytes", found_.text->bytes);
    add("input", "lines", found_.text->lines);
  }

  void add_cheap_wins() {
    std::set<std::pair<std::string_view, std::string>> taken;
    for (const CheapWin& win : found_.wins) {
      if (!taken.emplace(win.kind, win.property).second) continue;
      add(win.kind, "avoidable_bytes", win.bytes, {{"property", win.property}},
          {{"objects", win.objects},
           {"commonest_class", win.owner},
           {"change", win.change},
           {"cause", win.cause},
           {"remedy", win.remedy}});
    }
  }

  /// The largest sites of untyped bytes are listed whatever `top` is.
  void add_classes(size_t top) {
    std::array<HeapSummary::Class, 2> others{{{"(other classes)"}, {"untyped, from other places"}}};
    std::array<size_t, 2> room{top, std::max(top, most_untyped_classes)};
    for (const HeapSummary::Class& one : found_.heap.classes) {
      const size_t kind = one.is_untyped ? 1 : 0;
      if (room.at(kind) == 0) {
        others.at(kind).objects += one.objects;
        others.at(kind).bytes += one.bytes;
        others.at(kind).location_bytes += one.location_bytes;
        continue;
      }
      --room.at(kind);
      add_class(one);
      add("heap", "retained_bytes", one.retained, {{"class", one.name}});
    }
    others[1].is_untyped = true;
    for (const HeapSummary::Class& rest : others) {
      if (rest.bytes > 0) add_class(rest);
    }
  }

  void add_owners() {
    std::vector<std::string> path;
    std::set<std::string> taken;
    for (const HeapSummary::Owner& owner : found_.heap.owners) {
      path.resize(owner.depth);
      path.push_back(owner.label);
      for (int number = 2; !taken.insert(joined(path, " > ")).second; ++number)
        path.back() = fmt::format("{} #{}", owner.label, number);
      add("heap", "retained_bytes", owner.retained, {{"owner", joined(path, " > ")}},
          {{"depth", int64_t{owner.depth}},
           {"label", owner.label},
           {"location_bytes", int64_t{std::llround(owner.location_bytes)}}});
    }
  }

  void add_locations(bool shapes_given) {
    const LocationScan& scan = found_.locations;
    for (const LocationScan::Kind& kind : scan.kinds) {
      if (kind.bytes < scan.bytes / least_listed_parts || kind.count == 0) continue;
      const Variant variant{{"class", kind.name}};
      add("locations", "retained_blocks", kind.count, variant);
      add("locations", "shallow_bytes", kind.bytes, variant,
          {{"role", kind.role},
           {"shape", kind.shape},
           {"what", kind.what},
           {"bytes_each", kind.bytes_each},
           {"is_span", kind.is_span}});
    }
    add("locations", "retained_blocks", scan.objects);
    add("locations", "retained_bytes", scan.bytes);
    add("locations", "heap_share", per(scan.bytes, found_.heap.bytes));
    add("locations", "loose_bytes", scan.loose_bytes);
    add("locations", "freed_bytes", scan.freed_bytes).origin = "modelled";
    add("locations", "holders", scan.holders, {},
        {{"nearest_layout", found_.nearest_layout},
         {"have_lines", scan.have_lines},
         {"have_offsets", scan.have_offsets},
         {"have_file", scan.have_file},
         {"shapes_given", shapes_given},
         {"item_types", std::ssize(scan.item_types)}});
    // Without items these rows are missing, so that `compare` fails a run that has lost its trees.
    if (scan.items == 0) return;
    add("items", "retained_blocks", scan.items);
    add("items", "tree_bytes", scan.tree_bytes);
    if (scan.item_types.empty()) add("items", "fields", scan.item_fields);
    for (const LocationScan::Item& item : scan.item_types | std::views::take(most_item_types)) {
      const Variant variant{{"class", item.name}};
      add("items", "retained_blocks", item.count, variant);
      add("items", "type_bytes", item.bytes_each, variant);
      add("items", "fields", item.fields_each, variant);
    }
  }

  void add_holdings() {
    const auto add_holding = [&](const Holding& one) {
      add("locations", "held_bytes", one.bytes, {{"class", one.owner}, {"property", one.property}},
          {{"objects", one.locations}});
    };
    std::ranges::for_each(found_.holdings | std::views::take(most_holdings), add_holding);
    Holding rest{"(other classes)"};
    for (const Holding& one : found_.holdings | std::views::drop(most_holdings)) {
      rest.locations += one.locations;
      rest.bytes += one.bytes;
    }
    if (rest.bytes > 0) add_holding(rest);
  }

  void add_layouts() {
    std::set<std::string> laid_out;
    for (const LayoutPrice& price : found_.layouts) {
      for (const auto& [before, after] : price.types) {
        if (laid_out.insert(before.name).second) add_type("heap", before);
        add_type(price.name, after).origin = "modelled";
      }
      add(price.name, "bytes_per_item",
          price.bytes_each + per(price.table_bytes, found_.locations.holders))
          .origin = "modelled";
      add(price.name, "projected_bytes", found_.heap.bytes - price.saved_bytes, {},
          {{"span_bytes", static_cast<int64_t>(price.span.bytes)},
           {"position_bytes", static_cast<int64_t>(price.position.bytes)},
           {"table_bytes", price.table_bytes}})
          .origin = "modelled";
    }
  }

  void add_named(std::string_view subject, const NamedSaving& saving, const std::string& names) {
    constexpr size_t most_types = 8;
    add(subject, "freed_bytes", saving.gone_bytes + saving.shrunk_bytes, {},
        {{"properties", names},
         {"gone_bytes", saving.gone_bytes},
         {"number_bytes", saving.number_bytes},
         {"unknown", joined(saving.unknown, ", ")},
         {"types", joined(saving.types | std::views::take(most_types), ", ")},
         {"type_count", std::ssize(saving.types)}})
        .origin = "modelled";
    std::set<std::string> taken;
    for (const StillHeld& held : saving.still_held) {
      if (taken.insert(held.path).second)
        add(subject, "retained_bytes", held.bytes, {{"owner", held.path}});
    }
  }

  std::vector<Row> rows;

 private:
  Row& add_type(std::string_view subject, const TypeBytes& type) {
    return add(subject, "laid_out_bytes", type.bytes, {{"class", type.name}},
               {{"fields", spelled_fields(type.fields)},
                {"block_bytes", type.block_bytes},
                {"largest_variant", utf8_name(type.largest_variant)}});
  }

  void add_class(const HeapSummary::Class& one) {
    add("heap", "retained_blocks", one.objects, {{"class", one.name}});
    add("heap", "shallow_bytes", one.bytes, {{"class", one.name}},
        {{"is_untyped", one.is_untyped},
         {"location_bytes", int64_t{std::llround(one.location_bytes)}}});
  }

  /// A note that is false, 0 or empty is left out.
  Row& add(std::string_view subject, std::string_view metric, Amount value, Variant variant = {},
           decltype(Row::notes) notes = {}) {
    Row& row = rows.emplace_back(key_.with(metric, value));
    std::erase_if(notes, [](const auto& note) {
      return std::visit([](const auto& own) { return own == std::decay_t<decltype(own)>(); },
                        note.second);
    });
    for (auto& [key, name] : variant) name = utf8_name(name);
    std::tie(row.subject, row.variant, row.notes) = std::tie(subject, variant, notes);
    return row;
  }

  const HeapFindings& found_;
  Row key_;
};

}  // namespace

std::vector<Row> heap_rows(const HeapFindings& found, const HeapQuestions& asked,
                           const std::string& name, size_t top) {
  RowWriter writer(found, name);
  writer.add_totals();
  writer.add_cheap_wins();
  writer.add_classes(top);
  writer.add_owners();
  writer.add_locations(asked.shapes.are_given());
  writer.add_holdings();
  writer.add_layouts();
  if (found.without) writer.add_named("without", *found.without, joined(asked.without, ","));
  if (found.replaced)
    writer.add_named(
        "replace", *found.replaced,
        joined(asked.replacements | std::views::transform(&Replacement::spelling), " "));
  return std::move(writer.rows);
}

std::vector<Row> projected_rows(const HeapFindings& found, const std::string& name,
                                std::span<const Row> sizes) {
  const int64_t rest = found.heap.bytes - found.locations.freed_bytes;
  std::vector<Row> rows;
  for (Row row : sizes) {
    if (row.metric != "bytes_per_item" || !row.figure || row.variant != module_variant ||
        std::ranges::count(found.layouts, row.subject, &LayoutPrice::name) > 0)
      continue;
    std::tie(row.study, row.corpus, row.variant) = std::tuple("heap", name, Variant{});
    row.notes.erase("sampled_items");
    rows.push_back(row);
    row.origin = "modelled";
    row.ranged = false;
    rows.push_back(row.with("projected_bytes",
                            rest + std::llround(row.figure->value * found.locations.holders)));
  }
  return rows;
}

}  // namespace locbench
