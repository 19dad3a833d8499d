"""Published claims beside our figures. claims.json says how each is tested, and has no verdict."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .blocks import Cell, Table, cells
from .intervals import Interval, exactly, total
from .results import Corpus, Results, Row, group
from .text import figure, interval, times_as

Json = dict[str, Any]
CLAIMS = json.loads(Path(__file__).with_name("claims.json").read_bytes())
CONFIRMED, DIFFERS, UNDECIDED, FOR_SCALE = VERDICTS = (
    "confirmed", "differs", "can't tell", "for scale only")


@dataclass(frozen=True)
class CorpusRows:
    """One corpus of one run. A figure is made of its rows alone."""

    run: Results
    corpus: Corpus
    rows: dict[tuple[Any, ...], Row]

    def is_about(self, test: Json) -> bool:
        """By what it holds, and never by its name, which is a file's or a folder's."""
        return (test.get("digest") in (None, self.corpus.digest)
                and self.corpus.description.startswith(test.get("description", ""))
                and ("class" not in test or any(
                    row.variant == (("class", test["class"]),) for row in self.rows.values())))

    def row(self, term: Json) -> Row | None:
        variant = tuple(sorted(term.get("variant", {}).items()))
        return self.rows.get((term["study"], term["subject"], term["runtime"], variant,
                              term["metric"]))

    def sum(self, terms: list[Json]) -> Interval | None:
        parts = []
        for term in terms:
            if "count" in term:
                count = self.corpus.counts[term["count"]]
                part = None if count is None else exactly(count)
            else:
                row = self.row(term)
                part = row.trusted if row else None
            if part is None:
                return None
            parts.append(part.times(term.get("times", 1)))
        return total(parts)

    def figure(self, test: Json) -> Interval | None:
        shared = {"study": "spans", "runtime": "glibc"} | test.get("each", {})
        above, below = ([shared | term for term in test.get(key, [])] for key in ("sum", "over"))
        found, divisor = self.sum(above), self.sum(below) if below else exactly(1)
        if found is None or divisor is None or divisor.low <= 0:
            return None
        rows = [self.row(term) for term in above + below if "count" not in term]
        if len(above) == len(below) == 1 and len(rows) == 2 and rows[0] and rows[1]:
            return (rows[0].over(rows[1]) or found.over(divisor)).times(test.get("scale", 1))
        return found.over(divisor).times(test.get("scale", 1))


@dataclass(frozen=True)
class Finding:
    claim: Json
    verdict: str
    ours: Cell
    where: str


def by_corpus(runs: list[Results]) -> list[CorpusRows]:
    return [CorpusRows(run, run.corpora[name], {
        (row.study, row.subject, row.runtime, row.variant, row.metric): row
        for row in rows if not row.replay})
        for run in runs for name, rows in group(run.rows, lambda row: row.corpus).items()
        if name in run.corpora]


def bounds_of(published: Json) -> tuple[float, float]:
    if "value" in published:
        slack = published["value"] * published.get("within", 0)
        return published["value"] - slack, published["value"] + slack
    return published.get("min", -math.inf), published.get("max", math.inf)


def cell_of(found: Interval, unit: str) -> Cell:
    value = round(found.value) if found.value == round(found.value) else found.value
    text = f"{value:.1f}" if 100 <= value < 1000 and value != round(value) else figure(value)
    return Cell(f"{text}{unit}", interval(found))


def find(claim: Json, corpora: list[CorpusRows]) -> Finding | None:
    """On the first corpus that has the figures, and is the kind of code that the claim is about."""
    if (test := claim.get("test")) is None:
        return None
    for rows in (one for one in corpora if one.is_about(test)):
        if (found := rows.figure(test)) is None:
            continue
        low, high = bounds_of(claim["published"])
        where = rows.run.corpus_label(rows.corpus.name) + rows.run.source
        verdict = CONFIRMED if low <= found.low and found.high <= high else DIFFERS
        if verdict == DIFFERS and found.low <= high and low <= found.high:
            verdict, where = UNDECIDED, f"{where}: the interval holds the bound"
        if claim.get("analogy"):
            verdict, where = FOR_SCALE, f"{where}: another program"
        ours = cell_of(found, claim["unit"])
        if (beside := claim.get("beside")) and (more := rows.figure(beside)):
            aside = f"{beside['words']} {times_as(more)}"
            ours = Cell(ours.text, "; ".join(filter(None, (ours.detail, aside))))
        return Finding(claim, verdict, ours, where)
    return None


def findings_of(runs: list[Results]) -> list[Finding]:
    corpora = by_corpus(runs)
    return [found for claim in CLAIMS["claims"] if (found := find(claim, corpora))]


def published_cell(claim: Json) -> Cell:
    published, unit = claim.get("published", {}), claim.get("unit", "")
    if "value" in published:
        within = published.get("within", 0)
        return Cell(f"{published['value']:,g}{unit}", f"within {100 * within:g}%" * (within > 0))
    return Cell(" and ".join(f"{words} {published[key]:,g}{unit}" for key, words in
                             (("min", "at least"), ("max", "at most")) if key in published))


def tally(findings: list[Finding]) -> str:
    sentences = []
    for ours, same in sorted(group(findings, lambda one: bool(one.claim.get("ours"))).items()):
        counts = [f"{verdict}: {count}" for verdict in VERDICTS
                  if (count := sum(one.verdict == verdict for one in same))]
        whose = "Hypotheses of our own, which no source makes" if ours else "Published claims"
        sentences.append(f"{whose}: {len(same)} ({'; '.join(counts)}).")
    return " ".join(sentences)


def claim_tables(findings: list[Finding]) -> Iterator[Table]:
    for source, same in group(findings, lambda one: str(one.claim["source"])).items():
        rows = [[Cell("Our own hypothesis: " * one.claim.get("ours", False) + one.claim["claim"],
                      one.claim.get("method", "")),
                 Cell(one.verdict, one.where), published_cell(one.claim), one.ours] for one in same]
        yield Table(CLAIMS["sources"][source], cells("Claim", "Verdict", "Claimed", "Measured"),
                    rows, 2)
