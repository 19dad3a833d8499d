"""The shape of a corpus, and what that does to each kind of layout."""

from collections.abc import Iterator
from itertools import accumulate

from .blocks import Block, Bullets, Cell, Chart, Folded, Gallery, Table, cells
from .charts import draw_curves
from .intervals import exactly
from .results import Corpus
from .svg import Styles
from .text import Slugs, counted, figure, percent

Histogram = tuple[float, ...]
QUANTILES = {"Median": 0.5, "90%": 0.9, "99%": 0.99}
# Whether its buckets double, and its name.
HISTOGRAMS = {
    "tokens_per_line": (False, "Tokens per line"),
    "token_widths": (True, "Bytes of a token"),
    "node_widths": (True, "Bytes of a node"),
    "depths": (False, "Depth of a node"),
    "children": (False, "Children of a node"),
}


def bucket(histogram: Histogram, place: int, doubles: bool) -> str:
    least, most = (2**place // 2, 2**place - 1) if doubles else (place, place)
    if place == len(histogram) - 1:
        return f"{least:,}+"
    return f"{least:,}" if least == most else f"{least:,}–{most:,}"


def quantile(histogram: Histogram, share: float) -> int:
    wanted = share * sum(histogram)
    return next(place for place, count in enumerate(accumulate(histogram)) if count >= wanted)


def share_from(histogram: Histogram, place: int) -> float:
    return sum(histogram[place:]) / sum(histogram)


def reasons(corpus: Corpus, shapes: dict[str, Histogram]) -> Iterator[str]:
    files, size, lines, tokens, nodes = (count or 0 for count in corpus.counts.values())
    items = tokens + nodes
    if items and lines and files:
        yield (f"There are {figure(items / lines)} items to a line, so line starts of 4 bytes cost "
               f"{figure(4 * lines / items)} B an item, and a search of them takes about "
               f"{counted(max(1, int(lines / files).bit_length()), 'step')} in a file of the "
               "mean size.")
        yield (f"There are {figure(size / items)} bytes of source to an item. That is the price of "
               f"keeping the text, and a table of 8 bytes for every 64 costs "
               f"{figure(size / items / 8)} B an item.")
    if per_line := shapes.get("tokens_per_line"):
        yield (f"{percent(share_from(per_line, 17))} of lines have over 16 tokens, and "
               f"{percent(share_from(per_line, 33))} over 32: those take a further record in "
               "“line-tokens”.")
    if widths := shapes.get("node_widths"):
        yield (f"{percent(share_from(widths, 16))} of nodes are 32,768 bytes or longer, and so "
               "overflow a 15-bit length.")
    if size and (wide := corpus.profile.get("non_ascii_bytes")):
        longest = corpus.profile.get("longest_line", (0,))[0]
        yield (f"{percent(wide[0] / size)} of its bytes are not ASCII, and its longest line has "
               f"{figure(longest)}. In a file with such bytes, a table of line starts must decode "
               "a line up to each column.")
    if deepest := corpus.profile.get("deepest"):
        yield (f"The deepest node is {figure(deepest[0])} below its root. A layout that walks "
               "parents or sums widths pays for each level.")


def profile(corpus: Corpus, label: str, styles: Styles, slugs: Slugs) -> Iterator[Block]:
    shapes = {key: corpus.profile[key] for key in HISTOGRAMS if sum(corpus.profile.get(key, ()))}
    yield Bullets(list(reasons(corpus, shapes)))
    if per_line := shapes.get("tokens_per_line"):
        slug, title = slugs.take("profile", corpus.name), "How many tokens does a line have?"
        last = max(len(per_line) - 1, 1)
        curve = [(at / last, exactly(100 * count / sum(per_line)))
                 for at, count in enumerate(per_line)]
        svg = draw_curves(title, label, {"none": ("", curve)}, styles, last, "Tokens", "% of lines")
        yield Gallery([Chart(slug, title, "The last point also has all longer lines.", svg)])
    rows, tables = [], []
    for key, histogram in shapes.items():
        doubles, name = HISTOGRAMS[key]
        rows.append(cells(name, *(bucket(histogram, quantile(histogram, share), doubles)
                                  for share in QUANTILES.values())))
        counts = ", ".join(f"{bucket(histogram, place, doubles)}: {figure(count)}"
                           for place, count in enumerate(histogram) if count)
        tables.append(cells(name, counts))
    if rows:
        yield Table("", cells("Measure", *QUANTILES), rows)
        yield Folded("The histograms", [Table("", [Cell("Measure"), Cell("Counts")], tables, 2)])
