"""Where one real heap's bytes are, and how two differ, as tables with bars."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .blocks import Block, Cell, Paragraph, Slice, Table, cells
from .results import Results, Row
from .text import code, figure, megabytes, shortened, signed

LOCATION, OTHER, PADDING, ROUNDING = (f"var(--{name})" for name in (
    "location", "other", "padding", "rounding"))
SHARE = Cell("Share", "of the heap")
MARKED = "Orange is source locations."
# `heap` lists the largest classes, and sums the others under these names.
RESTS = ("(other classes)", "untyped, from other places")


@dataclass(frozen=True)
class Snapshot:
    run: Results
    name: str

    def parts(self, subject: str, metric: str) -> dict[str, tuple[float, Row]]:
        """By class and property, from the largest. A total has no name."""
        found = ((".".join(value for _, value in row.variant if value), (row.trusted.value, row))
                 for row in self.run.rows if row.trusted and (
                     row.study, row.corpus, row.subject, row.metric) == (
                         "heap", self.name, subject, metric))
        return dict(sorted(found, key=lambda part: -part[1][0]))

    def total(self, subject: str) -> float:
        return self.parts(subject, "retained_bytes").get("", (0,))[0]

    def bars(self, title: str, header: list[Cell],
             lines: list[tuple[Cell, float, float, *tuple[str, ...]]], *notes: str
             ) -> Iterator[Table]:
        """Each line has a name, its bytes, those of locations, and any further cells."""
        most, heap = max([1, *(line[1] for line in lines)]), self.total("heap") or 1
        rows = [[Cell(shortened(name.text), name.detail, [
            Slice(marked / most, LOCATION), Slice((size - marked) / most, OTHER)], name.depth),
            *cells(*more, f"{size / 1e6:,.{2 if heap > 5e6 else 4}f}", f"{100 * size / heap:.1f}%")]
            for name, size, marked, *more in lines]
        if rows:
            yield Table(title, [*header, Cell("Size", "MB"), SHARE], rows,
                        notes=list(notes))

    def pictures(self) -> Iterator[Block]:
        kinds = self.parts("locations", "shallow_bytes")
        counts = self.parts("heap", "retained_blocks")
        yield from self.bars("Which types take the heap?", cells("Type", "Objects"), [
            (Cell(name), size, row.count("location_bytes") or kinds.get(name, (0,))[0],
             figure(counts[name][0]) if name in counts else "")
            for name, (size, row) in self.parts("heap", "shallow_bytes").items()], MARKED)
        held = self.parts("locations", "held_bytes")
        yield from self.bars("Which fields hold the locations?", cells("Field", "Locations"), [
            (Cell(name), size, size, figure(row.count("objects")))
            for name, (size, row) in held.items()],
            "Each has its locations and what only they keep alive. [] stands for elements.")
        if kinds and not held:
            yield Paragraph("These results don't say which fields hold the locations, or which "
                            "owners. Read the heap again with this release to see that.")
        yield from self.bars("Who keeps the heap alive?", cells("Owner"), [
            (Cell(label, depth=depth), size, marked)
            for depth, label, size, marked in self.run.owners.get(self.name, [])],
            "An owner has all that would be freed with it, and so includes those indented below "
            "it. Small owners are left out." + f" {MARKED}" * bool(held))
        yield from self.bars("What was taken for a location?", cells("Type"), [
            (Cell(name, str(row.notes.get("role", ""))), size, size)
            for name, (size, row) in kinds.items()],
            f"If that is wrong, repeat {code('locbench heap')} with {code('--tables')}, which says "
            "how to correct it.")

    def changed_types(self, layout: str) -> Iterator[Table]:
        today = self.parts("heap", "laid_out_bytes")
        for name, (_, row) in self.parts(layout, "laid_out_bytes").items():
            if name not in today:
                continue
            both = {"Today": today[name][1], f"With {layout}": row}
            sizes = {label: (one.count("value"), one.count("block_bytes"))
                     for label, one in both.items()}
            most = max(1, *(size for own in sizes.values() for size in own))
            rows = []
            for label, (size, block) in sizes.items():
                parts = fields_of(str(both[label].notes.get("fields")), size, block)
                rows.append([
                    Cell(label, ", ".join(f"{text} {count}" for count, _, text in parts),
                         [Slice(count / most, *rest) for count, *rest in parts]),
                    *cells(figure(size), figure(sum(one[0] for one in parts if one[1] == PADDING)),
                           *[figure(block)] * bool(today[name][1].count("block_bytes")))])
            header = [Cell("Fields", "B"), Cell("Size", "B"), Cell("Padding", "B"),
                      Cell("Size class", "B")][:len(rows[0])]
            yield Table(shortened(name), header, rows, notes=[
                "Its values lie in arrays, arenas or other objects, and so have no size class."
            ] * (len(header) < 4))

    def growth(self, later: "Snapshot") -> Iterator[Table]:
        totals = [(name, self.total(subject), later.total(subject), "") for name, subject in (
            ("The whole heap", "heap"), ("Source locations", "locations"))]
        for title, lines in (
                ("In all", totals), ("Types", self.changes(later, "heap", "shallow_bytes")),
                ("Fields that hold locations", self.changes(later, "locations", "held_bytes"))):
            most = max([1, *(abs(after - before) for _, before, after, _ in lines)])
            rows = []
            for name, before, after, bound in lines:
                step = after - before
                bar = Slice(abs(step) / most, "var(--grew)" if step > 0 else "var(--shrank)")
                rows.append([Cell(shortened(name), bar=[bar]),
                             Cell(megabytes(before), "or less" * bool(bound and step > 0)),
                             Cell(megabytes(after), "or less" * bool(bound and step < 0)),
                             Cell(signed(megabytes(abs(step)), step), bound)])
            if rows:
                yield Table("", [Cell(title), *(Cell(name, "MB") for name in (
                    "Before", "After", "Change"))], rows)

    def changes(self, later: "Snapshot", *key: str) -> list[tuple[str, float, float, str]]:
        """From the most growth. What a list with a rest lacks is no larger than its smallest."""
        sides = [{name: size for name, (size, _) in one.parts(*key).items()}
                 for one in (self, later)]
        if not all(sides):
            return []
        listed = [{name: size for name, size in own.items() if not name.startswith(RESTS)}
                  for own in sides]
        floors = [min(own.values(), default=0) * (own != whole)
                  for own, whole in zip(listed, sides)]
        lines = []
        for name in listed[0] | listed[1]:
            before, after = (own.get(name, floor) for own, floor in zip(listed, floors))
            bound = max(floor * (name not in own) for own, floor in zip(listed, floors))
            if before != after and max(before, after) > bound:
                lines.append((name, before, after, "or more" * bool(bound)))
        return sorted(lines, key=lambda line: line[1] - line[2])


def fields_of(spelled: str, size: int, block: int) -> list[tuple[int, str, str]]:
    """The bytes, colour and name of each part of a block. docs/results.md has the spelling."""
    parts, end = [], 0
    for offset, count, mark, name in re.findall(r"(?m)^(\d{1,18}) (\d{1,18}) (.) (.*)", spelled):
        parts += [(int(offset) - end, PADDING, "padding"),
                  (int(count), LOCATION if mark == "*" else OTHER, shortened(name) or "unnamed")]
        end = int(offset) + int(count)
    parts += [(size - end, PADDING, "padding"), (block - size, ROUNDING, "allocator")]
    return [part for part in parts if part[0] > 0]
