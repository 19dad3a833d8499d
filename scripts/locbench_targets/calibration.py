"""The gate's false alarms, the regressions that it catches, and the coverage of its intervals.

python3 -m locbench_targets.calibration BUILD
"""

import hashlib
import json
import math
import multiprocessing
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from locbench_report.intervals import Interval

from .figures import Figures
from .page import TARGET_HEADINGS, Cells, table, target, untargeted

CORPUS, SUBJECT, ORIGINAL = "vox-generated", "candidate", "pos-end-source"
RUNS, PLANTED_RUNS, ROUNDS = 40, 10, 40
COUNTED = "convert_random_instructions"
# The phases that LOCBENCH_MORE_TIME slows down. Freeing is too short for any clock.
COMPARED = ("lex_ns", "parse_ns")
TIMED = (*COMPARED, "convert_ordered_ns", "convert_random_ns", "convert_chained_ns", "resolve_ns",
         "contains_ns", "hover_ns")
RULE_BOUND = 1.05


def churn() -> None:
    """Keeps a core, the outer cache and the memory bus busy."""
    block = bytes(range(256)) * (1 << 16)
    while True:
        hashlib.md5(bytearray(block)).digest()


@contextmanager
def other_core_busy() -> Iterator[None]:
    own, *others = sorted(os.sched_getaffinity(0))
    load = multiprocessing.Process(target=churn, daemon=True)
    load.start()
    os.sched_setaffinity(load.pid or 0, others[:1] or [own])
    os.sched_setaffinity(0, [own])
    try:
        yield
    finally:
        load.kill()


