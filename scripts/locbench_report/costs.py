"""What a run measured of each span layout on one corpus, under one allocator."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from .catalogue import Entry, entry_of
from .labels import MANAGED_RUNTIMES, V8_RUNTIMES
from .results import Results, Row, Subject, Variant, group

# Two runs with the same of these did the same work.
SETTINGS = ("encoding", "keep", "host", "trivia")
# What a layout may rely on without paying for it in its bytes, and the words that say so.
UNCOUNTED = {
    "text": "keeps the source text alive",
    "file": "needs the caller to know an item's file",
    "ordinal": "needs an item's index in its array",
}

# The variant of the bytes that were measured of a JavaScript module.
# As in harness/advice/models.hpp.
RUNTIMES_THAT_MEAN_ALL = 5
MODULE = {"implementation": "javascript"}

# By metric and variant, and then by layout.
Times = dict[tuple[str, Variant], dict[str, Row]]


@dataclass(frozen=True, eq=False)
class Layout:
    subject: Subject
    entry: Entry
    # Its row of bytes per item.
    size: Row
    # All its rows on the corpus, by runtime, metric and variant.
    rows: dict[tuple[str, str, Variant], Row] = field(repr=False)

    @property
    def name(self) -> str:
        return self.subject.name

    @property
    def label(self) -> str:
        return self.subject.label

    def value(self, metric: str, runtime: str = "", **variant: str) -> float | None:
        """Under the view's own allocator, unless a runtime is named. Bytes stand even where the
        answers couldn't be checked."""
        row = self.rows.get((runtime or self.size.runtime, metric, tuple(variant.items())))
        known = row and row.status in ("ok", "sampled", "unverified") and row.estimate
        return known.value if known else None


@dataclass(frozen=True, eq=False)
class WholeHeap:
    """A program's whole heap, which stands in for the price of a tree."""

    # Of a real heap snapshot, or else of the retention study's server.
    is_snapshot: bool
    # By layout. A snapshot's are projections.
    sizes: dict[str, float]
    # Only a snapshot has these: its bytes, those of its locations, and those outside its tree.
    measured: float = 0
    locations: float = 0
    outside_tree: float = 0

    def size(self, layout: str, present: str) -> float | None:
        return self.measured if self.is_snapshot and layout == present else self.sizes.get(layout)


@dataclass(frozen=True, eq=False)
class View:
    """One corpus under one allocator. All its times are of one run, and of one runtime."""

    run: Results
    corpus: str
    allocator: str
    layouts: dict[str, Layout]
    times: Times = field(repr=False)
    # What a probe timed, by managed runtime.
    probed: dict[str, Times] = field(repr=False)
    # Names the run, where another has the same corpus and allocator.
    source: str = ""
    # For a view of a managed runtime: the one that it was made from.
    native: "View | None" = None
    whole: WholeHeap | None = None

    @property
    def asked_runtime(self) -> str:
        """The first managed runtime that the run was for, unless it was for all or none."""
        given = {key[0] for layout in self.layouts.values() for key in layout.rows}
        asked = [name for name in MANAGED_RUNTIMES if name in given]
        return asked[0] if 0 < len(asked) < RUNTIMES_THAT_MEAN_ALL else ""

    @property
    def label(self) -> str:
        return self.run.corpus_label(self.corpus) + self.source

    def count(self, key: str) -> float:
        corpus = self.run.corpora.get(self.corpus)
        return (corpus.counts[key] if corpus else 0) or 0

    @property
    def items(self) -> float:
        return self.count("tokens") + self.count("nodes")

    @property
    def keeps_tokens(self) -> bool:
        return bool(self.run.context.get("keep") != "nodes")

    @property
    def on_tape(self) -> bool:
        """Its times have no lexer and no parser in them."""
        return any(row.replay for rows in self.times.values() for row in rows.values())

    @property
    def unit(self) -> str:
        """What holds a location in the run's host."""
        return "item" if self.keeps_tokens else "node"

    def per_unit(self, total: float) -> float:
        return total / (self.items if self.keeps_tokens else self.count("nodes"))

    def retained(self, layout: Layout) -> float | None:
        total, each = layout.value("retained_bytes"), layout.value("bytes_per_item")
        return total if total is not None or each is None else each * self.items


