"""A span layout's fields, objects and side tables, on each runtime."""

from collections.abc import Iterator

from .blocks import Diagram, Drawing, Slot, Table, cells
from .catalogue import Entry, Field, entry_of
from .labels import MANAGED_RUNTIMES, runtime_label
from .pricing import MANAGED_FIELDS
from .results import Subject
from .text import figure, sentence

OBJECT_HEADERS = {"v8": 24, "v8-compressed": 12, "cruby": 16, "jvm": 12, "jvm-uncompressed": 12,
                  "cruby-3.2": 16, "jvm-compact": 8}
NO_FIELD = "no field: the item's index in its array is its handle"


def slots_of(fields: list[Field], runtime: str) -> list[Slot]:
    reference, number = MANAGED_FIELDS.get(runtime, (0, 0))
    return [Slot(name, (reference if bits == 64 else number) or bits // 8, bits == 64)
            for name, bits in fields]


def drawing(subject: Subject, entry: Entry, runtime: str) -> Drawing:
    """`runtime` is empty for native code, which stands in where a layout has no other form."""
    if runtime and runtime not in entry.managed:
        native = drawing(subject, entry, "")
        return Drawing(runtime, native.items, f"It has no implementation for "
                       f"{runtime_label(runtime)}, so this is its form in C++.")
    # CRuby wraps the structs of a C extension as they are.
    inner = "" if entry.managed == ["cruby", "cruby-3.2"] else runtime
    header = [Slot("header", OBJECT_HEADERS[inner], False)] if inner else []
    objects = [header + slots_of(fields, inner) for fields in entry.objects]
    items = {"token": [slots_of(entry.token, runtime), *objects],
             "node": [slots_of(entry.node, runtime), *objects]}
    modelled = subject.embedded["node"].managed.get(runtime) if "node" in subject.embedded else None
    note = f"On {runtime_label(runtime)}" if runtime else "In C++"
    total = f": {figure(modelled)} B a node in all, modelled" if modelled else ""
    return Drawing(runtime, {"token, node": items["node"]} if entry.token == entry.node else items,
                   f"{note}{total}.")


def diagram(subject: Subject, anchor: str) -> Diagram:
    entry = entry_of(subject)
    return Diagram(subject.label, anchor, sentence(entry.idea), NO_FIELD, entry.tables,
                   [drawing(subject, entry, runtime) for runtime in ("", *MANAGED_RUNTIMES)])


def fields_table(subjects: list[Subject]) -> Iterator[Table]:
    """The same for Markdown, in C++."""
    def spelled(fields: list[Field]) -> str:
        return ", ".join(f"{name} ({bits // 8})" for name, bits in fields)

    entries = {subject.name: entry_of(subject) for subject in subjects}
    rows = [cells(name, spelled(entry.token) or NO_FIELD, spelled(entry.node) or NO_FIELD,
                  "; ".join(map(spelled, entry.objects)), "; ".join(entry.tables))
            for name, entry in entries.items()]
    if rows:
        header = cells("Layout", "A token holds", "A node holds", "An item owns", "Side tables")
        yield Table("The span layouts' fields in C++, with their bytes", header, rows, len(header))
