"""The answer as plain text, without its tables."""

import textwrap
from collections.abc import Iterator

from .blocks import Block, Bullets, Facts, Paragraph, Table
from .text import plain

WIDTH = 100
TABLES = "\nFor the table of layouts, read summary.md, or repeat `locbench report` with `-o -`."


def wrapped(text: str, bullet: str = "") -> str:
    return textwrap.fill(plain(text).strip(), WIDTH, initial_indent=bullet, break_on_hyphens=False,
                         subsequent_indent=" " * len(bullet), break_long_words=False)


def lines_of(answer: list[Block]) -> Iterator[str]:
    for block in answer:
        if isinstance(block, Paragraph):
            yield "\n" + wrapped(f"{block.lead} {block.text}")
        elif isinstance(block, Facts):
            yield from (wrapped(f"{label} {text}", "- ") for label, text in block.lines)
        elif isinstance(block, Bullets):
            yield from (wrapped(text, "- ") for text in block.lines)
    if any(isinstance(block, Table) for block in answer):
        yield TABLES


def terminal_text(answer: list[Block]) -> str:
    return "".join(f"{line}\n" for line in lines_of(answer))
