"""The rows of one study and corpus as tables. Every row gets a cell, known or not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from .blocks import Cell, Folded, Table
from .metrics import METRICS, TOPICS, metric_of, study_of, unit_of, variant_order
from .results import Results, Row, group
from .text import factor, figure, interval, percent

METRIC_ORDER = {name: place for place, name in enumerate(METRICS)}


def origins(rows: Sequence[Row]) -> str:
    return " and ".join(sorted({row.origin for row in rows}))


def variant_label(row: Row) -> str:
    return ", ".join(value for _, value in row.variant)


def variant_title(row: Row) -> str:
    return " and ".join(key.replace("_", " ") for key, _ in row.variant)


def value_cell(row: Row) -> Cell:
    if row.estimate is None:
        return Cell("no value" if row.status == "ok" else row.status)
    value = row.estimate.value
    text = percent(value) if row.unit == "share" else figure(value)
    status = "" if row.status == "ok" else row.status
    origin = "" if row.origin == "measured" else row.origin
    return Cell(text, ", ".join(filter(None, (interval(row.estimate), status, origin))))


def ratio_cell(row: Row) -> Cell:
    if row.ratio is None:
        return Cell("")
    return Cell(f"{factor(row.ratio.value)}×", interval(row.ratio, factor))


def tie_groups(rows: Sequence[Row]) -> list[list[str]]:
    """Groups in which every two are tied, and which cover every tie. Ties aren't transitive."""
    ranked = sorted(rows, key=lambda row: row.estimate.value if row.estimate else 0)
    covered: set[tuple[int, int]] = set()
    groups = []
    for pair in combinations(range(len(ranked)), 2):
        if pair in covered or not ranked[pair[0]].ties(ranked[pair[1]]):
            continue
        members = list(pair)
        for at, row in enumerate(ranked):
            if at not in pair and all(row.ties(ranked[member]) for member in members):
                members.append(at)
        members.sort()
        covered.update(combinations(members, 2))
        groups.append([ranked[member].subject for member in members])
    return groups


def control_notes(rows: Sequence[Row]) -> list[str]:
    controls = [row.control for row in rows if row.control]
    if not controls:
        return []
    values = [control.value for control in controls]
    apart = sum(not c.interval[0] <= 1 <= c.interval[1] for c in controls if c.interval)
    return [
        f"Control: against its own twin, a contender took {min(values):.3f} to {max(values):.3f} "
        f"times as long. The interval leaves out 1 in {apart} of {len(controls)} cases."
    ]


@dataclass(frozen=True)
class Tables:
    results: Results
    rows: list[Row]

    def blocks(self) -> list[Table | Folded]:
        """The plain case in the open, and the rest folded away."""
        blocks: list[Table | Folded] = []
        kinds = group(self.rows, lambda row: tuple(key for key, _ in row.variant))
        if plain := kinds.pop((), []):
            blocks += self.by_topic(plain)
            if comparisons := self.comparisons(plain):
                blocks.append(Folded("Paired ratios and ties", comparisons))
        for rows in kinds.values():
            rows.sort(key=lambda row: variant_order(variant_label(row)))
            few = len({row.metric for row in rows}) <= 2
            tables = self.by_metric(rows) if few else self.by_topic(rows)
            blocks.append(Folded(f"By {variant_title(rows[0])}", tables + self.ties(rows)))
        return blocks

    def by_topic(self, rows: list[Row]) -> list[Table]:
        """A column per metric."""
        topics = group(rows, lambda row: metric_of(row).topic)
        return [self.pivot(topic, topics[topic]) for topic in TOPICS if topic in topics]

    def by_metric(self, rows: list[Row]) -> list[Table]:
        """A column per variant."""
        tables = []
        for same in group(rows, lambda row: (row.metric, row.runtime, row.unit)).values():
            name = self.metric_cell(same[0])
            variants = group(same, lambda row: row.variant)
            header = [self.contender()] + [Cell(variant_label(v[0])) for v in variants.values()]
            lines = []
            for own in group(same, lambda row: row.subject).values():
                cells = {row.variant: value_cell(row) for row in own}
                label = Cell(self.results.subject_label(own[0]))
                lines.append([label] + [cells.get(variant, Cell("")) for variant in variants])
            title = ", ".join(filter(None, (name.text, name.detail, origins(same))))
            tables.append(Table(title, header, lines, notes=self.notes(same)))
        return tables

    def pivot(self, title: str, rows: list[Row], as_ratios: bool = False) -> Table:
        def column(row: Row) -> tuple[str, ...]:
            return row.metric, row.runtime, row.ratio_to if as_ratios else row.unit

        ordered = sorted(rows, key=lambda row: METRIC_ORDER.get(row.metric, len(METRIC_ORDER)))
        columns = {key: same[0] for key, same in group(ordered, column).items()}
        cell: Callable[[Row], Cell] = ratio_cell if as_ratios else value_cell
        lead = [Cell(variant_title(rows[0]).capitalize())] if rows[0].variant else []
        lines = []
        for own in group(rows, lambda row: (row.variant, row.subject)).values():
            cells = {column(row): cell(row) for row in own}
            labels = [Cell(self.results.subject_label(own[0]))]
            labels += [Cell(variant_label(own[0]))] if lead else []
            lines.append(labels + [cells.get(key, Cell("")) for key in columns])
        header = [self.metric_cell(row, as_ratios) for row in columns.values()]
        return Table(
            f"{title}, {origins(rows)}",
            [self.contender()] + lead + header,
            lines,
            text_columns=1 + len(lead),
            notes=self.notes(rows),
        )

    def comparisons(self, rows: list[Row]) -> list[Table]:
        paired = [row for row in rows if row.ratio]
        title = "Ratios of times within a round"
        return ([self.pivot(title, paired, as_ratios=True)] if paired else []) + self.ties(rows)

    def ties(self, rows: list[Row]) -> list[Table]:
        lines = []
        for same in group(rows, lambda row: (row.variant, row.metric, row.runtime)).values():
            if any(row.tied_with for row in same):
                groups = "; ".join(" ≈ ".join(names) for names in tie_groups(same))
                lines.append([Cell(self.where(same[0])), Cell(groups)])
        header = [Cell("Figure"), Cell("The data can't separate")]
        return [Table("Indistinguishable", header, lines, text_columns=2)] if lines else []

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
            notes.append(f"{first.subject}, {first.status} ({places}): {reason}")
        return notes + control_notes(rows)

    def where(self, row: Row) -> str:
        return ", ".join(filter(None, (self.metric_cell(row).text, variant_label(row))))

    def contender(self) -> Cell:
        return Cell(study_of(self.rows[0].study).contender)

    def metric_cell(self, row: Row, as_ratio: bool = False) -> Cell:
        label = metric_of(row).label
        if row.runtime and (row.runtime != "glibc" or row.metric == "footprint_bytes"):
            label += f" on {row.runtime}"
        return Cell(label, f"over {row.ratio_to}" if as_ratio else unit_of(row))
