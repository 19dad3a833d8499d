#include "harness/heap/snapshot_rows.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpora/input/encoding.hpp"
#include "harness/results/table.hpp"

namespace locbench {
namespace {

/// Smaller kinds of location are counted, and not listed: one part in so many of the locations.
constexpr int64_t least_listed_parts = 1000;

/// As a shell needs it.
std::string shape_argument(const std::string& shape) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == ',' || letter == '_';
  };
  if (std::ranges::all_of(shape, is_plain)) return "--shape " + shape;
  std::string quoted = "--shape '";
  for (const char letter : shape) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

SnapshotFindings analyse(const std::string& path, const LocationShapes& shapes,
                         const Names& without, std::string& digest) {
  const Snapshot snapshot = read_snapshot(path);
  digest = snapshot.digest;
  const Heap heap(snapshot);
  const LocationFinder finder(heap, shapes);
  SnapshotFindings found{heap.shapes.slot_bytes() == 4 ? Runtime::v8_compressed : Runtime::v8,
                         summary_of(heap), scan_locations(heap, finder), cheap_wins(heap, finder)};
  if (!without.empty()) found.without = without_properties(heap, without);
  return found;
}

SnapshotRows::SnapshotRows(const SnapshotFindings& found, std::string name)
    : found_(found), name_(std::move(name)) {
  text = fmt::format("\n== {}: {} objects, {} bytes, on {}\n", printable(name_),
                     grouped(found.heap.objects), grouped(found.heap.bytes),
                     runtime_names[raw(found.runtime)]);
  add("heap", {}, "retained_blocks", found.heap.objects);
  add("heap", {}, "retained_bytes", found.heap.bytes);
  add("heap", {}, "object_bytes", found.heap.object_bytes);
}

std::string SnapshotRows::add(std::string_view subject, Variant variant, const char* metric,
                              Amount value) {
  const Row key{"heap", name_, std::string(subject),
                std::string(runtime_names[raw(found_.runtime)]), std::move(variant)};
  return cell_of(rows.emplace_back(key.with(metric, value)));
}

std::string SnapshotRows::share_words(int64_t bytes) const {
  return fmt::format("{} bytes, {:.1f}% of the heap", grouped(bytes),
                     100 * per(bytes, found_.heap.bytes));
}

void SnapshotRows::add_cheap_wins() {
  if (found_.wins.empty()) return;
  text += "\ncheap wins, each on its own: two may free the same bytes\n";
  for (const CheapWin& win : found_.wins) {
    add(win.kind, {{"property", win.property}}, "avoidable_bytes", win.bytes);
    rows.back().notes = {{"objects", win.objects},
                         {"commonest_class", win.owner},
                         {"cause", win.cause},
                         {"remedy", win.remedy}};
    std::string kind(win.kind);
    std::ranges::replace(kind, '-', ' ');
    text += fmt::format("- {}: {} in `{}`, on {} objects such as {}\n  {}\n  {}\n",
                        share_words(win.bytes), kind, printable(win.property), grouped(win.objects),
                        printable(win.owner), printable(win.cause), win.remedy);
  }
}

void SnapshotRows::add_classes(size_t most) {
  const auto& classes = found_.heap.classes;
  Table table;
  for (const HeapSummary::Class& one : classes | std::views::take(most)) {
    const Variant variant{{"class", one.name}};
    table.add(one.name, "objects", add("heap", variant, "retained_blocks", one.objects));
    table.add(one.name, "own B", add("heap", variant, "shallow_bytes", one.bytes));
    table.add(one.name, "retained B", add("heap", variant, "retained_bytes", one.retained));
  }
  text += table.text(fmt::format("by class, of {}", grouped(std::ssize(classes))));
}

void SnapshotRows::add_owners() {
  text += "\nretained bytes by owner\n";
  Names path;
  std::set<std::string> taken;
  for (const HeapSummary::Owner& owner : found_.heap.owners) {
    path.resize(owner.depth);
    path.push_back(owner.label);
    const auto spelled = [&] { return fmt::format("{}", fmt::join(path, " > ")); };
    for (int number = 2; !taken.insert(spelled()).second; ++number) {
      path.back() = fmt::format("{} #{}", owner.label, number);
    }
    text += fmt::format("{:>15}  {:{}}{}\n",
                        add("heap", {{"owner", spelled()}}, "retained_bytes", owner.retained), "",
                        2 * owner.depth, printable(owner.label));
  }
}

void SnapshotRows::add_locations(bool shapes_given) {
  const LocationScan& scan = found_.locations;
  Table table;
  Names shapes;
  for (const LocationScan::Kind& kind : scan.kinds) {
    if (kind.bytes < scan.bytes / least_listed_parts) break;
    const Variant variant{{"class", kind.name}};
    table.add(kind.name, "objects", add("locations", variant, "retained_blocks", kind.count));
    table.add(kind.name, "own B", add("locations", variant, "shallow_bytes", kind.bytes));
    rows.back().notes["role"] = kind.role;
    table.add(kind.name, "taken for", kind.role);
    const std::string argument = printable(shape_argument(kind.shape));
    if (!kind.shape.empty() && std::ranges::count(shapes, argument) == 0)
      shapes.push_back(argument);
  }
  add("locations", {}, "retained_blocks", scan.objects);
  add("locations", {}, "retained_bytes", scan.bytes);
  add("locations", {}, "heap_share", per(scan.bytes, found_.heap.bytes));
  add("locations", {}, "loose_bytes", scan.loose_bytes);
  add("locations", {}, "holders", scan.holders);
  rows.back().notes = {{"nearest_layout", scan.nearest_layout},
                       {"have_lines", scan.have_lines},
                       {"have_offsets", scan.have_offsets},
                       {"have_file", scan.have_file}};
  // Without items these rows are missing, so that `compare` fails a script that has lost its trees.
  if (scan.items > 0) {
    add("items", {}, "retained_blocks", scan.items);
    add("items", {}, "tree_bytes", scan.tree_bytes);
    add("items", {}, "fields", scan.item_fields);
  }
  text += table.text(fmt::format("locations: {}, for {} spans of tokens and nodes",
                                 share_words(scan.bytes), grouped(scan.holders)));
  if (const int64_t slots = scan.freed_bytes - scan.bytes + scan.loose_bytes; slots > 0) {
    text += fmt::format("The items' pointers to them take another {} bytes.\n", grouped(slots));
  }
  if (scan.loose_bytes > scan.bytes / least_listed_parts) {
    text += fmt::format(
        "{} of those bytes are in arrays, collections or closures, and stay under any layout.\n",
        grouped(scan.loose_bytes));
  }
  if (table.empty()) {
    text += shapes_given ? "\nNo object has exactly the properties of --shape, or has them as "
                           "numbers among others; the classes above show what there is.\n"
                         : "\nNo locations were found. If the classes above have some, name their "
                           "numbers with --shape. If your trees are not there, keep them in a "
                           "global variable.\n";
  } else if (!shapes_given) {
    text += fmt::format(
        "These were recognised by their names. To correct that, add to or take from:\n  {}\n",
        fmt::join(shapes, " "));
  }
}

void SnapshotRows::add_without(const Names& properties) {
  const Without& without = *found_.without;
  const Freed& freed = without.freed;
  add("without", {}, "freed_bytes", freed.bytes());
  rows.back().notes["properties"] = fmt::format("{}", fmt::join(properties, ","));
  text += fmt::format("\nwithout {}: {}, would be freed\n",
                      printable(fmt::format("{}", fmt::join(properties, ", "))),
                      share_words(freed.bytes()));
  for (const auto& [bytes, words] :
       {std::pair{freed.object_bytes, "objects that only these properties keep alive"},
        {freed.slot_bytes, "their slots in the objects that have them"},
        {freed.store_bytes, "overflow arrays and dictionaries of those objects"}}) {
    text += fmt::format("{:>15}  {}\n", grouped(bytes), words);
  }
  for (size_t at = 0; at < properties.size(); ++at) {
    if (without.owners[at] > 0) continue;
    text += fmt::format("No object has a property `{}`; check its spelling.\n",
                        printable(properties[at]));
  }
  std::set<std::string> taken;
  for (const StillHeld& held : without.still_held) {
    if (!taken.insert(held.path).second) continue;
    text += fmt::format("{} bytes that they lead to are still held by paths such as:\n  {}\n",
                        add("without", {{"owner", held.path}}, "retained_bytes", held.bytes),
                        printable(held.path));
  }
}

void SnapshotRows::add_projection(std::span<const Row> projected, const std::string& corpus,
                                  Catalogue catalogue, bool lists_all) {
  rows.insert(rows.end(), projected.begin(), projected.end());
  Table table;
  for (size_t at = 0; at < projected.size(); at += 2) {
    const auto& [each, heap] = std::tie(projected[at], projected[at + 1]);
    const bool only_cpp = std::ranges::any_of(catalogue, [&](const BuiltIn& one) {
      return one.about.name == projected[at].subject && !one.has_module;
    });
    if (only_cpp && !lists_all) continue;
    table.add(heap, "whole heap B");
    table.add(each.subject, "change",
              fmt::format("{:+.1f}%", 100 * (per(heap.figure->value, found_.heap.bytes) - 1)));
    table.add(each.subject, "B/item", cell_of(each));
    table.add(each.subject, "B/item is",
              each.origin == "modelled" ? "modelled, " + confirmation_of(each) : "measured");
    if (only_cpp) table.add(each.subject, "note", "only in C++");
  }
  text += table.text(fmt::format(
      "the heap under each layout, modelled, with line tables sized as on the --corpus {}",
      printable(corpus)));
}

}  // namespace locbench
