"""The report's options: what they change in a description, and in the rule of choice."""

from dataclasses import dataclass

from .compiler import Compiler
from .timing import Mix

# What each rules out, and the words for having asked it.
REQUIREMENTS = {
    "exact": ("lossy", "answers must be exact"),
    "no-text": ("text", "the source text is not kept"),
    "no-file": ("file", "an item must know its own file"),
}


@dataclass(frozen=True)
class Criteria:
    # Instead of the one that the results hold.
    compiler: Compiler | None = None
    baseline: str = ""
    corpus: str = ""
    runtime: str = ""
    scenario: str = ""
    # It stands in for the scenario.
    mix: Mix | None = None
    requirements: frozenset[str] = frozenset()
    # Bytes per item.
    budget: float | None = None
    # Percent.
    slowdown: float | None = None
