"""The built-in front end beside real parsers, and whether their trees change a choice."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from .costs import cost_of
from .figures import Figures, exactly
from .page import TARGET_HEADINGS, Cells, table, target

MODULES = Path("scripts/node_modules")
TIMED = "object-tree,four-ints,pos-end-source,succinct"


@dataclass(frozen=True)
class Case:
    name: str
    parser: str
    source: str
    grammar: str = ""
    # Whether its tokens are held to 99%, and whether the layouts are ranked on it.
    held: bool = True
    ranked: bool = False

    def export(self, program: Path, draft: Path) -> Path:
        tape = draft / f"{self.name}.tape.jsonl"
        grammar = [
            f"--grammar={path}" for path in MODULES.glob(f"tree-sitter-{self.grammar}/*.wasm")
        ]
        cost_of(program, "export", self.parser, self.source, *grammar, "-o", tape)
        return tape


def rbs_signatures() -> str:
    return subprocess.check_output(
        ["ruby", "-rrbs", "-e", "print RBS::EnvironmentLoader::DEFAULT_CORE_ROOT"], text=True
    )


def cases() -> list[Case]:
    return [
        Case("rxjs", "typescript", "rxjs", ranked=True),
        *(
            Case(name, "typescript", name)
            for name in ("typescript-js", "typescript-dts", "jquery-min", "pinyin-pro")
        ),
        Case("roku", "brighterscript", "roku", ranked=True),
        Case("rbs-core", "rbs", rbs_signatures(), held=False, ranked=True),
        Case(
            "rust-alloc",
            "tree-sitter",
            "/usr/src/rustc-1.63.0/library/alloc/src",
            "rust",
            ranked=True,
        ),
        Case("go-encoding", "tree-sitter", "/usr/share/go-1.19/src/encoding", "go"),
        Case("cordova-java", "tree-sitter", "cordova-java", "java"),
        Case("cordova-csharp", "tree-sitter", "cordova-csharp", "c-sharp"),
    ]


def agreement(program: Path, draft: Path, case: Case, tape: Path) -> Cells:
    path = draft / "agreement.json"
    cost_of(program, "agree", tape, "-o", path)
    results = json.loads(path.read_text(encoding="utf-8"))
    found = {(row["subject"], row["metric"]): row["value"] for row in results["measurements"]}

    def both(metric: str, form: str) -> str:
        return " / ".join(format(found[side, metric], form) for side in ("real", "built-in"))

    agreed = 1 - max(found[side, "unmatched_share"] for side in ("real", "built-in"))
    boundaries = (
        f"{agreed:.2%}, {'met' if agreed >= 0.99 else 'missed'}" if case.held else "not shown"
    )
    return (
        f"`{case.name}`",
        results["corpora"][0]["description"].removeprefix("A tape of "),
        boundaries,
        both("tokens", ","),
        both("nodes_per_token", ".2f"),
        both("depth", "d"),
        both("error_share", ".2%"),
    )


def swaps(source: Figures, tape: Figures, metric: str) -> str:
    """The pairs of layouts that stand in one order here and in the other there."""
    names = [
        name
        for (name, own), row in tape.rows.items()
        if own == metric and row["status"] in ("ok", "sampled") and name != "none"
    ]

    def order(run: Figures, first: str, second: str) -> int:
        if second in run.rows[first, metric].get("tied_with", ()):
            return 0
        return (run.value(first, metric) > run.value(second, metric)) - (
            run.value(first, metric) < run.value(second, metric)
        )

    pairs = list(combinations(names, 2))
    swapped = [
        f"`{first}` and `{second}`"
        for first, second in pairs
        if order(source, first, second) * order(tape, first, second) < 0
    ]
    return f"{len(swapped)} of {len(pairs)}" + (f": {'; '.join(swapped)}" if swapped else "")


def ranking(program: Path, draft: Path, case: Case, tape: Path) -> Cells:
    def run(*options: str) -> list[Figures]:
        path = draft / "ranking.json"
        cost_of(program, "run", case.source, tape, *options, "-o", path)
        return [Figures(path, "spans", name) for name in (Path(case.source).name, tape.name)]

    source, taped = run("--layouts", "all", "--meters", "heap")
    timed_source, timed_tape = run("--layouts", TIMED, "--meters", "time", "--rounds", "12")
    return (
        f"`{case.name}`",
        swaps(source, taped, "bytes_per_item"),
        swaps(timed_source, timed_tape, "convert_random_ns"),
        " / ".join(f"{one.value('succinct', 'bytes_per_item'):.2f}" for one in (taped, source)),
    )


def loading(program: Path, draft: Path) -> Iterator[Cells]:
    path = draft / "loading.json"
    tapes = [(draft / f"typescript-{kind}.tape.jsonl").read_bytes() for kind in ("js", "dts")]
    (draft / "large.tape.jsonl").write_bytes(b"".join(tapes))
    cost = cost_of(
        program,
        "run",
        draft / "large.tape.jsonl",
        "--layouts",
        "none",
        "--meters",
        "heap",
        "-o",
        path,
    )
    (corpus,) = json.loads(path.read_text(encoding="utf-8"))["corpora"]
    yield target(
        f"Both tapes of TypeScript, {corpus['tokens'] + corpus['nodes']:,} items, loaded "
        "and weighed with `none`: seconds",
        exactly(cost.seconds),
        most=15,
    )


def page(program: Path, draft: Path) -> str:
    tapes = [(case, case.export(program, draft)) for case in cases()]
    agreements = table(
        (
            "Source",
            "Parser",
            "Boundaries agree",
            "Tokens",
            "Nodes per token",
            "Depth",
            "Bytes in errors",
        ),
        (agreement(program, draft, *pair) for pair in tapes),
    )
    rankings = table(
        (
            "Source",
            "Pairs that swap, by bytes",
            "By time to convert at random",
            "`succinct`, B/item",
        ),
        [ranking(program, draft, *pair) for pair in tapes if pair[0].ranked],
    )
    return f"""# Real parsers

`make reference` measures and writes this page, with [`export` and `agree`](../docs/tapes.md).
A pair of figures is the real parser's, then the built-in front end's. Boundaries count in the worse
of the two directions, against a target of 99%. rbs 2.1 doesn't show its tokens. The Rust and Go
sources are Debian's `rust-src` and `golang-1.19-src`, and the signatures those of Debian's Ruby.

{agreements}

## Does the ranking change?

The same layouts on the built-in front end's items and on the tape's. Bytes rank every layout that
doesn't re-lex. Times rank `{TIMED}`, and count where both runs separate a pair.

{rankings}

## Loading

{table(TARGET_HEADINGS, loading(program, draft))}
"""
