"""The answer as plain text."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from .blocks import Block, Bullets, Cell, Facts, Folded, Paragraph, Table
from .text import plain

WIDTH = 100


def wrapped(text: str, bullet: str = "") -> str:
    return textwrap.fill(plain(text).strip(), WIDTH, initial_indent=bullet, break_on_hyphens=False,
                         subsequent_indent=" " * len(bullet), break_long_words=False)


def cell_text(cell: Cell) -> str:
    return plain(cell.text + f" ({cell.detail})" * bool(cell.detail))


def table_lines(table: Table) -> Iterator[str]:
    """The columns of words but the first go last, where a long one pushes no figure aside."""
    words = table.text_columns
    heads = [[cell.text for cell in table.header], [cell.detail for cell in table.header]]
    rows = [[row[0], *row[words:], *row[1:words]]
            for row in (*heads, *([cell_text(cell) for cell in row] for row in table.rows))]
    widths = [max(map(len, column)) for column in zip(*rows)]
    figures = range(1, len(widths) - words + 1)
    yield plain(table.title)
    for row in rows:
        yield "  ".join(text.rjust(width) if at in figures else text.ljust(width)
                        for at, (text, width) in enumerate(zip(row, widths))).rstrip()


def lines_of(block: Block) -> Iterator[str]:
    if isinstance(block, Paragraph):
        yield "\n" + wrapped(f"{block.lead} {block.text}")
    elif isinstance(block, Facts):
        yield from (wrapped(f"{label} {text}", "- ") for label, text in block.lines)
    elif isinstance(block, Bullets):
        yield from (wrapped(text, "- ") for text in block.lines)
    elif isinstance(block, Table):
        yield ""
        yield from table_lines(block)
    elif isinstance(block, Folded):
        yield ""
        yield from table_lines(replace(block.tables[0], title=block.title))


def terminal_text(answer: list[Block]) -> str:
    """The table comes first and the advice last, where the eye is when the command ends."""
    at = next((at for at, block in enumerate(answer) if isinstance(block, Table)), 0)
    return "".join(f"{line}\n" for block in answer[at:] + answer[:at] for line in lines_of(block))
