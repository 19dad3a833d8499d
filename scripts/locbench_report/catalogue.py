"""What the advice says of each built-in span layout, beyond what the results hold.

An entry of layouts.json has the fields of `Entry`. `item` stands for both `token` and `node`, and
`like` takes what is missing from another entry. A field is a name and a number of bits.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .labels import V8_RUNTIMES
from .results import Subject

Field = tuple[str, int]


@dataclass(frozen=True)
class Entry:
    idea: str
    # Under layouts/. A user's own layout has none.
    header: str = ""
    # Under layouts/standalone/: the header that a native compiler should start from.
    standalone: str = ""
    token: list[Field] = field(default_factory=list)
    node: list[Field] = field(default_factory=list)
    # The heap objects that each item owns.
    objects: list[list[Field]] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    # The managed runtimes for which the advice may choose it: on V8 it has a module in
    # layouts/javascript/, and elsewhere it is plain fields and objects.
    managed: list[str] = field(default_factory=list)
    # All files share one range of offsets, and a reparse never gives its offsets back.
    shared_offsets: bool = False
    # Only its line table needs the text. One that is built with the file can do without.
    text_for_lines: bool = False
    # Why the advice for V8 never chooses it, although it has a module.
    not_for_v8: str = ""
    stores_lines: bool = False
    # The collector can't free a parse's side tables.
    released_by_hand: bool = False
    # What adopting it takes, besides its needs.
    change: str = ""


def read_catalogue() -> dict[str, Entry]:
    entries: dict[str, dict[str, Any]] = {}
    for name, entry in json.loads(Path(__file__).with_name("layouts.json").read_bytes()).items():
        if "item" in entry:
            entry["token"] = entry["node"] = entry.pop("item")
        entries[name] = entries.get(entry.pop("like", ""), {}) | entry
    return {name: Entry(**entry) for name, entry in entries.items()}


CATALOGUE = read_catalogue()


def standalone_of(subject: Subject, managed: bool) -> str:
    """The header that needs nothing else of locbench, if one suits this layout."""
    name = "" if managed else entry_of(subject).standalone
    return f"layouts/standalone/{name}" * bool(name)


def source_of(subject: Subject, runtime: str) -> str:
    """The file of locbench's that was measured, if there is one."""
    entry = entry_of(subject)
    if runtime in V8_RUNTIMES and not subject.own and runtime in entry.managed:
        return f"layouts/javascript/{subject.name.replace('-', '_')}.mjs"
    return f"layouts/{entry.header}" * bool(entry.header)


def unnamed_fields(slots: tuple[float, ...]) -> list[Field]:
    kinds = (("pointer", 64), ("number", 32), ("number", 16))
    return [kind for kind, count in zip(kinds, slots) for _ in range(int(count))]


def entry_of(subject: Subject) -> Entry:
    """A layout from outside the catalogue is described by what it declares."""
    if subject.name in CATALOGUE and not subject.own:
        return CATALOGUE[subject.name]
    if subject.module:
        named = [(name, 64) for name in subject.fields]
        return Entry(subject.summary or "your own layout", token=named, node=named,
                     managed=list(V8_RUNTIMES))

    def fields(item: str) -> list[Field]:
        declared = unnamed_fields(subject.embedded_slots(item))
        size = subject.embedded[item].bytes if item in subject.embedded else 0
        return declared or [(f"the {size} bytes of its {item.capitalize()}", 8 * size)] * (size > 0)

    node = subject.embedded.get("node")
    return Entry(subject.summary or "your own layout", token=fields("token"), node=fields("node"),
                 objects=[unnamed_fields(one) for one in subject.slots.get("node", [])[1:]],
                 tables=["whatever its store and its File hold"],
                 managed=[name for name in node.managed if name not in V8_RUNTIMES] if node else [])
