"""reports/line-table.md: line_table.hpp against its rivals, on each kind of text."""

import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from locbench_report.intervals import Interval, exactly

from .costs import cost_of
from .figures import Figures
from .ours import CLANG, LONG, ORDERED, RANDOM
from .page import Cells, shown, table, target
from .text_kinds import KINDS, ascii_texts, write_kinds

OURS, PLAIN, SEARCH, CACHE = "line-table", "line-table-plain", "binary-search", "last-hit"
ROUNDS = 20
CXX_HEADERS = Path("/usr/include/c++/12/bits")
AFTER_LONG = "after-long-line"
OTHER_TEXTS = {"jquery-min": "Minified ASCII, in one line of 87 kB",
               AFTER_LONG: "The ASCII Python, after a comment of 30 kB in one line",
               LONG: "One line of 5 MB, with wide characters all through it",
               "pinyin-pro": "Dictionaries of Chinese, with CRLF and LF mixed"}


@dataclass(frozen=True)
class Measure:
    words: str
    rival: str
    metric: str
    # For each kind of text.
    targets: tuple[float, ...] = ()

    @property
    def is_size(self) -> bool:
        return self.metric == "retained_bytes"

    def ratio(self, figures: Figures, ours: str) -> Interval:
        if self.is_size:
            own, rival = (figures.value(name, self.metric) for name in (ours, self.rival))
            return exactly(own / rival)
        return figures.ratio(self.rival, ours, self.metric)

    def with_verdict(self, ratio: Interval, bound: float) -> str:
        verdict = (target("", ratio, most=bound) if self.is_size else target("", ratio, bound))[3]
        return f"{shown(ratio)}; {bound:g} {verdict}"


MEASURES = [
    Measure(f"At random, against `{SEARCH}`", SEARCH, RANDOM, (8, 7, 7, 4.5)),
    Measure(f"In order, against `{CACHE}`", CACHE, ORDERED, (2, 1.6, 1.6, 1.2)),
    Measure(f"Position to offset, against `{SEARCH}`", SEARCH, "resolve_ns", (1, 1, 1, 1)),
    Measure(f"Building, against `{SEARCH}`", SEARCH, "build_ns", (1, 1, 1, 0.8)),
    Measure(f"Size, ours over that of `{SEARCH}`", SEARCH, "retained_bytes", (0.7, 0.7, 0.75, 1.1))]
AGAINST_CLANG = [Measure("At random, against Clang", CLANG, RANDOM),
                 Measure("In order, against Clang", CLANG, ORDERED)]
OF_SPANS = [Measure(f"{words}, against `{rival}`", rival, metric)
            for words, metric in (("At random", RANDOM), ("In order", ORDERED))
            for rival in ("offset-pair", "rustc-span")]


def kinds_table(measures: Iterable[Measure], kinds: list[Figures], ours: str,
                with_targets: bool = False) -> str:
    def rows() -> Iterator[Cells]:
        for measure in measures:
            ratios = [measure.ratio(figures, ours) for figures in kinds]
            cells = (map(measure.with_verdict, ratios, measure.targets) if with_targets
                     else map(shown, ratios))
            values = [ratio.value for ratio in ratios]
            yield (measure.words, *cells, shown(geometric_mean(values)),
                   shown(max(values) if measure.is_size else min(values)))

    return table(("", *(heading for heading, *_ in KINDS.values()), "Geometric mean", "Worst"),
                 rows())


