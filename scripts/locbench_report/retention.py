"""The retention study's own charts and tables, and the words of the types study."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .blocks import Block, Cell, Chart, Folded, Gallery, Paragraph, Table, cells
from .charts import draw_curves
from .intervals import exactly
from .metrics import metric_of
from .questions import ask, chart
from .results import Results, Row, group
from .svg import Styles
from .tables import Tables, value_cell
from .text import Slugs, counted, figure, listed, percent, quoted

KEEP_ALL = "keep-all"
# In the open. The rest is folded away.
MAIN_METRICS = ("retained_bytes", "text_bytes", "effect_bytes", "rechecks", "request_p99_ns")
UNSHOWN = ("retained_blocks", "footprint_bytes", "allocated_bytes", "checks")


def value_of(row: Row, key: str) -> str:
    return dict(row.variant).get(key, "")


@dataclass(frozen=True)
class Retention:
    """The rows of one corpus under one allocator."""

    results: Results
    rows: list[Row]
    # The layout that stands for all where policies are compared.
    focus: str
    styles: Styles
    slugs: Slugs

    def having(self, *keys: str, metric: str = "") -> list[Row]:
        return [row for row in self.rows if tuple(key for key, _ in row.variant) == keys
                and metric in ("", row.metric)]

    def names(self, slug: str, detail: str) -> tuple[str, str]:
        first = self.rows[0]
        runtime = first.runtime.removeprefix("glibc")
        return (self.slugs.take("retention", first.corpus, slug, runtime),
                f"{self.results.corpus_label(first.corpus)}, in C++ with {first.runtime}, {detail}")

    def label(self, name: str) -> str:
        known = self.results.subjects.get(("retention", name))
        return name + " + text" * bool(known and "text" in known.needs)

    def ranking(self, slug: str, title: str, detail: str, series: dict[str, list[Row]]
                ) -> Iterator[Chart]:
        drawn = {name: same for name, same in series.items() if any(row.trusted for row in same)}
        if labels := {row.subject: self.label(row.subject)
                      for same in drawn.values() for row in same if row.trusted}:
            marks = {"text" for name, label in labels.items() if label != name}
            yield chart(ask(slug, title), *self.names(slug, detail), drawn, labels, marks,
                        self.styles)

    def timelines(self, slug: str, title: str, detail: str, rows: list[Row], along: str,
                  length: float) -> Iterator[Chart]:
        if curves := {row.subject: (row.subject, [((at + 1) / len(row.series), exactly(size))
                                                  for at, size in enumerate(row.series)])
                      for row in rows if row.trusted and row.series}:
            slug, subtitle = self.names(slug, detail)
            yield Chart(slug, title, "Measured; less is better.", draw_curves(
                title, subtitle, curves, self.styles, length, along, "Live bytes"))

    def charts(self) -> Iterator[Chart]:
        # Each policy has rounds of its own, so their times can't be paired.
        own = [replace(row, subject=value_of(row, "policy"), tied_with=frozenset(), ratios={})
               for row in self.having("policy") if row.subject == self.focus]
        for slug, title, metrics in (
            ("bytes", "How much does each policy keep?",
             ("retained_bytes", "peak_bytes", "peak_resident_bytes")),
            ("time", "How long does a request take under each?",
             ("request_p99_ns", "request_median_ns")),
        ):
            rows = [row for metric in metrics for row in own if row.metric == metric]
            yield from self.ranking(slug, title, self.focus,
                                    group(rows, lambda row: metric_of(row).label))
        requests = next((row.trusted.value for row in self.having(metric="requests")
                         if row.trusted), 0)
        yield from self.timelines(
            "timeline", "How does the heap grow in a session?", self.focus,
            [row for row in own if row.metric == "retained_bytes"],
            "Requests" if requests else "% of the session", requests or 100)
        kept = group(self.having("policy", metric="retained_bytes"),
                     lambda row: value_of(row, "policy"))
        ends = {name: kept[name] for name in list(kept)[:1] + list(kept)[-1:]}
        yield from self.ranking("layouts", "How much does each layout keep?", "at the end", ends)
        stale = [replace(row, subject=f"holding a {value_of(row, 'diagnostics')}")
                 for row in self.having("diagnostics", metric="retained_bytes")
                 if row.subject == self.focus]
        yield from self.timelines(
            "stale", "What do old diagnostics keep alive?", self.focus, stale, "Reparses", 100)

    def words(self) -> Iterator[str]:
        sizes = [counted(row.trusted.value, row.metric[:-1]) for row in self.having()
                 if row.trusted and row.metric in ("files", "items", "requests")]
        if sizes:
            yield f"The session has {listed(sizes)}."
        kept = {(row.subject, value_of(row, "policy")): row.trusted.value
                for row in self.having("policy", metric="retained_bytes")
                if row.trusted and row.subject != "none"}
        if whole := kept.get((self.focus, KEEP_ALL)):
            layout = min((key for key in kept if key[1] == KEEP_ALL), key=kept.__getitem__)[0]
            yield (f"With {quoted(self.focus)} and all kept, it ends with {figure(whole)} B. "
                   f"The smallest layout, {quoted(self.label(layout))}, saves "
                   f"{percent(1 - kept[layout, KEEP_ALL] / whole)} of that.")
            savings = [f"{policy} {percent(1 - value / whole)}"
                       for (name, policy), value in kept.items()
                       if name == self.focus and policy != KEEP_ALL]
            if savings:
                yield f"The policies save: {listed(savings)}."
        idle = (row for row in self.having("policy", metric="effect_bytes")
                if row.trusted and row.trusted.value == 0)
        for name, same in group(idle, lambda row: row.subject).items():
            yield (f"No effect on {quoted(name)}: "
                   f"{listed([value_of(row, 'policy') for row in same])}.")

    def owners(self) -> Iterator[Table]:
        owned = [row for row in self.rows if value_of(row, "owner")]
        cases = group(owned, lambda row: "; ".join(
            f"{key}: {value}" for key, value in row.variant if key != "owner"))
        for case, rows in cases.items():
            layouts = list(group(rows, lambda row: row.subject))
            lines = []
            for path, same in sorted(group(rows, lambda row: value_of(row, "owner")).items()):
                found = {row.subject: replace(value_cell(row), detail=f"in {figure(row.owners)}")
                         if row.owners > 1 and row.trusted else value_cell(row) for row in same}
                lines.append([Cell(path), *(found.get(name, Cell("")) for name in layouts)])
            yield Table(f"Retained bytes by owner; {case}", cells("Owner", *layouts),
                        lines, notes=Tables(self.results, rows).notes(rows))

    def blocks(self) -> Iterator[Block]:
        if words := " ".join(self.words()):
            yield Paragraph(words)
        if charts := list(self.charts()):
            yield Gallery(charts)
        tables = Tables(self.results, self.rows)
        shown = group((row for row in self.having("policy") if row.metric not in UNSHOWN),
                      lambda row: row.metric in MAIN_METRICS)
        yield from tables.by_metric(shown.get(True, []))
        for title, folded in (
            ("More by policy", tables.by_metric(shown.get(False, []))),
            ("Who holds the bytes", list(self.owners())),
            ("Diagnostics over 100 reparses", tables.by_metric(self.having("diagnostics"))),
        ):
            if folded:
                yield Folded(title, folded)
        if rest := [row for row in self.having() if not row.trusted]:
            yield from tables.by_topic(rest)


def retention_blocks(results: Results, rows: list[Row], baseline: str, styles: Styles,
                     slugs: Slugs) -> Iterator[Block]:
    for same in group(rows, lambda row: row.runtime).values():
        if all(row.metric == "footprint_bytes" for row in same):
            continue
        layouts = [row.subject for row in same if row.trusted and row.subject != "none"]
        focus = baseline if baseline in layouts else next(iter(layouts), "")
        yield from Retention(results, same, focus, styles, slugs).blocks()


def types_words(rows: list[Row]) -> Iterator[Paragraph]:
    """The saving of the best that keeps every location, by cause."""
    rows = [row for row in rows if row.runtime == rows[0].runtime]
    causes = [row for row in rows if row.metric == "saved_bytes" and row.trusted]
    kept = {row.subject: row.trusted.value for row in rows
            if row.metric == "retained_bytes" and row.trusted and row.trusted.value > 0}
    if not causes or not {"type-tree", causes[0].subject} <= set(kept):
        return
    best, tree = causes[0].subject, kept["type-tree"]
    parts = listed([f"{value_of(row, 'cause')} {percent(row.trusted.value / tree)}"
                    for row in causes if row.trusted])
    words = (f"With every location, {quoted(best)} keeps {percent(kept[best] / tree)} of the "
             f"tree's bytes. Of those, each change saves in turn: {parts}.")
    if interned := kept.get("type-tree-interned"):
        words += (f" The order matters: interning alone saves {percent(1 - interned / tree)}, and "
                  f"against that tree it keeps {percent(kept[best] / interned)}.")
    yield Paragraph(words)
