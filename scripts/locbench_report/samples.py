"""Results to test with. Their figures are random, and only their shape is real."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from .__main__ import main as draw
from .metrics import FILE_SIZES

Json = dict[str, Any]

HEAP = ["retained_bytes", "retained_blocks", "footprint_bytes", "allocated_bytes", "allocations",
        "peak_bytes"]
CONVERT = ["convert_ordered_ns", "convert_random_ns", "convert_chained_ns", "resolve_ns"]
INDEX = [*HEAP, *CONVERT, "bytes_per_source_byte", "text_bytes", "build_ns", "resolve_ordered_ns"]
SHAPES: dict[str, list[tuple[dict[str, str], list[str]]]] = {
    "spans": [
        ({}, [*HEAP, *CONVERT, "bytes_per_item", "padding_bytes", "text_bytes", "lex_ns",
              "parse_ns", "build_ns", "free_ns", "contains_ns", "hover_ns"]),
        *(({"scenario": name}, ["total_ns", "peak_bytes"])
          for name in ("compile", "sourcemap", "editor")),
    ],
    "children": [
        ({}, [*HEAP, "bytes_per_node", "parse_ns", "free_ns", "lookup_ns"]),
        *(({"children": str(count)}, ["nodes", "record_bytes"]) for count in range(9)),
    ],
    "indexes": [
        ({}, INDEX),
        *(({"encoding": name}, INDEX) for name in ("utf-8", "utf-32")),
        *(({"file_size": name}, INDEX) for name in FILE_SIZES),
    ],
}


def main(arguments: list[str]) -> int:
    """As `locbench report FILE... -o DIR ...`, but it draws in this process, which is quicker."""
    done = subprocess.run([os.environ["LOCBENCH"], "report", "--data", *arguments], text=True,
                          capture_output=True, check=False)
    sys.stderr.write(done.stderr)
    output = arguments.index("-o")
    return done.returncode or draw(json.loads(done.stdout), arguments[output + 1],
                                   *arguments[:output])


def row(subject: str, metric: str, value: float | None, **more: Any) -> Json:
    unit = "ns" if metric.endswith("_ns") else "B" if "bytes" in metric else "count"
    return {"study": "spans", "corpus": "demo", "subject": subject, "runtime": "glibc",
            "variant": {}, "metric": metric, "value": value, "unit": unit, "origin": "measured",
            "status": "ok"} | more


def results(*rows: Json, **more: Any) -> Json:
    return {"schema": 1, "measurements": list(rows)} | more


def full_results(corpora: Sequence[str], subjects: dict[str, list[str]]) -> Json:
    """Every metric and variant of the studies that `subjects` has."""
    generator = random.Random(1)

    def measure(subject: str, metric: str, **key: Any) -> Json:
        if not metric.endswith("_ns"):
            return row(subject, metric, int(10 ** generator.uniform(0, 7)), **key)
        value = 10 ** generator.uniform(0, 3)
        near_one = {"value": 1.01, "low": 0.98, "high": 1.03}
        rivals = [name for name in subjects[key["study"]] if name != subject]
        return row(subject, metric, value, low=value * 0.9, high=value * 1.2, control=near_one,
                   ratio=near_one | {"to": "none"}, tied_with=generator.sample(rivals, 1), **key)

    return results(
        *(measure(subject, metric, study=study, corpus=corpus, variant=variant)
          for study, names in subjects.items() for corpus in corpora
          for variant, metrics in SHAPES[study] for subject in names for metric in metrics),
        context={"encoding": "utf-16", "confidence": 0.95, "flags": "-O2", "meters": ["heap"]},
        corpora=[{"name": name, "description": name, "files": 2, "nodes": 90} for name in corpora],
        subjects=[{"study": study, "name": name, "summary": name, "needs": ["text", "tree"]}
                  for study, names in subjects.items() for name in names],
    )
