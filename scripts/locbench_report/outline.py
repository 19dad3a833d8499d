"""The report's sections, in order."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from .advice import work_words
from .answer import answer, corpora_table, layouts_blocks
from .blocks import (Block, Bullets, Cell, Gallery, Heading, Paragraph, Report, Scope, Section,
                     Table, cells)
from .choice import Choice, advice_text
from .claims import claim_tables, findings_of, tally
from .diagrams import diagram, fields_table
from .heap_answer import heap_answer
from .heap_pictures import changed_types, growth, pictures
from .menus import menus_json
from .metrics import METRICS, NEEDS, study_of
from .overview import Overview
from .premises import what_would_change
from .profile import profile
from .questions import charts_of
from .results import CORPUS_COUNTS, Json, Results, Row, group
from .retention import retention_blocks, types_words
from .svg import Styles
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
    "method": "Version of the method",
    "description": "Described compiler",
    "session": "The editor's session",
}


def failures(runs: list[Results]) -> Iterator[Block]:
    if not any(run.rows for run in runs):
        yield Paragraph("These results hold no measurements.")
    failed = (row for run in runs for row in run.rows if row.status in ("wrong", "crashed"))
    lines = [cells(*key) for key in group(
        failed, lambda row: (row.subject, row.study, row.corpus, row.status, row.reason))]
    if lines:
        header = cells("Subject", "Study", "Corpus", "Status", "Reason")
        yield Table("The run failed for these, which no chart shows", header, lines, len(header))


def per_kept_node(run: Results, rows: list[Row]) -> list[Row]:
    """Dropped tokens hold no location, so a mean over all items would describe none of them."""
    corpus = run.corpora.get(rows[0].corpus)
    if run.context.get("keep") != "nodes" or not corpus or not (nodes := corpus.counts["nodes"]):
        return rows
    scale = 1 + (corpus.counts["tokens"] or 0) / nodes
    return [replace(row, metric="bytes_per_kept_node",
                    estimate=row.estimate and row.estimate.times(scale))
            if row.metric == "bytes_per_item" else row
            for row in rows if row.metric != "bytes_per_kept_node"]


def unclosed_note(corpus: str, unclosed: Json) -> str:
    names = unclosed.get("names", [unclosed["first"]])
    others = unclosed["files"] - len(names)
    return (f"{corpus} has files that end inside a string, a comment or JSX, so some of their code "
            f"gives no tokens: {', '.join(names)}{f' and {others} more' if others else ''}.")


def setting_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


class Outline:
    def __init__(self, runs: list[Results], advice: Json, baseline: str) -> None:
        self.runs, self.advice, self.baseline = runs, advice, baseline
        self.rows = [row for run in runs for row in run.rows if row.study != "heap"]
        self.heaps = advice["heaps"]
        # These keep their colours from report to report.
        usual = "offset-pair pos-end-source four-ints object-tree file-start-end source-map"
        self.styles = Styles(zip(usual.split(), range(6)))
        self.anchors, self.files = Slugs(), Slugs()
        # For page.js, by layout.
        self.diagrams: dict[str, str] = {}

    def heading(self, text: str, *anchor: str) -> Heading:
        return Heading(text, self.anchors.take(*anchor))

    def section(self, title: str, name: str, blocks: Iterable[Block], own_file: bool = True
                ) -> Iterator[Section]:
        anchor = self.anchors.take(name)
        if content := list(blocks):
            yield Section(title, anchor, content, f"report-{anchor}.md" * own_file)

    def overviews(self, first: Choice) -> Iterator[Block]:
        """Markdown has only the first corpus's."""
        yield Paragraph("These figures are of locbench's own tree in C++, where a token or a node "
                        "has 8 bytes besides its location. They hold no advice.")
        for place, data in enumerate(self.advice["overviews"]):
            overview = Overview(data, self.runs[data["run"]])
            yield Scope(overview.blocks(work_words(first), self.styles, self.files),
                        data["corpus"], page_only=place > 0)

    def heap_sections(self, choice: Choice | None) -> Iterator[Section]:
        changes = chain(*map(growth, self.heaps, self.heaps[1:]))
        yield from self.section("What grew and what shrank", "growth", changes, False)
        yield from self.section("Where the heap goes", "heap", chain(*map(pictures, self.heaps)),
                                False)
        if choice:
            types = changed_types(self.advice["heap"]["types"], choice.data["candidate"])
            yield from self.section("Before and after the change", "change", types, False)
            yield from self.section("Every layout", "layouts", layouts_blocks(choice), False)

    def claims(self) -> Iterator[Block]:
        if findings := findings_of(self.runs):
            yield Paragraph(tally(findings))
            yield from claim_tables(findings)

    def corpora(self) -> Iterator[Block]:
        known = group(((run, corpus) for run in self.runs for corpus in run.corpora.values()
                       if not self.heaps or any(corpus.name == row.corpus for row in self.rows)),
                      lambda pair: pair[1].name)
        if not known:
            return
        lines, notes, profiles = [], [], []
        for name, same in known.items():
            run, corpus = max(same, key=lambda pair: bool(pair[1].profile))
            label = run.corpus_label(name)
            counts = ("" if count is None else figure(count) for count in corpus.counts.values())
            lines.append(cells(label, *counts, corpus.digest))
            notes += [f"{name}: {corpus.description}"] if corpus.description else []
            changes = [f"{kind.replace('_', ' ')} ({figure(count)})"
                       for kind, count in corpus.normalised.items() if count]
            notes += [f"{name} was normalised: {', '.join(changes)}."] if changes else []
            notes += [unclosed_note(name, corpus.unclosed)] if corpus.unclosed else []
            if corpus.profile:
                profiles.append(Scope([self.heading(f"The shape of {label}", "profile", name),
                                       *profile(corpus, label, self.styles, self.files)],
                                      name))
        yield Table("", cells("Corpus", *map(str.capitalize, CORPUS_COUNTS), "Digest"), lines,
                    notes=notes)
        yield from profiles

    def study_run(self, run: Results, rows: list[Row]) -> Iterator[Block]:
        """One study on one corpus, in one run."""
        study, corpus = rows[0].study, rows[0].corpus
        yield self.heading(run.corpus_label(corpus) + run.source, study, corpus)
        if study == "retention":
            yield from retention_blocks(run, rows, self.baseline, self.styles, self.files)
            return
        rows = per_kept_node(run, rows)
        if study == "types":
            yield from types_words(rows)
        if charts := charts_of(run, rows, self.styles, self.files):
            yield Gallery(charts)
        yield from Tables(run, rows).blocks()

    def study(self, name: str) -> Iterator[Block]:
        if introduction := study_of(name).introduction:
            yield Paragraph(introduction)
        for run in self.runs:
            own = group((row for row in run.rows if row.study == name), lambda row: row.corpus)
            yield from (Scope(list(self.study_run(run, rows)), corpus)
                        for corpus, rows in own.items())

    def subjects(self) -> Iterator[Block]:
        subjects = {key: one for run in reversed(self.runs) for key, one in run.subjects.items()}
        for name, structure in self.advice["structures"].items():
            self.diagrams[name] = self.anchors.take("layout", name)
            yield diagram(subjects["spans", name].label, structure, self.advice["runtimes"],
                          self.diagrams[name])
        yield from fields_table(self.advice["structures"])
        known = (subjects[key] for key in {key: None for run in self.runs for key in run.subjects})
        for name, same in group(known, lambda one: one.study).items():
            study = study_of(name)
            header = cells(study.subject, "Idea", "From", "Needs at query time", "Limits")
            lines = [cells(one.name + " (lossy)" * one.lossy, one.summary, one.origin,
                           ", ".join(NEEDS.get(need, need) for need in one.needs) or "nothing more",
                           one.limits) for one in same]
            yield Table(study.title, header, lines, len(header))

    def method(self) -> Iterator[Block]:
        used = {row.metric for row in self.rows}
        lines = [[Cell(metric.label, name), Cell(metric.meaning)]
                 for name, metric in METRICS.items() if name in used and metric.meaning]
        timed = any(row.estimate and row.unit == "ns" for row in self.rows)
        if timed:
            yield Paragraph(
                "Times are CPU time, from paired rounds, each with its confidence interval. They "
                "are compared only within one run. Where the data can't separate two subjects, "
                "they are called indistinguishable.")
        if lines:
            yield Table("", cells("Figure", "Meaning"), lines, 2)

    def machines(self) -> Iterator[Block]:
        given = {key: None for run in self.runs for key in run.context}
        if not given:
            return
        lines = []
        for key in filter(given.__contains__, SETTINGS | given):
            values = group((run for run in self.runs if key in run.context),
                           lambda run: setting_text(run.context[key]))
            lines += [[Cell(SETTINGS.get(key, key)),
                       Cell(text, ", ".join(run.name for run in same) * (len(values) > 1))]
                      for text, same in values.items()]
        yield Table("", cells("Setting", "Value"), lines, 2)


