"""The built-in front end beside real parsers, and whether their trees change a choice."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from .costs import cost_of
from .figures import Figures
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
        cost_of(program, "export", self.parser, self.source, *grammar, "--pinned", "-o", tape)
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
            for name in ("typescript-js", "typescript-dts", "jquery-min", "pinyin-pro", "react-tsx")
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
    """The pairs of layouts whose order on the source is the reverse of that on the tape."""
    names = [
        name
        for (name, own), row in tape.rows.items()
        if own == metric and row.trusted and name != "none"
    ]

    def order(run: Figures, first: str, second: str) -> int:
        if run.rows[first, metric].ties(run.rows[second, metric]):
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
    cost = cost_of(program, "run", draft / "large.tape.jsonl", "--layouts", "none",
                   "--meters", "heap", "-o", path)
    (corpus,) = json.loads(path.read_text(encoding="utf-8"))["corpora"]
    items = corpus["tokens"] + corpus["nodes"]
    yield target(f"Seconds to load the tapes of `typescript-js` and `typescript-dts` ({items:,} "
                 "tokens and nodes) and measure the heap of `none`", cost.seconds, most=15)


def page(program: Path, draft: Path) -> str:
    tapes = [(case, case.export(program, draft)) for case in cases()]
    agreements = table(("Source", "Real parser", "Boundaries agree", "Tokens", "Nodes per token",
                        "Tree depth", "Bytes in error nodes"),
                       (agreement(program, draft, *pair) for pair in tapes))
    rankings = table(("Source", "Pairs that swap, by bytes", "By time to convert at random",
                      "Bytes per token or node of `succinct`"),
                     [ranking(program, draft, *pair) for pair in tapes if pair[0].ranked])
    return f"""# Real parsers

`make reference` measures and writes this page. It compares locbench's built-in lexer and parser
with real ones on the same source. [`locbench export`](../docs/corpora.md) records a real parser's
tokens and nodes in a file called a *tape*, and `locbench agree` compares the two. In a cell with
two figures, the first is the real parser's and the second is the built-in one's.

“Boundaries agree” is the share of one parser's tokens whose start and end the other parser has too,
in the worse of the two directions. The target is 99%. rbs 2.1 doesn't expose its tokens, so it has
no such figure. The Rust and Go sources are from Debian's `rust-src` and `golang-1.19-src`, and the
rbs signatures from Debian's Ruby.

{agreements}

## Does a real parser change the ranking of layouts?

The same layouts are measured on the built-in parser's output and on the tape. A pair of layouts
*swaps* if its order differs between the two. The ranking by bytes has every layout that doesn't
re-lex. The ranking by time has `{TIMED}`, and a pair counts as
swapped only if both runs show a clear difference.

{rankings}

## Loading a tape

{table(TARGET_HEADINGS, loading(program, draft))}
"""