def page(program: Path, draft: Path) -> str:
    def run(corpora: Iterable[Path | str], study: str, *options: str) -> list[Figures]:
        results = draft / "line-table.json"
        cost_of(program.with_name("locbench-peers"), "run", *corpora, "--studies", study,
                "--one-encoding", "--meters", "heap,time", *options, "--rounds", ROUNDS,
                "-o", results)
        return [Figures(results, study, Path(corpus).name) for corpus in corpora]

    def indexes(corpora: Iterable[Path | str]) -> list[Figures]:
        return run(corpora, "indexes", "--indexes", f"{SEARCH},{CACHE},{OURS},{PLAIN}")

    python = ascii_texts(list(Path(sysconfig.get_path("stdlib")).glob("*.py")))
    headers = ascii_texts(list(CXX_HEADERS.glob("*.h")))
    one_python = write_kinds(draft / "texts", "python", ["".join(python)], ".py")
    one_header = write_kinds(draft / "texts", "header", ["".join(headers)], ".hpp")
    many_headers = write_kinds(draft / "texts", "headers", headers, ".hpp")
    on_python, on_headers = indexes(one_python), indexes(many_headers)
    after_long = draft / "texts" / AFTER_LONG
    after_long.mkdir()
    (after_long / "0.py").write_text(f"# {'x' * 30000}\n{''.join(python)}", "ascii")
    others = indexes([after_long if name == AFTER_LONG else name for name in OTHER_TEXTS])
    clang = run(one_python, "indexes", "--encoding", "utf-8", "--indexes", f"{CLANG},{OURS}")
    *spans, minified = run([*one_python, *many_headers, "jquery-min"], "spans", "--layouts",
                           "offset-pair,rustc-span,source-map,source-map-plain")
    other_rows = [(measure.words + flags, *(shown(measure.ratio(one, ours)) for one in others))
                  for ours, flags in ((OURS, ""), (PLAIN, ", plain `-O2`")) for measure in MEASURES
                  if ours == OURS or not measure.is_size]
    minified_rows = [(measure.words, *(shown(measure.ratio(minified, ours))
                                       for ours in ("source-map", "source-map-plain")))
                     for measure in OF_SPANS]
    return f"""# The line table on each kind of text

`make reference` measures and writes this page, on the machine that [the report](report.md) names.
It holds [`line_table.hpp`](../docs/adopting.md#line_tablehpp) against two rivals. `{SEARCH}` is the
usual table of 32-bit line starts, and `{CACHE}` tries the line of its last answer first. Both
need the text, which their sizes leave out.

A speed is the rival's time over ours, so above 1, ours is faster. It is the median of {ROUNDS}
paired rounds, with its [95% confidence interval](../docs/methodology.md) in brackets. Queries are
at the starts of tokens, and columns count UTF-16 units.

[A script](../scripts/locbench_targets/text_kinds.py) makes the four kinds of text from the same
code. "A few wide characters" is a dash in 3% of the comments. Few lines have both a token and a
comment, so these four show what wide characters cost the lines around them.
[The last table](#long-lines-and-lines-that-are-all-wide) shows what they cost their own.

## Targets

The text is 3 MB of Python's standard library, as one file. The design was tuned on it. After each
figure come its target and the verdict, which is `met` or `missed` only if the whole interval lies
on one side.

{kinds_table(MEASURES, on_python, OURS, with_targets=True)}

Against Clang's `SourceManager`, whose columns count bytes, as ours do in this table:

{kinds_table(AGAINST_CLANG, clang, OURS)}

## Text that it was not tuned on

3 MB of the C++ standard library's headers, which have many more comments, as one file:

{kinds_table(MEASURES, indexes(one_header), OURS)}

The same headers, as {len(headers)} files:

{kinds_table(MEASURES, on_headers, OURS)}

## Without special flags

Ours is built with plain `-O2`, and the rivals still have AVX2. The one file of Python:

{kinds_table(MEASURES[:-1], on_python, PLAIN)}

The {len(headers)} headers:

{kinds_table(MEASURES[:-1], on_headers, PLAIN)}

## Through source_map.hpp

The layout `source-map` turns an item's span into a file and two positions. `offset-pair` is told
the file, and `rustc-span` finds it. The one file of Python:

{kinds_table(OF_SPANS, spans[:4], "source-map")}

The {len(headers)} headers:

{kinds_table(OF_SPANS, spans[4:], "source-map")}

Those, with plain `-O2`:

{kinds_table(OF_SPANS, spans[4:], "source-map-plain")}

One minified line:

{table(("", "`jquery-min`", "With plain `-O2`"), minified_rows)}

## Long lines, and lines that are all wide

{table(("", *(f"`{name}`: {words}" for name, words in OTHER_TEXTS.items())), other_rows)}

A minified file has so few lines that a plain search is quicker, and far smaller, than any bucket.
On a line with wide characters, ours counts the code units before the offset and before the line's
start, in marks of its own. A rival decodes the line's text, which is quicker only on a short line.
"""
