"""The real BrighterScript with each layout, beside what locbench predicts for it."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from fetch_corpora import cache_folder

from .costs import cost_of
from .figures import Figures, paired_ratio
from .page import shown, table
from .prediction import OF_LOCATIONS, Prediction
from .snapshots import HERE, data_bytes, figures_in, take_snapshot

BUILD = HERE / "brighterscript/build.mjs"
SOURCES = cache_folder() / "corpora/roku/files"
PRESENT, *FLAT = LAYOUTS = ("object-tree", "four-ints", "pos-end-source")
PHASES = ("validate", "transpile")
ROUNDS = 12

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


def export_tape(program: Path, draft: Path) -> Path:
    tape = draft / "roku.tape.jsonl"
    cost_of(program, "export", "brighterscript", "roku", "--pinned", "-o", tape)
    return tape


def predictions(program: Path, draft: Path) -> Iterator[Prediction]:
    """The heap is taken after validating."""
    snapshot, tape = draft / "validated.heapsnapshot", export_tape(program, draft)
    results = {layout: draft / f"validated-{layout}.json" for layout in LAYOUTS}
    for layout, path in results.items():
        take_snapshot(program, snapshot, BUILD, layout, SOURCES, "validate")
        cost_of(program, "heap", snapshot, "--corpus", tape, "--trivia", "--layouts",
                ",".join(FLAT), "-o", path)
    snapshot.unlink()
    before = figures_in(results[PRESENT])
    for layout in FLAT:
        yield Prediction("brighterscript", "That layout on tokens and nodes", layout,
                         before["heap", "retained_bytes"] - before[layout, "projected_bytes"],
                         data_bytes(results[PRESENT]) - data_bytes(results[layout]), OF_LOCATIONS)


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
    tape, results = export_tape(program, draft), draft / "predicted.json"
    cost_of(program, "run", tape, "--trivia", "--compiler", draft_description(draft), "--layouts",
            ",".join(LAYOUTS), "--rounds", 24, "-o", results)
    builds = timed_builds(SOURCES)
    output = builds[PRESENT][0]["output"]
    assert all(one["output"] == output for own in builds.values() for one in own), builds
    return f"""## BrighterScript, patched

[A script](../scripts/locbench_targets/brighterscript/patch.mjs) changes the pinned BrighterScript
as it loads, so that its tokens and nodes have the fields of `four-ints` or of `pos-end-source`. It
then validates the corpus `roku` and transpiles it with source maps.
In all {len(LAYOUTS) * ROUNDS} builds, the {output['diagnostics']['count']} diagnostics,
the {output['code']['count']} transpiled files and their {output['maps']['count']} source maps were
the same, byte for byte.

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