@dataclass(frozen=True)
class Gate:
    program: Path
    folder: Path

    def run(self, name: str, meters: str, **plants: float) -> Path:
        print(f"calibrate: {name}", file=sys.stderr)
        path = self.folder / f"{name}.json"
        layouts = f"{ORIGINAL},{SUBJECT}" if "time" in meters else SUBJECT
        planted = {f"LOCBENCH_MORE_{what.upper()}": str(amount) for what, amount in plants.items()}
        options = ["--layouts", layouts, "--meters", meters, "--rounds", str(ROUNDS)]
        done = subprocess.run([self.program, "run", CORPUS, *options, "-o", path],
                              env=os.environ | planted, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return path

    def lines(self, label: str, *arguments: str | Path) -> list[list[str]]:
        done = subprocess.run([self.program, *arguments], capture_output=True, text=True,
                              check=False)
        lines = [line.split() for line in done.stdout.splitlines() if line.startswith(label)]
        if done.returncode != (3 if lines else 0):
            raise SystemExit(done.stdout + done.stderr)
        return lines

    def worse(self, old: Path, new: Path) -> set[tuple[str, str]]:
        """The subjects and metrics for which `compare` fails."""
        return {(words[1], words[2]) for words in self.lines("WORSE", "compare", old, new)}

    def broken_rules(self, results: Path) -> set[str]:
        rules = self.folder / "rules.json"
        rules.write_text(json.dumps({"schema": 1, "rules": [
            {"name": metric, "subject": SUBJECT, "metric": metric, "relative_to": ORIGINAL,
             "max": RULE_BOUND} for metric in TIMED]}), encoding="utf-8")
        return {words[1].rstrip(":") for words in self.lines("FAIL", "check", rules, results)}


def within(path: Path, metric: str) -> Interval:
    return Figures(path, "spans", CORPUS).ratio(SUBJECT, ORIGINAL, metric)


def false_alarms(gate: Gate, exact: list[Path], timed: list[Path]) -> Iterator[Cells]:
    alarms = sum(bool(gate.worse(*pair)) for pair in zip(exact, exact[1:]))
    yield target(f"False alarms of `compare` on bytes and instructions, in {RUNS} runs", alarms,
                 most=0)
    yield untargeted("Of those runs, the results files that differ from the first in any byte",
                     sum(path.read_bytes() != exact[0].read_bytes() for path in exact))
    yield target(f"False alarms of `compare` on times and resident memory, in {RUNS} runs",
                 sum(bool(gate.worse(*pair)) for pair in zip(timed, timed[1:])), most=RUNS / 40)
    yield target(f"False alarms of `check` on times, in {RUNS} runs",
                 sum(bool(gate.broken_rules(path)) for path in timed[1:]), most=RUNS / 40)
    medians = (statistics.median(within(path, metric).value for path in timed[1:])
               for metric in TIMED)
    yield target("Distance from 1 of the median ratio that `check` sees, in the worst metric, %",
                 100 * max(abs(median - 1) for median in medians), most=2)


def coverage(timed: list[Path]) -> Iterator[Cells]:
    """The two subjects are the same code, so the true ratio is 1."""
    runs = [Figures(path, "spans", CORPUS) for path in timed]
    ratios = [run.ratio(SUBJECT, ORIGINAL, metric) for run in runs for metric in TIMED]
    yield target(f"Confidence intervals that include the true ratio of 1, % of {len(ratios)}",
                 100 * sum(one.holds(1) for one in ratios) / len(ratios), least=95)
    yield untargeted("Median half-width of the confidence intervals, %",
                     50 * statistics.median(math.log(one.high / one.low) for one in ratios))


def exact_catches(gate: Gate, counted: Path) -> Iterator[Cells]:
    one_percent = Figures(counted, "spans", CORPUS).value(SUBJECT, COUNTED) / 100
    before = {"heap": gate.run("heap", "heap"), "heap,instructions": counted}
    for words, metric, meters, plant in (
            ("one more byte per item", "retained_bytes", "heap", {"bytes": 1.0}),
            ("one more allocation per file", "allocations", "heap", {"allocations": 1.0}),
            ("1% more instructions in one phase", COUNTED, "heap,instructions",
             {"instructions": one_percent})):
        planted = [gate.run(f"{metric}-{number}", meters, **plant)
                   for number in range(PLANTED_RUNS)]
        caught = sum((SUBJECT, metric) in gate.worse(before[meters], path) for path in planted)
        yield target(f"Runs in which `compare` catches {words}, of {PLANTED_RUNS}", caught,
                     least=PLANTED_RUNS)


def time_catches(gate: Gate, timed: list[Path],
                 slower: list[Path]) -> tuple[list[Cells], list[Cells]]:
    """The targets, and the same by metric."""
    compared = [{metric for subject, metric in gate.worse(old, new) if subject == SUBJECT}
                for old, new in zip(timed[::RUNS // PLANTED_RUNS], slower)]
    checked = [gate.broken_rules(path) for path in slower]
    targets = [target(f"Runs in which `{command}` catches 10% more time in every loop, of "
                      f"{PLANTED_RUNS}", sum(map(bool, caught)), least=0.9 * PLANTED_RUNS)
               for command, caught in (("compare", compared), ("check", checked))]
    targets.append(target("The same when only one metric is judged, averaged over the metrics",
                          sum(map(len, checked)) / len(TIMED), least=0.9 * PLANTED_RUNS))
    return targets, [
        (f"`{metric}`",
         str(sum(metric in one for one in compared)) if metric in COMPARED else "not judged",
         str(sum(metric in one for one in checked)),
         f"{statistics.median(within(path, metric).value for path in slower):.3f}")
        for metric in TIMED]


def page(build: Path) -> str:
    gate = Gate(build / "locbench-calibration", build / "calibration")
    gate.folder.mkdir(exist_ok=True)
    with other_core_busy():
        exact = [gate.run(f"exact-{number}", "heap,instructions") for number in range(RUNS + 1)]
        timed, slower = [], []
        for number in range(RUNS + 1):
            timed.append(gate.run(f"time-{number}", "time"))
            if number % (RUNS // PLANTED_RUNS) == 0 and number < RUNS:
                slower.append(gate.run(f"slower-{number}", "time", time=0.1))
        targets, by_metric = time_catches(gate, timed, slower)
        rows = [*false_alarms(gate, exact, timed), *exact_catches(gate, exact[0]), *targets,
                *coverage(timed)]
    headings = ("Metric", "Caught by `compare`", "Caught by `check`", "Median ratio measured")
    return f"""# Calibration of the gate

`make calibrate` measures and writes this page. It shows how often the [CI gate](../docs/ci.md)
fails when nothing has changed, which is a *false alarm*, and how often it catches a regression that
was planted on purpose.

Each timed run measures two copies of the layout `{ORIGINAL}` on the corpus `{CORPUS}`,
with `--rounds {ROUNDS}`. During all runs, the other core copies and hashes memory.

- `compare` compares each run with the one before, at its default thresholds. It gives no verdict
  on a query's time: gate a query on its instructions, or with `check`.
- `check` has one rule for each timed metric: within a run, one copy may take at most {RULE_BOUND}
  times as long as the other.

A run with any number of failures counts as one false alarm.

{table(TARGET_HEADINGS, rows)}

## A planted slowdown of 10%, by metric

The counts are of {PLANTED_RUNS} runs. The true ratio is 1.1.

{table(headings, by_metric)}
"""


if __name__ == "__main__":
    text = page(Path(sys.argv[1]))
    Path(sys.argv[1], "calibration.md").write_text(text, encoding="utf-8")
    print(text)
