"""What the harness itself costs, and whether one layout disturbs another."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .figures import Figures
from .page import TARGET_HEADINGS, Cells, shown, table, target, untargeted

OTHERS = ["four-ints", "pos-end-source", "chunk-index", "children-array"]
FIVE = ",".join(["object-tree", *OTHERS])
CORPUS = "python-stdlib"


@dataclass(frozen=True)
class Cost:
    seconds: float
    # Of the largest process. A child's includes all that it shares with the parent.
    gigabytes: float


# A child's peak starts at its parent's size, so a small interpreter stands between them.
WATCH = """import os, sys, time
start = time.monotonic()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.monotonic() - start} {usage.ru_maxrss * 1024 / 1e9}")
sys.exit(status != 0)"""


def cost_of(*command: object, output: Path = Path(os.devnull), quiet: bool = False) -> Cost:
    with output.open("wb") as stream, tempfile.NamedTemporaryFile() as figures:
        if subprocess.call([sys.executable, "-ISc", WATCH, figures.name, *map(str, command)],
                           stdout=stream, stderr=stream if quiet else None) != 0:
            raise SystemExit(f"failed: {' '.join(map(str, command))}")
        return Cost(*map(float, figures.read().split()))


def whole_runs(build: Path) -> Iterator[Cells]:
    make = ("make", f"BUILD={build}")
    everything = cost_of(*make, "bench-all")
    yield target("Minutes for `make bench-all`", everything.seconds / 60, most=20)
    Path("layouts/spans/succinct.hpp").touch()
    yield target("Seconds for `make` after touching `succinct.hpp`", cost_of(*make).seconds,
                 most=30)


def scaling(build: Path, draft: Path) -> Iterator[Cells]:
    path = draft / "scaling.json"

    def run(files: int) -> tuple[Cost, int]:
        cost = cost_of(build / "locbench", "run", f"vox-generated-x{files}", "--layouts", FIVE,
                       "--meters", "heap", "-o", path)
        (corpus,) = json.loads(path.read_text(encoding="utf-8"))["corpora"]
        return cost, corpus["tokens"] + corpus["nodes"]

    (small, few), (large, many) = run(3), run(31)
    yield target(f"Seconds for `--meters heap` with five layouts, on a corpus of {many:,} items",
                 large.seconds, most=30)
    yield target("GB of memory for that run", large.gigabytes, most=2)
    yield untargeted("Items in that run / in a run on a smaller corpus", many / few)
    yield target("Time for that run / for the smaller run", large.seconds / small.seconds, most=12)
    yield target("Memory for that run / for the smaller run", large.gigabytes / small.gigabytes,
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
            base = without.rows[layout, metric].ratio_to
            if base == layout:
                continue
            before, after = (run.ratio(layout, base, metric) for run in (without, joined))
            moved = "indistinguishable" if before.overlaps(after) else "moved"
            yield f"`{metric}`", f"`{layout}` / `{base}`", shown(before), shown(after), moved


def page(program: Path, draft: Path) -> str:
    build = program.parent
    costs = table(TARGET_HEADINGS, [*whole_runs(build), *scaling(build, draft)])
    headings = ("Metric", "Ratio", "Without `object-tree`", "With `object-tree`", "Verdict")
    return f"""# What the harness costs

`make reference PARTS=harness` measures and writes this page. Each figure is from one run. Times are
wall time, after the project is built. Memory is the peak resident memory of the largest process.

{costs}

## Does one layout disturb the times of another?

Adding a layout to a run should not change the ratios between the others. These ratios of times are
from two runs on `{CORPUS}`, one without `object-tree` and one with it. A ratio has `moved` if
its two intervals don't overlap.

Lexing and parsing are compared with `none`, the baseline that stores no locations. `none` answers
no query, so queries are compared with `{OTHERS[0]}`. `free_ns` is left out: `none` frees almost
nothing, so a ratio to it would be noise.

{table(headings, isolation(build, draft))}
"""


def from_a_fresh_clone(command: str) -> float:
    with tempfile.TemporaryDirectory() as clone:
        cost_of("git", "clone", "--quiet", ".", clone)
        return cost_of("env", "-u", "MAKEFLAGS", "-C", clone, *command.split(),
                       output=Path("/dev/stderr")).seconds / 60


def fresh_page(*_: Path) -> str:
    rows = (target(f"Minutes for `{command}`", from_a_fresh_clone(command), most=most)
            for command, most in (("make bench", 4.5), ("make test", 8), (".ci/run", 25)))
    return f"""# From a fresh clone

`make reference PARTS=harness` measures and writes this page. Each command runs once, in a clone of
its own, on {os.cpu_count()} cores. The system's packages are installed, and the downloads are
cached.

{table(TARGET_HEADINGS, rows)}
"""
