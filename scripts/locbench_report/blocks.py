"""What a report is made of. Every string is plain text, and each template escapes it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    anchor: str


@dataclass(frozen=True)
class Paragraph:
    text: str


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
    svg: str


@dataclass(frozen=True)
class Gallery:
    charts: list[Chart]


@dataclass(frozen=True)
class Folded:
    """Tables that show when a reader asks for them."""

    title: str
    tables: list[Table]


Block = Heading | Paragraph | Table | Gallery | Folded
