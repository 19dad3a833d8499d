"""The retention and types studies against their targets."""

import json
from collections.abc import Iterator
from pathlib import Path

from .costs import cost_of
from .figures import Figures, exactly
from .page import TARGET_HEADINGS, Cells, beside, table, target

BEST, TYPES = "shared-table-side-interned", "typescript-dts"
# With the tree of objects, a heap of over 5 million blocks.
LARGE = ["vox-generated-x8", "--studies", "retention", "--meters", "heap", "--layouts",
         "object-tree", "--policies", "keep-all", "--project-items", "20000000"]


def shares(figures: Figures) -> Iterator[Cells]:
    def share(subject: str, tree: str, more: float = 0) -> float:
        return (100 * (figures.value(subject, "retained_bytes") + more)
                / figures.value(tree, "retained_bytes"))

    yield target(f"`{BEST}`, % of `type-tree`'s bytes", exactly(share(BEST, "type-tree")), most=25)
    yield beside("The same with the hash sets that an edit brings back", exactly(
        share(BEST, "type-tree", figures.value(BEST, "edit_index_bytes"))))
    yield beside("With interned names in both", exactly(share(BEST, "type-tree-interned")))
    yield beside("With strings in both", exactly(share("shared-table-side", "type-tree")))
    yield beside("`type-tree-interned`: names alone",
                 exactly(share("type-tree-interned", "type-tree")))


def type_targets(program: Path, draft: Path) -> Iterator[Cells]:
    path, tape = draft / "types.json", draft / "dts.tape.jsonl"
    cost = cost_of(program, "run", "--studies", "types", "-o", path)
    yield target("`run --studies types`, seconds", exactly(cost.seconds), most=120)
    yield from shares(Figures(path, "types", TYPES))
    cost_of(program, "export", "typescript", TYPES, "-o", tape)
    cost_of(program, "run", tape, "--studies", "types", "--meters", "heap", "-o", draft / "tape")
    words, *rest = next(shares(Figures(draft / "tape", "types", tape.name)))
    yield f"{words}, on TypeScript's own tree", *rest


def retention_targets(program: Path, draft: Path) -> Iterator[Cells]:
    cost_of(program, "run", "rxjs", "--studies", "retention", "-o", draft / "retention.json")
    cost = cost_of(program, "run", "--studies", "retention")
    yield target("`run --studies retention`, seconds", exactly(cost.seconds), most=120)
    cost = cost_of(program, "run", *LARGE, "-o", draft / "large")
    blocks = max(row["value"] for row in json.loads((draft / "large").read_bytes())["measurements"]
                 if row["metric"] == "retained_blocks")
    yield target(f"A whole run with a dominator tree of {blocks:,} live blocks and its proofs, "
                 "seconds", exactly(cost.seconds), most=20)


def page(program: Path, draft: Path) -> str:
    rows = [*type_targets(program, draft), *retention_targets(program, draft)]
    return f"""# Keeping less and sharing more

`make reference` measures and writes this page. Seconds are wall time, from one run each. The types
are those of `{TYPES}`, and [the report](report.md#sharing-more) splits their saving by cause. The
dominator tree is that of `locbench run {' '.join(LARGE)}`.

{table(TARGET_HEADINGS, rows)}
"""
