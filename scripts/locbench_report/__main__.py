"""Draws a report. `locbench report` gives it the results and the advice on standard input.

The arguments are the folder to write, and the files that were read.
"""

import json
import os
import sys
from pathlib import Path

from .outline import outline
from .publish import DiskFailure, check_folder, publish
from .render import markdown_pages, render
from .results import InputError, Json, runs_in
from .terminal import terminal_text
from .text import visible


def main(given: Json, output: str, *inputs: str) -> int:
    folder, read = Path(output), [Path(name) for name in inputs if name]
    try:
        if output != "-":
            check_folder(folder, given["force"], read)
        report = outline(runs_in(given), given["advice"], given["baseline"])
        if output == "-":
            print(markdown_pages(report)["summary.md"], end="", flush=True)
            return 0
        publish(render(report), folder, given["force"], read)
        if given["print"]:
            text = (given["advice"]["heap"] or {}).get("text")
            print(text or terminal_text(report.answer), end="", flush=True)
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
    sys.exit(main(json.load(sys.stdin.buffer), *sys.argv[1:]))
