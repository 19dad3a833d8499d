"""A span layout's fields, objects and side tables, on each runtime."""

from collections.abc import Iterator

from .blocks import Diagram, Drawing, Slot, Table, cells
from .choice import Field
from .results import Json
from .text import figure, sentence

NO_FIELD = "no field: the item's index in its array is its handle"
# A label, and the bytes of a header, a reference and a number. Without them, fields are as in C++.
NATIVE = ("", 0, 0, 0)


def drawing(structure: Json, runtime: str, facts: tuple[str, int, int, int]) -> Drawing:
    """`runtime` is empty for native code, which stands in where a layout has no other form."""
    def slots(fields: list[Field], sizes: tuple[str, int, int, int]) -> list[Slot]:
        return [Slot(name, (sizes[2] if size == 8 else sizes[3]) or size, size == 8)
                for name, size in fields]

    if runtime and runtime not in structure["managed"]:
        return Drawing(runtime, drawing(structure, "", NATIVE).items,
                       f"It has no implementation for {facts[0]}, so this is its form in C++.")
    # CRuby wraps the structs of a C extension as they are.
    inner = NATIVE if structure["wrapped"] else facts
    objects = [[Slot("header", inner[1], False)] * (inner[1] > 0) + slots(fields, inner)
               for fields in structure["objects"]]
    items = {item: [slots(structure[item], facts), *objects] for item in ("token", "node")}
    note = (f"On {facts[0]}: {figure(structure['managed'][runtime])} B a node in all, modelled."
            if runtime else "In C++.")
    if runtime and not structure["wrapped"] and facts[3] > 4:
        note += f" A field there takes a whole slot of {facts[3]} bytes, even for a 32-bit number."
    return Drawing(runtime, {"token, node": items["node"]} if items["token"] == items["node"]
                   else items, note)


def diagram(label: str, structure: Json, runtimes: Json, anchor: str) -> Diagram:
    return Diagram(label, anchor, sentence(structure["idea"]), NO_FIELD,
                   list(filter(None, structure["tables"].split("; "))),
                   [drawing(structure, *one) for one in ({"": NATIVE} | runtimes).items()])


def fields_table(structures: Json) -> Iterator[Table]:
    """The same for Markdown, in C++."""
    def spelled(fields: list[Field]) -> str:
        return ", ".join(f"{name} ({size})" for name, size in fields)

    rows = [cells(name, spelled(one["token"]) or NO_FIELD, spelled(one["node"]) or NO_FIELD,
                  "; ".join(map(spelled, one["objects"])), one["tables"])
            for name, one in structures.items()]
    if rows:
        header = cells("Layout", "A token holds", "A node holds", "An item owns", "Side tables")
        yield Table("The span layouts' fields in C++, with their bytes", header, rows, len(header))
