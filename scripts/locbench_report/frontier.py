"""Bytes against time. Names stand in a column of their own, so that none can overlap."""

import math
from dataclasses import dataclass

from .charts import (COLOURS, INK, LABEL_WIDTH, LINE, MARGIN, MUTED, WIDTH, Page, Scale, fit,
                     settings, width_of)
from .intervals import Interval, exactly

GREY = "#a0a0a0"


@dataclass(frozen=True)
class Point:
    label: str
    bytes: float
    time: Interval
    style: int
    greyed: bool


def spread(wanted: list[float], pitch: float, top: float, bottom: float) -> list[float]:
    """Ascending places as near the wanted ones as a pitch between them allows."""
    places: list[float] = []
    for place in wanted:
        places.append(max(place, places[-1] + pitch if places else top))
    for index in reversed(range(len(places))):
        places[index] = min(places[index], bottom - pitch * (len(places) - 1 - index))
    return places


def share_of(scale: Scale, value: float) -> float:
    if scale.is_log:
        return math.log(value / scale.low) / math.log(scale.high / scale.low)
    return (value - scale.low) / (scale.high - scale.low)


def draw_frontier(slug: str, title: str, subtitle: str, unit: str, points: list[Point]) -> str:
    with settings(slug):
        points = sorted(points, key=lambda point: (-point.bytes, -point.time.value))
        labels = [fit(point.label, LABEL_WIDTH) for point in points]
        top, left = 46, 46
        bottom = top + max(190, (LINE - 2) * len(points))
        right = WIDTH - MARGIN - max(map(width_of, labels)) * 1.05 - 14
        page = Page(title, subtitle, bottom + 40)
        axes = page.axes(left, top, right, bottom)
        across = Scale.of([point.time for point in points], show_all=True)
        up = Scale.of([exactly(point.bytes) for point in points], show_all=True)
        heights = [bottom - (bottom - top) * share_of(up, point.bytes) for point in points]
        places = spread(heights, LINE - 2, top, bottom)
        for point, label, height, place in zip(points, labels, heights, places):
            colour = GREY if point.greyed else COLOURS[point.style % len(COLOURS)]
            start = left + (right - left) * share_of(across, point.time.value)
            page.line([(start, height), (right + 11, place)], colour)
            if point.time.ends:
                axes.plot(point.time.ends, [point.bytes] * 2, linewidth=0.8, marker="|",
                          markersize=4, color=GREY if point.greyed else INK)
            axes.plot([point.time.value], [point.bytes], marker="o", color=colour, clip_on=False,
                      markersize=5.5)
            page.text(right + 14, place, label, size=8.5, color=MUTED if point.greyed else INK)
        across.apply(axes, "x", 5)
        up.apply(axes, "y", 6)
        axes.grid(False)
        axes.set(xlabel=across.label("CPU ns per item"), ylabel=up.label(unit))
        return page.svg()
