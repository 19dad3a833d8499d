"""What a compiler's whole tree would take with a layout. docs/advice.md gives the sums."""

from dataclasses import dataclass, replace
from functools import cache

from .compiler import Compiler, Item
from .costs import MODULE, Layout, View
from .results import Embedded

# A file's number, or an ordinal.
NUMBER_BYTES = 4
# Of a pointer, a word and a half.
SLOT_BYTES = (8, 4, 2)
# What locbench's own host has in each item.
HOST_BYTES = 8
# Of a reference, and of a 32-bit number.
MANAGED_FIELDS = {"v8": (8, 8), "v8-compressed": (4, 4), "cruby": (8, 8), "jvm": (4, 4),
                  "jvm-uncompressed": (8, 4), "cruby-3.2": (8, 8), "jvm-compact": (4, 4)}
# Where a runtime rounds whole objects up: the item that the model adds a location to, unrounded.
MODELLED_HOST_BYTES = {"jvm": 24, "jvm-uncompressed": 24, "jvm-compact": 20, "cruby-3.2": 48}


@dataclass(frozen=True)
class Price:
    # For a node, and for a token if those are kept: the item with its location and padding.
    item_bytes: dict[str, float]
    items: float
    # Side tables, and the objects that items own.
    outside: float
    # The line tables for getting offsets from a layout that has none.
    recovery: float
    text: float
    copies: float

    @property
    def total(self) -> int:
        return round(self.items + self.outside + self.recovery + self.text + self.copies)


