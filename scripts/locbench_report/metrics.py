"""What the known studies and metrics are called. An unknown one goes by its own name."""

from dataclasses import dataclass, replace

from .results import Row

MEMORY, HEAP, PARTS, WITNESSES, BUILD, QUERY, INSTRUCTIONS, OTHER = TOPICS = (
    "Memory kept and answers checked",
    "Heap traffic and footprint",
    "Where the footprint's bytes went",
    "The same build, as others count it",
    "Time to build and free",
    "Time to answer",
    "Instructions",
    "Other figures",
)


@dataclass(frozen=True)
class Study:
    title: str
    contender: str = "Subject"
    introduction: str = ""


@dataclass(frozen=True)
class Metric:
    label: str
    topic: str = OTHER
    per: str = ""
    meaning: str = ""


STUDIES = {
    "spans": Study(
        "Span layouts",
        "Layout",
        "How a token or a node remembers where it is. An item is a token or a node. The layout "
        "“none” stores nothing: bytes and allocations are counted above it, while times are of "
        "whole phases and include its share.",
    ),
    "children": Study(
        "Named children",
        "Layout",
        "How a node keeps the ranges of its named parts, such as its keyword, name and body.",
    ),
    "indexes": Study(
        "Line indexes", "Index", "How an offset turns into a line and a column, and back."
    ),
    "retention": Study(
        "Keeping less",
        "Layout",
        "A small language server replays an editor's session under each policy. Names resolve by "
        "spelling, and a file depends on those that declare its names. Bytes are the server's "
        "whole heap. “ignores-options” is a cache that stores its options and never reads them.",
    ),
    "types": Study(
        "Sharing more",
        "Contender",
        "Type expressions as pointer trees, and as hash-consed tables. Locations are in the "
        "key, in a side array, or dropped: compare those that keep the same.",
    ),
    "parsers": Study("Real parsers", "Parser", "The built-in front end beside a tape's parser."),
    "heap": Study("Heap snapshots"),
}