def outline(runs: list[Results], advice: Json, baseline: str) -> Report:
    """`baseline` is the layout that the retention study's charts start from."""
    parts, choices = Outline(runs, advice, baseline), list(map(Choice, advice["choices"]))
    first, heap = next(iter(choices), None), advice["heap"] or {}
    top = (heap_answer(runs, advice, first, parts.styles) if heap else
           answer(choices, advice["failure"]))
    is_real = "answer" in heap
    sections = list(parts.heap_sections(first)) if is_real else []
    if advice["what_ifs"]:
        lines = Bullets(what_would_change(choices[0], advice["what_ifs"]))
        title = f"What would change the advice for {choices[0].name}"
        sections += parts.section(title, "changes", [lines], False)
    if len(answers := [list(map(Choice, own)) for own in advice["each_corpus"] if own]) > 1:
        sections += parts.section("The advice for each corpus", "each-corpus",
                                  [corpora_table(answers)], False)
    if advice["overviews"]:
        sections += parts.section("Bytes and time of each layout", "overview",
                                  parts.overviews(choices[0]), False)
    sections += parts.section("Claims that these results test", "claims", parts.claims(), False)
    for name in group(parts.rows, lambda row: row.study):
        sections += parts.section(study_of(name).title, name, parts.study(name))
    if not is_real:
        sections += parts.heap_sections(None)
        sections += parts.section("Corpora", "corpora", parts.corpora())
    sections += parts.section("What each subject is", "subjects", parts.subjects())
    sections += parts.section("What the figures mean", "figures", parts.method())
    sections += parts.section("Machine and settings", "machine", parts.machines(), False)
    corpora = list(dict.fromkeys(name for section in sections for name in section.corpora))
    menus = menus_json(advice["menus"], first, corpora)
    return Report(top, list(failures(runs)), sections,
                  menus | {"diagrams": list(parts.diagrams.items())},
                  advice_text(choices, heap.get("figures", {})) if choices else "")
