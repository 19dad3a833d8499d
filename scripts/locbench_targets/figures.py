"""Figures and ratios from one results file."""

import json
import math
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from locbench_report import intervals


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    def overlaps(self, other: "Interval") -> bool:
        return self.low <= other.high and other.low <= self.high

    def __str__(self) -> str:
        if self.low == self.high:
            return f"{self.value:.2f}"
        return f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"


def exactly(value: float) -> Interval:
    return Interval(value, value, value)


def median_interval(samples: list[float]) -> Interval:
    """The median, in the sign test's 95% interval."""
    return Interval(*astuple(intervals.median_interval(samples)))


def verdict(figure: Interval, least: float = -math.inf, most: float = math.inf) -> str:
    """A target is met, or missed, only by a whole interval."""
    if least <= figure.low and figure.high <= most:
        return "met"
    return "missed" if figure.high < least or figure.low > most else "indistinguishable"


class Figures:
    """The rows of one corpus and variant."""

    def __init__(self, path: Path, study: str, corpus: str, **variant: str) -> None:
        self.rows: dict[tuple[str, str], dict[str, Any]] = {
            (row["subject"], row["metric"]): row
            for row in json.loads(path.read_text(encoding="utf-8"))["measurements"]
            if (row["study"], row["corpus"], row["variant"], row["runtime"])
            == (study, corpus, variant, "glibc")}

    def value(self, subject: str, metric: str) -> float:
        return float(self.rows[subject, metric]["value"])

    def ratio(self, above: str, below: str, metric: str) -> Interval:
        """Round by round."""
        pairs = zip(self.rows[above, metric]["samples"], self.rows[below, metric]["samples"])
        return median_interval([first / second for first, second in pairs])

    def ratio_across(self, other: "Figures", subject: str, metric: str) -> Interval:
        """To another corpus, whose rounds are not paired with these: the widest that both allow."""
        above, below = self.rows[subject, metric], other.rows[subject, metric]
        return Interval(above["value"] / below["value"], above["low"] / below["high"],
                        above["high"] / below["low"])
