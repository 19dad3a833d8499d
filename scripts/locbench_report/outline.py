"""The report's sections, in order."""

import json
from collections.abc import Iterator

from .blocks import Block, Cell, Gallery, Heading, Paragraph, Table
from .charts import assign_styles
from .metrics import METRICS, NEEDS, study_of
from .questions import charts_of
from .results import CORPUS_COUNTS, Results, group
from .tables import Tables
from .text import Slugs, figure

SETTINGS = {
    "version": "locbench",
    "cpu": "CPU",
    "cores": "Cores",
    "os": "System",
    "compiler": "Compiler",
    "flags": "Flags",
    "kernel": "Scanning kernel",
    "encoding": "Columns count",
    "keep": "The host keeps",
    "host": "Host",
    "trivia": "Trivia are tokens",
    "meters": "Meters",
    "allocators": "Allocators",
    "confidence": "Confidence",
    "seed": "Seed",
}


def cells(*texts: str) -> list[Cell]:
    return [Cell(text) for text in texts]


def introduction(results: Results) -> Iterator[Block]:
    if not results.rows:
        yield Paragraph("These results hold no measurements.")
    if any(row.estimate and row.unit == "ns" for row in results.rows):
        confidence = results.context.get("confidence")
        level = f"{confidence * 100:g}% " if confidence else ""
        yield Paragraph(
            f"Times are CPU time, from paired rounds, each with its {level}confidence interval. "
            "Compare them only within this report. Where the data can't separate two contenders, "
            "they are called indistinguishable."
        )
    failed = (row for row in results.rows if row.status in ("wrong", "crashed"))
    lines = [cells(*key) for key in group(
        failed, lambda row: (row.subject, row.study, row.corpus, row.status, row.reason))]
    if lines:
        header = cells("Contender", "Study", "Corpus", "Status", "Reason")
        yield Table("The run failed for these, which no chart shows", header, lines, len(header))


def corpora(results: Results, anchors: Slugs) -> Iterator[Block]:
    if not results.corpora:
        return
    yield Heading(2, "Corpora", anchors.take("corpora"))
    lines, notes = [], []
    for name, corpus in results.corpora.items():
        counts = ("" if count is None else figure(count) for count in corpus.counts.values())
        lines.append(cells(results.corpus_label(name), *counts, corpus.digest))
        notes += [f"{name}: {corpus.description}"] if corpus.description else []
        changes = [f"{figure(count)} {kind.replace('_', ' ')}"
                   for kind, count in corpus.normalised.items() if count]
        notes += [f"{name} was normalised: {', '.join(changes)}."] if changes else []
    header = cells("Corpus", *map(str.capitalize, CORPUS_COUNTS), "Digest")
    yield Table("", header, lines, notes=notes)


def studies(results: Results, anchors: Slugs) -> Iterator[Block]:
    styles, files = assign_styles(results.rows), Slugs()
    for name, of_study in group(results.rows, lambda row: row.study).items():
        study = study_of(name)
        yield Heading(2, study.title, anchors.take(name))
        if study.introduction:
            yield Paragraph(study.introduction)
        for corpus, rows in group(of_study, lambda row: row.corpus).items():
            yield Heading(3, results.corpus_label(corpus), anchors.take(name, corpus))
            if charts := charts_of(results, rows, styles, files):
                yield Gallery(charts)
            yield from Tables(results, rows).blocks()


def contenders(results: Results, anchors: Slugs) -> Iterator[Block]:
    if results.subjects:
        yield Heading(2, "What each contender needs", anchors.take("contenders"))
    for name, subjects in group(results.subjects.values(), lambda known: known.study).items():
        study = study_of(name)
        header = cells(study.contender, "Idea", "From", "Needs at query time", "Limits")
        lines = [
            cells(
                subject.name + " (lossy)" * subject.lossy,
                subject.summary,
                subject.origin,
                ", ".join(NEEDS.get(need, need) for need in subject.needs) or "nothing more",
                subject.limits,
            )
            for subject in subjects
        ]
        yield Table(study.title, header, lines, len(header))


def glossary(results: Results, anchors: Slugs) -> Iterator[Block]:
    used = {row.metric for row in results.rows}
    lines = [[Cell(metric.label, name), Cell(metric.meaning)]
             for name, metric in METRICS.items() if name in used and metric.meaning]
    if lines:
        yield Heading(2, "What the figures mean", anchors.take("figures"))
        yield Table("", cells("Figure", "Meaning"), lines, 2)


def setting_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def machine(results: Results, anchors: Slugs) -> Iterator[Block]:
    keys = [key for key in SETTINGS | results.context if key in results.context]
    if keys:
        yield Heading(2, "Machine and settings", anchors.take("machine"))
        lines = [cells(SETTINGS.get(key, key), setting_text(results.context[key])) for key in keys]
        yield Table("", cells("Setting", "Value"), lines, 2)


def outline(results: Results) -> list[Block]:
    anchors = Slugs()
    blocks = list(introduction(results))
    for section in (corpora, studies, contenders, glossary, machine):
        blocks += section(results, anchors)
    return blocks
