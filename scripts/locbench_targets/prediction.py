"""A predicted saving, beside what the real change saved."""

from dataclasses import dataclass

# The errors that are allowed, as shares of the real saving.
OF_LOCATIONS, OF_CHEAP_WINS = 0.02, 0.05


@dataclass(frozen=True)
class Prediction:
    parser: str
    change: str
    # Options of `heap`, or the subject of a row of its results.
    asked: str
    predicted: float
    real: float
    allowed_share: float
    allowed_bytes: float = 0

    @property
    def error(self) -> float | None:
        """In per cent of the real saving, if there is one to speak of."""
        if abs(self.real) <= self.allowed_bytes:
            return None
        return 100 * (self.predicted / self.real - 1)

    @property
    def is_met(self) -> bool:
        allowed = max(self.allowed_share * abs(self.real), self.allowed_bytes)
        return abs(self.predicted - self.real) <= allowed
