"""What a run measured of each span layout on one corpus, under one allocator."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from .catalogue import Entry, entry_of
from .results import Results, Row, Subject, Variant, group

# Two runs with the same of these did the same work.
SETTINGS = ("encoding", "keep", "host", "trivia")
# What a layout may rely on without paying for it in its bytes, and the words that say so.
UNCOUNTED = {
    "text": "keeps the source text alive",
    "file": "needs the caller to know an item's file",
    "ordinal": "needs an item's index in its array",
}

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
class View:
    """One corpus under one allocator. All its times are of one run."""

    run: Results
    corpus: str
    allocator: str
    layouts: dict[str, Layout]
    times: Times = field(repr=False)
    # What a probe timed, by managed runtime.
    probed: dict[str, Times] = field(repr=False)
    # Names the run, where another has the same corpus and allocator.
    source: str = ""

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
    """For each runtime, of one run: on this corpus, or else on the first that a probe converted."""
    found = [rows for run in runs for rows in group(
        (row for row in timed_rows(run) if row.managed and row.metric != "gc_ns"),
        lambda row: (row.runtime, row.corpus)).values()]
    found.sort(key=lambda rows: rows[0].corpus != corpus)
    return {runtime: by_metric(same[0])
            for runtime, same in group(found, lambda rows: rows[0].runtime).items()}


def view_of(runs: list[Results], run: Results, sizes: list[Row]) -> View:
    corpus, allocator = sizes[0].corpus, sizes[0].runtime
    rows = group((row for row in run.rows if (row.study, row.corpus) == ("spans", corpus)),
                 lambda row: row.subject)
    layouts = {}
    for size in sizes:
        name = size.subject
        unknown = Subject("spans", name, "", "", "", False, [], {})
        subject = run.subjects.get(("spans", name), unknown)
        layouts[name] = Layout(subject, entry_of(subject), size,
                               {(row.runtime, row.metric, row.variant): row for row in rows[name]})
    alike = (other for other in [run, *runs]
             if all(other.context.get(key) == run.context.get(key) for key in SETTINGS))
    found = (times_of(other, corpus, allocator) for other in alike)
    times: Times = next((one for one in found if one), {})
    return View(run, corpus, allocator, layouts, times, probed_of(runs, corpus))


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
