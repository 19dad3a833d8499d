"""The real BrighterScript with each layout, beside what locbench predicts for it."""

import json
import subprocess
from pathlib import Path
from statistics import median
from typing import Any

from fetch_corpora import cache_folder

from .costs import cost_of
from .figures import Figures, paired_ratio
from .page import Cells, shown, table
from .snapshots import HERE, figures_in, take_snapshot

BUILD = HERE / "brighterscript/build.mjs"
PRESENT, *FLAT = LAYOUTS = ("object-tree", "four-ints", "pos-end-source")
PHASES = ("validate", "transpile")
ROUNDS = 18

# By layout, what build.mjs printed in each round.
Builds = dict[str, list[dict[str, Any]]]


def build(layout: str, folder: Path) -> dict[str, Any]:
    return dict(json.loads(subprocess.check_output(["node", BUILD, layout, folder])))


def timed_builds(folder: Path) -> Builds:
    """A round is a fresh process for each layout, in an order that rotates."""
    builds: Builds = {layout: [] for layout in LAYOUTS}
    for number in range(ROUNDS):
        first = number // 2 % len(LAYOUTS)
        order = LAYOUTS[first:] + LAYOUTS[:first]
        for layout in order[::-1] if number % 2 else order:
            builds[layout].append(build(layout, folder))
    return builds


def times(builds: Builds, layout: str, *phases: str) -> list[float]:
    return [sum(one["ms"][phase] for phase in phases) for one in builds[layout]]


def heap_table(program: Path, draft: Path, folder: Path, tape: Path) -> str:
    snapshot, found = draft / "validated.heapsnapshot", {}
    for layout in LAYOUTS:
        take_snapshot(program, snapshot, BUILD, layout, folder, "validate")
        cost_of(program, "heap", snapshot, "--corpus", tape, "--trivia", "--layouts",
                ",".join(FLAT), "-o", draft / "validated.json")
        found[layout] = figures_in(draft / "validated.json")
    snapshot.unlink()
    before = found[PRESENT]["heap", "retained_bytes"]
    rows: list[Cells] = []
    for layout, own in found.items():
        cells: Cells = ("", "", "")
        if layout != PRESENT:
            real = before - own["heap", "retained_bytes"]
            predicted = before - found[PRESENT][layout, "projected_bytes"]
            cells = (f"{real / 1e6:.1f}", f"{predicted / 1e6:.1f}",
                     f"{100 * (predicted / real - 1):+.1f}%")
        rows.append((f"`{layout}`", f"{own['heap', 'retained_bytes'] / 1e6:.1f}",
                     f"{100 * own['locations', 'heap_share']:.1f}%", *cells))
    return table(("Layout", "Real heap, MB", "Locations found in it", "Real saving, MB",
                  "Predicted by `heap`, MB", "Error"), rows)


def time_table(builds: Builds, results: Path, corpus: str) -> str:
    predicted = Figures(results, "spans", corpus, "v8", scenario="sourcemap")
    counts = json.loads(results.read_bytes())["corpora"][0]
    items = counts["tokens"] + counts["nodes"]
    rows = []
    for above, below in (*((layout, PRESENT) for layout in FLAT), (FLAT[1], FLAT[0])):
        real = [paired_ratio(times(builds, above, *phases), times(builds, below, *phases))
                for phases in (PHASES[:1], PHASES[1:], PHASES)]
        ratio = predicted.ratio(above, below, "total_ns")
        added_ms = (ratio.value - 1) * predicted.value(below, "total_ns") * items / 1e6
        rows.append((f"`{above}` over `{below}`", *map(shown, real), shown(ratio),
                     f"{1 + added_ms / median(times(builds, below, *PHASES)):.2f}"))
    usual = " and ".join(f"{median(times(builds, PRESENT, one)) / 1e3:.1f} s" for one in PHASES)
    return table(("Ratio of CPU times", "Real parse and validate", "Real transpile", "Both",
                  "Our `sourcemap` scenario", "Both, if only our scenario's time changed"),
                 rows) + f"\n\nUnpatched, the two phases take {usual}."


def open_question(builds: Builds) -> str:
    def verdict(below: str) -> str:
        ratio = paired_ratio(times(builds, FLAT[1], "transpile"), times(builds, below, "transpile"))
        words = "slower" if ratio.low > 1 else "faster" if ratio.high < 1 else "not clearly slower"
        return f"{words} than with `{below}`: {shown(ratio)} times as long"

    return f"With offsets, transpiling is {verdict(FLAT[0])}. It is {verdict(PRESENT)}."


def section(program: Path, draft: Path) -> str:
    folder = cache_folder() / "corpora/roku/files"
    tape, results = draft / "roku.tape.jsonl", draft / "predicted.json"
    cost_of(program, "export", "brighterscript", "roku", "--pinned", "-o", tape)
    cost_of(program, "run", tape, "--trivia", "--compiler", draft_description(draft), "--layouts",
            ",".join(LAYOUTS), "--rounds", 24, "-o", results)
    builds = timed_builds(folder)
    output = builds[PRESENT][0]["output"]
    assert all(one["output"] == output for own in builds.values() for one in own), builds
    return f"""## BrighterScript, patched

[A script](../scripts/locbench_targets/brighterscript/patch.mjs) changes the pinned BrighterScript
as it loads, so that its tokens and nodes have the fields of `four-ints` or of `pos-end-source`. It
then validates the corpus `roku` and transpiles it with source maps.
In all {len(LAYOUTS) * ROUNDS} builds, the {output['diagnostics']['count']} diagnostics,
the {output['code']['count']} transpiled files and their {output['maps']['count']} source maps were
the same, byte for byte.

The heap is taken after validating. The prediction is made from the unpatched heap alone.

{heap_table(program, draft, folder, tape)}

Each real time is of a fresh process, in {ROUNDS} paired rounds. Our scenario ran on a tape of the
same files, with trivia. It has none of a compiler's other work, so the last column adds the
milliseconds by which the scenario changes to the real build's time.

{time_table(builds, results, tape.name)}

**Its open question.** The proposal says to reconsider four integers if transpiling gets slower with
offsets. {open_question(builds)} The patch makes a Range on demand for the code that reads one, with
either flat layout. A port by hand would avoid some of those.
"""


def draft_description(draft: Path) -> Path:
    path = draft / "brighterscript-compiler.json"
    path.write_text(json.dumps({"compiler": 1, "runtime": "v8", "workload": "sourcemap",
                                "present": PRESENT, "node": {"bytes": 96}, "token": {"bytes": 64},
                                "trivia": True}), "utf-8")
    return path
