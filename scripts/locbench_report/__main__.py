"""The command line, which `locbench report` runs."""

import argparse
import math
import os
import sys
from pathlib import Path
from typing import NoReturn

from .compiler import read_compiler
from .criteria import REQUIREMENTS, Criteria
from .labels import WORKLOADS
from .outline import outline
from .publish import DiskFailure, check_folder, publish
from .render import render
from .results import InputError
from .runs import read_runs
from .terminal import terminal_text
from .text import visible
from .timing import STEPS, Mix

EXAMPLES = """Examples:
  locbench report results.json -o out --print
  locbench report results.json -o out --compiler mine.json
  locbench report results.json -o out --baseline four-ints --scenario editor --require exact,no-text
  locbench report results.json probe.json -o out --runtime v8 --mix ordered=2,random=0.1 --budget 16
"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see --help")


def amount(word: str) -> float:
    if not 0 <= (number := float(word)) < math.inf:
        raise ValueError(word)
    return number


def folder(word: str) -> Path:
    if not word:
        raise argparse.ArgumentTypeError("expected a folder, but the name is empty")
    if word == "-":
        raise argparse.ArgumentTypeError("standard output can't hold a folder; use --print")
    return Path(word)


def mix(words: str) -> Mix:
    pairs = [word.strip().partition("=") for word in words.split(",")]
    if any(step not in STEPS for step, _, _ in pairs):
        raise argparse.ArgumentTypeError(f"expected STEP=N, with the steps {', '.join(STEPS)}")
    counts = {"build": 1.0} | {step: amount(count) for step, _, count in pairs}
    if not any(counts.values()):
        raise argparse.ArgumentTypeError("it has no work in it")
    return tuple(counts.items())


def requirements(words: str) -> list[str]:
    names = [word.strip() for word in words.split(",")]
    if not set(names) <= set(REQUIREMENTS):
        raise argparse.ArgumentTypeError(f"expected some of {', '.join(REQUIREMENTS)}")
    return names


def parser() -> Parser:
    command = Parser(
        prog="locbench report", epilog=EXAMPLES, allow_abbrev=False,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        description="Says which layout to choose, in summary.md, advice.json, report.md and "
                    "index.html.")
    add = command.add_argument
    add("results", metavar="RESULTS", type=Path, nargs="+", help="from run, probe or heap")
    add("-o", "--output", metavar="DIR", type=folder, required=True)
    add("--compiler", metavar="FILE|PRESET",
        help="your compiler. Default: the one that `run` was given, or else each preset")
    add("--force", action="store_true", help="replace files even if locbench didn't write them")
    add("--print", action="store_true", help="also print the answer")
    add("--baseline", metavar="LAYOUT", default="", help="your present one, if not the compiler's")
    add("--corpus", metavar="NAME", default="", help="to answer for. Default: the first")
    add("--runtime", metavar="NAME", default="", help="to answer for, if not the compiler's")
    work = command.add_mutually_exclusive_group().add_argument
    work("--scenario", choices=WORKLOADS, help="the workload, if not the compiler's")
    work("--mix", metavar="STEP=N,...", type=mix, help=f"times per item: {', '.join(STEPS)}")
    add("--require", metavar="LIST", type=requirements, action="extend", default=[],
        help=", ".join(REQUIREMENTS))
    goal = command.add_mutually_exclusive_group().add_argument
    goal("--budget", metavar="BYTES", type=amount, help="choose the fastest within so many an item")
    goal("--slowdown", metavar="PERCENT", type=amount,
         help="how much slower than the present layout the choice may be. Default: 10")
    return command


def main(arguments: list[str]) -> int:
    try:
        given = parser().parse_args(arguments)
        inputs = [*given.results, *map(Path, filter(None, [given.compiler]))]
        check_folder(given.output, given.force, inputs)
        compiler = None if given.compiler is None else read_compiler(given.compiler)
        criteria = Criteria(compiler, given.baseline, given.corpus, given.runtime,
                            given.scenario or "", given.mix, frozenset(given.require), given.budget,
                            given.slowdown)
        report = outline(read_runs(given.results), criteria)
        publish(render(report), given.output, given.force, inputs)
        if given.print:
            print(terminal_text(report.answer), end="", flush=True)
    except OSError as error:
        where = error.filename or "standard output"
        print(visible(f"locbench: {where}: {error.strerror}"), file=sys.stderr)
        # Python would try the same output again as it exits, and then give status 120.
        os._exit(1)
    except (InputError, DiskFailure) as error:
        print(f"locbench: {visible(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
