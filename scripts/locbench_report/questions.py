"""The question that each chart answers, and the rows that answer it."""

from dataclasses import dataclass

from .blocks import Chart
from .charts import MAX_SERIES, Rank, draw_curves, draw_ranking
from .metrics import metric_of, unit_of, variant_order
from .results import NATIVE, UNCOUNTED, Results, Row, group
from .svg import Styles
from .tables import origins, whose
from .text import Slugs, brief, figure

FEW_NODES = 100


@dataclass(frozen=True)
class Question:
    slug: str
    title: str
    # The first one that has rows ranks the subjects.
    metrics: tuple[str, ...]
    # With a variant's key, its values are the series, and there is one metric.
    by: str = ""
    # With a label for them, those values run along the x axis.
    along: str = ""


def ask(slug: str, title: str, *metrics: str, by: str = "", along: str = "") -> Question:
    return Question(slug, title, metrics, by, along)


def per_index(slug: str, title: str, metric: str) -> list[Question]:
    return [
        ask(f"{slug}-by-encoding", title.format("the encoding"), metric, by="encoding"),
        ask(f"{slug}-by-size", title.format("file size"), metric,
            by="file_size", along="File size"),
    ]


CONVERSIONS = ("convert_random_ns", "convert_ordered_ns", "convert_chained_ns")
ALLOCATIONS = ask("allocations", "How many allocations does building make?", "allocations")
FOOTPRINT = ask("footprint", "How many bytes does the allocator spend?", "footprint_bytes")
# Requests are the same under every allocator.
REQUESTS = {"bytes_per_item", "bytes_per_kept_node", "bytes_per_node", "bytes_per_source_byte",
            "record_bytes", "allocations", "peak_bytes"}
QUESTIONS = {
    "spans": [
        ask("bytes", "How many bytes does a location take?", "bytes_per_item",
            "bytes_per_kept_node"),
        FOOTPRINT,
        ALLOCATIONS,
        ask("gc", "How long does a major collection take?", "gc_ns"),
        ask("build", "How long do lexing and parsing take?", "lex_ns", "parse_ns"),
        ask("convert", "How long does it take to get lines and columns?", *CONVERSIONS),
        ask("instructions", "How many instructions do building and converting take?",
            "convert_random_instructions", "convert_ordered_instructions", "build_instructions"),
        ask("offsets", "How long does it take to get byte offsets?", "offsets_ns"),
        ask("hover", "How long does it take to find the node at a cursor?", "hover_ns"),
        ask("scenario-time", "How long does a whole scenario take?", "total_ns", by="scenario"),
        ask("scenario-peak", "How high does memory peak?", "peak_bytes", by="scenario"),
    ],
    "children": [
        ask("bytes", "How many bytes does a node with its children take?", "bytes_per_node"),
        ask("bytes-by-children", "How does a record grow with its children?", "record_bytes",
            by="children", along="Named children"),
        ALLOCATIONS,
        ask("build", "How long does parsing take?", "parse_ns"),
        ask("lookup", "How long does it take to find a child by name?", "lookup_ns"),
    ],
    "indexes": [
        ask("bytes", "How large is the index?", "bytes_per_source_byte"),
        ask("build", "How long does it take to build the index?", "build_ns"),
        ask("convert", "How long from an offset to a line and column?", *CONVERSIONS),
        ask("resolve", "How long from a line and column to an offset?", "resolve_ns",
            "resolve_ordered_ns"),
        *per_index("convert", "How does {} change the time to convert?", "convert_random_ns"),
        *per_index("resolve", "How does {} change the time to resolve?", "resolve_ns"),
    ],
    "types": [
        ask("bytes", "How many bytes does a node of a type take?", "bytes_per_node"),
        ask("files", "How large are the CBOR files?", "file_bytes"),
        ask("time", "How long to compact, decompact and load?", "compact_ns", "decompact_ns",
            "load_ns"),
        ask("equal", "How long does it take to compare two types?", "equal_across_ns", "equal_ns"),
        ask("edit", "What does one edited module cost?", "edit_file_bytes", "edit_bytes",
            "edit_index_bytes"),
    ],
}


def series_of(question: Question, rows: list[Row], results: Results) -> dict[str, list[Row]]:
    """The question's rows, under the names that the legend gives them."""
    if not question.by:
        plain = [row for metric in question.metrics for row in rows
                 if row.metric == metric and not row.variant]
        return group(plain, lambda row: metric_of(row).label)
    asked = [row for row in rows if row.metric in question.metrics]
    varied = [row for row in asked if [key for key, _ in row.variant] == [question.by]]
    varied.sort(key=lambda row: variant_order(row.variant[0][1]))
    series = group(varied, lambda row: row.variant[0][1])
    # The run's own setting, such as its encoding, is the plain variant.
    own = results.context.get(question.by)
    if series and isinstance(own, str):
        return {own: [row for row in asked if not row.variant]} | series
    return series


