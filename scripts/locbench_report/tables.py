"""The rows of one study and corpus as tables. Every row gets a cell, known or not."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from .blocks import Cell, Folded, Table
from .metrics import METRICS, TOPICS, metric_of, study_of, unit_of, variant_order
from .results import Results, Row, group
from .text import counted, factor, figure, interval, listed, percent

METRIC_ORDER = {name: place for place, name in enumerate(METRICS)}


def origins(rows: Sequence[Row]) -> str:
    return " and ".join(sorted({row.origin for row in rows}))


def whose(rows: Sequence[Row], lead: str = " ") -> str:
    """A figure belongs to the runtime that it was taken on."""
    places = dict.fromkeys(f"on {row.runtime}" if row.managed else "in C++"
                           for row in rows if row.runtime)
    return (lead + listed(list(places))) * bool(places)


def variant_label(row: Row) -> str:
    return ", ".join(value for _, value in row.variant)


def variant_title(row: Row) -> str:
    return " and ".join(key.replace("_", " ") for key, _ in row.variant)


def metric_label(row: Row) -> str:
    if row.runtime and (row.runtime != "glibc" or row.metric == "footprint_bytes"):
        return f"{metric_of(row).label} on {row.runtime}"
    return metric_of(row).label


def value_cell(row: Row) -> Cell:
    if row.estimate is None:
        return Cell("no value" if row.status == "ok" else row.status)
    value = row.estimate.value
    text = percent(value) if row.unit == "share" else figure(value)
    if row.metric == "effect_bytes" and value == 0:
        text = "no effect"
    status = "" if row.status == "ok" else row.status
    origin = "" if row.origin == "measured" else row.origin
    if origin == "modelled":
        origin += ", confirmed" if row.confirmed else ", unconfirmed"
    return Cell(text, ", ".join(filter(None, (interval(row.estimate), status, origin))))


def timed_together(row: Row) -> Hashable:
    """Within one study and corpus, the rows with the same key share their rounds."""
    return row.variant, row.metric, row.runtime


def ratio_cell(row: Row, rivals: Sequence[Row]) -> Cell:
    assert row.ratio
    if row.ratio_to == row.subject:
        return Cell("baseline")
    paired = (row.paired(rival) for rival in rivals if rival.subject == row.ratio_to)
    ratio = next(paired, None) or row.ratio
    return Cell(f"{factor(ratio.value)}×", interval(ratio, factor))


def place_cell(row: Row, rivals: Sequence[Row]) -> Cell:
    """The best and the worst place that the data allows. Ties aren't transitive."""
    if row.trusted is None:
        return Cell("")
    others = [(rival.trusted.value, row.ties(rival))
              for rival in rivals if rival is not row and rival.trusted]
    ties = sum(tied for _, tied in others)
    best = 1 + sum(value < row.trusted.value and not tied for value, tied in others)
    return Cell(f"{best}–{best + ties}" if ties else str(best))


def control_notes(rows: Sequence[Row]) -> list[str]:
    controls = [row.control for row in rows if row.control]
    if not controls:
        return []
    values = [control.value for control in controls]
    apart = sum(not control.holds(1) for control in controls if control.ends)
    return [
        f"Control: one of a subject's two workers took {min(values):.3f} to {max(values):.3f} "
        f"times as long as the other. They clearly differed in {apart} of "
        f"{counted(len(controls), 'case')}."
    ]


