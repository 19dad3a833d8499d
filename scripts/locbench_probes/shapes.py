"""A layout's declared shape, as source code that builds one item of it in each language."""

from dataclasses import dataclass, field
from itertools import count
from typing import Any

Json = dict[str, Any]


@dataclass
class Struct:
    words: int
    halves: int
    # What each pointer holds: an object of the item's own, or None for one that all items share.
    pointers: list["Struct | None"] = field(default_factory=list)


def struct_of(shape: Json) -> Struct:
    """Each object hangs from the latest free pointer, which gives `object-tree` its real form."""
    free: list[tuple[Struct, int]] = []
    structs: list[Struct] = []
    for pointers, words, halves in shape["slots"]:
        struct = Struct(words, halves, [None] * pointers)
        if structs:
            holder, place = free.pop()
            holder.pointers[place] = struct
        free += [(struct, place) for place in range(pointers)]
        structs.append(struct)
    return structs[0]


def javascript_fields(struct: Struct, boxed: bool) -> list[tuple[str, str]]:
    numbers = ["i"] * (struct.words + struct.halves)
    if boxed and numbers:
        numbers[-1] = "i === 0 ? Number.MAX_VALUE : i"
    pointers = [
        "shared" if own is None else javascript_literal(javascript_fields(own, boxed))
        for own in struct.pointers
    ]
    # Objects whose keys begin alike share their hidden classes, and so would share the boxing.
    stem = f"f{len(numbers)}_{len(pointers)}_"
    return [(f"{stem}{place}", value) for place, value in enumerate(numbers + pointers)]


def javascript_literal(fields: list[tuple[str, str]]) -> str:
    return "{" + ", ".join(f"{name}: {value}" for name, value in fields) + "}"


def javascript(shape: Json, trap: str) -> str:
    """The body of a function of `i` and `shared`."""
    host = [(f"host{number}", "1") for number in range(5)]
    fields = javascript_fields(struct_of(shape), trap == "boxed-number")
    later = ""
    if shape["getter"]:
        name, _ = fields.pop()
        later = f"Object.defineProperty(item, '{name}', {{get() {{ return shared; }}}});"
    elif trap == "late-fields":
        later, fields = "".join(f"item.{name} = {value};" for name, value in fields), []
    return f"const item = {javascript_literal(host + fields)}; {later} return item;"


class Classes:
    """Declares a class for each struct, and gives the expression that makes one from `i`."""

    def __init__(self) -> None:
        self.declarations: list[str] = []
        self.numbers = count()

    def java(self, struct: Struct, host_fields: int = 3) -> str:
        name = f"C{next(self.numbers)}"
        fields = [("int", "i")] * (host_fields + struct.words)
        fields += [("short", "(short) i")] * struct.halves
        fields += [
            ("Object", "Probe.SHARED" if own is None else self.java(own, 0))
            for own in struct.pointers
        ]
        declared = "".join(f"final {kind} f{at}; " for at, (kind, _) in enumerate(fields))
        assigned = "".join(f"f{at} = {value}; " for at, (_, value) in enumerate(fields))
        self.declarations.append(
            f"final class {name} {{ {declared}{name}(int i) {{ {assigned}}} }}"
        )
        return f"new {name}(i)"

    def ruby(self, struct: Struct, host_fields: int = 4, native: str = "") -> str:
        """`native` makes the item's own objects, if a C extension has them."""
        name = f"C{next(self.numbers)}"
        values = ["i"] * (host_fields + struct.words + struct.halves)
        values += [
            "SHARED" if own is None else native or self.ruby(own, 0) for own in struct.pointers
        ]
        assigned = "".join(f"@f{at} = {value}; " for at, value in enumerate(values))
        self.declarations.append(f"class {name}; def initialize(i); {assigned}end; end")
        return f"{name}.new(i)"
