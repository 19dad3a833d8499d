"""How long `make bench` takes, and whether its advice settles and repeats.

python3 -m locbench_targets.stability BUILD
"""

import json
import statistics
import sys
from collections import Counter
from pathlib import Path

from .costs import cost_of
from .page import TARGET_HEADINGS, table, target, untargeted

RUNS = 10


def page(build: Path) -> str:
    seconds, runs = [], []
    for _ in range(RUNS):
        seconds.append(cost_of("make", f"BUILD={build}", "bench").seconds)
        presets = json.loads((build / "report/advice.json").read_bytes())["presets"]
        runs.append(tuple((f"`{one['description']}`", one["action"],
                           f"`{one['candidate'] or one['present']}`") for one in presets))
    settled = sum(all(action != "measure-again" for _, action, _ in run) for run in runs)
    rows = [target("Seconds, in the slowest run", max(seconds), most=90),
            untargeted("Seconds, the median", statistics.median(seconds)),
            target("Runs in which every line settles the choice", settled, least=0.9 * RUNS),
            target("Runs with the most common advice", max(Counter(runs).values()),
                   least=0.9 * RUNS)]
    counts = Counter(line for run in runs for line in run)
    return f"""# Does the advice settle, and repeat?

`make calibrate` measures and writes this page. It runs `make bench` {RUNS} times, once the project
is built. Each run gives a line of [advice](../docs/advice.md) for each preset. A line settles the
choice if its action is `switch` or `keep`.

{table(TARGET_HEADINGS, rows)}

{table(("Preset", "Action", "Layout", "Runs"), ((*line, str(counts[line])) for line in counts))}
"""


if __name__ == "__main__":
    text = page(Path(sys.argv[1]))
    Path(sys.argv[1], "stability.md").write_text(text, encoding="utf-8")
    print(text)
