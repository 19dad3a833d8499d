"""The page's menus, and an answer for every setting of them. The page holds no rule of its own."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from . import advice, premises
from .answer import assumption, layouts_table
from .blocks import Cell
from .cases import assumed_case, case_of, described, on_runtime, priced, runtimes_of
from .choice import Case, Choice, choose
from .compiler import PRESET_SUMMARIES, PRESETS, Compiler
from .costs import View
from .labels import MANAGED_RUNTIMES, WORKLOADS, corpus_label, runtime_label
from .text import visible

Json = dict[str, Any]


class Texts:
    """Answers repeat most of their lines, so each is stored once and known by its number."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[str, ...], int] = {}

    def __call__(self, *parts: str) -> int:
        return self.numbers.setdefault(parts, len(self.numbers))

    def row(self, row: list[Cell]) -> int:
        return self(*(part for cell in row for part in (cell.text, cell.detail)))


def answer_json(choice: Choice, texts: Texts) -> list[Any]:
    """As `fill` in page.js takes it."""
    table = layouts_table(choice)
    return [texts(*advice.headline(choice), (choice.best or choice.present).name),
            [texts(*fact) for fact in advice.facts(choice)],
            [texts.row(row) for row in (table.header, *table.rows)],
            [texts(line) for line in (*assumption(choice), *premises.settings(choice))]]


def starting_cases(view: View, first: Case) -> Iterator[Case]:
    """Each compiler on each runtime of its kind, with the present layout that it starts with."""
    criteria = replace(first.criteria, runtime="", baseline="", scenario="")
    own = described(view, criteria) or described(first.view, criteria)
    compilers: dict[str, Compiler] = ({own.name: own} if own else {}) | {
        name: preset for name, preset in PRESETS.items() if not own or name != own.name}
    for compiler in compilers.values():
        for runtime in runtimes_of(view):
            asked = compiler is own and runtime == first.runtime
            if compiler.managed != (runtime in MANAGED_RUNTIMES) and not asked:
                continue
            moved = on_runtime(compiler, runtime)
            if compiler is own and moved.present in priced(view, moved):
                yield case_of(view, moved, criteria)
            elif compiler is not own and (case := assumed_case(view, moved, criteria)):
                yield case


def presents_of(case: Case, first: Case) -> list[str]:
    """The one that the case starts with is first."""
    compiler, layouts = case.compiler, case.view.layouts
    return list(dict.fromkeys([compiler.present, *(
        name for name in priced(case.view, compiler)
        if not compiler.managed or compiler.runtime in layouts[name].entry.managed
        or name == first.compiler.present
        or any(name in rows for rows in case.view.times.values()))]))


def answers_json(case: Case, first: Case, texts: Texts) -> Json:
    """By present layout and workload. The first of each is the compiler's own."""
    workloads = dict.fromkeys([case.compiler.workload, *WORKLOADS])
    return {"compiler": case.compiler.name, "runtime": case.runtime,
            "corpus": case.view.corpus + case.view.source, "details": case.view.corpus,
            "presents": (presents := presents_of(case, first)), "workloads": list(workloads),
            "answers": [[answer_json(choose(replace(
                case, compiler=replace(case.compiler, present=present, workload=workload),
                unmeasured=case.unmeasured * (present == case.compiler.present))), texts)
                for workload in workloads] for present in presents]}


def menus_json(views: list[View], first: Case | None, corpora: list[str]) -> Json:
    """`corpora` are all that the page has a section for."""
    texts = Texts()
    groups = [answers_json(case, first, texts)
              for view in views if first for case in starting_cases(view, first)]
    answered = {one["corpus"]: corpus_label(one["details"]) + one["corpus"][len(one["details"]):]
                for one in groups}
    details = {one["details"] for one in groups}
    options = {
        "compiler": {name: f"{PRESET_SUMMARIES[name]} ({name})" if name in PRESETS else name
                     for name in (one["compiler"] for one in groups)},
        "present": {name: name for one in groups for name in one["presents"]},
        "workload": {name: f"{words.capitalize()} ({name})" for name, words in WORKLOADS.items()
                     if groups},
        "runtime": {one["runtime"]: runtime_label(one["runtime"]) for one in groups},
        "corpus": answered | {name: corpus_label(name) for name in corpora if name not in details},
    }
    start = first and {
        "compiler": first.compiler.name, "present": first.compiler.present,
        "runtime": first.runtime, "workload": first.compiler.workload,
        "corpus": first.view.corpus + first.view.source}
    return {"options": {key: [[name, visible(label)] for name, label in own.items()]
                        for key, own in options.items()},
            "start": start or {}, "groups": groups, "corpora": corpora,
            "texts": [list(map(visible, parts)) for parts in texts.numbers]}
