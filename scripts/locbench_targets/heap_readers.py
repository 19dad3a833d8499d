"""reports/heap-readers.md: the time and memory of `heap`, beside other readers of heaps."""

import os
import shutil
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from locbench_report.intervals import exactly

from . import jvm
from .costs import Cost, cost_of
from .figures import paired_ratio
from .page import Cells, table, target
from .snapshots import HERE, take_parse_snapshot, take_snapshot

ROUNDS = 6
SECONDS, ENOUGH_SECONDS = 60, 35
# A parser, and how many of its trees.
SNAPSHOTS = [("graphql", 1), ("babel", 4), ("acorn", 6), ("parse5", 6), ("BrighterScript", 1),
             ("acorn", 60)]
DUMPS = [("jsoup", 1), ("jsoup", 10), ("JavaParser", 1)]
Command = Sequence[object]


def costs_of(*commands: Command, before: Path | None = None) -> list[list[Cost]]:
    """They take turns. Another reader that fails or is stopped gets no costs. `before` is a folder
    to remove each time."""
    costs: list[list[Cost]] = [[] for _ in commands]
    start = time.monotonic()
    for number in range(ROUNDS):
        for command, own in zip(commands, costs):
            if before:
                shutil.rmtree(before, ignore_errors=True)
            try:
                own += [cost_of("timeout", SECONDS, *command)] if len(own) == number else []
            except SystemExit:
                assert own is not costs[0]
        if time.monotonic() > start + ENOUGH_SECONDS:
            break
    return costs


def cells_of(costs: list[Cost]) -> Cells:
    if not costs:
        return "no answer", ""
    return (f"{median(cost.seconds for cost in costs):.2f}",
            f"{1000 * max(cost.gigabytes for cost in costs):.0f}")


def row(name: str, path: Path, costs: list[list[Cost]], least: float) -> Cells:
    ours, *peers = ([cost.seconds for cost in own] for own in costs if own)
    verdict: Cells = ("", "")
    if peers:
        fastest = min(peers, key=median)
        whole = len(fastest) == len(ours) == ROUNDS
        ratio = paired_ratio(fastest, ours) if whole else exactly(median(fastest) / median(ours))
        verdict = target("", ratio, least)[1::2]
    return (name, f"{path.stat().st_size / 1e6:.0f}",
            *(cell for own in costs for cell in cells_of(own)), *verdict)


def snapshot_row(locbench: Path, name: str, path: Path) -> Cells:
    peers = (("node", "--max-old-space-size=16384", HERE / "v8_peer.mjs", peer, path)
             for peer in ("vscode", "devtools"))
    return row(name, path, costs_of((locbench, "heap", path), *peers), 2.5)


def page(locbench: Path, draft: Path) -> str:
    def take(parser: str, copies: int) -> tuple[str, Path]:
        path = draft / f"{parser}-{copies}.heap"
        if parser == "BrighterScript":
            take_parse_snapshot(path, copies)
        else:
            take_snapshot(locbench, path, HERE / "parser_heap.mjs", parser, "on", copies)
        return f"{parser} × {copies}", path

    # The largest starts first, and all are taken before any is timed.
    with ThreadPoolExecutor(2) as pool:
        taken = list(pool.map(take, *zip(*reversed(SNAPSHOTS))))
    os.sync()
    snapshots = []
    for name, path in reversed(taken):
        snapshots.append(snapshot_row(locbench, name, path))
        path.unlink()
    bench = jvm.Bench(locbench)
    path, dumps = draft / "timed.hprof", []
    for parser, copies in DUMPS:
        bench.live_bytes(parser, path, copies=copies)
        # VisualVM keeps its results beside the dump, and would only read them again.
        costs = costs_of((locbench, "heap", path),
                         ("java", "-Xmx12g", "-cp", bench.classes, "VisualVm", path),
                         before=path.with_name(path.name + ".hwcache"))
        share = 1e9 * max(cost.gigabytes for cost in costs[0]) / path.stat().st_size
        dumps.append((*row(f"{parser} × {copies}", path, costs, 4),
                      *target("", share, most=1)[1::2]))
    path.unlink()
    least = cost_of(locbench, "heap", "harness/heap/fuzz/seeds/small.hprof").gigabytes
    shutil.rmtree(path.with_name(path.name + ".hwcache"), ignore_errors=True)
    return f"""# Reading a heap, beside other readers

`make reference` measures and writes this page. It times the whole of
[`locbench heap FILE`](../docs/heap.md), which finds the locations and prices every change. The
other readers stop once they have the retained sizes. The commands take turns for {ROUNDS} rounds,
or until {ENOUGH_SECONDS} s have passed. A reader has "no answer" if it fails, or takes over
{SECONDS} s. Times are medians of the wall clock, and memory is the peak resident size. A ratio of
all rounds has its [95% confidence interval](../docs/methodology.md) in brackets.

## V8 snapshots

The other readers are `@vscode/v8-heap-parser` and `heap-snapshot-toolkit`, which is DevTools' code.

{table(("Trees of", "File, MB", "`heap`, s", "MB", "VS Code's, s", "MB", "DevTools', s", "MB",
        "The faster one's time over ours", "At least 2.5"), snapshots)}

## The JVM's dumps

{table(("Trees of", "File, MB", "`heap`, s", "MB", "VisualVM's library, s", "MB",
        "Its time over ours", "At least 4", "Our memory over the file's size", "At most 1"), dumps)}

Each of our peaks includes the {1000 * least:.0f} MB that `heap` takes on a dump of next to nothing,
which is mostly the pages of its code. So a small dump is smaller than the memory that reads it.
"""
