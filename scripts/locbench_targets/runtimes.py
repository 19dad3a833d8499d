"""Probes beside the models, and the JavaScript layouts on V8."""

import json
import os
from pathlib import Path
from typing import Any

from .costs import cost_of
from .figures import Figures
from .page import TARGET_HEADINGS, Cells, shown, table, target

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
SIZE = ("--items", 200000, "--rounds", 12)
MODULES = ("object-tree", "four-ints", "pos-end-source", "offset-pair", "span-arrays")
# Each column's metric, and its scenario.
MODULE_TIMES = {
    "Major collection": ("gc_ns", ""),
    "Converting in order": ("convert_ordered_ns", ""),
    "Converting at random": ("convert_random_ns", ""),
    "Testing containment": ("contains_ns", ""),
    "Compile": ("total_ns", "compile"),
    "With source maps": ("total_ns", "sourcemap"),
    "Editor": ("total_ns", "editor"),
}


def rows_of(path: Path) -> list[Row]:
    return [
        row
        for row in json.loads(path.read_text(encoding="utf-8"))["measurements"]
        if "value" in row and row["corpus"] == "shapes"
    ]


def probe_section(path: Path) -> str:
    rows = rows_of(path)
    versions = {row["runtime"]: row["probe"] for row in rows if "probe" in row}
    found = {
        (row["subject"], row["metric"], row["runtime"], *row["variant"].values()): row
        for row in rows
    }

    def size(subject: str, *trap: str) -> Cells:
        cells = (found.get((subject, "bytes_per_item", runtime, *trap)) for runtime in versions)
        return (" with ".join(f"`{word}`" for word in (subject, *trap)),
                *(f"{row['value']:g} / {row['model']:g}" if row else "" for row in cells))

    def ratio(subject: str, metric: str, runtime: str) -> str:
        if (subject, metric, runtime) not in found:
            return ""
        row = found[subject, metric, runtime]
        figures = Figures(path, row["study"], row["corpus"], runtime)
        return shown(figures.ratio(subject, row["ratio"]["to"], metric))

    headings = ("Layout", *(f"`{runtime}`, {version}" for runtime, version in versions.items()))
    sizes = [size(subject) for subject in SHOWN]
    sizes += [size(subject, trap) for subject in ("pos-end-source", "object-tree")
              for trap in ("late-fields", "boxed-number")]
    errors = [100 * abs(row["value"] / row["model"] - 1) for row in rows if row.get("model")]
    worst = target(f"Largest difference between probe and model in {len(errors)} figures, %",
                   max(errors), most=1)
    records = ", ".join(f"{row['value']:g}" for row in rows
                        if (row["metric"], row["runtime"]) == ("record_bytes", "cruby"))
    collections = [(f"`{subject}`", *(ratio(subject, "gc_ns", runtime) for runtime in versions))
                   for subject in SHOWN]
    return f"""## Bytes per item

Each cell has the bytes that the probe measured, and then the bytes that the model predicts. Both
count only an item's own fields and objects, without side tables. The last rows add a mistake that
costs memory on V8: fields that are added after construction, or a number that must be boxed.
[probes.json](probes.json) has every layout.

{table(headings, sizes)}

A real `RBS::Location` of rbs 2.1 with no children, one child, and so on takes {records} bytes.

{table(TARGET_HEADINGS, [worst])}

## Garbage collection

The CPU time of a major collection, as a ratio to the time for items that have no locations.

{table(headings, collections)}
"""


def module_table(path: Path, runtime: str) -> str:
    sizes = Figures(path, "spans", "roku", runtime, implementation="javascript")

    def time(name: str, metric: str, scenario: str) -> str:
        variant = {"scenario": scenario} if scenario else {}
        figures = Figures(path, "spans", "roku", runtime, **variant)
        if name == MODULES[0]:
            return f"{figures.value(name, metric):.0f} ns"
        return shown(figures.ratio(name, MODULES[0], metric))

    return table(("Layout", "Bytes per item", *MODULE_TIMES), [
        (f"`{name}`" + " (ours)" * (name == "span-arrays"),
         f"{sizes.value(name, 'bytes_per_item'):.1f}",
         *(time(name, *work) for work in MODULE_TIMES.values())) for name in MODULES])


def add_current_runtimes(program: Path, probes: Path) -> None:
    """They need other programs on the PATH, and so a run of their own."""
    current = probes.with_name("current-runtimes.json")
    path = f"PATH={program.with_name('runtimes').absolute() / 'bin'}:{os.environ['PATH']}"
    cost_of("env", path, program, "probe", "cruby-3.2,jvm-compact", *SIZE, "-o", current)
    # Both files end with their rows, one on a line.
    rows = current.read_text(encoding="utf-8").partition('"measurements": [')[2]
    probes.write_text(probes.read_text(encoding="utf-8").removesuffix("]}\n") + "," + rows, "utf-8")


def page(program: Path, draft: Path) -> str:
    probes = draft / "probes.json"
    cost_of(program, "probe", "v8,v8-compressed,cruby,jvm,jvm-uncompressed", "--corpus", "roku",
            "--scenarios", "all", *SIZE, "-o", probes)
    add_current_runtimes(program, probes)
    return f"""# Real runtimes

`make reference` measures and writes this page. [`locbench probe`](../docs/methodology.md) builds
*items*, which are tokens and nodes, on a real runtime and measures them, to check locbench's model
of that runtime. Each ratio has its [95% confidence interval](../docs/methodology.md) in brackets.

{probe_section(probes)}
## The JavaScript layouts

These are [the modules](../docs/contract.md) of `layouts/javascript/`, with their side
tables, on the corpus `roku`. The first row has the CPU time per item or query, and the others their
ratios to it. The last three columns are whole scenarios, collections included.

In Node:

{module_table(probes, "v8")}

In Chromium:

{module_table(probes, "v8-compressed")}
"""