def uncounted(row: Row, run: Results) -> list[str]:
    subject = run.subjects.get((row.study, row.subject))
    paid = "ordinal" if row.managed or run.context.get("host") == "objects" else ""
    return [need for need in UNCOUNTED if subject and need in subject.needs and need != paid]


def by_metric(rows: Iterable[Row]) -> Times:
    return {key: {row.subject: row for row in same}
            for key, same in group(rows, lambda row: (row.metric, row.variant)).items()}


def timed_rows(run: Results) -> Iterator[Row]:
    return (row for row in run.rows if row.study == "spans" and row.unit == "ns" and row.trusted)


def times_of(run: Results, corpus: str, allocator: str) -> Times:
    """Under this allocator if it was timed, and else under the first that was."""
    timed = group((row for row in timed_rows(run) if row.corpus == corpus and not row.managed),
                  lambda row: row.runtime)
    return by_metric(timed.get(allocator) or next(iter(timed.values()))) if timed else {}


def probed_of(runs: list[Results], corpus: str) -> dict[str, Times]:
    """For each runtime, of one run and corpus. Whole scenarios come first, and then this corpus."""
    found = [rows for run in runs for rows in group(
        (row for row in timed_rows(run) if row.managed and row.metric != "gc_ns"),
        lambda row: (row.runtime, row.corpus)).values()]
    found.sort(key=lambda rows: (all(row.metric != "total_ns" for row in rows),
                                 rows[0].corpus != corpus))
    return {runtime: by_metric(same[0])
            for runtime, same in group(found, lambda rows: rows[0].runtime).items()}


def layouts_of(run: Results, sizes: Iterable[Row]) -> dict[str, Layout]:
    rows = group(run.rows, lambda row: (row.study, row.corpus, row.subject))
    layouts = {}
    for size in sizes:
        name = size.subject
        subject = (run.subjects.get((size.study, name)) or run.subjects.get(("spans", name))
                   or Subject("spans", name, "", "", "", False, [], {}))
        layouts[name] = Layout(subject, entry_of(subject), size, {
            (row.runtime, row.metric, row.variant): row
            for row in rows[size.study, size.corpus, name]})
    return layouts


def module_sizes(run: Results, runtime: str) -> Iterator[Row]:
    return (row for row in run.rows if row.subject != "none" and (
        row.metric, row.runtime, dict(row.variant)) == ("bytes_per_item", runtime, MODULE))


@cache
def on_runtime_of(view: View, runtime: str) -> View:
    """For a compiler on that runtime: with its own times, and on V8 with the JavaScript layouts."""
    if view.whole:
        return view
    if view.native:
        return on_runtime_of(view.native, runtime)
    if runtime not in MANAGED_RUNTIMES:
        return view
    sizes = (row for row in module_sizes(view.run, runtime)
             if row.corpus == view.corpus and row.subject not in view.layouts)
    return replace(view, native=view, layouts=view.layouts | layouts_of(view.run, sizes),
                   times=view.probed.get(runtime, {}) if runtime in V8_RUNTIMES else {})


def view_of(runs: list[Results], run: Results, sizes: list[Row]) -> View:
    corpus, allocator = sizes[0].corpus, sizes[0].runtime
    alike = (other for other in [run, *runs]
             if all(other.context.get(key) == run.context.get(key) for key in SETTINGS))
    found = (times_of(other, corpus, allocator) for other in alike)
    times: Times = next((one for one in found if one), {})
    return View(run, corpus, allocator, layouts_of(run, sizes), times,
                probed_of([run, *(other for other in runs if other is not run)], corpus))


def views_of(runs: list[Results]) -> list[View]:
    """Only a corpus with nodes can be priced. A probe's shapes have no files or side tables."""
    views = []
    for run in runs:
        real = {name for name, corpus in run.corpora.items()
                if corpus.counts["files"] != 0 and (corpus.counts["nodes"] or 0) > 0
                and min(count or 0 for count in corpus.counts.values()) >= 0}
        sizes = (row for row in run.rows
                 if (row.study, row.metric, row.variant) == ("spans", "bytes_per_item", ())
                 and row.subject != "none" and row.corpus in real and not row.managed)
        views += [view_of(runs, run, same)
                  for same in group(sizes, lambda row: (row.corpus, row.runtime)).values()
                  if any(row.trusted for row in same)]
    alike = group(views, lambda one: (one.corpus, one.allocator))
    return [replace(view, source=view.run.source * (len(same) > 1))
            for same in alike.values() for view in same]
