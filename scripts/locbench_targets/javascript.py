"""reports/javascript.md: what locbench says of compilers in JavaScript, beside the real change."""

from pathlib import Path

from . import patched_brighterscript
from .changed_parsers import changes_table
from .parser_changes import CHEAP_WINS, LOCATION_CHANGES
from .snapshots import gate_table, switches_table


def page(program: Path, draft: Path) -> str:
    return f"""# Compilers in JavaScript

`make reference` measures and writes this page. It tests what [`locbench heap`](../docs/heap.md)
predicts against the real change, on Node. [Real runtimes](runtimes.md) has the JavaScript layouts'
own bytes and times. Each ratio has its [95% confidence interval](../docs/methodology.md) in
brackets.

## A parser's own switch

These parsers can be told to keep no locations, so the real saving is the difference between two
snapshots. acorn and espree parse acorn's own source, and the other two parse generated text.
`heap` is given no `--shape`. Real savings here and in the next section leave out compiled code,
whose size varies from run to run.

{switches_table(program, draft)}

With locations, parse5 uses each attribute's name as a key, and so V8 keeps one copy of each name.
Without them it keeps every copy. A snapshot doesn't show that, and it is nearly all of the error.

## Changes to real parsers

[Each change](../scripts/locbench_targets/parser_changes.py) is made in a copy of the pinned
package. The prediction is made from the unchanged parser's heap alone. TypeScript checks its own
declarations, and Chevrotain runs a grammar of JSON. First, every kind of
[cheap win](../docs/heap.md#cheap-wins):

{changes_table(program, CHEAP_WINS, most_error=5)}

And changes to the locations themselves:

{changes_table(program, LOCATION_CHANGES, most_error=2)}

{patched_brighterscript.section(program, draft)}
## The gate

[`locbench compare`](../docs/ci.md#two-heaps) on snapshots of acorn's tree, each from a
process of its own.

{gate_table(program, draft)}
"""