METRICS = {
    "bytes_per_item": Metric("Retained", MEMORY, "item"),
    "bytes_per_node": Metric("Retained", MEMORY, "node"),
    "bytes_per_source_byte": Metric("Retained", MEMORY, "source byte"),
    "retained_bytes": Metric("Retained", MEMORY, "", "Requested bytes that are still live."),
    "text_bytes": Metric(
        "Source text", MEMORY, "", "Text that must stay alive, on top of the retained bytes."
    ),
    "retained_blocks": Metric("Live blocks", MEMORY),
    "record_bytes": Metric("Record", MEMORY, "node", "Heap bytes, without the node's handle."),
    "nodes": Metric("Nodes", MEMORY),
    "checked_share": Metric("Checked", MEMORY, "", "Items compared with the oracle's answers."),
    "wrong_share": Metric("Wrong answers", MEMORY, "", "What a lossy layout gets wrong."),
    "overflow_share": Metric("Overflow", MEMORY, "", "Items too large for their packed fields."),
    "retained_share": Metric("Of what keep-all retains", MEMORY),
    "effect_bytes": Metric(
        "Effect", MEMORY, "", "The most that a policy moved the live bytes, after any request."
    ),
    "growth_bytes": Metric("Growth", MEMORY, "reparse"),
    "old_tokens_resolved": Metric("Old tokens resolved", MEMORY),
    "rechecks": Metric("Files checked again", MEMORY),
    "reparses": Metric("Texts parsed again", MEMORY),
    "shared_share": Metric("Shared", MEMORY, "", "Nodes that need no record of their own."),
    "saved_bytes": Metric("Saved against the tree", MEMORY),
    "file_bytes": Metric("CBOR", MEMORY),
    "edit_bytes": Metric("An edit: lasting", MEMORY),
    "edit_index_bytes": Metric(
        "An edit: hash sets", MEMORY, "", "What a sealed table takes back to accept an edit."
    ),
    "edit_nodes": Metric("An edit: nodes added", MEMORY),
    "edit_file_bytes": Metric("An edit: files to write", MEMORY),
    "shallow_bytes": Metric("Own bytes", MEMORY),
    "heap_share": Metric("Of the heap", MEMORY),
    "holders": Metric("Holders", MEMORY, "", "Properties that hold a location."),
    "loose_bytes": Metric("Loose", MEMORY, "", "Locations in arrays, which no layout embeds."),
    "projected_bytes": Metric("Whole heap", MEMORY, "", "Were every location in this layout."),
    "footprint_bytes": Metric(
        "Footprint", HEAP, "", "The retained bytes as the allocator really spends them."
    ),
    "allocations": Metric("Allocations", HEAP),
    "allocated_bytes": Metric("Allocated", HEAP, "", "All that building asked for."),
    "peak_bytes": Metric("Peak", HEAP, "", "The high point of live bytes."),
    "payload_bytes": Metric("Payload", PARTS, "", "Numbers in items and their own objects."),
    "pointer_bytes": Metric("Pointers", PARTS, "", "Pointers in items and their own objects."),
    "padding_bytes": Metric("Padding", PARTS, "", "Holes in items and their own objects."),
    "side_table_bytes": Metric(
        "Side tables", PARTS, "", "All else in use: line indexes, records of files, children."
    ),
    "spare_bytes": Metric("Spare capacity", PARTS, "", "The ends of blocks, never written."),
    "overhead_bytes": Metric("Allocator", PARTS, "", "Its headers and its rounding."),
    "heaptrack_allocations": Metric("heaptrack: allocations", WITNESSES),
    "heaptrack_allocated_bytes": Metric("heaptrack: allocated", WITNESSES),
    "heaptrack_retained_bytes": Metric("heaptrack: retained", WITNESSES),
    "jemalloc_allocated_bytes": Metric("Counters: allocated", WITNESSES),
    "jemalloc_retained_bytes": Metric("Counters: retained", WITNESSES),
    "peak_resident_bytes": Metric(
        "Peak resident", WITNESSES, "", "From the kernel, in the range that three processes allow."
    ),
    "page_faults": Metric("Page faults", WITNESSES),
    "lex_ns": Metric("Lex", BUILD, "token"),
    "parse_ns": Metric("Parse", BUILD, "node"),
    "build_ns": Metric("Build", BUILD, "item", "Lexing and parsing, or building an index."),
    "free_ns": Metric(
        "Free", BUILD, "item", "Teardown in C++, with the clean-up that the allocator puts off."
    ),
    "gc_ns": Metric("Major GC", BUILD, "item", "One full collection on the real runtime."),
    "total_ns": Metric("Total time", BUILD, "item"),
    "compact_ns": Metric("Compact", BUILD, "node"),
    "decompact_ns": Metric("Decompact", BUILD, "node"),
    "load_ns": Metric("Load", BUILD, "node"),
    "first_edit_ns": Metric("First edit", BUILD),
    "next_edit_ns": Metric("Next edit", BUILD),
    "equal_ns": Metric("In one module", QUERY, "pair"),
    "equal_across_ns": Metric("Across modules", QUERY, "pair"),
    "request_median_ns": Metric("Median request", QUERY),
    "request_p99_ns": Metric("99th percentile", QUERY),
    "session_ns": Metric("Session", QUERY),
    "convert_ordered_ns": Metric(
        "Convert in order", QUERY, "item", "To lines and columns, in runs of consecutive items."
    ),
    "convert_random_ns": Metric(
        "Convert at random", QUERY, "item", "The same with independent queries: throughput."
    ),
    "convert_chained_ns": Metric(
        "Convert chained", QUERY, "item", "Each query depends on the last answer: latency."
    ),
    "resolve_ordered_ns": Metric("Resolve in order", QUERY, "position"),
    "resolve_ns": Metric(
        "Resolve", QUERY, "position", "A line and a column to a cursor or an offset, at random."
    ),
    "contains_ns": Metric("Contains", QUERY, "test", "Whether an item holds a cursor."),
    "hover_ns": Metric("Hover", QUERY, "position", "A line and a column to the innermost node."),
    "lookup_ns": Metric("Lookup", QUERY, "lookup", "A child's range, by its name."),
}
METRICS |= {
    name.removesuffix("_ns") + "_instructions": Metric(metric.label, INSTRUCTIONS, metric.per)
    for name, metric in METRICS.items() if name.endswith("_ns")
}

# Where a study divides by something else.
PER = {
    ("indexes", "build"): "source byte",
    ("indexes", "convert_ordered"): "offset",
    ("indexes", "convert_random"): "offset",
    ("indexes", "convert_chained"): "offset",
}

NEEDS = {
    "text": "the source text",
    "lexer": "the lexer",
    "file": "the item's file",
    "ordinal": "the item's ordinal",
    "tokens": "the tokens",
    "tree": "child links",
}

FILE_SIZES = ("under 4 KiB", "4 to 64 KiB", "64 KiB to 1 MiB", "over 1 MiB")


def study_of(name: str) -> Study:
    return STUDIES.get(name, Study(name))


def metric_of(row: Row) -> Metric:
    metric = METRICS.get(row.metric, Metric(row.metric))
    return replace(metric, label=f"{metric.label} (replay)") if row.replay else metric


def unit_of(row: Row) -> str:
    """Such as "ns per token". A count has none, and a share's cells say %."""
    if row.unit in ("", "count", "allocations", "blocks", "nodes", "tokens", "faults", "share",
                    "files"):
        return ""
    per = PER.get((row.study, row.metric.rpartition("_")[0]), metric_of(row).per)
    return f"{row.unit} per {per}" if per and "/" not in row.unit else row.unit


def variant_order(value: str) -> tuple[int, int]:
    """For a stable sort: file sizes and counts rise, and the rest keep their order."""
    if value in FILE_SIZES:
        return 0, FILE_SIZES.index(value)
    return (0, int(value)) if value.isdecimal() and len(value) < 20 else (1, 0)
