"""Figures as text, and users' names as nothing but text."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from os.path import commonprefix

from .intervals import Interval

# Controls, direction overrides, line separators, and what XML or UTF-8 can't hold.
UNSEEN = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# GitHub finds cells and formulas before it reads backslashes, so these take entities.
ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;", "$": "&#36;"}
MARKUP = re.compile(
    r"[\\`*\[\]~#]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # Inside a word an underscore is no emphasis.
    r"|:(?=\S)|(?<=www)\.|@"  # Links and emoji.
    r"|^[-+=](?!\w)"
)


# Marks a name or a command in a sentence, for each format to set in its own way. What it may hold
# is markup in none of them.
CODE = re.compile("\ue000([A-Za-z0-9_./=+:, -]+)\ue001")


def code(text: str) -> str:
    marked = f"\ue000{text}\ue001"
    return marked if CODE.fullmatch(marked) else quoted(text)


def marked(text: str) -> str:
    """A sentence from harness/advice/, whose names and commands are in backquotes."""
    return re.sub("`(.*?)`", lambda match: code(shortened(match[1])), text)


def plain(text: str) -> str:
    """For a terminal."""
    return CODE.sub(r"`\1`", visible(text))


def visible(text: str) -> str:
    """One line, with a line end written as `\\n` and the like."""
    return UNSEEN.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def shortened(name: str, others: Iterable[str] = ()) -> str:
    """A type's name can have thousands of letters. It keeps those that tell it from `others`."""
    at = max([0, *(len(commonprefix([name, other])) for other in others if other != name)])
    middle = f"…{name[at - 10:at + 30]}" * (110 <= at < len(name) - 40)
    return name if len(name) <= 160 else f"{name[:110]}{middle}…{name[-40:]}"


def markdown(text: str) -> str:
    parts = CODE.split(visible(text).strip())
    return "".join(f"`{part}`" if at % 2 else escaped(part) for at, part in enumerate(parts))


def escaped(text: str) -> str:
    text = MARKUP.sub(r"\\\g<0>", text)
    text = re.sub(r"^(\d+)([.)](?: |$))", r"\1\\\2", text)
    return "".join(ENTITIES.get(letter, letter) for letter in text)


class Slugs:
    """Names for files and anchors: lower-case ASCII, short, and never the same twice."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self.repeats: dict[str, int] = {}

    def take(self, *parts: str) -> str:
        folded = (unicodedata.normalize("NFKD", part).lower() for part in parts)
        words = ("-".join(re.findall("[a-z0-9]+", part))[:40].strip("-") for part in folded)
        slug = stem = "-".join(word for word in words if word) or "unnamed"
        while slug in self.taken:
            self.repeats[stem] = self.repeats.get(stem, 1) + 1
            slug = f"{stem}-{self.repeats[stem]}"
        self.taken.add(slug)
        return slug


def figure(value: float) -> str:
    """A whole number in full, and any other to three significant digits or more."""
    if isinstance(value, int):
        return f"{value:,}"
    if abs(value) >= 99.95 or value == 0:
        return f"{value:,.0f}"
    return f"{value:#.3g}"


def counted(count: float, noun: str) -> str:
    return f"{figure(count)} {noun}{'s' * (figure(count) != '1')}"


def brief(value: float) -> str:
    """About five characters, for a chart."""
    for size, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size * 0.9995:
            return f"{value / size:#.3g}".rstrip(".") + suffix
    return f"{value:.2g}" if 0 < abs(value) < 0.1 else figure(value)


def percent(share: float) -> str:
    """Nearly all is never rounded up to all."""
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{figure(share * 100)}%"


def factor(ratio: float) -> str:
    """Near 1, it takes a third decimal to see on which side an interval ends."""
    return f"{ratio:.3f}" if 0.1 <= ratio < 2 else figure(ratio)


def interval(estimate: Interval, spell: Callable[[float], str] = figure) -> str:
    return "–".join(map(spell, estimate.ends))


def times_as(ratio: Interval) -> str:
    reach = interval(ratio, factor)
    return f"{factor(ratio.value)}×" + f" ({reach})" * bool(reach)


def rough(value: float) -> str:
    """To two digits, and never with an exponent."""
    if 0 < value < 0.0001:
        return "0.0001"
    return f"{float(f'{value:.2g}'):,.0f}" if value >= 10 else f"{value:.2g}"


def decimal(value: float) -> str:
    """As `figure`, but never with an exponent."""
    return figure(value) if abs(value) >= 0.001 or value == 0 else f"{value:.6f}"


def megabytes(count: float) -> str:
    """Without the unit."""
    return decimal(count / 1e6)


def signed(text: str, value: float) -> str:
    """`text` spells the value's size."""
    return ("−" if value < 0 else "+" if value > 0 else "") + text


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def quoted(name: str) -> str:
    return f"“{name}”"


def listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
