"""Measures the reference run, and only then replaces it. Run nothing else meanwhile.

python3 -m locbench_targets BUILD REPORTS [PART...], from the root of the checkout
"""

import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

from . import (claims, costs, heap_readers, javascript, jvm, large_inputs, line_table, native, ours,
               parsers, predictions, retention, runtimes, standalone)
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
    peers = draft / "peers.json"
    costs.cost_of(build / "locbench-peers", "run", *ours.ARGUMENTS, "-o", peers)
    (draft / "targets.md").write_text(f"""# Targets

`make reference` measures and writes this page, on the machine that [the report](report.md) names.
It compares locbench's own designs, and the cost of running locbench, with the targets set for them.
A target is `met` or `missed` only if the figure's whole interval lies on one side of it. Otherwise
the figure and the target are `indistinguishable`.

{ours.section(peers)}
{costs.section(build, draft)}""", encoding="utf-8")
    (draft / "all-layouts.md").write_text(
        "# All layouts\n\nWhat `make bench-all` prints, on the default corpora.\n"
        + printed(draft / "all-layouts.txt"), encoding="utf-8")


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
    "standalone": writing("standalone.md", standalone.page),
    "line-table": writing("line-table.md", line_table.page),
    "large-inputs": writing("large-inputs.md", large_inputs.page),
    "cross-checks": writing("cross-checks.md", cross_checks),
    "calibration": calibration,
    "fresh-clone": writing("fresh-clone.md", costs.fresh_page),
}


def main(build: Path, reports: Path, wanted: list[str]) -> None:
    if unknown := set(wanted) - {*PARTS, "report"}:
        raise SystemExit(f"unknown part {unknown.pop()}; use report, {', '.join(PARTS)}")
    draft = build / "reference"
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(reports, draft)
    for name, part in PARTS.items():
        if name in wanted or not wanted:
            start = time.monotonic()
            part(build, draft)
            minutes = (time.monotonic() - start) / 60
            print(f"reference: {name} took {minutes:.1f} minutes", flush=True)
    page = draw(build, draft)
    for path in *draft.glob("*.md"), *(draft / f"{name}.json" for name in RESULTS):
        shutil.copy(path, reports)
    keep(page, reports)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
