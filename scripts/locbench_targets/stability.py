"""Whether the advice repeats on a busy machine.

python3 -m locbench_targets.stability BUILD
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from .calibration import CORPUS, other_core_busy
from .costs import cost_of
from .page import TARGET_HEADINGS, Cells, table, target

RUNS = 10
PRESETS = ("native-tree", "native-arrays")
# The default layouts that are smaller than one of the presets' present layouts.
LAYOUTS = ("offset-pair,rustc-span,clang-offset,chunk-index,token-starts,succinct,source-map,"
           "span-table")


def advice_of(program: Path, folder: Path, preset: str) -> tuple[str, str]:
    """The action, and the layout that it is about."""
    results = folder / "results.json"
    cost_of(program, "run", CORPUS, "--compiler", preset, "--layouts", LAYOUTS, "-o", results,
            "--tables", folder / "tables.txt")
    cost_of(program, "report", results, "-o", folder)
    advice = json.loads((folder / "advice.json").read_bytes())
    return advice["action"], advice["candidate"] or advice["present"]


def targets(preset: str, answers: list[tuple[str, str]]) -> Iterator[Cells]:
    # To measure again leaves the present layout in place, whichever layout is in doubt.
    outcomes = Counter((action, name * (action == "switch")) for action, name in answers)
    yield target(f"Runs of {RUNS} with the most common advice, for `{preset}`",
                 max(outcomes.values()), least=0.9 * RUNS)
    yield target(f"Different layouts to switch to, for `{preset}`",
                 sum(action == "switch" for action, _ in outcomes), most=1)


def page(build: Path) -> str:
    folder = build / "stability"
    folder.mkdir(exist_ok=True)
    with other_core_busy():
        answers = {preset: [advice_of(build / "locbench", folder, preset) for _ in range(RUNS)]
                   for preset in PRESETS}
    rows = [row for preset, own in answers.items() for row in targets(preset, own)]
    counts = [(f"`{preset}`", action, f"`{name}`", str(count)) for preset, own in answers.items()
              for (action, name), count in Counter(own).most_common()]
    return f"""# Does the advice repeat?

`make calibrate` measures and writes this page. For each native
[preset](../docs/compiler.md#presets) it runs this command {RUNS} times, while the other core copies
and hashes memory, and then asks the report for [its advice](../docs/advice.md):

```sh
locbench run {CORPUS} --compiler PRESET --layouts {LAYOUTS}
```

{table(TARGET_HEADINGS, rows)}

{table(("Preset", "Action", "Layout", "Runs"), counts)}
"""


if __name__ == "__main__":
    text = page(Path(sys.argv[1]))
    Path(sys.argv[1], "stability.md").write_text(text, encoding="utf-8")
    print(text)
