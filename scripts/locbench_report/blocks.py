"""What a report is made of. Every string is plain text, and each template escapes it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Heading:
    text: str
    anchor: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    # Before the text, in bold.
    lead: str = ""


@dataclass(frozen=True)
class Bullets:
    lines: list[str]


@dataclass(frozen=True)
class Facts:
    """Bullets, each with a label in bold."""

    lines: list[tuple[str, str]]


@dataclass(frozen=True)
class Slice:
    share: float
    colour: str = "var(--other)"
    label: str = ""


@dataclass(frozen=True)
class Cell:
    text: str
    # In smaller type: a unit, an interval or a warning.
    detail: str = ""
    # Only the page draws it.
    bar: list[Slice] = field(default_factory=list)
    depth: int = 0


@dataclass(frozen=True)
class Table:
    title: str
    header: list[Cell]
    rows: list[list[Cell]]
    # This many columns hold words. The rest hold figures, and align right.
    text_columns: int = 1
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Chart:
    slug: str
    title: str
    caption: str
    svg: str


@dataclass(frozen=True)
class Gallery:
    charts: list[Chart]


@dataclass(frozen=True)
class Folded:
    """Tables that show when a reader asks for them."""

    title: str
    tables: list[Table]


@dataclass(frozen=True)
class Slot:
    name: str
    bytes: int
    is_pointer: bool


@dataclass(frozen=True)
class Drawing:
    # Empty for native code.
    runtime: str
    # For a token and a node: what it embeds, and then each object that it owns.
    items: dict[str, list[list[Slot]]]
    note: str


@dataclass(frozen=True)
class Diagram:
    """A layout's bytes on each runtime. Only the page has it."""

    name: str
    anchor: str
    idea: str
    # For an item that embeds nothing.
    no_field: str
    tables: list[str]
    drawings: list[Drawing]


@dataclass(frozen=True)
class Links:
    """Only Markdown has them. Each is a title and a file."""

    pages: list[tuple[str, str]]


@dataclass(frozen=True)
class Scope:
    """Blocks about one corpus, which the page can show or hide."""

    blocks: list["Block"]
    corpus: str
    page_only: bool = False


Block = Heading | Paragraph | Bullets | Facts | Table | Gallery | Folded | Diagram | Links | Scope


@dataclass(frozen=True)
class Section:
    """Part of index.html. In Markdown it is a file of its own if it has a name."""

    title: str
    anchor: str
    blocks: list[Block]
    file: str = ""

    @property
    def corpora(self) -> list[str]:
        return list(dict.fromkeys(one.corpus for one in self.blocks if isinstance(one, Scope)))


@dataclass(frozen=True)
class Report:
    # All of summary.md, and the top of report.md and index.html.
    answer: list[Block]
    failures: list[Block]
    sections: list[Section]
    # For page.js.
    menus: dict[str, Any]
    # The text of advice.json, if there is advice.
    advice: str


def cells(*texts: str) -> list[Cell]:
    return [Cell(text) for text in texts]


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    """Without scopes: as Markdown has them."""
    for block in blocks:
        if not isinstance(block, Scope):
            yield block
        elif not block.page_only:
            yield from block.blocks
