"""A chart's sheet. Across, all is placed in percent and text keeps its size, so it fits any width
from a phone's up. Down, all is placed in pixels."""

import colorsys
import html
import textwrap
import unicodedata

from .text import visible

SIGNATURE = "<!-- Drawn by locbench -->"
# Six of Okabe and Ito's colours, and two of Paul Tol's. None stands without a name or a marker.
COLOURS = ("#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#332288", "#d55e00", "#882255", "#e69f00")
MARKERS = ("M-4 0a4 4 0 108 0a4 4 0 10-8 0", "M-3.5-3.5h7v7h-7z", "M0-5l5 5-5 5-5-5z",
           "M0-5l5 8h-10z", "M0 5l5-8h-10z", "M-5 0l8 5v-10z", "M5 0l-8 5v-10z")
INK, MUTED, FAINT, BAND = "#1a1a1a", "#666666", "#e0e0e0", "#f5f5f5"
# In pixels: the narrowest sheet without its margins, and a line of text.
ROOM, LINE = 352, 16


class Styles(dict[str, int]):
    """Each name has a number of its own for the whole report, and so a colour of its own."""

    def __missing__(self, name: str) -> int:
        return self.setdefault(name, len(self))

    def colour(self, name: str) -> str:
        if name == "none":
            return MUTED
        if (number := self[name]) < len(COLOURS):
            return COLOURS[number]
        # Steps of the golden ratio keep hues as far apart as their number allows.
        parts = colorsys.hls_to_rgb(number * 0.618 % 1, (0.3, 0.45, 0.62)[number % 3], 0.6)
        return "#" + bytes(round(255 * part) for part in parts).hex()


def width_of(text: str) -> float:
    """In pixels, for the widest of the usual fonts."""
    return sum(12 if letter in "mwMW@%…" or unicodedata.east_asian_width(letter) in "WF" else
               4.8 if letter in " fijlrt.,:;'|()-" else 7.7 if letter.islower() or letter.isdigit()
               else 10 for letter in text)


def fit(text: str, room: float) -> str:
    """Cuts from the middle, since names tend to differ at their ends."""
    whole = text = visible(text)
    keep = min(len(whole) // 2, int(room / 9))
    while keep > 1 and width_of(text[:1000]) > room:
        keep -= 1
        text = f"{whole[:keep]}…{whole[-keep:]}"
    return text


class Sheet:
    def __init__(self, title: str, subtitle: str) -> None:
        self.parts: list[str] = []
        # Below all that is drawn so far.
        self.y = 4.0
        for line in textwrap.wrap(title, 42):
            self.write(line, 'font-weight="700" font-size="13"')
        for line in textwrap.wrap(visible(subtitle), 50)[:3]:
            self.write(fit(line, ROOM), f'fill="{MUTED}"')
        self.y += 6

    def write(self, text: str, more: str = "", x: float = 1) -> None:
        self.text(x, self.y + LINE / 2, text, more)
        self.y += LINE

    def text(self, x: float, y: float, text: str, more: str = "") -> None:
        """`y` is the middle of the line."""
        self.parts.append(f'<text x="{x:.4g}%" y="{y + 4:.0f}" {more}>{html.escape(text)}</text>')

    def line(self, x: float, y: float, to_x: float, to_y: float, colour: str, width: float = 1
             ) -> None:
        self.parts.append(f'<line x1="{x:.4g}%" y1="{y:.0f}" x2="{to_x:.4g}%" y2="{to_y:.0f}" '
                          f'stroke="{colour}" stroke-width="{width}"/>')

    def mark(self, x: float, y: float, number: int, colour: str, shift: float = 0) -> None:
        moved = f' transform="translate({shift:.0f})"' * bool(shift)
        self.parts.append(f'<svg x="{x:.4g}%" y="{y:.0f}" overflow="visible"><path{moved} '
                          f'd="{MARKERS[number % len(MARKERS)]}" fill="{colour}"/></svg>')

    def legend(self, entries: list[tuple[str, int, str]]) -> None:
        """Each is a name, a marker and a colour."""
        used = 0.0
        for whole, number, colour in entries:
            name = fit(whole, ROOM - 24)
            if used + width_of(name) + 14 > ROOM:
                used, self.y = 0, self.y + LINE
            self.mark(1, self.y + LINE / 2, number, colour, used + 5)
            self.text(1, self.y + LINE / 2, name, f'dx="{used + 14:.0f}"')
            used += width_of(name) + 26
        self.y += (LINE + 6) * bool(entries)

    def svg(self) -> str:
        return (f'{SIGNATURE}\n<svg xmlns="http://www.w3.org/2000/svg" width="560" '
                f'height="{self.y + 4:.0f}" font-family="system-ui,sans-serif" font-size="12" '
                f'fill="{INK}"><rect width="100%" height="100%" fill="#fff"/>'
                f'{"".join(self.parts)}</svg>\n')
