"""The cases with a whole heap: a real snapshot, or the retention study's server."""

from collections.abc import Iterator
from dataclasses import replace

from .cases import USUAL_BASELINE, with_options
from .choice import Case
from .compiler import PRESETS, Compiler, Item, stored_compiler
from .costs import Layout, View, WholeHeap, layouts_of, module_sizes, probed_of
from .criteria import Criteria
from .labels import WORKLOADS
from .results import InputError, Results, Row, group
from .timing import scenario_key

KEEP_ALL = "keep-all"
HOLDERS = ("locations", "holders")
# It is a cache with a planted fault, and no layout.
NOT_A_LAYOUT = "ignores-options"


class Snapshot:
    """The rows of one snapshot."""

    def __init__(self, run: Results, rows: list[Row]) -> None:
        self.run, self.name, self.runtime = run, rows[0].corpus, rows[0].runtime
        self.rows = [row for row in rows if row.trusted]
        self.plain = {(row.subject, row.metric): row for row in self.rows if not row.variant}

    def value(self, subject: str, metric: str) -> float:
        row = self.plain.get((subject, metric))
        return row.trusted.value if row and row.trusted else 0

    def parts(self, subject: str, metric: str) -> list[tuple[Row, float]]:
        """The rows with a variant, from the largest. An empty subject stands for any."""
        found = ((row, row.trusted.value) for row in self.rows if row.trusted and row.variant
                 and row.metric == metric and subject in ("", row.subject))
        return sorted(found, key=lambda pair: -pair[1])


def snapshots_of(runs: list[Results], criteria: Criteria) -> Iterator[Snapshot]:
    """Those that the options allow the report to answer for."""
    for run in runs:
        own = group((row for row in run.rows if row.study == "heap"), lambda row: row.corpus)
        for snapshot in (Snapshot(run, rows) for rows in own.values()):
            wanted = criteria.runtime or (criteria.compiler.runtime if criteria.compiler else "")
            if (criteria.corpus in ("", snapshot.name) and wanted in ("", snapshot.runtime)
                    and snapshot.value("heap", "retained_bytes") > 0):
                yield snapshot


def as_in_snapshot(layout: Layout, holders: Row) -> Layout:
    """What a switch must change depends on what the real locations have."""
    if "nearest_layout" not in holders.notes:
        return layout
    subject = replace(layout.subject, needs=["file"] * ("have_file" not in holders.flags),
                      offsets="columns" if "have_offsets" in holders.flags else "none")
    return replace(layout, subject=subject,
                   entry=replace(layout.entry, stores_lines="have_lines" in holders.flags))


def snapshot_case(snapshot: Snapshot, runs: list[Results], criteria: Criteria) -> Case | None:
    """A description gives the workload and the present layout. The snapshot gives the sizes."""
    run, holders = snapshot.run, snapshot.plain.get(HOLDERS)
    sizes = {row.subject: snapshot.value(*key) for key, row in snapshot.plain.items()
             if row.metric == "projected_bytes"}
    if holders is None or not sizes:
        return None
    # Any layout's projection gives the heap without locations.
    name = next(iter(sizes))
    bare = sizes[name] - snapshot.value(name, "bytes_per_item") * snapshot.value(*HOLDERS)
    sources = next((name for name in run.corpora if name != snapshot.name), "")
    times = probed_of([run, *(other for other in runs if other is not run)], sources).get(
        snapshot.runtime, {})
    heap, locations = (snapshot.value(name, "retained_bytes") for name in ("heap", "locations"))
    in_locations = round(heap - bare)
    tree = max(snapshot.value("items", "tree_bytes"), in_locations)
    item = (tree - in_locations) / max(snapshot.value("items", "retained_blocks"), 1)
    timed = [name for name in reversed(WORKLOADS) if scenario_key(name) in times]
    found = replace(PRESETS["js-server"], workload=next(iter(timed), "editor"),
                    present=holders.notes.get("nearest_layout", USUAL_BASELINE))
    compiler = replace(with_options(criteria.compiler or found, criteria), name=snapshot.name,
                       runtime=snapshot.runtime, node=Item(round(item), 8), token=None,
                       heap_bytes=round(heap))
    failed = (row for row in module_sizes(run, snapshot.runtime) if not row.trusted)
    layouts = layouts_of(run, [*failed, *(snapshot.plain[name, "projected_bytes"]
                                          for name in sizes if name != "none")])
    if criteria.baseline and criteria.baseline not in layouts:
        raise InputError(f"--baseline {criteria.baseline}: the snapshot's results have no such "
                         f"layout; they have {', '.join(layouts)}")
    if compiler.present not in layouts:
        stand_in = replace(holders, subject=compiler.present)
        layouts |= layouts_of(replace(run, rows=[stand_in]), [stand_in])
    layouts[compiler.present] = as_in_snapshot(layouts[compiler.present], holders)
    whole = WholeHeap(True, sizes, heap, locations, heap - tree)
    view = View(run, snapshot.name, "", layouts, times, {snapshot.runtime: times}, whole=whole)
    return Case(view, compiler, criteria,
                present_is_nearest=not criteria.baseline and not criteria.compiler)


