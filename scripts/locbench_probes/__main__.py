"""Reads a job on standard input and writes raw figures: harness/runtimes/ has the callers."""

import json
import os
import signal
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from .modules import measure_modules
from .rounds import take_sample, turns
from .runtimes import RUNTIMES, Launch, Unsupported
from .shapes import Json
from .workers import Failure, Worker


def measure(job: Json, launch: Launch, subjects: list[Json], timed: bool) -> list[Json]:
    """A subject that is timed has two workers, and all live until the last round."""
    figures: list[Json] = []
    lanes: list[list[tuple[Worker, list[float]]]] = [[], []]
    with ExitStack() as stack:
        for subject in subjects:
            samples: list[list[float]] = [[], []]
            try:
                for index in range(2 if timed else 1):
                    worker, request = launch(subject)
                    stack.enter_context(closing(worker))
                    own = worker.call("start", {"items": job["items"], **request})
                    lanes[index].append((worker, samples[index]))
            except Unsupported as reason:
                figures.append({"unsupported": str(reason)})
                continue
            figures.append(own | {"samples": {"gc_ns": samples} if timed else {}})
        if lanes[1]:
            print(f"probe {job['runtime']}: timing gc_ns", file=sys.stderr)
            for number, (worker, times) in turns(lanes[0] + lanes[1], job["rounds"]):
                times += [take_sample(worker, "gc_ns", number)[0]] * (number >= 0)
    return figures


def probe_shapes(job: Json, folder: Path, stack: ExitStack) -> list[Json]:
    subjects = job["subjects"]
    groups = [([one for one in subjects if one["collects"]], True),
              *(([one], False) for one in subjects if not one["collects"])]
    launch = RUNTIMES[job["runtime"]](job, folder, stack)
    figures: dict[int, Json] = {}
    for group, timed in groups:
        figures |= dict(zip(map(id, group), measure(job, launch, group, timed)))
    return [figures[id(one)] for one in subjects]


def probe(job: Json) -> list[Json]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="locbench-")))
        figures = (measure_modules if "modules" in job else probe_shapes)(job, folder, stack)
    return figures


def leave(number: int, _frame: object) -> None:
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)
    sys.exit(128 + number)


def main() -> int:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    # All workers share one CPU, as in the C++ harness.
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    try:
        json.dump(probe(json.load(sys.stdin)), sys.stdout)
    except (Failure, OSError) as error:
        print(f"locbench: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
