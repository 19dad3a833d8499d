"""A description of the user's compiler: compiler.json, or a preset. See docs/compiler.md."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .labels import MANAGED_RUNTIMES, V8_RUNTIMES, WORKLOADS
from .metrics import HARNESS
from .results import MAX_FILE_BYTES, Fields, InputError, Malformed, Results, parse_json

KEYS = ("compiler", "runtime", "workload", "present", "node", "token", "tree", "storage", "text",
        "trivia", "copies", "heap_bytes", "$schema")
# What to write for a key that is missing.
REQUIRED = {
    "compiler": "1",
    "node": '{"bytes": 64, "align": 8}, with your node\'s size',
    "token": "null if tokens are dropped, or a size like the node's",
    "present": "the layout that you use, from `locbench list layouts`",
}
MOST_ITEM_BYTES, MOST_ALIGNMENT, MOST_COPIES, MOST_HEAP_BYTES = 65536, 4096, 1000, 10**15
MANUAL = "(see docs/compiler.md)"


@dataclass(frozen=True)
class Item:
    """A token or a node without its location."""

    bytes: int
    align: int


@dataclass(frozen=True)
class Compiler:
    # The preset's name, or the file's.
    name: str
    runtime: str
    workload: str
    present: str
    node: Item
    # None where tokens are dropped after parsing.
    token: Item | None
    tree: str
    storage: str
    text: str
    trivia: bool
    copies: float
    heap_bytes: int | None

    @property
    def managed(self) -> bool:
        return self.runtime != "native"

    @property
    def on_v8(self) -> bool:
        return self.runtime in V8_RUNTIMES

    @property
    def items(self) -> dict[str, Item]:
        return {"node": self.node} | ({"token": self.token} if self.token else {})


def check_keys(fields: Fields, known: Collection[str], required: dict[str, str]) -> None:
    place = fields.prefix.rstrip(".") or "top level"
    for key in fields.values:
        if key not in known:
            raise Malformed(f"{place}: unknown key {json.dumps(key)}; the keys here are "
                            f"{', '.join(known)}")
        if fields.values[key] is None and key not in ("token", "heap_bytes"):
            raise fields.fault(key, "a value, found null")
    for key, example in required.items():
        if key not in fields.values:
            raise Malformed(f'{place}: the key "{key}" is missing; add "{key}": {example}')


def whole(fields: Fields, key: str, least: int, most: int) -> int | None:
    value = fields.values.get(key)
    if value is None:
        return None
    if type(value) not in (int, float) or not least <= value <= most or value % 1:
        raise fields.fault(key, f"a whole number from {least} to {most}")
    return int(value)


def one_of(fields: Fields, key: str, *names: str) -> str:
    """The first is the default."""
    if (value := fields.values.get(key, names[0])) not in names:
        raise fields.fault(key, f"one of {', '.join(names)}, found {json.dumps(value)[:60]}")
    return str(value)


def parse_item(holder: Fields, key: str) -> Item:
    example = 'a size, such as {"bytes": 64, "align": 8}'
    fields = Fields(holder.get(key, dict, example, None), holder.prefix + key)
    check_keys(fields, ("bytes", "align"), {"bytes": "the size without the location"})
    align = whole(fields, "align", 1, MOST_ALIGNMENT) or 8
    if align.bit_count() != 1:
        raise fields.fault("align", "a power of two, such as 4 or 8")
    return Item(whole(fields, "bytes", 0, MOST_ITEM_BYTES) or 0, align)


def parse_compiler(fields: Fields, name: str) -> Compiler:
    if fields.number("compiler") not in (1, None):
        raise fields.fault("compiler", "1, the version that this locbench reads")
    check_keys(fields, KEYS, REQUIRED)
    fields.text("$schema")
    runtime = one_of(fields, "runtime", "native", *MANAGED_RUNTIMES)
    storages = ("arena", "objects") if runtime == "native" else ("objects", "arena")
    if not 0 <= (copies := fields.number("copies") or 0) <= MOST_COPIES:
        raise fields.fault("copies", f"0 to {MOST_COPIES}: the number for each node, not the total")
    return Compiler(
        name=name,
        runtime=runtime,
        workload=one_of(fields, "workload", *WORKLOADS),
        present=fields.text("present"),
        node=parse_item(fields, "node"),
        token=None if fields.values["token"] is None else parse_item(fields, "token"),
        tree=one_of(fields, "tree", "rewritten", "fixed"),
        storage=one_of(fields, "storage", *storages),
        text=one_of(fields, "text", "kept", "dropped"),
        trivia=fields.flag("trivia"),
        copies=copies,
        heap_bytes=whole(fields, "heap_bytes", 1, MOST_HEAP_BYTES),
    )


PRESET_FILE = json.loads((HARNESS / "advice/presets.json").read_bytes())
PRESETS = {name: parse_compiler(Fields(preset["description"], ""), name)
           for name, preset in PRESET_FILE.items()}
PRESET_SUMMARIES: dict[str, str] = {name: one["summary"] for name, one in PRESET_FILE.items()}


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise Malformed(f"the key {json.dumps(key)} stands twice in one object; keep one")
        values[key] = value
    return values


def read_compiler(file_or_preset: str) -> Compiler:
    if file_or_preset in PRESETS:
        return PRESETS[file_or_preset]
    path = Path(file_or_preset)
    try:
        with path.open("rb") as stream:
            value = parse_json(stream.read(MAX_FILE_BYTES + 1), object_pairs_hook=without_repeats)
        return parse_compiler(Fields(value, ""), path.name)
    except OSError as error:
        raise InputError(f"--compiler '{file_or_preset}': {error.strerror}; give the path of a "
                         f"description {MANUAL}, or one of {', '.join(PRESETS)}") from error
    except Malformed as error:
        raise InputError(f"{path}: {error} {MANUAL}") from error


def stored_compiler(run: Results) -> Compiler | None:
    if run.compiler is None:
        return None
    try:
        return parse_compiler(run.compiler, str(run.context.get("description", "your description")))
    except Malformed as error:
        raise InputError(f"the results{run.source}: {error}; give --compiler {MANUAL}") from error
