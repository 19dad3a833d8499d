"""Our line indexes, layout and lexer against their rivals, in one run."""

from collections.abc import Iterator
from pathlib import Path

from .figures import Figures, exactly
from .page import TARGET_HEADINGS, Cells, beside, table, target

LARGE, LONG, MANY = "vulkan-structs", "long-line", "cxx-headers"
CLANG, LEXER = "clang-source-manager", "clang-raw-lexer"
RANDOM, ORDERED = "convert_random_ns", "convert_ordered_ns"
ARGUMENTS = [LARGE, LONG, MANY, "--rounds", "40", "--layouts", f"pos-end-source,succinct,{LEXER}",
             "--indexes", f"binary-search,last-hit,checkpoint,rank,{CLANG}"]


def index_targets(path: Path) -> Iterator[Cells]:
    narrow = Figures(path, "indexes", LARGE, encoding="utf-8")
    wide, long = Figures(path, "indexes", LARGE), Figures(path, "indexes", LONG)
    for metric, words, least in ((RANDOM, "at random", 15), (ORDERED, "in order", 8)):
        yield target(f"Clang's time over `rank`'s, {words}, utf-8",
                     narrow.ratio(CLANG, "rank", metric), least)
        yield beside(f"`last-hit`'s over `rank`'s, {words}, utf-8",
                     narrow.ratio("last-hit", "rank", metric))
    yield target("`binary-search`'s over `rank`'s, at random",
                 wide.ratio("binary-search", "rank", RANDOM), 8)
    for index in ("rank", "checkpoint"):
        yield target(f"Clang's line table over building `{index}`, utf-8",
                     narrow.ratio(CLANG, index, "build_ns"), 8)
        yield beside(f"Building `last-hit` over building `{index}`, utf-8",
                     narrow.ratio("last-hit", index, "build_ns"))
    for index in ("rank", "checkpoint"):
        yield target(f"`{index}` on `{LONG}` over ordinary text, offset to column",
                     long.ratio_across(wide, index, RANDOM), most=2)
        yield beside("The same, column to offset", long.ratio_across(wide, index, "resolve_ns"))
    yield beside(f"`binary-search` on `{LONG}` over ordinary text, offset to column",
                 long.ratio_across(wide, "binary-search", RANDOM))


def layout_targets(path: Path, corpus: str) -> Iterator[Cells]:
    spans = Figures(path, "spans", corpus)
    yield target(f"`succinct`, bytes per item, `{corpus}`",
                 exactly(spans.value("succinct", "bytes_per_item")), most=2)
    yield beside("Bytes of text that it keeps", f"{spans.value('succinct', 'text_bytes'):.0f}")
    yield target("`pos-end-source`'s time over `succinct`'s, at random",
                 spans.ratio("pos-end-source", "succinct", RANDOM), 1)
    yield beside("The same in order", spans.ratio("pos-end-source", "succinct", ORDERED))
    yield target("Clang's raw lexer's time over ours with `none`",
                 spans.ratio(LEXER, "none", "lex_ns"), 1)


def by_file_size(path: Path) -> Iterator[Cells]:
    for size in ("under 4 KiB", "4 to 64 KiB", "64 KiB to 1 MiB"):
        files = Figures(path, "indexes", MANY, file_size=size)
        times = [("binary-search", RANDOM), ("last-hit", ORDERED), ("binary-search", "resolve_ns"),
                 ("binary-search", "build_ns")]
        rival, ours = (files.value(name, "retained_bytes") for name in ("binary-search", "rank"))
        yield (size, *(str(files.ratio(name, "rank", metric)) for name, metric in times),
               str(exactly(rival / ours)))


def section(path: Path) -> str:
    rows = [*index_targets(path), *layout_targets(path, LARGE), *layout_targets(path, MANY)]
    sizes = ("Files", "At random", "In order", "Position to offset", "Building", "Bytes")
    return f"""## Ours against the field

One run of `locbench-peers run {' '.join(ARGUMENTS)}`, kept in [peers.json](peers.json). Figures are
for `{LARGE}`, one real file, in utf-16, unless a row says otherwise. A ratio is the median of the
rounds' ratios, with its 95% interval.

{table(TARGET_HEADINGS, rows)}

### Small files

`binary-search` (in order: `last-hit`) over `rank`, on `{MANY}`. Below 1, `rank` loses.

{table(sizes, by_file_size(path))}
"""