def rounded_up(size: float, step: int) -> int:
    return int(-(-size // step) * step)


def allocated(size: float, allocator: str) -> float:
    """What one block takes. An arena has no name."""
    if not allocator:
        return size
    if allocator != "jemalloc":
        return max(32, rounded_up(size + 8, 16))
    # Past 64 bytes jemalloc has four size classes for each doubling.
    return 8 if size <= 8 else rounded_up(size, max(16, 1 << (int(size - 1).bit_length() - 3)))


def struct_of(slots: tuple[float, ...]) -> Item:
    align = max((size for size, count in zip(SLOT_BYTES, slots) if count), default=1)
    used = sum(size * count for size, count in zip(SLOT_BYTES, slots))
    return Item(rounded_up(used, align), align)


def embedded(layout: Layout, item: str) -> Embedded:
    """Results of method 1 have only the shape that a layout declares."""
    declared = struct_of(layout.subject.embedded_slots(item))
    return layout.subject.embedded.get(item) or Embedded(declared.bytes, declared.align, {})


def owned(layout: Layout, item: str, allocator: str) -> float:
    """The objects of one item."""
    objects = layout.subject.slots.get(item, [])[1:]
    return sum(allocated(struct_of(slots).bytes, allocator) for slots in objects)


def with_location(item: Item, location: Embedded, numbered: bool) -> int:
    align = max(item.align, location.align, NUMBER_BYTES * numbered)
    return rounded_up(item.bytes + location.bytes + NUMBER_BYTES * numbered, align)


def kinds(keeps_tokens: bool) -> tuple[str, ...]:
    return ("token", "node") if keeps_tokens else ("node",)


def all_owned(view: View, layout: Layout, keeps_tokens: bool, allocator: str) -> float:
    return sum(view.count(f"{item}s") * owned(layout, item, allocator)
               for item in kinds(keeps_tokens))


def pricing_row(layout: Layout, metric: str, **variant: str) -> float | None:
    """A run has these under its first allocator only."""
    found = (layout.value(metric, allocator, **variant) for allocator in ("glibc", "jemalloc"))
    return next((value for value in found if value is not None), None)


def side_tables(view: View, layout: Layout, keeps_tokens: bool, allocator: str) -> float | None:
    """All that lies outside the items and their declared objects."""
    rounding = allocator if allocator == "glibc" else ""
    metric = "external_footprint_bytes" if rounding else "external_bytes"
    for keeps in (keeps_tokens, not keeps_tokens):
        external = pricing_row(layout, metric, keep="tokens+nodes" if keeps else "nodes")
        if external is not None:
            return external - all_owned(view, layout, keeps, rounding)
    if (retained := view.retained(layout)) is None:
        return None
    objects = view.run.context.get("host") == "objects"
    host = Item(HOST_BYTES, 8 if objects else 4)
    numbered = objects and "ordinal" in layout.subject.needs
    in_items = sum(view.count(f"{item}s")
                   * (with_location(host, embedded(layout, item), numbered) - HOST_BYTES)
                   for item in kinds(view.keeps_tokens))
    return retained - in_items - all_owned(view, layout, view.keeps_tokens, "")


def native_copy(layout: Layout, allocator: str) -> float:
    """A location that stands alone. Where the tree holds the location, it names its item."""
    needs, location = layout.subject.needs, embedded(layout, "node")
    if "ordinal" in needs:
        return 2 * NUMBER_BYTES
    size = with_location(Item(0, 1), location, "file" in needs)
    return size + owned(layout, "node", allocator)


@cache
def native_price(view: View, layout: Layout, compiler: Compiler) -> Price | None:
    allocator = (view.allocator or "glibc") if compiler.storage == "objects" else ""
    keeps_tokens, needs = compiler.token is not None, layout.subject.needs
    if (tables := side_tables(view, layout, keeps_tokens, allocator)) is None:
        return None
    # Only an item that stays in an array has its ordinal for free.
    numbered = "ordinal" in needs and (compiler.storage == "objects" or compiler.tree != "fixed")
    sizes = {name: allocated(with_location(item, embedded(layout, name), numbered), allocator)
             for name, item in compiler.items.items()}
    text = view.count("bytes") if "text" in needs else pricing_row(layout, "recovery_text_bytes")
    return Price(
        item_bytes=sizes,
        items=sum(view.count(f"{name}s") * size for name, size in sizes.items()),
        outside=tables + all_owned(view, layout, keeps_tokens, allocator),
        recovery=pricing_row(layout, "recovery_bytes") or 0,
        text=(text or 0) * (compiler.text == "dropped"),
        copies=compiler.copies * view.count("nodes") * native_copy(layout, allocator))


def module_tables(layout: Layout, runtime: str) -> float | None:
    return layout.value("side_table_bytes", runtime, **MODULE)


def managed_location(view: View, layout: Layout, item: str, runtime: str) -> float | None:
    """A module's measured bytes, or else the model's. Results of method 1 have only the modelled
    mean of all items, side tables included."""
    if (measured := layout.value("retained_bytes", runtime, **MODULE)) is not None:
        return round(view.per_unit(measured - (module_tables(layout, runtime) or 0)))
    if (known := embedded(layout, item).managed.get(runtime)) is not None:
        return known
    total, tables = layout.value("retained_bytes", runtime), layout.value("side_table_bytes")
    return None if total is None else view.per_unit(total - (tables or 0))


def field_bytes(layout: Layout, item: str, runtime: str) -> float:
    reference, number = MANAGED_FIELDS[runtime]
    sizes = (reference, number, SLOT_BYTES[2] if runtime.startswith("jvm") else number)
    slots = layout.subject.embedded_slots(item)
    ordinal = number * ("ordinal" in layout.subject.needs)
    return sum(size * count for size, count in zip(sizes, slots)) + ordinal


def object_bytes(used: float, runtime: str) -> int:
    """Ruby's largest slot has 640 bytes."""
    if runtime == "cruby-3.2":
        return next((slot for slot in (40, 80, 160, 320, 640) if used <= slot), int(used) + 24)
    return rounded_up(used, 8)


def own_padding(layout: Layout, item: str, compiler: Compiler) -> int:
    """The model rounds its own host's item up. This puts the compiler's item in its place."""
    runtime = compiler.runtime
    fields = field_bytes(layout, item, runtime)
    own, host = compiler.items[item].bytes, MODELLED_HOST_BYTES[runtime]
    modelled = object_bytes(host + fields, runtime) - object_bytes(host, runtime)
    return object_bytes(own + fields, runtime) - own - modelled


@cache
def managed_price(view: View, layout: Layout, compiler: Compiler) -> Price | None:
    """There an offset indexes the runtime's own string, so a line table needs no text."""
    added = {name: size for name in compiler.items
             if (size := managed_location(view, layout, name, compiler.runtime)) is not None}
    if (tables := module_tables(layout, compiler.runtime)) is None:
        tables = side_tables(view, layout, compiler.token is not None, "")
    if len(added) < len(compiler.items) or tables is None:
        return None
    sizes = {name: item.bytes + added[name] for name, item in compiler.items.items()}
    if compiler.runtime in MODELLED_HOST_BYTES:
        sizes = {name: size + own_padding(layout, name, compiler) for name, size in sizes.items()}
    needs, recovers = layout.subject.needs, layout.subject.offsets == "none"
    needs_text = recovers or ("text" if layout.subject.module else "lexer") in needs
    reference, number = MANAGED_FIELDS[compiler.runtime]
    # A collector lets a copy share the item's objects.
    shares = owned(layout, "node", "") > 0 and len(layout.entry.node) == 1
    fields = added["node"]
    if compiler.runtime in MODELLED_HOST_BYTES:
        # The model's fields may be free, where they fit in its host's padding.
        fields = max(fields, field_bytes(layout, "node", compiler.runtime))
    copy = (reference if shares else fields) + number * ("file" in needs)
    return Price(
        item_bytes=sizes,
        items=sum(view.count(f"{name}s") * size for name, size in sizes.items()),
        outside=max(tables, 0),
        recovery=(NUMBER_BYTES * view.count("lines") if layout.subject.module
                  else pricing_row(layout, "recovery_bytes") or 0) * recovers,
        text=view.count("bytes") * (needs_text and compiler.text == "dropped"),
        copies=compiler.copies * view.count("nodes") * copy)


def has_lines_without_text(view: View, compiler: Compiler) -> bool:
    """A compiler that drops its text and still has a line table has one that needs no text."""
    present = view.layouts.get(compiler.present)
    return compiler.text == "dropped" and present is not None and present.entry.text_for_lines


def price_of(view: View, layout: Layout, compiler: Compiler) -> Price | None:
    """None where the results have no bytes for it on that runtime."""
    if whole := view.whole:
        size = whole.size(layout.name, compiler.present)
        return None if size is None else Price({}, size - whole.outside_tree, 0, 0, 0, 0)
    # Without what no price depends on, so that the page's many answers share their prices.
    sizes = replace(compiler, present="", workload="")
    price = (managed_price if compiler.managed else native_price)(view, layout, sizes)
    if price and layout.entry.text_for_lines and has_lines_without_text(view, compiler):
        return replace(price, text=0)
    return price