@dataclass(frozen=True)
class Tables:
    results: Results
    rows: list[Row]

    def blocks(self) -> list[Table | Folded]:
        """The plain case in the open, and the rest folded away."""
        blocks: list[Table | Folded] = []
        modelled = group(self.rows, lambda row: row.managed and row.study in ("spans", "children")
                         and row.origin == "modelled")
        kinds = group(modelled.get(False, []), lambda row: tuple(key for key, _ in row.variant))
        if plain := kinds.pop((), []):
            blocks += self.by_topic(plain)
            if comparisons := self.ratios(plain) + self.places(plain):
                blocks.append(Folded("Paired ratios and ties", comparisons))
        if classes := kinds.pop(("class",), []):
            title = f"Heap by class of object ({origins(classes)})"
            blocks.append(Folded("By class", [self.pivot(title, classes, value_cell, unit_of)]))
        for rows in kinds.values():
            rows.sort(key=lambda row: variant_order(variant_label(row)))
            few = len({row.metric for row in rows}) <= 2
            tables = self.by_metric(rows) if few else self.by_topic(rows)
            blocks.append(Folded(f"By {variant_title(rows[0])}", tables + self.places(rows)))
        if True in modelled:
            blocks.append(Folded("On managed runtimes", self.models(modelled[True])))
        return blocks

    def models(self, rows: list[Row]) -> list[Table]:
        """A column per runtime. The totals are left to the results file."""
        shown = (row for row in rows if row.metric != "retained_bytes"
                 and not (row.variant and row.metric == "retained_blocks"))
        return [replace(self.pivot("Modelled", same, value_cell, unit_of), notes=self.notes(same))
                for same in group(shown, lambda row: (row.metric, bool(row.variant))).values()]

    def by_topic(self, rows: list[Row]) -> list[Table]:
        """A column per metric."""
        topics = group(rows, lambda row: metric_of(row).topic)
        tables = []
        for topic in filter(topics.__contains__, TOPICS):
            same = topics[topic]
            title = f"{TOPICS[topic]} ({origins(same)}{whose(same)})"
            table = self.pivot(title, same, value_cell, unit_of)
            tables.append(replace(table, notes=self.notes(same)))
        return tables

    def by_metric(self, rows: list[Row]) -> list[Table]:
        """A column per variant."""
        tables = []
        for same in group(rows, lambda row: (row.metric, row.runtime, row.unit)).values():
            variants = group(same, lambda row: row.variant)
            header = [self.subject()] + [Cell(variant_label(v[0])) for v in variants.values()]
            lines = []
            for own in group(same, lambda row: row.subject).values():
                cells = {row.variant: value_cell(row) for row in own}
                label = Cell(self.results.subject_label(own[0]))
                lines.append([label] + [cells.get(variant, Cell("")) for variant in variants])
            name = ", ".join(filter(None, (metric_label(same[0]), unit_of(same[0]))))
            tables.append(Table(f"{name} ({origins(same)}{whose(same)})", header, lines,
                                notes=self.notes(same)))
        return tables

    def pivot(
        self, title: str, rows: list[Row], cell: Callable[[Row], Cell], detail: Callable[[Row], str]
    ) -> Table:
        """`detail` goes under a column's heading."""
        def column(row: Row) -> tuple[str, ...]:
            return row.metric, row.runtime, detail(row)

        ordered = sorted(rows, key=lambda row: METRIC_ORDER.get(row.metric, len(METRIC_ORDER)))
        columns = {key: same[0] for key, same in group(ordered, column).items()}
        lead = [Cell(variant_title(rows[0]).capitalize())] if rows[0].variant else []
        lines = []
        for own in group(rows, lambda row: (row.variant, row.subject)).values():
            cells = {column(row): cell(row) for row in own}
            labels = [Cell(self.results.subject_label(own[0]))]
            labels += [Cell(variant_label(own[0]))] if lead else []
            lines.append(labels + [cells.get(key, Cell("")) for key in columns])
        header = [Cell(metric_label(row), detail(row)) for row in columns.values()]
        return Table(title, [self.subject()] + lead + header, lines, text_columns=1 + len(lead))

    def ratios(self, rows: list[Row]) -> list[Table]:
        paired = [row for row in rows if row.ratio]
        if not paired:
            return []
        together = group(rows, timed_together)
        return [self.pivot(f"Ratios of times within a round{whose(paired)}", paired,
                           lambda row: ratio_cell(row, together[timed_together(row)]),
                           lambda row: f"over {row.ratio_to}")]

    def places(self, rows: list[Row]) -> list[Table]:
        together = group(rows, timed_together)
        timed = [row for row in rows if row.trusted and row.unit == "ns"]
        if not timed:
            return []
        table = self.pivot(f"Places{whose(timed)}, fastest first", timed,
                           lambda row: place_cell(row, together[timed_together(row)]), lambda _: "")
        note = "A range means ties: a subject placed 2–4 is indistinguishable from two others."
        return [replace(table, notes=[note])]

    def notes(self, rows: list[Row]) -> list[str]:
        """Why a row isn't ok, and how steady the clock was."""
        notes = []
        flagged = (row for row in rows if row.status != "ok" or row.reason)
        for same in group(flagged, lambda row: (row.subject, row.status, row.reason)).values():
            first = same[0]
            metrics = ", ".join(dict.fromkeys(metric_of(row).label for row in same))
            variants = ", ".join(dict.fromkeys(map(variant_label, same)))
            places = f"{metrics}; {variants}" if variants else metrics
            reason = first.reason or "no reason was given"
            notes.append(f"“{first.subject}”, {first.status} ({places}): {reason}")
        return notes + control_notes(rows)

    def subject(self) -> Cell:
        return Cell(study_of(self.rows[0].study).subject)
