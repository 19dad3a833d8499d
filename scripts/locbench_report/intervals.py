"""Arithmetic on figures that have an interval."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass

from .results import Estimate, Row

FEWEST_ROUNDS = 6


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    @staticmethod
    def of(figure: Estimate) -> "Interval":
        return Interval(figure.value, *(figure.interval or (figure.value, figure.value)))

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, (self.low, self.high) if self.low < self.high else None)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def times(self, factor: float) -> "Interval":
        return Interval(self.value * factor, *sorted((self.low * factor, self.high * factor)))

    def over(self, below: "Interval") -> "Interval":
        """Every quotient that the two allow. All of `below` is above zero."""
        ends = [one / other for one in (self.low, self.high) for other in (below.low, below.high)]
        return Interval(self.value / below.value, min(ends), max(ends))


def exactly(value: float) -> Interval:
    return Interval(value, value, value)


def total(parts: Iterable[Interval]) -> Interval:
    columns = zip((0, 0, 0), *((part.value, part.low, part.high) for part in parts))
    return Interval(*map(sum, columns))


def median_interval(samples: list[float]) -> Interval:
    """The median, in the sign test's 95% interval."""
    ordered, count = sorted(samples), len(samples)
    outside, tail = 0, 1 + count
    while 40 * tail <= 2**count:
        outside += 1
        tail += math.comb(count, outside + 1)
    return Interval(statistics.median(ordered), ordered[outside], ordered[-1 - outside])


def luck(row: Row) -> float:
    """The share by which a subject's two workers differed, halved: a figure is their mean."""
    return abs(row.control.value - 1) / 2 if row.control else 0


def paired(row: Row, other: Row) -> bool:
    return len(row.samples) == len(other.samples) >= FEWEST_ROUNDS and min(other.samples) > 0


def ratio(row: Row, other: Row) -> Interval | None:
    """Round by round where both have the same rounds, and widened by both controls."""
    if row.trusted is None or other.trusted is None:
        return None
    if not paired(row, other):
        below = Interval.of(other.trusted)
        return Interval.of(row.trusted).over(below) if below.low > 0 else None
    found = median_interval([own / theirs for own, theirs in zip(row.samples, other.samples)])
    slack = 1 if row is other else 1 + luck(row) + luck(other)
    return Interval(found.value, found.low / slack, found.high * slack)


def beside(row: Row, reference: Row) -> Interval:
    """A time, with the interval that its ratio to the reference's allows. Draws differ between
    rounds, so this is tighter than its own interval, and holds only beside the reference."""
    assert row.trusted and reference.trusted
    found = ratio(row, reference) if paired(row, reference) else None
    return found.times(reference.trusted.value) if found else Interval.of(row.trusted)
