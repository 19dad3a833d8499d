"""The span layouts in locbench's own host, whatever the compiler: bytes against time."""

from collections.abc import Iterator

from .blocks import Block, Cell, Chart, Gallery, Table, cells
from .charts import Rank, draw_ranking
from .intervals import Interval, exactly
from .results import Json, Results, Subject
from .svg import Styles
from .text import Slugs, brief, code, figure, rough

CONVERSIONS = {"random": "at random", "ordered": "in order"}
PROJECTIONS = {"100K": 1e5, "1M": 1e6, "5M": 5e6}


def break_even(dearer: Interval, faster: Interval) -> Cell:
    """Storing is `dearer` to build, and `faster` for each conversion."""
    if faster.low <= 0:
        return Cell("never" if faster.high <= 0 else "can't tell")
    if dearer.high <= 0:
        return Cell("at once")
    point = dearer.over(faster)
    return Cell(rough(max(point.value, 0)), f"{rough(max(point.low, 0))}–{rough(point.high)}")


class Overview:
    """Of one corpus under one allocator: see `overview_json` in advice.cpp."""

    def __init__(self, data: Json, run: Results) -> None:
        self.data, self.run = data, run
        self.layouts: list[Json] = data["layouts"]
        self.title = run.corpus_label(data["corpus"]) + data["source"]
        self.unit = "node" if run.context.get("keep") == "nodes" else "item"

    def subject(self, layout: Json) -> Subject:
        return self.run.subjects.get(("spans", layout["name"])) or Subject("spans", layout["name"])

    def label(self, layout: Json) -> str:
        subject = self.subject(layout)
        return " + ".join([subject.label + " (lossy)" * subject.lossy,
                           *self.run.uncounted("spans", subject.name, managed=False)])

    def sizes_table(self) -> Table:
        header = [Cell("Layout"), Cell("Retained", f"B per {self.unit}"),
                  Cell("With overhead", f"of {self.data['allocator']}"), Cell("Retained", "B"),
                  *(Cell(f"{name} {self.unit}s", "MB") for name in PROJECTIONS)]
        rows = [cells(self.label(one), figure(one["size"]),
                      "" if one["footprint"] is None else figure(one["footprint"]),
                      figure(round(one["retained"])),
                      *(figure(one["size"] * count / 1e6) for count in PROJECTIONS.values()))
                for one in self.layouts]
        return Table(f"Bytes of locations on {self.title} (measured)", header, rows, notes=[
            "The last columns scale the bytes in proportion, without the allocator's overhead. “+” "
            "marks what a layout needs and isn't charged for here."])

    def frontier(self, work: str, styles: Styles, slugs: Slugs) -> Iterator[Gallery]:
        timed = [one for one in self.layouts if "ns" in one]
        if len(timed) < 2:
            return
        fastest = min(timed, key=lambda one: float(one["ns"]))
        ranks = [Rank(self.label(one), styles.colour(one["name"]), [exactly(one["size"]), time],
                      [brief(one["size"]), brief(time.value)], one["beaten"])
                 for one in timed if (ratio := one["ratios"].get(fastest["name"]))
                 for time in [Interval(**ratio).times(fastest["ns"])]]
        slug = slugs.take("frontier", self.data["corpus"],
                          self.data["allocator"].removeprefix("glibc"))
        title = "Which layouts does no other beat?"
        caption = ("Measured; less is better. A grey name with thin bars is beaten: another is no "
                   "larger, is clearly faster and needs no more. Black lines are the confidence "
                   "intervals of each time's ratio to the fastest layout's.")
        subtitle = f"{self.title}, {work}{', replayed' * fastest['replayed']}, in C++"
        yield Gallery([Chart(slug, title, caption, draw_ranking(
            title, subtitle, ranks, ["", ""], f"B per {self.unit}", "CPU ns per item"))])

    def break_even_table(self) -> Iterator[Table]:
        storing = self.data["storing"]
        most = next((one["size"] for one in self.layouts if one["name"] == storing), 0)
        rows = [[*cells(self.subject(one).label, figure(most - one["size"])),
                 *(break_even(Interval(**added["build"]).times(-1), Interval(**added[step]))
                   if step in added else Cell("") for step in CONVERSIONS)]
                for one in self.layouts
                if one["size"] < most and "build" in (added := one["added"])]
        if rows:
            header = [Cell("Instead of"), Cell("Storing adds", f"B per {self.unit}"),
                      *(Cell(f"Converting {how}", "times per item")
                        for how in CONVERSIONS.values())]
            yield Table("Break-even: how many conversions until storing lines and columns, as "
                        f"{code(storing)} does, pays in time in C++?", header, rows,
                        notes=["“At once”: storing is no slower to build and free. “Never”: it "
                               "converts no faster. “Can't tell”: the intervals overlap."])

    def blocks(self, work: str, styles: Styles, slugs: Slugs) -> list[Block]:
        return [*self.frontier(work, styles, slugs), self.sizes_table(), *self.break_even_table()]
