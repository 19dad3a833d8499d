"""A choice of layout, as harness/advice/ made it. docs/advice.md describes the keys."""

import json
from dataclasses import dataclass, field
from functools import cached_property

from .intervals import Interval
from .results import Json

OPENING = '{\n "advice": 1'
# A name and a number of bytes in C++.
Field = tuple[str, int]


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str
    usable: bool
    tree_bytes: int | None
    time: Json | None
    standing: str
    changes: list[str]
    limits: str
    header: str | None
    standalone: str | None
    ours: bool
    own: bool
    trusted: bool
    too_slow: bool
    worthwhile: bool
    location_bytes: float | None
    reason: str = ""
    added_ms: Json | None = None
    rounds: int = 0
    saved_bytes: int = 0
    saved_share: float = 0
    item_bytes: dict[str, int] = field(default_factory=dict)
    parts: dict[str, int] = field(default_factory=dict)
    heap_bytes: int = 0
    # Only the present layout and the best have it: see `structure_json` in choice_json.cpp.
    structure: Json = field(default_factory=dict)

    @property
    def label(self) -> str:
        return self.name + " (ours)" * self.ours

    @property
    def timing(self) -> Interval | None:
        """The share of time that it adds, or for a tape the milliseconds."""
        if self.time:
            return Interval(*(self.time[key] - 1 for key in ("ratio", "low", "high")))
        return Interval(**self.added_ms) if self.added_ms else None


class Choice:
    def __init__(self, data: Json) -> None:
        self.data = data
        self.action: str = data["action"]
        self.name: str = data["description"]
        self.compiler: Json = data["compiler"]
        self.shown: Json = data["shown"]
        self.candidates = [Candidate(**without_shown(one), **one["shown"])
                           for one in data["layouts"]]
        self.by_name = {one.name: one for one in self.candidates}
        self.present = self.by_name[data["present"]]
        self.best = self.by_name.get(data["candidate"])
        self.managed = self.compiler["runtime"] != "native"
        self.on_v8 = self.compiler["runtime"].startswith("v8")
        self.on_tape = self.shown["most_added_ms"] is not None

    @cached_property
    def corpus_label(self) -> str:
        return f"{self.data['corpus']['name']}{' (generated)' * self.shown['generated']}" + str(
            self.shown["source"])


def without_shown(data: Json) -> Json:
    return {key: list(map(without_shown, value)) if key == "layouts" else value
            for key, value in data.items() if key != "shown"}


def advice_text(choices: list[Choice], heap: Json) -> str:
    """advice.json. Of several presets, the first is also at the top."""
    answers = [without_shown(choice.data) for choice in choices]
    presets = {"presets": answers} if answers[0]["assumed"] else {}
    more: Json = {"heap": heap} if heap else presets
    return json.dumps({"advice": 1} | answers[0] | more, indent=1) + "\n"
