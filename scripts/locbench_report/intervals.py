"""Figures with an interval."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    @property
    def ends(self) -> tuple[float, ...]:
        """Empty for an exact figure."""
        return (self.low, self.high) if self.low < self.high else ()

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def overlaps(self, other: "Interval") -> bool:
        return self.low <= other.high and other.low <= self.high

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
