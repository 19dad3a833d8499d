"""Measures the reference run, and only then replaces it. Run nothing else meanwhile.

python3 -m locbench_targets BUILD REPORTS [PART...], from the root of the checkout
"""

import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

from . import (claims, costs, heap_readers, javascript, jvm, large_inputs, line_table, native, ours,
               parsers, predictions, retention, runtimes, standalone)
from .page import TARGET_HEADINGS, table, target, untargeted
from .reference import RESULTS, draw, keep

Part = Callable[[Path, Path], object]
PINNED = ["roku", "rxjs", "typescript-js", "typescript-dts", "jquery-min", "pinyin-pro"]
ALL_METERS = ["rxjs", "--meters", "heap,resident,heaptrack,instructions", "--allocators", "all",
              "--classes"]


def printed(path: Path) -> str:
    """The tables that a run printed, under a heading for each corpus."""
    text = path.read_text(encoding="utf-8").partition("\nResults: ")[0]
    parts = (part.partition("\n") for part in text.split("\n== ")[1:])
    return "".join(
        f"\n## {title}\n\n```text\n{tables.strip()}\n```\n" for title, _, tables in parts
    )


def pinned(build: Path, draft: Path) -> None:
    costs.cost_of(build / "locbench", "run", *PINNED, "--studies", "spans,children,indexes",
                  "--one-encoding", "--scenarios", "all", "--runtimes", "all",
                  "--probes", draft / "probes.json", "-o", draft / "results.json")


def targets(build: Path, draft: Path) -> None:
    for name, arguments in ours.RUNS.items():
        costs.cost_of(build / "locbench-peers", "run", *arguments, "-o", draft / f"{name}.json")
    (draft / "targets.md").write_text(f"""# Targets

`make reference` measures and writes this page, on the machine that [the report](report.md) names.
It compares locbench's own designs with the targets set for them. A target is `met` or `missed` only
if the figure's whole interval lies on one side of it. Otherwise the figure and the target are
`indistinguishable`.

{ours.section(draft)}""", encoding="utf-8")


def all_layouts(program: Path, draft: Path) -> str:
    output = draft / "all-layouts.txt"
    command = ("bench-all", "CORPUS=rxjs", "ARGS=--quick")
    costs.cost_of("make", f"BUILD={program.parent}", *command, output=output)
    return f"# All layouts\n\nWhat `make {' '.join(command)}` prints.\n{printed(output)}"


def cross_checks(program: Path, draft: Path) -> str:
    output = draft / "cross-checks.txt"
    costs.cost_of(program, "run", *ALL_METERS, "--traces", draft, output=output)
    return ("# Cross-checks and instruction counts\n\n"
            f"What `locbench run {' '.join(ALL_METERS)}` prints.\n{printed(output)}")


def calibration(build: Path, draft: Path) -> None:
    costs.cost_of("make", f"BUILD={build}", "calibrate")
    for name in ("calibration.md", "stability.md"):
        shutil.copy(build / name, draft)


def writing(name: str, page: Callable[[Path, Path], str]) -> Part:
    return lambda build, draft: (draft / name).write_text(page(build / "locbench", draft), "utf-8")


PARTS: dict[str, Part] = {
    "runtimes": writing("runtimes.md", runtimes.page),
    "predictions": writing("predictions.md", predictions.page),
    "native": writing("native.md", native.page),
    "javascript": writing("javascript.md", javascript.page),
    "jvm": writing("jvm.md", jvm.page),
    "heap-readers": writing("heap-readers.md", heap_readers.page),
    "parsers": writing("parsers.md", parsers.page),
    "pinned": pinned,
    "retention": writing("retention-and-types.md", retention.page),
    "claims": lambda build, draft: claims.measure(build / "locbench", draft),
    "targets": targets,
    "all-layouts": writing("all-layouts.md", all_layouts),
    "standalone": writing("standalone.md", standalone.page),
    "line-table": writing("line-table.md", line_table.page),
    "cross-checks": writing("cross-checks.md", cross_checks),
}
# These measure locbench's own commands and gate, and no layout or heap. They take over an hour.
HARNESS: dict[str, Part] = {
    "harness-costs": writing("harness-costs.md", costs.page),
    "large-inputs": writing("large-inputs.md", large_inputs.page),
    "calibration": calibration,
    "fresh-clone": writing("fresh-clone.md", costs.fresh_page),
}


def minutes_page(minutes: dict[str, float]) -> str:
    rows = [target("The whole run", sum(minutes.values()), most=45),
            *(untargeted(f"`{name}`", own) for name, own in minutes.items())]
    return f"""# The reference run

A whole `make reference` writes this page: how many minutes of wall time each of its parts took, on
{os.cpu_count()} cores. It leaves out building locbench, and the parsers that are built already.

{table(TARGET_HEADINGS, rows)}
"""


def main(build: Path, reports: Path, wanted: list[str]) -> None:
    names = [*PARTS, *HARNESS]
    if unknown := set(wanted) - {*names, "harness", "report"}:
        raise SystemExit(f"unknown part {unknown.pop()}; use report, harness, {', '.join(names)}")
    chosen = {*(wanted or PARTS), *(HARNESS if "harness" in wanted else ())}
    draft = build / "reference"
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(reports, draft)
    minutes = {}
    for name, part in (PARTS | HARNESS).items():
        if name in chosen:
            start = time.monotonic()
            part(build, draft)
            minutes[name] = (time.monotonic() - start) / 60
            print(f"reference: {name} took {minutes[name]:.1f} minutes", flush=True)
    start = time.monotonic()
    page = draw(build, draft)
    if not wanted:
        minutes["report"] = (time.monotonic() - start) / 60
        (draft / "reference-run.md").write_text(minutes_page(minutes), encoding="utf-8")
    for path in *draft.glob("*.md"), *(draft / f"{name}.json" for name in RESULTS):
        shutil.copy(path, reports)
    keep(page, reports)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
