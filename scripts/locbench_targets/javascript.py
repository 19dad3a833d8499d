"""reports/javascript.md: a real compiler's time with each layout, and the gate on real heaps."""

from pathlib import Path

from . import patched_brighterscript
from .snapshots import gate_table


def page(program: Path, draft: Path) -> str:
    return f"""# Compilers in JavaScript

`make reference` measures and writes this page, on Node. [Another page](predictions.md) tests the
savings that `locbench heap` predicts, and [real runtimes](runtimes.md) has the JavaScript layouts'
own bytes and times. Each ratio has its [95% confidence interval](../docs/methodology.md) in
brackets.

{patched_brighterscript.section(program, draft)}
## The gate

[`locbench compare`](../docs/ci.md#two-heaps) on snapshots of acorn's tree, each from a
process of its own.

{gate_table(program, draft)}
"""
