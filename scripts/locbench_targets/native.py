"""reports/native.md: what `locbench heap` says of native parsers, and what it costs."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from .costs import cost_of
from .figures import Values, paired_ratio, values_of
from .native_changes import CHANGES
from .native_parsers import PARSERS, built, heap_in_use
from .page import TARGET_HEADINGS, Cells, table, target, untargeted
from .prediction import OF_CHEAP_WINS, OF_LOCATIONS, Prediction

ROUNDS = 6


class Bench:
    def __init__(self, locbench: Path) -> None:
        folder = locbench.parent.absolute() / "native"
        self.locbench, self.folder = locbench, folder
        packages = folder / "packages"
        packages.mkdir(parents=True, exist_ok=True)
        self.inputs = {name: parser.inputs(packages) for name, parser in PARSERS.items()}
        jobs = [*((name, []) for name in PARSERS),
                *((change.parser, change.substitutions) for change in CHANGES)]
        for parser in PARSERS.values():
            parser.sources(packages)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            programs = list(pool.map(lambda job: built(PARSERS[job[0]], packages, folder, job[1]),
                                     jobs))
        self.programs = dict(zip(PARSERS, programs))
        self.changed = programs[len(PARSERS):]

    def command(self, name: str, copies: int = 1) -> list[Path]:
        """heaptrack can't take a long command line, so a file lists the inputs."""
        listed = self.folder / "inputs.txt"
        listed.write_text("".join(f"{path}\n" for path in self.inputs[name] * copies), "utf-8")
        return [self.programs[name], listed]

    def heap(self, name: str, *options: str) -> Values:
        return values_of(self.locbench, "heap", "-o", "-", *options, "--", *self.command(name))

    def parser_rows(self) -> Iterator[Cells]:
        for name, parser in PARSERS.items():
            found = self.heap(name)
            heap = found["heap", "retained_bytes"]
            typed = target("", 100 * found["heap", "typed_bytes"] / heap, least=95)
            yield (name, parser.language, f"{heap / 1e6:.2f}",
                   f"{found['heap', 'retained_blocks']:,}",
                   f"{100 * found['locations', 'heap_share']:.1f}", typed[1], typed[3])

    def predictions(self) -> Iterator[Prediction]:
        for change, changed in zip(CHANGES, self.changed):
            subject, what = change.asked[:2]
            is_option = subject.startswith("--")
            found = self.heap(change.parser, *change.asked * is_option)
            predicted = (found[subject[2:], "freed_bytes"] if is_option
                         else found[subject, "avoidable_bytes", what])
            program, listed = self.command(change.parser)
            yield Prediction(change.parser, change.words, " ".join(change.asked), predicted,
                             heap_in_use(program, listed) - heap_in_use(changed, listed),
                             OF_LOCATIONS if is_option else OF_CHEAP_WINS,
                             0.002 * found["heap", "retained_bytes"] * is_option)

    def recording_row(self, name: str, copies: int) -> Cells:
        command, output = self.command(name, copies), self.folder / "timed"
        ways: list[Sequence[str | Path]] = [
            command, [self.locbench, "snapshot", "--force", "-o", output, "--", *command],
            ["heaptrack", "-o", output, *command]]
        alone, ours, theirs = zip(*([cost_of(*way, quiet=True).seconds for way in ways]
                                    for _ in range(ROUNDS)))
        ratio = paired_ratio(*([max(1e-3, one - median(alone)) for one in times]
                               for times in (ours, theirs)))
        return (name + f", {copies} times the input" * (copies > 1),
                *(f"{median(times):.2f}" for times in (alone, ours, theirs)),
                *target("", ratio, most=0.5)[1::2])

    def analysis_rows(self) -> Iterator[Cells]:
        recording, costs = self.folder / "large.heap", []
        each = self.heap("cmark-gfm")["heap", "retained_blocks"]
        for blocks in (1e6, 1e7):
            cost_of(self.locbench, "snapshot", "-o", recording, "--",
                    *self.command("cmark-gfm", round(blocks / each + 0.5)), quiet=True)
            found = values_of(self.locbench, "heap", recording, "-o", "-")
            runs = [cost_of(self.locbench, "heap", recording) for _ in range(3)]
            costs.append((found["heap", "retained_blocks"], median(run.seconds for run in runs),
                          1e9 * median(run.gigabytes for run in runs),
                          found["heap", "retained_bytes"]))
        recording.unlink()
        (few, seconds, resident, heap), (many, more_seconds, more_resident, _) = costs
        yield target(f"Seconds for {few:,} blocks in {heap / 1e6:.0f} MB", seconds, most=3)
        yield target("Peak memory, as a ratio to that heap", resident / heap, most=2)
        yield untargeted(f"Seconds for {many:,} blocks", more_seconds)
        yield target("That time, as a ratio to the first, for ten times the blocks",
                     more_seconds / seconds * 10 * few / many, most=12)
        yield target("Its peak memory, in the same way",
                     more_resident / resident * 10 * few / many, most=12)

    def own_rows(self) -> Iterator[Cells]:
        """The launcher puts -g last, after the -g1 that the layouts are built with."""
        build = self.folder / "locbench"
        cost_of("cmake", "-S", ".", "-B", build, "-G", "Ninja", "-DLOCBENCH_INSTALL=OFF",
                '-DCMAKE_CXX_COMPILER_LAUNCHER=sh;-c;exec "$@" -g2;sh')
        cost_of("cmake", "--build", build, "--target", "locbench")
        for layout in ("object-tree", "children-list"):
            run = [str(build / "locbench"), "run", "vox-generated", "--layouts", layout,
                   "--meters", "heap"]
            metered = values_of(*run, "-o", "-")[layout, "footprint_bytes"]
            found = values_of(self.locbench, "heap", "-o", "-", "--without", "Item.embedded",
                              "--", *run)
            predicted = found["without", "freed_bytes"]
            yield (f"`{layout}`", f"{predicted:,}", f"{metered:,}",
                   f"{100 * (predicted / metered - 1):+.2f}",
                   f"{100 * found['heap', 'typed_bytes'] / found['heap', 'retained_bytes']:.1f}")


