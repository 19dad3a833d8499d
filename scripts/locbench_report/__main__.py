"""The command line, which `locbench report` runs."""

import argparse
import sys
from pathlib import Path

from .outline import outline
from .publish import publish
from .render import render
from .results import InputError, read_results
from .text import visible


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="locbench report", description="Writes report.md, index.html and charts/*.svg."
    )
    parser.add_argument("results", metavar="RESULTS", type=Path, help="from `locbench run -o`")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True)
    options = parser.parse_args(arguments)
    try:
        publish(render(outline(read_results(options.results))), options.output)
    except InputError as error:
        print(f"locbench: {visible(str(error))}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
