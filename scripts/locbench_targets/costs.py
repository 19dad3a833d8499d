"""What the harness itself costs, and whether one contender disturbs another."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .figures import Figures, exactly
from .page import TARGET_HEADINGS, Cells, beside, table, target

OTHERS = ["four-ints", "pos-end-source", "chunk-index", "children-array"]
FIVE = ",".join(["object-tree", *OTHERS])
CORPUS = "python-stdlib"


@dataclass(frozen=True)
class Cost:
    seconds: float
    # Of the largest process. A child's includes all that it shares with the parent.
    gigabytes: float


def cost_of(*command: object, output: Path = Path(os.devnull)) -> Cost:
    start = time.monotonic()
    with output.open("wb") as stream:
        process = subprocess.Popen(list(map(str, command)), stdout=stream)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.monotonic() - start, usage.ru_maxrss * 1024 / 1e9)


def whole_runs(build: Path, draft: Path) -> Iterator[Cells]:
    make = ("make", f"BUILD={build}")
    yield target("`make bench`, seconds", exactly(cost_of(*make, "bench").seconds), most=180)
    everything = cost_of(*make, "bench-all", output=draft / "field.txt")
    yield target("`make bench-all`, minutes", exactly(everything.seconds / 60), most=20)
    Path("layouts/spans/succinct.hpp").touch()
    yield target("`make` after touching `succinct.hpp`, seconds", exactly(cost_of(*make).seconds),
                 most=30)


def scaling(build: Path, draft: Path) -> Iterator[Cells]:
    path = draft / "scaling.json"

    def run(files: int) -> tuple[Cost, int]:
        cost = cost_of(build / "locbench", "run", f"vox-generated-x{files}", "--layouts", FIVE,
                       "--meters", "heap", "-o", path)
        (corpus,) = json.loads(path.read_text(encoding="utf-8"))["corpora"]
        return cost, corpus["tokens"] + corpus["nodes"]

    (small, few), (large, many) = run(3), run(31)
    yield target(f"`--meters heap`, five layouts, {many:,} items: seconds", exactly(large.seconds),
                 most=30)
    yield target("The same: GB", exactly(large.gigabytes), most=2)
    yield beside("Its items over those of a smaller corpus", exactly(many / few))
    yield target("Its time over that corpus's", exactly(large.seconds / small.seconds), most=12)
    yield target("Its memory over that corpus's", exactly(large.gigabytes / small.gigabytes),
                 most=12)


def isolation(build: Path, draft: Path) -> Iterator[Cells]:
    def run(layouts: str) -> Figures:
        path = draft / "isolation.json"
        cost_of(build / "locbench", "run", CORPUS, "--layouts", layouts, "--meters", "time",
                "-o", path)
        return Figures(path, "spans", CORPUS)

    without, joined = run(",".join(OTHERS)), run(FIVE)
    for metric in ("lex_ns", "parse_ns", "convert_ordered_ns", "convert_random_ns", "hover_ns"):
        for layout in OTHERS:
            base = without.rows[layout, metric]["ratio"]["to"]
            if base == layout:
                continue
            before, after = (run.ratio(layout, base, metric) for run in (without, joined))
            moved = "indistinguishable" if before.overlaps(after) else "moved"
            yield f"`{metric}`", f"`{layout}` to `{base}`", str(before), str(after), moved


def section(build: Path, draft: Path) -> str:
    costs = table(TARGET_HEADINGS, [*whole_runs(build, draft), *scaling(build, draft)])
    ratios = table(("Metric", "Ratio", "Without", "With", ""), isolation(build, draft))
    return f"""## The harness

Wall time after the build, and the peak resident memory of the largest process, from one run each.

{costs}

### One contender doesn't disturb another

Ratios on `{CORPUS}`, in a run without `object-tree` and in one with it. `none` answers no query.
It frees next to nothing, so a ratio of `free_ns` to it would be noise.

{ratios}
"""