def page(locbench: Path, _draft: Path) -> str:
    bench = Bench(locbench)
    parsers = table(("Parser", "Language", "Heap, MB", "Blocks and objects in arenas",
                     "Locations, %", "Known type, %", "At least 95%"), bench.parser_rows())
    answer = subprocess.run([locbench, "heap", "--", *bench.command("Jsonnet")], check=True,
                            capture_output=True, text=True).stdout
    own = table(("Layout", "`heap`, B", "The meter, B", "Error, %", "Known type, %"),
                bench.own_rows())
    timed = [*((name, 1) for name in PARSERS), ("cmark-gfm", 10), ("Jsonnet", 10)]
    recording = table(("Parser", "Alone, s", "`snapshot`, s", "heaptrack, s",
                       "Time added, as a ratio to heaptrack's", "At most 0.5"),
                      (bench.recording_row(*one) for one in timed))
    return f"""# Native compilers

`make reference` measures and writes this page. It runs [`locbench heap`](../docs/heap.md) on real
parsers in C, C++ and Rust, and [another page](predictions.md) tests its predictions for them. Their
sources come from npm and Debian. Each is built with optimisation and `-g`, toml++ by Clang, and is
driven by a few lines that parse files and keep the trees. `heap` is given no `--shape`.

{parsers}

## An answer

This is all that `locbench heap --` prints for Jsonnet's parser.

```text
{answer}```

## locbench itself

`heap` reads `locbench run vox-generated --meters heap`, built with `-g`, and says what its tokens
and nodes would save without their locations (`--without Item.embedded`). The run's own meter gives
the footprint of the same layout. Most of the untyped bytes are that meter's tables.

{own}

## The time that recording adds

The three commands take turns for {ROUNDS} rounds, and the times are medians of the wall clock.
Those of `snapshot` and heaptrack include reading the debug information and writing their files. A
recording has the heap's bytes, and heaptrack's trace doesn't. The ratio has its
[95% confidence interval](../docs/methodology.md) in brackets.

{recording}

## The cost of the analysis

`locbench heap` reads recordings of cmark-gfm that parsed its input several times.

{table(TARGET_HEADINGS, bench.analysis_rows())}
"""
