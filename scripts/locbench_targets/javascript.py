"""reports/javascript.md: what locbench says of compilers in JavaScript, beside the real change."""

from pathlib import Path

from . import patched_brighterscript
from .page import TARGET_HEADINGS, table
from .snapshots import cost_rows, gate_table, switches_table


def page(program: Path, draft: Path) -> str:
    return f"""# Compilers in JavaScript

`make reference` measures and writes this page. It tests what [`locbench heap`](../docs/heap.md)
predicts against the real change, on Node. [Real runtimes](runtimes.md) has the JavaScript layouts'
own bytes and times. Each ratio has its [95% confidence interval](../docs/methodology.md) in
brackets.

## A parser's own switch

These parsers can be told to keep no locations, so the real saving is the difference between two
snapshots. acorn and espree parse acorn's own source, and the other two parse generated text.
`heap` is given no `--shape`.

{switches_table(program, draft)}

{patched_brighterscript.section(program, draft)}
## The gate

[`locbench compare`](../docs/ci.md#two-heaps) on snapshots of acorn's tree, each from a
process of its own.

{gate_table(program, draft)}

## The cost of `locbench heap`

{table(TARGET_HEADINGS, cost_rows(program, draft))}
"""
