"""Our line indexes, layout and lexer against their rivals, in one run."""

from collections.abc import Iterator
from pathlib import Path

from .figures import Figures
from .page import TARGET_HEADINGS, Cells, table, target, untargeted

LARGE, LONG, MANY = "vulkan-structs", "long-line", "cxx-headers"
CLANG, LEXER = "clang-source-manager", "clang-raw-lexer"
RANDOM, ORDERED = "convert_random_ns", "convert_ordered_ns"
# By the name of its results.
RUNS = {"peers": [LARGE, LONG, "--rounds", "20", "--studies", "indexes",
                  "--indexes", f"binary-search,last-hit,checkpoint,rank,{CLANG}"],
        "lexers": [LARGE, MANY, "--rounds", "20", "--studies", "spans",
                   "--layouts", f"pos-end-source,succinct,{LEXER}"]}


def index_targets(path: Path) -> Iterator[Cells]:
    narrow = Figures(path, "indexes", LARGE, encoding="utf-8")
    wide, long = Figures(path, "indexes", LARGE), Figures(path, "indexes", LONG)
    for metric, words, least in ((RANDOM, "at random", 15), (ORDERED, "in order", 8)):
        yield target(f"Converting {words}, utf-8: Clang / `rank`",
                     narrow.ratio(CLANG, "rank", metric), least)
        yield untargeted(f"Converting {words}, utf-8: `last-hit` / `rank`",
                         narrow.ratio("last-hit", "rank", metric))
    yield target("Converting at random: `binary-search` / `rank`",
                 wide.ratio("binary-search", "rank", RANDOM), 8)
    for index in ("rank", "checkpoint"):
        yield target(f"Building the index, utf-8: Clang's line table / `{index}`",
                     narrow.ratio(CLANG, index, "build_ns"), 8)
        yield untargeted(f"Building the index, utf-8: `last-hit` / `{index}`",
                         narrow.ratio("last-hit", index, "build_ns"))
    corpora = f"on `{LONG}` / on `{LARGE}`"
    for index in ("rank", "checkpoint"):
        yield target(f"Converting at random with `{index}`: {corpora}",
                     long.ratio_across(wide, index, RANDOM), most=2)
        yield untargeted(f"Resolving with `{index}`: {corpora}",
                         long.ratio_across(wide, index, "resolve_ns"))
    yield untargeted(f"Converting at random with `binary-search`: {corpora}",
                     long.ratio_across(wide, "binary-search", RANDOM))


def layout_targets(path: Path, corpus: str) -> Iterator[Cells]:
    spans, on = Figures(path, "spans", corpus), f"on `{corpus}`"
    yield target(f"Bytes per item of `succinct` {on}", spans.value("succinct", "bytes_per_item"),
                 most=2)
    yield untargeted(f"Bytes of source text that `succinct` keeps {on}",
                     spans.value("succinct", "text_bytes"))
    yield target(f"Converting at random {on}: `pos-end-source` / `succinct`",
                 spans.ratio("pos-end-source", "succinct", RANDOM), 1)
    yield untargeted(f"Converting in order {on}: `pos-end-source` / `succinct`",
                     spans.ratio("pos-end-source", "succinct", ORDERED))
    yield target(f"Lexing {on}: Clang's raw lexer / our lexer, storing no locations",
                 spans.ratio(LEXER, "none", "lex_ns"), 1)


def section(folder: Path) -> str:
    rows = [*index_targets(folder / "peers.json"),
            *(row for one in (LARGE, MANY) for row in layout_targets(folder / "lexers.json", one))]
    commands = "\n".join(f"locbench-peers run {' '.join(words)}" for words in RUNS.values())
    return f"""## Our designs against their rivals

A *line index* converts a byte offset to a line and a column, and resolves a line and a column to an
offset. Ours are `rank` and `checkpoint`. Their rivals are Clang's `SourceManager`, a
`binary-search` of line starts, and that search with a `last-hit` cache. A *layout* is the way that
an *item*, a token or a node, stores its location. Ours is `succinct`, and its rival here is
`pos-end-source`. [The list of layouts](../docs/layouts.md) describes them all.

“A / B” is A's time divided by B's, so above 1, B is faster. Each such figure is the median of the
rounds' ratios, with its [95% confidence interval](../docs/methodology.md) in brackets. Rounds on
two corpora can't be paired, so there the interval is the widest that the two intervals allow.

Unless a row says otherwise, the corpus is `{LARGE}`, one real file of ordinary text, and
columns count utf-16 units. The figures are from two runs, stored in [peers.json](peers.json) and
[lexers.json](lexers.json):

```sh
{commands}
```

{table(TARGET_HEADINGS, rows)}
"""
