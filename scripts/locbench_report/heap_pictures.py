"""Real heaps as tables with bars. harness/advice/heap_parts.hpp describes the data."""

from collections.abc import Iterator

from .blocks import Block, Cell, Paragraph, Slice, Table, cells
from .results import Json
from .text import code, figure, megabytes, sentence, shortened, signed

SHARE = Cell("Share", "of the heap")
# A title, the headings of names and counts, and a note.
PICTURES = {
    "types": ("Which types take the heap?", ["Type", "Objects"],
              "In a bar, orange is source locations."),
    "held": ("Which fields hold the locations?", ["Field", "Locations"],
             "Each has its locations and what only they keep alive. [] stands for elements."),
    "owners": ("Who keeps the heap alive?", ["Owner"], "An owner has all that would be freed with "
               "it, including those indented below it. Small owners are left out."),
    "kinds": ("What was taken for a location?", ["Type"], "To see how to correct that, repeat "
              f"{code('locbench heap')} with {code('--tables')}."),
}
UNLISTED = ("“At most”: that run's results list only its largest parts, and this is not one. So it "
            "grew or shrank by at least the amount shown. To list more, repeat "
            f"{code('locbench heap')} with {code('--top 100')}.")


def small_print(line: Json, key: str) -> str:
    share = line["marked"] / max(line["bytes"], 1)
    return str(line.get("role", f"{share:.0%} locations" * (share > 0.005 and key != "held")))


def pictures(heap: Json) -> Iterator[Block]:
    yield Paragraph(f"{megabytes(heap['bytes'])} MB.", f"{heap['label']}:")
    whole = heap["bytes"] or 1
    for key, (title, names, note) in PICTURES.items():
        most = max([1, *(line["bytes"] for line in heap[key])])
        known = [line["name"] for line in heap[key]]
        rows = [[Cell(shortened(line["name"], known), small_print(line, key), [
            Slice(line["marked"] / most, "var(--location)"),
            Slice((line["bytes"] - line["marked"]) / most)], line.get("depth", 0)),
            *cells(*[figure(line.get("count", 0))] * (len(names) - 1),
                   f"{line['bytes'] / 1e6:,.{2 if whole > 5e6 else 4}f}",
                   f"{line['bytes'] / whole:.1%}")] for line in heap[key]]
        if rows:
            yield Table(title, [*cells(*names), Cell("Size", "MB"), SHARE], rows, notes=[note])
    if heap["kinds"] and not heap["held"]:
        yield Paragraph("These results don't say which fields and owners hold the locations. Read "
                        "the heap again to see that.")


def changed_types(types: list[tuple[str, Json, Json]], layout: str) -> Iterator[Block]:
    if types:
        yield Paragraph("The types with the most bytes, to scale. Orange changes, and hatched is "
                        "padding. Dotted is what the allocator adds to fill a size class; values "
                        "in arrays, arenas or other objects have none. What a field points to is "
                        "not drawn, so a change can save more than it shows here.")
    for name, before, after in types:
        most, columns = max(1, *before["sizes"], *after["sizes"]), 2 + bool(before["sizes"][2])
        rows = [[Cell(label + f": its largest variant, {shortened(one['variant'])}"
                      * bool(one["variant"]),
                      ", ".join(f"{shortened(own)} {size}" for size, _, own in one["parts"]),
                      [Slice(size / most, f"var(--{kind})", shortened(own))
                       for size, kind, own in one["parts"]]),
                 *cells(*map(figure, one["sizes"][:columns]))]
                for label, one in (("Today", before), (f"With {layout}", after))]
        header = [Cell(text, "B") for text in ("Fields", "Size", "Padding", "Size class")]
        yield Table(shortened(name), header[:1 + columns], rows)


def growth(earlier: Json, heap: Json) -> Iterator[Block]:
    if doubts := " ".join(map(sentence, heap["doubts"])):
        yield Paragraph(f"{doubts} So what shrank below may be no saving, and "
                        f"{code('locbench compare')} refuses this pair.",
                        "UNEQUAL: the two runs may not have done the same work.")
    yield Paragraph(f"Before is {earlier['label']}. After is {heap['label']}. Orange has grown, "
                    "and green has shrunk.")
    for title, lines in zip(("In all", "By type", "By field of locations"), heap["growth"]):
        most, rows = max([1, *(abs(after - before) for _, before, after, _ in lines)]), []
        for name, before, after, is_bound in lines:
            step = after - before
            bar = Slice(abs(step) / most, "#d55e00" if step > 0 else "#009e73")
            rows.append([Cell(shortened(name, (line[0] for line in lines)), bar=[bar]),
                         Cell(megabytes(before), "at most" * (is_bound and step > 0)),
                         Cell(megabytes(after), "at most" * (is_bound and step < 0)),
                         Cell(signed(megabytes(abs(step)), step), "at least" * is_bound)])
        if rows:
            header = [Cell("Part"), *(Cell(name, "MB") for name in ("Before", "After", "Change"))]
            yield Table(title, header, rows, notes=[UNLISTED] * any(one[3] for one in lines))
