"""The names of the known studies and metrics. An unknown one goes by its own name."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from .results import Row

# Holds the data files that the C++ harness reads too.
HARNESS = Path(__file__).parents[2] / "harness"
TOPICS = {
    "memory": "Memory kept and answers checked",
    "heap": "Heap traffic and footprint",
    "breakdown": "Where the footprint's bytes went",
    "pricing": "Bytes for pricing a compiler's tree",
    "cross-check": "Cross-checks by other meters",
    "build": "Time to build and free",
    "query": "Time to answer",
    "instructions": "Instructions",
    "other": "Other figures",
}


@dataclass(frozen=True)
class Study:
    title: str
    subject: str = "Subject"
    introduction: str = ""


@dataclass(frozen=True)
class Metric:
    label: str
    topic: str = "other"
    per: str = ""
    meaning: str = ""


STUDIES = {
    "spans": Study(
        "Span layouts",
        "Layout",
        "How a token or a node remembers where it is. An item is a token or a node. The layout "
        "“none” stores nothing: bytes and allocations are counted above it, while times are of "
        "whole phases and include its share.",
    ),
    "children": Study(
        "Named children",
        "Layout",
        "How a node keeps the ranges of its named parts, such as its keyword, name and body.",
    ),
    "indexes": Study(
        "Line indexes", "Index", "How an offset turns into a line and a column, and back."
    ),
    "retention": Study(
        "Retention",
        "Layout",
        "A small language server replays an editor's session under each policy. Names resolve by "
        "spelling, and a file depends on those that declare its names. Bytes are the server's "
        "whole heap. “ignores-options” is a cache that stores its options and never reads them.",
    ),
    "types": Study(
        "Types",
        "Subject",
        "Type expressions as pointer trees, and as hash-consed tables. Locations are in the "
        "key, in a side array, or dropped: compare those that keep the same.",
    ),
    "parsers": Study("Real parsers", "Parser", "The built-in front end beside a tape's parser."),
    "heap": Study("Layouts that were priced for a real heap", "Layout"),
}

METRICS = {
    name: Metric(one["label"], one["topic"], one.get("per", ""), one["meaning"])
    for name, one in json.loads((HARNESS / "results/metrics.json").read_bytes()).items()
}
METRICS |= {
    name.removesuffix("_ns") + "_instructions": Metric(metric.label, "instructions", metric.per)
    for name, metric in METRICS.items() if name.endswith("_ns")
}

# Where a study divides by something else.
PER = {
    ("indexes", "build"): "source byte",
    ("indexes", "convert_ordered"): "offset",
    ("indexes", "convert_random"): "offset",
    ("indexes", "convert_chained"): "offset",
}

NEEDS = {
    "text": "the source text",
    "lexer": "the lexer",
    "file": "the item's file",
    "ordinal": "the item's ordinal",
    "tokens": "the tokens",
    "tree": "child links",
}

FILE_SIZES = ("under 4 KiB", "4 to 64 KiB", "64 KiB to 1 MiB", "over 1 MiB")


def study_of(name: str) -> Study:
    return STUDIES.get(name, Study(name))


def metric_of(row: Row) -> Metric:
    metric = METRICS.get(row.metric, Metric(row.metric))
    return replace(metric, label=f"{metric.label} (replay)") if row.replay else metric


def unit_of(row: Row) -> str:
    """Such as "ns per token". A count has none, and a share's cells say %."""
    if row.unit in ("", "count", "allocations", "blocks", "nodes", "tokens", "faults", "share",
                    "files", "items", "requests"):
        return ""
    per = PER.get((row.study, row.metric.rpartition("_")[0]), metric_of(row).per)
    return f"{row.unit} per {per}" if per and "/" not in row.unit else row.unit


def variant_order(value: str) -> tuple[int, int]:
    """For a stable sort: file sizes and counts rise, and the rest keep their order."""
    if value in FILE_SIZES:
        return 0, FILE_SIZES.index(value)
    return (0, int(value)) if value.isdecimal() and len(value) < 20 else (1, 0)
