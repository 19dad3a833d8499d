"""The standalone headers against their rivals, and against themselves without AVX2."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from locbench_report.intervals import Interval

from .costs import cost_of
from .figures import Figures
from .line_table import OURS, SEARCH
from .ours import LARGE, LONG, MANY, ORDERED, RANDOM
from .page import TARGET_HEADINGS, Cells, shown, table, target

ROUNDS = "20"
RUNS = {
    "indexes": [LARGE, MANY, "--studies", "indexes", "--one-encoding",
                "--indexes", f"{SEARCH},rank,{OURS},{OURS}-plain"],
    "long": [LARGE, LONG, "--studies", "indexes", "--one-encoding",
             "--indexes", f"rank,{OURS}"],
    "spans": [LARGE, MANY, "--scenarios", "compile",
              "--layouts", "offset-pair,rustc-span,succinct,source-map,span-table,"
              "source-map-plain,span-table-plain"],
}


def index_ratios(files: Figures) -> list[Interval | float]:
    return [files.value(OURS, "retained_bytes") / files.value(SEARCH, "retained_bytes"),
            files.ratio(OURS, "rank", RANDOM), files.ratio(OURS, "rank", ORDERED),
            files.ratio(OURS, SEARCH, "resolve_ns"), files.ratio(OURS, SEARCH, "build_ns")]


def index_targets(runs: dict[str, Path]) -> Iterator[Cells]:
    bounds = [("Bytes", SEARCH, 0.75), ("Offset to position at random", "rank", 1),
              ("Offset to position in order", "rank", 1.1), ("Position to offset", SEARCH, 1.25),
              ("Building", SEARCH, 1)]
    for corpus in LARGE, MANY:
        ratios = index_ratios(Figures(runs["indexes"], "indexes", corpus))
        for (what, rival, most), ratio in zip(bounds, ratios):
            yield target(f"{what}, on `{corpus}`: `{OURS}` / `{rival}`", ratio, most=most)
    ordinary, long = (Figures(runs["long"], "indexes", corpus) for corpus in (LARGE, LONG))
    yield target(f"Offset to position at random: on `{LONG}` / on `{LARGE}`",
                 long.ratio_across(ordinary, OURS, RANDOM), most=2)
    for corpus, files in (LARGE, ordinary), (LONG, long):
        yield target(f"A keystroke, on `{corpus}`: `rank`, which is built again, / `{OURS}`",
                     files.ratio("rank", OURS, "edit_ns"), 5)


def layout_targets(path: Path, corpus: str) -> Iterator[Cells]:
    spans, on = Figures(path, "spans", corpus), f"on `{corpus}`"
    compiling = Figures(path, "spans", corpus, scenario="compile")
    for layout, most in ("source-map", 8.5), ("span-table", 2):
        yield target(f"Bytes per item of `{layout}`, {on}", spans.value(layout, "bytes_per_item"),
                     most=most)
    for rival in "offset-pair", "rustc-span":
        yield target(f"Converting at random, {on}: `source-map` / `{rival}`",
                     spans.ratio("source-map", rival, RANDOM), most=1)
    yield target(f"The `compile` scenario, {on}: `span-table` / `offset-pair`",
                 compiling.ratio("span-table", "offset-pair", "total_ns"), most=1.15)


def other_steps(path: Path) -> Iterator[Cells]:
    spans = Figures(path, "spans", MANY)
    compiling = Figures(path, "spans", MANY, scenario="compile")
    pairs = [("source-map", "offset-pair"), ("span-table", "offset-pair"),
             ("span-table", "succinct")]
    yield "The `compile` scenario", *(shown(compiling.ratio(*pair, "total_ns")) for pair in pairs)
    for words, metric in (("Converting at random", RANDOM), ("Converting in order", ORDERED),
                          ("Byte offsets", "offsets_ns"), ("A hover", "hover_ns")):
        yield words, *(shown(spans.ratio(*pair, metric)) for pair in pairs)


def without_avx2(runs: dict[str, Path]) -> Iterator[Cells]:
    steps = [("indexes", OURS, metric)
             for metric in ("build_ns", RANDOM, ORDERED, "resolve_ns", "edit_ns")]
    steps += [("spans", layout, metric)
              for layout in ("source-map", "span-table") for metric in ("build_ns", RANDOM)]
    for corpus, (study, name, metric) in product((LARGE, MANY), steps):
        ratio = Figures(runs[study], study, corpus).ratio(f"{name}-plain", name, metric)
        yield target(f"`{name}`, `{metric}`, on `{corpus}`", ratio, most=1.5)


def page(program: Path, draft: Path) -> str:
    runs = {name: draft / f"standalone-{name}.json" for name in RUNS}
    for name, arguments in RUNS.items():
        cost_of(program.with_name("locbench-peers"), "run", *arguments, "--rounds", ROUNDS,
                "-o", runs[name])
    commands = "\n".join(f"locbench-peers run {' '.join(arguments)} --rounds {ROUNDS}"
                         for arguments in RUNS.values())
    steps = ("Step", "`source-map` / `offset-pair`", "`span-table` / `offset-pair`",
             "`span-table` / `succinct`")
    layouts = [row for corpus in (MANY, LARGE) for row in layout_targets(runs["spans"], corpus)]
    return f"""# The standalone headers

`make reference` measures and writes this page, on the machine that [the report](report.md) names.
It holds [the headers that a compiler can adopt](../docs/adopting.md) against their targets.

“A / B” is A's time or size divided by B's. A ratio of times is the median of {ROUNDS} paired
rounds, with its [95% confidence interval](../docs/methodology.md) in brackets. A target is `met` or
`missed` only if the whole interval lies on one side of it. `{LARGE}` is one header of 4.7 MB,
and `{MANY}` is several hundred small ones. The figures come from these commands:

```sh
{commands}
```

## line_table.hpp

The harness measures it as the line index `{OURS}`. `{SEARCH}` is a table of 32-bit line
starts, and `rank` is our other index, which is about twice that size. These are its targets on
ASCII and on `{LONG}`, one line of 5 MB with wide characters all through it.
[A page of its own](line-table.md) has it against other rivals, on each kind of text.

{table(TARGET_HEADINGS, index_targets(runs))}

On a line with wide characters, `{OURS}` counts the code units before the offset and before the
line's start. That work doesn't grow with the line, but it is several times that of a plain line. An
edit must move the marks of all wide characters after it, which is why typing gains less there.

## source_map.hpp and span_table.hpp

The harness measures them as the layouts `source-map` and `span-table`. Their bytes include their
line tables, and neither keeps the text. An item is a token or a node.

{table(TARGET_HEADINGS, layouts)}

Their other times, on `{MANY}`. Above 1, the first layout is slower.

{table(steps, other_steps(runs["spans"]))}

## Without special flags

Each figure is the time at plain `-O2`, which has SSE2, divided by the time with
`-march=x86-64-v3`, which has AVX2. Building a line table scans the text, so it gains most from
AVX2's wider vectors. A layout's `build_ns` includes lexing and parsing.

{table(TARGET_HEADINGS, without_avx2(runs))}
"""
