"""What a default run costs on a very large corpus, and on a file that is one long token."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .costs import Cost
from .page import TARGET_HEADINGS, Cells, table, target
from .reference import report_arguments

LARGE = "/usr/include"


def processes_under(process: int) -> Iterator[int]:
    yield process
    with suppress(OSError):
        for child in Path(f"/proc/{process}/task/{process}/children").read_text().split():
            yield from processes_under(int(child))


def proportional_bytes(process: int) -> int:
    """A page that several processes share is divided among them."""
    try:
        words = Path(f"/proc/{process}/smaps_rollup").read_text().split()
        return 1024 * int(words[words.index("Pss:") + 1])
    except (OSError, ValueError):
        return 0


def cost_over_all_processes(pause: float, *command: object) -> Cost:
    start, most = time.monotonic(), 0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            most = max(most, sum(map(proportional_bytes, processes_under(process.pid))))
            with suppress(subprocess.TimeoutExpired):
                process.wait(pause)
    if process.returncode != 0:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.monotonic() - start, most / 1e9)


def rows(program: Path, draft: Path) -> Iterator[Cells]:
    results, source = draft / "large.json", draft / "one-string.js"
    cost = cost_over_all_processes(2, program, "run", LARGE, "-o", results)
    (corpus,) = json.loads(results.read_text(encoding="utf-8"))["corpora"]
    what = (f"a default run on `{LARGE}`, with {corpus['bytes'] / 1e6:.0f} MB of source and "
            f"{(corpus['tokens'] + corpus['nodes']) / 1e6:.0f} million items")
    yield target(f"Minutes for {what}", cost.seconds / 60, most=10)
    yield target("GB of memory for that run", cost.gigabytes, most=8)
    source.write_text(f"let a = b;\nlet c = '{'x' * 1_000_000}';\n")
    cost = cost_over_all_processes(1, program, "run", source, "--rounds", 6)
    yield target("Seconds for `run --rounds 6` on a file with one string of 1 MB", cost.seconds,
                 most=10)
    source.write_text(f"let a = b;\nlet c = '{'x' * 40_000_000}';\n")
    cost = cost_over_all_processes(0.05, program, "run", source, "--studies", "retention")
    yield target("GB of memory for the retention study on one string of 40 MB", cost.gigabytes,
                 most=1)
    source.unlink()
    cost = cost_over_all_processes(1, program, "report", *report_arguments(draft, draft / "page"))
    yield target("Seconds for `report` on all the results in this folder", cost.seconds, most=20)


def page(program: Path, draft: Path) -> str:
    return f"""# Large inputs

`make reference PARTS=harness` measures and writes this page.
Each figure is from one run. Times are wall time. Memory is the highest sum of the proportional set
sizes of all the run's processes, which is read every 2 seconds in the first run and more often in
the others. [The manual](../docs/commands.md#memory) says how a run is made to fit.

{table(TARGET_HEADINGS, rows(program, draft))}
"""
