"""How often the gate cries wolf, and what it catches.

python3 -m locbench_targets.calibration BUILD
"""

import hashlib
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .figures import exactly
from .page import TARGET_HEADINGS, Cells, beside, table, target

CORPUS, SUBJECT, ORIGINAL = "vox-generated", "candidate", "pos-end-source"
RUNS, PLANTED_RUNS, ROUNDS = 40, 10, 40
COUNTED = "convert_random_instructions"
# All that the candidate stretches. Freeing it is a few calls, which no clock resolves.
TIMED = ("lex_ns", "parse_ns", "convert_ordered_ns", "convert_random_ns", "convert_chained_ns",
         "resolve_ns", "contains_ns", "hover_ns")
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


def rows_of(path: Path, subject: str = SUBJECT) -> dict[str, dict[str, Any]]:
    rows = json.loads(path.read_text(encoding="utf-8"))["measurements"]
    return {row["metric"]: row for row in rows
            if (row["subject"], row["variant"], row["runtime"]) == (subject, {}, "glibc")}


def across(old: Path, new: Path, metric: str) -> float:
    before, after = (rows_of(path)[metric]["reference"]["value"] for path in (old, new))
    return float(after / before)


def within(path: Path, metric: str) -> float:
    own, other = (rows_of(path, subject)[metric]["samples"] for subject in (SUBJECT, ORIGINAL))
    return float(statistics.median(first / second for first, second in zip(own, other)))


def percent_off(ratios: list[float]) -> float:
    return 100 * abs(statistics.median(ratios) - 1)


def false_alarms(gate: Gate, exact: list[Path], timed: list[Path]) -> Iterator[Cells]:
    pairs = list(zip(timed, timed[1:]))
    alarms = sum(bool(gate.worse(*pair)) for pair in zip(exact, exact[1:]))
    yield target(f"`compare`, bytes and instructions: false alarms in {RUNS}", exactly(alarms),
                 most=0)
    yield beside("Runs whose file differs from the first in any byte",
                 sum(path.read_bytes() != exact[0].read_bytes() for path in exact))
    yield target(f"`compare`, times and resident memory: false alarms in {RUNS}",
                 exactly(sum(bool(gate.worse(*pair)) for pair in pairs)), most=RUNS / 40)
    yield target("Its median ratio's distance from 1 in the worst metric, %", exactly(max(
        percent_off([across(*pair, metric) for pair in pairs]) for metric in TIMED)), most=2)
    yield target(f"`check`, times: false alarms in {RUNS}",
                 exactly(sum(bool(gate.broken_rules(path)) for path in timed[1:])), most=RUNS / 40)
    yield target("Its median ratio's distance from 1 in the worst metric, %", exactly(max(
        percent_off([within(path, metric) for path in timed[1:]]) for metric in TIMED)), most=2)


def exact_catches(gate: Gate, exact: list[Path]) -> Iterator[Cells]:
    one_percent = rows_of(exact[0])[COUNTED]["value"] / 100
    for words, metric, plant in (
            ("One more byte per item", "retained_bytes", {"bytes": 1}),
            ("One more allocation per file", "allocations", {"allocations": 1}),
            ("1% more instructions in one phase", COUNTED, {"instructions": one_percent})):
        planted = [gate.run(f"{metric}-{number}", "heap,instructions", **plant)
                   for number in range(PLANTED_RUNS)]
        caught = sum((SUBJECT, metric) in gate.worse(*pair) for pair in zip(exact, planted))
        yield target(f"{words}: caught in {PLANTED_RUNS}", exactly(caught), least=PLANTED_RUNS)


def time_catches(gate: Gate, timed: list[Path],
                 slower: list[Path]) -> tuple[list[Cells], list[Cells]]:
    """The targets, and the same by metric."""
    compared = [{metric for subject, metric in gate.worse(old, new) if subject == SUBJECT}
                for old, new in zip(timed[::RUNS // PLANTED_RUNS], slower)]
    checked = [gate.broken_rules(path) for path in slower]
    targets = []
    for command, caught in (("compare", compared), ("check", checked)):
        targets += [
            target(f"10% more time in every loop, `{command}`: caught in {PLANTED_RUNS}",
                   exactly(sum(map(bool, caught))), least=0.9 * PLANTED_RUNS),
            target(f"The same for each metric alone: caught in {PLANTED_RUNS}, on average",
                   exactly(sum(len(metrics & set(TIMED)) for metrics in caught) / len(TIMED)),
                   least=0.9 * PLANTED_RUNS)]
    return targets, [
        (f"`{metric}`",
         *(str(sum(metric in one for one in caught)) for caught in (compared, checked)),
         f"{statistics.median(within(path, metric) for path in slower):.3f}") for metric in TIMED]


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
        rows = [*false_alarms(gate, exact, timed), *exact_catches(gate, exact), *targets]
    headings = ("Metric", f"`compare`, in {PLANTED_RUNS}", f"`check`, in {PLANTED_RUNS}",
                "Ratio measured")
    return f"""# Calibration of the gate

`make calibrate` measures and writes this page. `{ORIGINAL}` runs against itself on `{CORPUS}`, with
`--rounds {ROUNDS}`, while the other core copies and hashes memory. `compare` holds each run against
the one before, at its default thresholds. `check` holds two copies in one run to at most
{RULE_BOUND} times each other, with a rule for each time. Any failure in a run is one false alarm.

{table(TARGET_HEADINGS, rows)}

## 10% more time, by metric

{table(headings, by_metric)}
"""


if __name__ == "__main__":
    text = page(Path(sys.argv[1]))
    Path(sys.argv[1], "calibration.md").write_text(text, encoding="utf-8")
    print(text)
