"""python3 -m locbench_targets BUILD DRAFT, from the root of the checkout."""

import sys
from pathlib import Path

from . import costs, ours


def main(build: Path, draft: Path) -> None:
    peers = draft / "peers.json"
    costs.cost_of(build / "locbench-peers", "run", *ours.ARGUMENTS, "-o", peers)
    page = f"""# Targets

`make reference` measures and writes this page, on the machine that [the report](report.md) names.

{ours.section(peers)}
{costs.section(build, draft)}"""
    (draft / "targets.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