def refuse_other_requests(runs: list[Results], criteria: Criteria) -> None:
    """For results with nothing but whole heaps, none of which is what the options ask for."""
    held = dict.fromkeys(
        f"the {'snapshot' if row.study == 'heap' else 'retention study of'} {row.corpus} on "
        f"{row.runtime}" for run in runs for row in run.rows
        if row.study in ("heap", "retention") and row.metric == "retained_bytes")
    asked = [f"--{name} {value}" for name, value in (
        ("corpus", criteria.corpus), ("runtime", criteria.runtime), ("baseline", criteria.baseline),
        ("compiler", criteria.compiler and criteria.compiler.name)) if value]
    if held and asked:
        raise InputError(f"{' '.join(asked)}: the results have nothing for that; they have "
                         f"{', '.join(held)}")


def server_of(run: Results, criteria: Criteria) -> tuple[Compiler, bool]:
    """With whether it is assumed. The study's server is native, and keeps its tokens."""
    own = criteria.compiler or stored_compiler(run)
    usual = replace(PRESETS["native-tree"], present=USUAL_BASELINE)
    return replace(with_options(own or usual, criteria), runtime="native", workload="editor",
                   token=PRESETS["js-server"].token), own is None and not criteria.baseline


def session_cases(runs: list[Results], criteria: Criteria) -> Iterator[Case]:
    for run in runs:
        # The server is in C++, so it says nothing of a managed runtime.
        if (own := criteria.compiler or stored_compiler(run)) and own.managed:
            continue
        kept = (row for row in run.rows if row.study == "retention" and row.subject != NOT_A_LAYOUT
                and row.variant == (("policy", KEEP_ALL),) and criteria.corpus in ("", row.corpus)
                and criteria.runtime in ("", row.runtime))
        for (corpus, allocator), rows in group(kept, lambda row: (row.corpus, row.runtime)).items():
            retained = [row for row in rows if row.metric == "retained_bytes"]
            sizes = {row.subject: row.trusted.value for row in retained if row.trusted}
            compiler, assumed = server_of(run, criteria)
            if assumed and compiler.present not in sizes:
                compiler = replace(compiler, present=max(sizes, key=sizes.__getitem__, default=""))
            if compiler.present == "none" or not {"none", compiler.present} <= set(sizes):
                continue
            times = {row.subject: row for row in rows if row.metric == "session_ns" and row.trusted}
            view = View(run, corpus, allocator,
                        layouts_of(run, (row for row in retained if row.subject != "none")),
                        {scenario_key("editor"): times} if times else {}, {},
                        whole=WholeHeap(False, sizes))
            yield Case(view, replace(compiler, heap_bytes=round(sizes[compiler.present])),
                       replace(criteria, mix=None), assumed)
