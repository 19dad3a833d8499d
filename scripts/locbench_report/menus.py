"""The page's menus, and an answer for every setting of them. The page holds no rule of its own."""

from typing import Any

from . import advice, premises
from .answer import layouts_tables
from .blocks import Cell
from .choice import Choice
from .labels import WORKLOADS, corpus_label
from .results import Json
from .text import visible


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
    return [texts(*advice.headline(choice), (choice.best or choice.present).name),
            [texts(*fact) for fact in advice.facts(choice)],
            [[texts(table.title, *table.notes), *map(texts.row, (table.header, *table.rows))]
             for table in layouts_tables(choice)],
            [texts(line) for line in premises.settings(choice)]]


def state_of(choice: Choice) -> dict[str, str]:
    return {"compiler": choice.name, "present": choice.present.name,
            "runtime": choice.data["runtime"], "workload": choice.compiler["workload"],
            "corpus": choice.data["corpus"]["name"] + choice.shown["source"]}


def menus_json(answers: list[list[list[Json]]], first: Choice | None, corpora: list[str]) -> Json:
    """Each group of `answers` is by present layout and workload. `corpora` are all that the page
    has a section for."""
    texts, groups = Texts(), []
    options: dict[str, dict[str, str]] = {
        key: {} for key in ("compiler", "present", "workload", "runtime", "corpus")}
    for group in answers:
        start, presents = Choice(group[0][0]), [own[0]["present"] for own in group]
        state, corpus = state_of(start), start.data["corpus"]["name"]
        groups.append(state | {
            "details": corpus, "presents": presents,
            "workloads": [one["compiler"]["workload"] for one in group[0]],
            "answers": [[answer_json(Choice(one), texts) for one in own] for own in group]})
        preset = start.shown["preset"]
        options["compiler"][start.name] = f"{preset} ({start.name})" if preset else start.name
        options["present"] |= {name: name for name in presents}
        options["workload"] = {name: f"{words.capitalize()} ({name})"
                               for name, words in WORKLOADS.items()}
        options["runtime"][state["runtime"]] = start.shown["runtime"]
        options["corpus"][state["corpus"]] = corpus_label(corpus) + start.shown["source"]
    options["corpus"] |= {name: corpus_label(name) for name in corpora
                          if all(name != one["details"] for one in groups)}
    return {"options": {key: [[name, visible(label)] for name, label in own.items()]
                        for key, own in options.items()},
            "start": state_of(first) if first and groups else {}, "groups": groups,
            "corpora": corpora, "texts": [list(map(visible, parts)) for parts in texts.numbers]}
