"""`locbench heap` on real parsers: its predictions and its gate."""

import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fetch_corpora import cache_folder

from .costs import cost_of
from .figures import rows_in
from .page import TARGET_HEADINGS, Cells, table, target, untargeted
from .prediction import OF_LOCATIONS, Prediction

HERE = Path(__file__).parent
# Each parser's own switch, and the properties that it turns off.
SWITCHES = {"acorn": ("locations", "loc"), "espree": ("loc, range", "loc,range"),
            "parse5": ("sourceCodeLocationInfo", "sourceCodeLocation"),
            "graphql": ("noLocation", "loc")}
PAIRS, WITH_FIELD = 40, 10

HeapFigures = dict[tuple[str, str], float]


def figures_in(results: Path) -> HeapFigures:
    return {(row.subject, row.metric): row.trusted.value for row in rows_in(results)
            if row.study == "heap" and row.trusted and not row.variant}


def data_bytes(results: Path) -> float:
    """The heap without compiled code, whose size depends on when V8's compilers finish."""
    code = sum(row.trusted.value for row in rows_in(results) if row.trusted
               and (row.subject, row.metric) == ("heap", "shallow_bytes")
               and dict(row.variant) == {"class": "(code)"})
    return figures_in(results)["heap", "retained_bytes"] - code


def take_snapshot(program: Path, snapshot: Path, *script: object) -> None:
    """At the exit, since a parser with its locations off still has them on its tokens."""
    cost_of(program, "snapshot", "-o", snapshot, "--at", "exit", "--", "node",
            "--max-old-space-size=8192", *script)


def scan_parser(program: Path, results: Path, parser: str, mode: str, *options: str) -> HeapFigures:
    snapshot = results.with_suffix(".heapsnapshot")
    take_snapshot(program, snapshot, HERE / "parser_heap.mjs", parser, mode)
    cost_of(program, "heap", snapshot, "--layouts", "offset-pair", *options, "-o", results)
    snapshot.unlink()
    return figures_in(results)


def predicted_and_real(program: Path, folder: Path, parser: str) -> tuple[HeapFigures, float]:
    """The figures with locations, and the bytes that the parser's switch frees."""
    on = scan_parser(program, folder / "on.json", parser, "on", "--without", SWITCHES[parser][1])
    scan_parser(program, folder / "off.json", parser, "off")
    return on, data_bytes(folder / "on.json") - data_bytes(folder / "off.json")


def predictions(program: Path, draft: Path) -> Iterator[Prediction]:
    for parser, (switch, properties) in SWITCHES.items():
        on, real = predicted_and_real(program, draft, parser)
        yield Prediction(parser, f"Its own switch, `{switch}`", f"--without {properties}",
                         on["without", "freed_bytes"], real, OF_LOCATIONS)


def gate_table(program: Path, draft: Path) -> str:
    def fails(old: Path, new: Path) -> bool:
        done = subprocess.run([program, "compare", old, new], capture_output=True, check=False)
        assert done.returncode in (0, 3), done.stderr
        return done.returncode == 3

    same, larger = ([draft / f"{mode}-{number}.json" for number in range(count)]
                    for mode, count in (("on", PAIRS + 1), ("field", WITH_FIELD)))
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(lambda path: scan_parser(program, path, "acorn", "on"), same))
        list(pool.map(lambda path: scan_parser(program, path, "acorn", "field"), larger))

    def spread(metric: str) -> Cells:
        sizes = [figures["heap", metric] for figures in found]
        return untargeted(f"The range of the heap's `{metric}` over those runs, KB",
                          (max(sizes) - min(sizes)) / 1e3)

    pairs = [(old, new) for old in same[:PAIRS // WITH_FIELD] for new in larger]
    return table(TARGET_HEADINGS, [
        target(f"False alarms in {PAIRS} pairs of consecutive runs",
               sum(map(fails, same, same[1:])), most=0),
        spread("retained_bytes"), spread("object_bytes"),
        target(f"Misses in {len(pairs)} pairs where every node has one more field",
               sum(not fails(*pair) for pair in pairs), most=0)])


def take_parse_snapshot(path: Path, copies: int) -> None:
    """Of BrighterScript's parser alone, as `v8.writeHeapSnapshot()` writes it."""
    cost_of("node", "--max-old-space-size=8192", HERE / "brighterscript/parse_heap.mjs",
            cache_folder() / "corpora/roku/files", copies, path)
