"""Whether a compiler can use a layout, and what it must change to do so."""

from collections.abc import Iterator

from .compiler import Compiler
from .costs import MODULE, Layout, View
from .criteria import REQUIREMENTS, Criteria
from .labels import runtime_label
from .text import figure, percent

# For a need that the present layout doesn't have: how large a change it is, and what it is.
NEW_NEEDS = {
    "lexer": (3, "your lexer must be able to restart at any token, since ends are found by lexing "
                 "again"),
    "ordinal": (3, "code that reads a location must know its node's or token's index in the array"),
    "tree": (3, "code that reads a node's location must be able to walk the tree"),
    "tokens": (2, "the tokens must stay in memory as long as the nodes"),
    "file": (2, "a location no longer says which file it is in, so code that reads one must be "
                "passed the file, or find it at the tree's root"),
}


def measurement_obstacle(layout: Layout) -> str:
    row = layout.size
    if row.trusted:
        return ""
    return {
        "unverified": "its answers could not be checked",
        "wrong": "it gave a wrong answer",
        "crashed": "it crashed",
        "limit": "this corpus is past one of its limits",
    }.get(row.status, "it was not measured") + f": {row.reason}" * bool(row.reason)


def compiler_obstacle(layout: Layout, compiler: Compiler) -> str:
    needs = layout.subject.needs
    if compiler.managed and compiler.runtime not in layout.entry.managed:
        if compiler.on_v8 and layout.subject.own:
            return "it is in C++, and the advice for V8 chooses only among JavaScript modules"
        if compiler.on_v8:
            return (layout.entry.not_for_v8
                    or f"it has no implementation for {runtime_label(compiler.runtime)}")
        if layout.subject.own:
            return "its “about” declares no shape, so its bytes on this runtime are unknown"
        return (f"it has no implementation for {runtime_label(compiler.runtime)}, where only "
                "layouts of plain fields and objects are priced")
    if layout.subject.lossy:
        wrong = layout.value("wrong_share") or 0
        return "it is lossy" + f", and {percent(wrong)} of its answers were wrong" * (wrong > 0)
    if compiler.tree == "rewritten" and ("ordinal" in needs or "tree" in needs):
        return "it needs a tree that never changes"
    if compiler.token is None and "tokens" in needs:
        return "it needs the tokens, and you drop them after parsing"
    if compiler.workload == "editor" and layout.entry.shared_offsets:
        return "each reparse uses up more of its 32-bit offsets, so a long session runs out"
    return ""


def bytes_per_item(view: View, layout: Layout, runtime: str) -> float:
    if view.whole and not view.whole.is_snapshot:
        above_none = (view.whole.sizes.get(layout.name, 0) - view.whole.sizes["none"])
        return above_none / max(view.items, 1)
    if view.whole:
        return layout.value("bytes_per_item") or 0
    total = layout.value("retained_bytes", runtime) or layout.value("retained_bytes", **MODULE)
    return view.per_unit(total or view.retained(layout) or 0)


def option_obstacle(view: View, layout: Layout, criteria: Criteria) -> str:
    has = {*layout.subject.needs, *["lossy"] * layout.subject.lossy}
    for name in sorted(criteria.requirements):
        if REQUIREMENTS[name][0] in has:
            return f"--require {name} rules it out"
    if criteria.budget is not None:
        if (size := bytes_per_item(view, layout, criteria.runtime)) > criteria.budget:
            return f"its {figure(size)} B per {view.unit} are over your --budget"
    return ""


def changes(layout: Layout, present: Layout, compiler: Compiler) -> Iterator[tuple[int, str]]:
    """Each with its size. Every switch also changes the fields, which is not among these."""
    new = set(layout.subject.needs) - set(present.subject.needs)
    yield from (change for need, change in NEW_NEEDS.items() if need in new)
    if present.entry.text_for_lines and not layout.entry.text_for_lines:
        new |= {"text"} & set(layout.subject.needs)
    if "text" in new and compiler.text == "dropped" and not compiler.managed:
        yield 2, "the source text must stay in memory"
    has, had = (one.subject.offsets for one in (layout, present))
    if has == "none" and had in ("bytes", "columns"):
        yield 2, "offsets are no longer stored, so a snippet or a fix-it needs a line table"
    had_lines = present.entry.stores_lines or (had == "none" and not present.subject.own)
    if had_lines and has != "none" and not layout.entry.stores_lines:
        yield 1, ("lines and columns are no longer stored, so code that reads them must convert an "
                  "offset")
    if layout.entry.shared_offsets and not present.entry.shared_offsets:
        yield 1, ("each file must be given its own part of one range of offsets when it is read, "
                  "and code that needs a location's file, or an offset in it, must look it up in a "
                  "table of the files' first offsets")
    if layout.entry.released_by_hand:
        yield 3, "each parse must be released by hand when it is dropped"
    if layout.entry.change:
        yield 1, layout.entry.change
