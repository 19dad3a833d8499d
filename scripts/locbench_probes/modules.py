"""Checks and measures layout modules on V8, for harness/runtimes/modules.cpp.

A module that fails gets a verdict, and the others go on.
"""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from .rounds import take_sample, turns
from .runtimes import v8_workers
from .shapes import Json
from .workers import Failure, Worker

SCENARIO_COUNTS = Path(__file__).parents[2] / "harness/advice/scenarios.json"
QUERIES = ("convert_ordered_ns", "convert_random_ns", "contains_ns")


@dataclass
class Module:
    url: str
    is_own: bool
    figures: Json = field(default_factory=dict)
    workers: list[Worker] = field(default_factory=list)

    @property
    def running(self) -> bool:
        return "verdict" not in self.figures and "invalid" not in self.figures

    @contextmanager
    def may_fail(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            if not self.is_own:
                raise
            self.figures["verdict"] = {"status": "crashed", "reason": str(failure)}


def data_module(path: Path, data: object) -> str:
    """Gives the URL of a module that makes the data, and then holds nothing but its text."""
    path.write_text(f"export default () => JSON.parse({json.dumps(json.dumps(data))});\n", "ascii")
    return path.as_uri()


def time_metric(modules: list[Module], metric: str, rounds: int) -> None:
    """The first module stores no locations, so it has no answers."""
    asked = [one for one in modules[metric in QUERIES:] if one.running]
    for module in asked:
        module.figures.setdefault("samples", {})[metric] = [[], []]
    lanes = [(module, index) for index in (0, 1) for module in asked]
    checksums: dict[int, list[tuple[Module, int]]] = {}
    for number, (module, index) in turns(lanes, rounds) if lanes else ():
        if not module.running:
            continue
        with module.may_fail():
            time, checksum = take_sample(module.workers[index], metric, number)
            if number >= 0:
                module.figures["samples"][metric][index].append(time)
            if module is not modules[0]:
                checksums.setdefault(number, []).append((module, checksum))
    for given in checksums.values():
        # A built-in module's answers are the ones to go by.
        expected = min(given, key=lambda pair: pair[0].is_own)[1]
        for module in (module for module, checksum in given if checksum != expected):
            module.figures["verdict"] = {
                "status": "wrong", "reason": f"its checksum of {metric} is not the other layouts'"}


def check(job: Json, modules: list[Module], folder: Path, start: Callable[[str], Worker]) -> None:
    """In workers of their own, whose unusual input teaches the timed ones' compiler nothing."""
    cases = data_module(folder / "cases.mjs",
                        [{"name": "the corpus", "files": job["files"]}, *job["edge_cases"]])
    for module in modules:
        with module.may_fail(), closing(start("check")) as worker:
            module.figures |= worker.call("start", {"module": module.url, "cases": cases})


def measure_modules(job: Json, folder: Path, stack: ExitStack) -> list[Json]:
    modules = [Module(Path(one["path"]).as_uri(), one["own"]) for one in job["modules"]]
    start = v8_workers(job, folder, stack)
    print(f"{job['runtime']}: checking the JavaScript layouts", file=sys.stderr)
    check(job, modules, folder, start)
    if any("invalid" in module.figures for module in modules):
        return [module.figures for module in modules]
    request = {"files": data_module(folder / "files.mjs", job["files"]), "copies": job["copies"],
               "keepsTokens": job["keeps_tokens"], "seed": job["seed"],
               "counts": json.loads(SCENARIO_COUNTS.read_bytes())}
    for module in (one for one in modules if one.running):
        with module.may_fail():
            for _ in range(2):
                module.workers.append(stack.enter_context(closing(start("benchmarks"))))
                sizes = module.workers[-1].call("start", {"module": module.url, **request})
                module.figures.setdefault("sizes", []).append(sizes)
    for metric in job["metrics"]:
        print(f"{job['runtime']}: timing {metric}", file=sys.stderr)
        time_metric(modules, metric, job["rounds"])
    return [module.figures for module in modules]
