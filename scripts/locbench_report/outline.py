"""The report's sections, in order."""

import json
from collections.abc import Iterator
from dataclasses import replace

from .advice_file import advice_text
from .answer import answer, corpora_table, no_answer
from .blocks import (Block, Bullets, Cell, Gallery, Heading, Paragraph, Report, Scope, Section,
                     Table, cells)
from .cases import USUAL_BASELINE, cases_of, failure_of_present, first_cases
from .charts import assign_styles
from .choice import Choice, choose
from .claims import claim_tables, findings_of, tally
from .costs import View, views_of
from .criteria import Criteria
from .diagrams import diagram, fields_table
from .heap_answer import session_answer, snapshot_answer
from .labels import MANAGED_RUNTIMES
from .menus import menus_json
from .metrics import METRICS, NEEDS, study_of
from .overview import overview
from .profile import profile
from .questions import charts_of
from .results import CORPUS_COUNTS, Results, Row, group
from .retention import retention_blocks, types_words
from .sensitivity import what_would_change
from .tables import Tables
from .text import Slugs, figure
from .whole_heaps import refuse_other_requests, session_cases, snapshot_case, snapshots_of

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


def setting_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


class Outline:
    def __init__(self, runs: list[Results], criteria: Criteria) -> None:
        self.runs, self.criteria = runs, criteria
        self.rows = [row for run in runs for row in run.rows]
        self.styles = assign_styles(self.rows)
        self.anchors, self.files = Slugs(), Slugs()
        # For page.js, by layout.
        self.diagrams: dict[str, str] = {}

    def heading(self, text: str, *anchor: str) -> Heading:
        return Heading(text, self.anchors.take(*anchor))

    def section(self, title: str, name: str, blocks: Iterator[Block], own_file: bool = True
                ) -> Iterator[Section]:
        anchor = self.anchors.take(name)
        if content := list(blocks):
            yield Section(title, anchor, content, f"report-{anchor}.md" * own_file)

    def overviews(self, views: list[View], first: Choice) -> Iterator[Block]:
        """Markdown has only the first corpus's."""
        yield Paragraph("These figures are of locbench's own tree in C++, where a token or a node "
                        "has 8 bytes besides its location. They hold no advice.")
        own = first.case.view.native or first.case.view
        for view in sorted(views, key=lambda view: view is not own):
            yield Scope(overview(view, first.case.work, self.styles, self.files), view.corpus,
                        page_only=view is not own)

    def claims(self) -> Iterator[Block]:
        if findings := findings_of(self.runs):
            yield Paragraph(tally(findings))
            yield from claim_tables(findings)

    def corpora(self) -> Iterator[Block]:
        known = group(((run, corpus) for run in self.runs for corpus in run.corpora.values()),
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
            changes = [f"{figure(count)} {kind.replace('_', ' ')}"
                       for kind, count in corpus.normalised.items() if count]
            notes += [f"{name} was normalised: {', '.join(changes)}."] if changes else []
            if corpus.profile:
                profiles.append(Scope([self.heading(f"The shape of {label}", "profile", name),
                                       *profile(corpus, label, self.files)], name))
        yield Table("", cells("Corpus", *map(str.capitalize, CORPUS_COUNTS), "Digest"), lines,
                    notes=notes)
        yield from profiles

    def study_run(self, run: Results, rows: list[Row]) -> Iterator[Block]:
        """One study on one corpus, in one run."""
        study, corpus = rows[0].study, rows[0].corpus
        yield self.heading(run.corpus_label(corpus) + run.source, study, corpus)
        if study == "retention":
            baseline = self.criteria.baseline or USUAL_BASELINE
            yield from retention_blocks(run, rows, baseline, self.styles, self.files)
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
        known = group((one for run in self.runs for one in run.subjects.values()),
                      lambda one: (one.study, one.name))
        subjects = [max(same, key=lambda one: (bool(one.embedded), bool(one.slots)))
                    for same in known.values()]
        drawn = [one for one in subjects
                 if one.study == "spans" and one.slots and one.name != "none"]
        for one in drawn:
            self.diagrams[one.name] = self.anchors.take("layout", one.name)
            yield diagram(one, self.diagrams[one.name])
        yield from fields_table(drawn)
        for name, same in group(subjects, lambda one: one.study).items():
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


def other_corpora(views: list[View], criteria: Criteria) -> Iterator[Block]:
    fitting = (view for view in views
               if criteria.runtime in ("", view.allocator, *MANAGED_RUNTIMES))
    # A cell has no room to say that another layout stands in as the present one.
    answers = [own for view in fitting if (own := [
        choose(case) for case in cases_of(view, criteria) if not case.unmeasured])]
    if len(answers) > 1:
        yield corpora_table(answers)


def from_whole_heap(runs: list[Results], views: list[View], criteria: Criteria
                    ) -> tuple[list[Block], str] | None:
    """The answer and advice.json. A real heap is better evidence than any model of a tree, and the
    retention study's server is the last resort."""
    snapshots = list(snapshots_of(runs, criteria))
    for snapshot in snapshots:
        if case := snapshot_case(snapshot, runs, criteria):
            others = [other.name for other in snapshots if other is not snapshot]
            found = snapshot_answer(snapshot, choice := choose(case), others)
            return found.blocks, advice_text([choice], found.figures)
        if not views:
            return snapshot_answer(snapshot, None, []).blocks, ""
    if not views and (case := next(session_cases(runs, criteria), None)):
        found = session_answer(choice := choose(case))
        return found.blocks, advice_text([choice], found.figures)
    if not views:
        refuse_other_requests(runs, criteria)
    return None


def outline(runs: list[Results], criteria: Criteria) -> Report:
    parts, views = Outline(runs, criteria), views_of(runs)
    of_heap = from_whole_heap(runs, views, criteria)
    choices = [] if of_heap else [choose(case) for case in first_cases(views, criteria)]
    sections: list[Section] = []
    if choices and not choices[0].case.assumed:
        lines = Bullets(what_would_change(choices[0]))
        title = f"What would change the advice for {choices[0].case.compiler.name}"
        sections += parts.section(title, "changes", iter([lines]), False)
    if choices:
        sections += parts.section("The advice for each corpus", "each-corpus",
                                  other_corpora(views, criteria), False)
        sections += parts.section("Bytes and time of each layout", "overview",
                                  parts.overviews(views, choices[0]), False)
    sections += parts.section("Claims that these results test", "claims", parts.claims(), False)
    for name in group(parts.rows, lambda row: row.study):
        sections += parts.section(study_of(name).title, name, parts.study(name))
    sections += parts.section("Corpora", "corpora", parts.corpora())
    sections += parts.section("What each subject is", "subjects", parts.subjects())
    sections += parts.section("What the figures mean", "figures", parts.method())
    sections += parts.section("Machine and settings", "machine", parts.machines(), False)
    corpora = list(dict.fromkeys(name for section in sections for name in section.corpora))
    menus = menus_json(views, choices[0].case if choices else None, corpora)
    top, advice = of_heap or ((answer(choices), advice_text(choices)) if choices
                              else (no_answer(failure_of_present(views, criteria)), ""))
    return Report(top, list(failures(runs)), sections,
                  menus | {"diagrams": list(parts.diagrams.items())}, advice)
