"""The retention and types studies against their targets."""

import json
from collections.abc import Iterator
from pathlib import Path

from .costs import cost_of
from .figures import Figures
from .page import TARGET_HEADINGS, Cells, table, target, untargeted

BEST, TYPES = "shared-table-side-interned", "typescript-dts"
# With the tree of objects, a heap of over 5 million blocks.
LARGE = ["vox-generated-x8", "--studies", "retention", "--meters", "heap", "--layouts",
         "object-tree", "--policies", "keep-all", "--project-items", "20000000"]


def shares(figures: Figures) -> Iterator[Cells]:
    def share(subject: str, tree: str, more: float = 0) -> float:
        return (100 * (figures.value(subject, "retained_bytes") + more)
                / figures.value(tree, "retained_bytes"))

    def words(subject: str, tree: str) -> str:
        return f"Bytes of `{subject}`, as % of `{tree}`"

    yield target(words(BEST, "type-tree"), share(BEST, "type-tree"), most=25)
    yield untargeted("The same, plus the hash sets that the table allocates again for an edit",
                     share(BEST, "type-tree", figures.value(BEST, "edit_index_bytes")))
    for subject, tree, remark in (
            (BEST, "type-tree-interned", "both intern their names"),
            ("shared-table-side", "type-tree", "both keep names as strings"),
            ("type-tree-interned", "type-tree", "the effect of interning alone")):
        yield untargeted(f"{words(subject, tree)}: {remark}", share(subject, tree))


def type_targets(program: Path, draft: Path) -> Iterator[Cells]:
    path, tape = draft / "types.json", draft / "dts.tape.jsonl"
    cost = cost_of(program, "run", "--studies", "types", "-o", path)
    yield target("Seconds for `run --studies types`", cost.seconds, most=120)
    yield from shares(Figures(path, "types", TYPES))
    cost_of(program, "export", "typescript", TYPES, "--pinned", "-o", tape)
    cost_of(program, "run", tape, "--studies", "types", "--meters", "heap", "-o", draft / "tape")
    words, *rest = next(shares(Figures(draft / "tape", "types", tape.name)))
    yield f"{words}, on the trees of TypeScript's own parser", *rest


def retention_targets(program: Path, draft: Path) -> Iterator[Cells]:
    cost_of(program, "run", "rxjs", "--studies", "retention", "-o", draft / "retention.json")
    cost = cost_of(program, "run", "--studies", "retention")
    yield target("Seconds for `run --studies retention`", cost.seconds, most=120)
    cost = cost_of(program, "run", *LARGE, "-o", draft / "large")
    blocks = max(row["value"] for row in json.loads((draft / "large").read_bytes())["measurements"]
                 if row["metric"] == "retained_blocks")
    yield target(f"Seconds for a whole run that builds and verifies a dominator tree of {blocks:,} "
                 "live blocks", cost.seconds, most=20)


def page(program: Path, draft: Path) -> str:
    rows = [*type_targets(program, draft), *retention_targets(program, draft)]
    return f"""# The retention and types studies

`make reference` measures and writes this page. Seconds are wall time, from one run each.

The [types study](../docs/studies.md) stores the type expressions of `{TYPES}` as pointer trees
(`type-tree`) and as one table of shared nodes (`shared-table-side`). An `-interned` form stores
each name once. The page that `make reference-page` draws splits the table's saving by cause.

The [retention study](../docs/studies.md) replays an editor session in a small language server,
and finds who holds the bytes with a dominator tree of the heap. The last row times this command:

```sh
locbench run {' '.join(LARGE)}
```

{table(TARGET_HEADINGS, rows)}
"""
