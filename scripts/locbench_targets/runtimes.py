"""Probes beside the models, and the heap of the real BrighterScript parser."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fetch_corpora import cache_folder

from .costs import cost_of
from .figures import Interval, exactly
from .page import TARGET_HEADINGS, Cells, beside, table, target

Row = dict[str, Any]
SHOWN = (
    "object-tree",
    "four-ints",
    "pos-end-source",
    "pos-end-uri-lines",
    "closure-getter",
    "children-list",
    "chunk-index",
)
CONVERSIONS = {
    "convert_ordered_ns": "In order",
    "convert_random_ns": "At random",
    "contains_ns": "Containment",
}
# Enough copies of the corpus for a snapshot of over 500 MB.
LARGE_COPIES = 7


def rows_of(path: Path) -> list[Row]:
    return [
        row
        for row in json.loads(path.read_text(encoding="utf-8"))["measurements"]
        if "value" in row
    ]


def ratio_of(row: Row) -> str:
    return str(Interval(*(row["ratio"][key] for key in ("value", "low", "high"))))


def probe_section(path: Path) -> str:
    rows = rows_of(path)
    versions = {row["runtime"]: row["probe"] for row in rows if "probe" in row}
    found = {
        (row["subject"], row["metric"], row["runtime"], *row["variant"].values()): row
        for row in rows
    }

    def line(subject: str, metric: str, *trap: str) -> Cells:
        cells = (found.get((subject, metric, runtime, *trap)) for runtime in versions)
        return (
            " with ".join(f"`{word}`" for word in (subject, *trap)),
            *(
                ""
                if row is None
                else ratio_of(row)
                if "ratio" in row
                else f"{row['value']:g} / {row['model']:g}"
                for row in cells
            ),
        )

    headings = ("", *(f"`{runtime}`, {version}" for runtime, version in versions.items()))
    sizes = [line(subject, "bytes_per_item") for subject in SHOWN]
    sizes += [
        line(subject, "bytes_per_item", trap)
        for subject in ("pos-end-source", "object-tree")
        for trap in ("late-fields", "boxed-number")
    ]
    errors = [100 * abs(row["value"] / row["model"] - 1) for row in rows if row.get("model")]
    worst = target(
        f"Probe against model, the worst of {len(errors)} figures, %", exactly(max(errors)), most=1
    )
    records = ", ".join(f"{row['value']:g}" for row in rows if row["metric"] == "record_bytes")
    conversions = [
        (
            f"`{subject}` on `{runtime}`",
            *(
                f"{row['value']:.1f} ns, {ratio_of(row)}"
                for row in (found[subject, metric, runtime] for metric in CONVERSIONS)
            ),
        )
        for runtime in ("v8", "v8-compressed")
        for subject in SHOWN[:3]
    ]
    return f"""## Bytes per item: probe / model

Shapes alone, without side tables. [probes.json](probes.json) has every layout.

{table(headings, sizes)}

A real `RBS::Location` with no children, one, and so on takes {records} bytes.

{table(TARGET_HEADINGS, [worst])}

## CPU time of a major collection, over that with no locations

{table(headings, (line(subject, "gc_ns") for subject in SHOWN))}

## Conversions on V8

Per token of `roku`, and over `object-tree`'s time in the same rounds.

{table(("", *CONVERSIONS.values()), conversions)}
"""


def take_snapshot(path: Path, copies: int) -> int:
    """Gives the bytes that were live before the parse."""
    return int(
        subprocess.check_output(
            [
                "node",
                "--expose-gc",
                "--max-old-space-size=8192",
                Path(__file__).with_name("brighterscript_heap.mjs"),
                cache_folder() / "corpora/roku/files",
                str(copies),
                path,
            ]
        )
    )


def heap_figures(path: Path) -> dict[tuple[str, str], float]:
    return {
        (row["subject"], row["metric"]): row["value"] for row in rows_of(path) if not row["variant"]
    }


def heap_rows(program: Path, draft: Path) -> Iterator[Cells]:
    snapshot, results = draft / "brighterscript.heapsnapshot", draft / "heap.json"
    for copies in (1, LARGE_COPIES):
        before = take_snapshot(snapshot, copies)
        cost = cost_of(program, "heap", snapshot, "--corpus", "roku", "-o", results)
        found = heap_figures(results)
        heap, locations = found["heap", "retained_bytes"], found["locations", "retained_bytes"]
        yield beside(f"**`roku` × {copies}**: the heap, MB", exactly(heap / 1e6))
        yield beside("Locations, % of it", exactly(100 * locations / heap))
        yield beside("The same, of what parsing added", exactly(100 * locations / (heap - before)))
        yield beside(
            "Bytes for each holder, without its pointer",
            exactly(locations / found["locations", "holders"]),
        )
        for layout in ("four-ints", "pos-end-source", "succinct"):
            yield beside(
                f"The heap under `{layout}`, modelled, %",
                exactly(100 * found[layout, "projected_bytes"] / heap),
            )
    yield target(
        f"`locbench heap` on that snapshot of {snapshot.stat().st_size / 1e6:.0f} MB: seconds",
        exactly(cost.seconds),
        most=60,
    )
    yield target("The same: GB", exactly(cost.gigabytes), most=4)
    snapshot.unlink()


def page(program: Path, draft: Path) -> str:
    cost_of(program, "probe", "all", "--corpus", "roku", "-o", draft / "probes.json")
    return f"""# Real runtimes

`make reference` measures and writes this page, with [`probe`](../docs/runtimes.md) and
[`heap`](../docs/heap.md). A ratio has its 95% interval.

{probe_section(draft / "probes.json")}
## The heap of the real BrighterScript parser

The tokens and trees that brighterscript's `Parser` makes of `roku`, on Node. Its own code is in the
heap too.

{table(TARGET_HEADINGS, heap_rows(program, draft))}
"""
