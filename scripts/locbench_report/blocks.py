"""What a report is made of. Every string is plain text, and each template escapes it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Heading:
    level: int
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
class Cell:
    text: str
    # In smaller type: a unit, an interval or a warning.
    detail: str = ""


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
    # Gives the SVG.
    draw: Callable[[], str]


@dataclass(frozen=True)
class Gallery:
    charts: list[Chart]


@dataclass(frozen=True)
class Folded:
    """Tables that show when a reader asks for them."""

    title: str
    tables: list[Table]


@dataclass(frozen=True)
class Diagram:
    """A layout's bytes, on the page alone."""

    name: str
    # For a token and a node: what it embeds and then each object, as the bytes of their slots.
    items: dict[str, list[list[int]]]
    note: str


@dataclass(frozen=True)
class Scope:
    """Blocks about one corpus, which the page can show or hide. An answer has a runtime too."""

    blocks: list["Block"]
    corpus: str
    runtime: str = ""
    page_only: bool = False


Block = Heading | Paragraph | Bullets | Table | Gallery | Folded | Diagram | Scope


@dataclass(frozen=True)
class Report:
    blocks: list[Block]
    # For a comment on a pull request.
    summary: list[Block]


def cells(*texts: str) -> list[Cell]:
    return [Cell(text) for text in texts]


def flattened(blocks: Iterable[Block], page: bool) -> Iterator[Block]:
    """Without scopes: as the page has them, or as Markdown does."""
    for block in blocks:
        if not isinstance(block, Scope):
            yield block
        elif page or not block.page_only:
            yield from block.blocks
