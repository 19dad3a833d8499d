"""Figures with an interval, and the one formula for a paired ratio's: see docs/methodology.md."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

FEWEST_ROUNDS = 6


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


def paired_ratio(above: Sequence[float], below: Sequence[float],
                 above_control: float = 1, below_control: float = 1) -> Interval:
    """The median of the rounds' ratios, with its 95% confidence interval. A control is the ratio
    of a subject's two workers. harness/results/paired_ratio_vectors.json binds the C++ copy."""
    ratios = sorted(first / second for first, second in zip(above, below, strict=True))
    count = len(ratios)
    value = math.sqrt(ratios[(count - 1) // 2] * ratios[count // 2])
    # The sign test leaves out as many ratios at each end as keep the binomial tail within 1/40.
    outside, tail = 0, 1 + count
    while 40 * tail <= 2**count:
        outside += 1
        tail += math.comb(count, outside + 1)
    # A worker keeps the bias of its addresses in all rounds, so only the controls show it.
    margin = math.exp(2 * math.hypot(math.log(above_control), math.log(below_control)))
    return Interval(value, min(ratios[outside], value / margin),
                    max(ratios[-1 - outside], value * margin))
