"""Tables in Markdown."""

import math
from collections.abc import Iterable

from .figures import Interval, verdict

Cells = tuple[str, ...]
TARGET_HEADINGS = ("What", "Measured", "Target", "")


def table(headings: Cells, rows: Iterable[Cells]) -> str:
    lines = [headings, ("---",) * len(headings), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def target(what: str, figure: Interval, least: float = -math.inf, most: float = math.inf) -> Cells:
    bound = f"at least {least:g}" if least > -math.inf else f"at most {most:g}"
    return what, str(figure), bound, verdict(figure, least, most)


def beside(what: str, figure: object) -> Cells:
    """A figure without a target."""
    return what, str(figure), "", ""
