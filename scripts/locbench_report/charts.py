"""The two kinds of chart: a ranking, and curves."""

import math
import re
from dataclasses import dataclass

from .intervals import Interval
from .svg import BAND, FAINT, INK, LINE, MUTED, ROOM, Sheet, Styles, fit, width_of
from .text import brief

# A ranking has room for this many columns of figures.
MAX_SERIES = 3
TRAILING_ZEROS = r"(?:(\.\d*[1-9])|\.)0+(?!\d)"
MIDDLE, END = 'text-anchor="middle"', 'text-anchor="end"'
# Each point has its share of the way across.
Curve = list[tuple[float, Interval]]


@dataclass(frozen=True)
class Rank:
    label: str
    colour: str
    # For each series.
    figures: list[Interval | None]
    texts: list[str]
    is_beaten: bool = False


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    is_log: bool

    @staticmethod
    def of(figures: list[Interval], show_all: bool = False) -> "Scale":
        """Logarithmic where figures span two decades, unless that hides one that must show."""
        ends = [end for figure in figures for end in (figure.value, *figure.ends)]
        positive = [figure.value for figure in figures if figure.value > 0]
        hides = show_all and len(positive) < len(figures)
        if positive and max(positive) > 100 * min(positive) > 1e-9 and not hides:
            return Scale(min(end for end in ends if end > 1e-12) / 1.6, max(ends) * 1.6, True)
        return Scale(min(0, *ends) * 1.06, max(1e-12, max(0, *ends) * 1.06 or 1), False)

    def place(self, value: float, start: float, end: float) -> float:
        if self.is_log:
            share = math.log(max(value, self.low) / self.low) / math.log(self.high / self.low)
        else:
            share = (value - self.low) / (self.high - self.low)
        return start + share * (end - start)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        if self.is_log:
            powers = range(math.ceil(math.log10(self.low)), math.floor(math.log10(self.high)) + 1)
            values = [10.0**power for power in powers[::math.ceil(len(powers) / most)]]
        else:
            least = (self.high - self.low) / most
            unit = 10.0**math.floor(math.log10(least))
            step = next(unit * times for times in (1, 2, 5, 10, 20) if unit * times >= least)
            values = [step * at for at in range(math.ceil(self.low / step),
                                                math.floor(self.high / step) + 1)]
        return [(value, re.sub(TRAILING_ZEROS, r"\1", brief(value))) for value in values]

    def label(self, unit: str, room: float = ROOM) -> str:
        return fit(unit + " (log scale)" * self.is_log, room)


def draw_ranking(title: str, subtitle: str, ranks: list[Rank], names: list[str], *units: str
                 ) -> str:
    """A row for each: its name and figures, and its marks below them. Series share one axis,
    unless each has a unit of its own."""
    sheet, apart = Sheet(title, subtitle), len(units) > 1
    shared = len(names) > 1 and not apart
    sheet.legend([(name, at, INK) for at, name in enumerate(names) if shared])
    shifts = [0.0]
    for at in reversed(range(len(names))):
        if shared:
            sheet.mark(99, sheet.y, at, INK, -shifts[0] - 8)
        shifts.insert(0, shifts[0] + max(width_of(rank.texts[at]) for rank in ranks) + 8)
    top, pitch = sheet.y + 8 * shared, LINE + 5 + 7 * (len(names) if shared else 1)
    sheet.y = bottom = top + pitch * len(ranks)
    for place in range(0, len(ranks), 2):
        sheet.line(0, top + pitch * (place + 0.5), 100, top + pitch * (place + 0.5), BAND, pitch)
    for panel, unit in enumerate(units):
        series = [panel] if apart else range(len(names))
        scale = Scale.of([one for rank in ranks for at in series if (one := rank.figures[at])])
        across = 2 + 100 * panel / len(units), 100 * (panel + 1) / len(units) - 5
        for value, text in scale.ticks(6 // len(units)):
            x = scale.place(value, *across)
            sheet.line(x, top, x, bottom, FAINT)
            sheet.text(x, bottom + 10, text, MIDDLE * (x > 6))
        sheet.text(sum(across) / 2, bottom + 26, scale.label(unit, 0.9 * ROOM / len(units)), MIDDLE)
        for place, rank in enumerate(ranks):
            for lane, at in enumerate(series):
                if (one := rank.figures[at]) is None or (scale.is_log and one.value <= 0):
                    continue
                y = top + pitch * place + LINE + 4 + 7 * lane
                zero, x, low, high = (scale.place(value, *across)
                                      for value in (0, one.value, one.low, one.high))
                # A bar's length would mean nothing on a log scale.
                if shared or scale.is_log:
                    sheet.mark(x, y, lane, rank.colour)
                else:
                    sheet.line(zero, y, x, y, rank.colour, 3 if rank.is_beaten else 8)
                if one.ends:
                    sheet.line(low, y, high, y, INK)
    for place, rank in enumerate(ranks):
        y = top + pitch * place + LINE / 2
        sheet.text(1, y, fit(rank.label, ROOM - shifts[0]), f'fill="{MUTED}"' * rank.is_beaten)
        for text, shift in zip(rank.texts, shifts[1:]):
            sheet.text(99, y, text, f'dx="{-shift:.0f}" {END}')
    sheet.y += 2 * LINE + 2
    return sheet.svg()


def draw_curves(title: str, subtitle: str, curves: dict[str, tuple[str, Curve]], styles: Styles,
                steps: list[str] | float, along: str, unit: str) -> str:
    """Each name has a label and a curve. Across are named steps, or else numbers up to `steps`."""
    sheet = Sheet(title, subtitle)
    sheet.legend([(label, styles[name], styles.colour(name))
                  for name, (label, _) in curves.items() if label])
    # No column of figures stands beside a curve to show a zero.
    scale = Scale.of([one for _, curve in curves.values() for _, one in curve], show_all=True)
    sheet.write(scale.label(unit))
    up = sheet.y + 200, sheet.y + 8
    for value, text in scale.ticks(6):
        y = scale.place(value, *up)
        sheet.line(13, y, 97, y, FAINT)
        sheet.text(12, y, text, END)
    if isinstance(steps, list):
        ticks = [((at + 0.5) / len(steps), text) for at, text in enumerate(steps)]
    else:
        ticks = [(value / steps, text) for value, text in Scale(0, steps, False).ticks(5)]
    # Long names take turns on two lines.
    room = 0.84 * ROOM / len(ticks)
    lines = 1 + any(width_of(text) > room for _, text in ticks)
    for at, (share, text) in enumerate(ticks):
        sheet.text(13 + 82 * share, up[0] + 12 + LINE * (at % lines),
                   fit(text, room * (0.5 + lines / 2)), MIDDLE)
    for name, (_, curve) in curves.items():
        colour = styles.colour(name)
        points = [(13 + 82 * share, scale.place(one.value, *up)) for share, one in curve]
        for at, ((x, y), (_, one)) in enumerate(zip(points, curve)):
            sheet.line(*points[max(at - 1, 0)], x, y, colour, 1.6)
            if len(curve) < 16 or at % 6 == styles[name] % 6:
                sheet.mark(x, y, styles[name], colour)
            if one.ends:
                sheet.line(x, scale.place(one.low, *up), x, scale.place(one.high, *up), INK)
    sheet.y = up[0] + 6 + LINE * lines
    sheet.write(along, MIDDLE, 54)
    return sheet.svg()
