"""python3 -m locbench_targets BUILD DRAFT, from the root of the checkout."""

import sys
from pathlib import Path

from . import costs, ours, parsers, runtimes

PINNED = ["roku", "rxjs", "typescript-js", "typescript-dts", "jquery-min", "pinyin-pro"]
WITNESSES = [
    "rxjs",
    "--meters",
    "heap,resident,heaptrack,instructions",
    "--allocators",
    "all",
    "--classes",
]


def printed(path: Path) -> str:
    """The tables that a run printed, under a heading for each corpus."""
    text = path.read_text(encoding="utf-8").partition("\nResults: ")[0]
    parts = (part.partition("\n") for part in text.split("\n== ")[1:])
    return "".join(
        f"\n## {title}\n\n```text\n{tables.strip()}\n```\n" for title, _, tables in parts
    )


def main(build: Path, draft: Path) -> None:
    program, results, peers = build / "locbench", draft / "results.json", draft / "peers.json"
    (draft / "runtimes.md").write_text(runtimes.page(program, draft), encoding="utf-8")
    (draft / "parsers.md").write_text(parsers.page(program, draft), encoding="utf-8")
    costs.cost_of(
        program,
        "run",
        *PINNED,
        "--studies",
        "all",
        "--scenarios",
        "all",
        "--runtimes",
        "all",
        "--probes",
        draft / "probes.json",
        "-o",
        results,
    )
    costs.cost_of(program, "report", results, "-o", draft)
    costs.cost_of(build / "locbench-peers", "run", *ours.ARGUMENTS, "-o", peers)
    page = f"""# Targets

`make reference` measures and writes this page, on the machine that [the report](report.md) names.

{ours.section(peers)}
{costs.section(build, draft)}"""
    (draft / "targets.md").write_text(page, encoding="utf-8")
    (draft / "field.md").write_text(
        "# The whole field\n\nWhat `make bench-all` prints, on the default corpora.\n"
        + printed(draft / "field.txt"),
        encoding="utf-8",
    )
    costs.cost_of(program, "run", *WITNESSES, "--traces", draft, output=draft / "witnesses.txt")
    (draft / "witnesses.md").write_text(
        f"# Witnesses and instructions\n\nWhat `locbench run {' '.join(WITNESSES)}` prints.\n"
        + printed(draft / "witnesses.txt"),
        encoding="utf-8",
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