def pages(question: Question, series: dict[str, list[Row]]) -> list[dict[str, list[Row]]]:
    """The series that have a figure, as many to a chart as it has room for."""
    drawn = [(name, rows) for name, rows in series.items() if any(row.trusted for row in rows)]
    room = len(drawn) + 1 if question.along else MAX_SERIES
    return [dict(drawn[start:start + room]) for start in range(0, len(drawn), room)]


def caption(rows: list[Row], marks: set[str]) -> str:
    drawn = [row for row in rows if row.trusted]
    sentences = [f"{origins(drawn).capitalize()}; less is better."]
    if any(row.trusted and row.trusted.ends for row in drawn):
        sentences.append("Black lines are confidence intervals, and may be narrower than the mark.")
    if "tie" in marks:
        sentences.append("≈ is indistinguishable from the row above.")
    sentences += [f"“+ {need}” {words}, which is not counted here."
                  for need, words in UNCOUNTED.items() if need in marks]
    flagged = group((row for row in rows if row.status != "ok"), lambda row: row.status)
    for status, same in flagged.items():
        lead = "Timed on a sample" if status == "sampled" else f"Not drawn, {status}"
        names = dict.fromkeys(f"“{row.subject}”" for row in same)
        sentences.append(f"{lead}: {', '.join(names)}.")
    return " ".join(sentences)


def rarity_note(question: Question, rows: list[Row]) -> str:
    """A mean over a handful of nodes is mostly the tables that they share."""
    rare = {row.variant[0][1]: row.trusted.value for row in rows
            if row.metric == "nodes" and [key for key, _ in row.variant] == [question.by]
            and row.trusted and row.trusted.value < FEW_NODES}
    counts = ", ".join(f"{figure(nodes)} with {key} {'child' if key == '1' else question.by}"
                       for key, nodes in rare.items())
    return f" Shared tables dominate the mean where nodes are few: {counts}." if rare else ""


def labels_of(question: Question, series: dict[str, list[Row]], results: Results
              ) -> tuple[dict[str, str], set[str]]:
    """By subject, and what they say is not counted."""
    drawn = {row.subject: row for same in series.values() for row in same if row.trusted}
    of_bytes = question.slug in ("bytes", "footprint", "scenario-peak")
    needs = {name: results.uncounted(row.study, name, row.managed) * of_bytes
             for name, row in drawn.items()}
    return ({name: " + ".join([results.subject_label(row), *needs[name]])
             for name, row in drawn.items()}, {need for own in needs.values() for need in own})


def chart(question: Question, slug: str, subtitle: str, series: dict[str, list[Row]],
          labels: dict[str, str], marks: set[str], styles: Styles, note: str = "") -> Chart:
    used = [row for same in series.values() for row in same]
    unit = "; ".join(dict.fromkeys(unit_of(row) or metric_of(row).label
                                   for row in used if row.trusted))
    columns = [{row.subject: (row, row.trusted) for row in same if row.trusted}
               for same in series.values()]
    if question.along:
        curves = {name: (label, [((at + 0.5) / len(columns), own[name][1])
                                 for at, own in enumerate(columns) if name in own])
                  for name, label in labels.items()}
        svg = draw_curves(question.title, subtitle, curves, styles, list(series), question.along,
                          unit)
        return Chart(slug, question.title, caption(used, marks) + note, svg)
    # By the first series. Those that it lacks come last.
    order = [*sorted(columns[0], key=lambda name: columns[0][name][1].value),
             *(name for name in labels if name not in columns[0])]
    ranks = [Rank(labels[name], styles.colour(name),
                  [own[name][1] if name in own else None for own in columns],
                  ["≈" * (above in own and own[name][0].ties(own[above][0]))
                   + brief(own[name][1].value) if name in own else "–" for own in columns])
             for above, name in zip([None, *order], order)]
    marks = marks | {"tie" for rank in ranks if "≈" in "".join(rank.texts)}
    return Chart(slug, question.title, caption(used, marks) + note,
                 draw_ranking(question.title, subtitle, ranks, list(series), unit))


def charts_of(
    results: Results, rows: list[Row], styles: Styles, slugs: Slugs
) -> list[Chart]:
    """For the rows of one study and corpus. A question without a figure gets no chart, and nor
    does a model."""
    charts = []
    study, corpus = rows[0].study, rows[0].corpus
    requested = {row.runtime for row in rows if row.metric in REQUESTS}
    for runtime, own in group(rows, lambda row: row.runtime).items():
        if runtime == "jemalloc" and "glibc" in requested:
            own = [row for row in own if row.metric not in REQUESTS]
        own = [row for row in own if row.origin != "modelled"]
        subtitle = f"{results.corpus_label(corpus)}{whose(own, ', ')}"
        subtitle += f" with {runtime}" * (runtime in NATIVE)
        for question in QUESTIONS.get(study, []):
            if question is FOOTPRINT and "jemalloc" not in requested:
                continue
            for series in pages(question, series_of(question, own, results)):
                slug = slugs.take(study, corpus, question.slug, runtime.removeprefix("glibc"))
                labels, marks = labels_of(question, series, results)
                charts.append(chart(question, slug, subtitle, series, labels, marks, styles,
                                    rarity_note(question, own)))
    return charts
