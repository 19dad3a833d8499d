"""The time of some work with one layout, beside that with another in the same rounds."""

import json
from dataclasses import dataclass
from functools import cache

from .costs import View
from .intervals import FEWEST_ROUNDS, Interval, exactly, paired_ratio, total
from .metrics import HARNESS
from .results import MAX_MAGNITUDE, Row, Variant

SCENARIO_COUNTS = json.loads((HARNESS / "studies/spans/scenarios.json").read_bytes())
# The metrics of each step of a mix.
STEPS = {
    "build": ("build_ns", "free_ns"),
    "ordered": ("convert_ordered_ns",),
    "random": ("convert_random_ns",),
    "offsets": ("offsets_ns",),
    "resolve": ("resolve_ns",),
    "contains": ("contains_ns",),
    "hover": ("hover_ns",),
}

# How often each step is taken for an item.
Mix = tuple[tuple[str, float], ...]
# A scenario's name, or a mix.
Work = str | Mix
# Rows, each with how often it counts for an item.
Terms = list[tuple[Row, float]]


@dataclass(frozen=True)
class Timing:
    # To the other layout's time.
    ratio: Interval
    # The other layout's own, in nanoseconds per item.
    other_ns: float
    # 0 for rows without samples.
    rounds: int

    @property
    def added_ns(self) -> Interval:
        return total([self.ratio, exactly(-1)]).times(self.other_ns)


def scenario_key(work: Work) -> tuple[str, Variant]:
    return "total_ns", (("scenario", str(work)),)


def is_whole(view: View, work: Work) -> bool:
    """Whether the work was timed as one, and is not added up from its steps."""
    return scenario_key(work) in view.times


def steps_of(view: View, scenario: str) -> Mix:
    """As the harness takes them, but for the editor's keystroke, which is no step of its own."""
    edits, each = view.count("files") / view.items, 1 / SCENARIO_COUNTS["items_per_diagnostic"]
    steps = {"build": 1, "random": each, "offsets": each}
    if scenario == "sourcemap":
        steps["ordered"] = view.count("tokens" if view.keeps_tokens else "nodes") / view.items
    if scenario == "editor":
        steps["random"] = steps["offsets"] = SCENARIO_COUNTS["references_per_edit"] * edits
        steps["hover"] = SCENARIO_COUNTS["hovers_per_edit"] * edits
    if ("offsets_ns", ()) not in view.times:
        del steps["offsets"]
    return tuple(steps.items())


def terms_of(view: View, work: Work, name: str) -> Terms:
    """Empty unless the layout has every figure."""
    weights = {scenario_key(work): 1.0}
    if not is_whole(view, work):
        if view.whole:
            return []
        mix = steps_of(view, work) if isinstance(work, str) else work
        weights = {(metric, ()): count for step, count in mix if count for metric in STEPS[step]}
    if not all(name in view.times.get(key, ()) for key in weights):
        return []
    return [(view.times[key][name], weight) for key, weight in weights.items()]


def time_of(terms: Terms) -> Interval:
    return total(row.trusted.times(weight) for row, weight in terms if row.trusted)


def rounds_of(terms: Terms, count: int) -> tuple[list[float], float]:
    """The work's time in each of the first rounds, and the ratio of its two workers."""
    samples, first_worker = [0.0] * count, 0.0
    for row, weight in terms:
        control = row.extra_control if count > len(row.samples) else row.control
        own = [weight * one for one in (*row.samples, *row.extra_samples)[:count]]
        samples = [so_far + one for so_far, one in zip(samples, own)]
        first_worker += sum(own) * (control.value if control else 1)
    return samples, first_worker / (sum(samples) or 1)


@cache
def timing(view: View, work: Work, name: str, other: str) -> Timing | None:
    above, below = terms_of(view, work, name), terms_of(view, work, other)
    if not above or not below or time_of(below).value <= 0:
        return None
    count = min(len(row.samples) + len(row.extra_samples) for row, _ in above + below)
    if name == other:
        return Timing(exactly(1), time_of(below).value, count)
    (ours, our_control), (theirs, their_control) = (rounds_of(one, count) for one in (above, below))
    least = min(*ours, *theirs, our_control, their_control)
    if count >= FEWEST_ROUNDS and least > 1 / MAX_MAGNITUDE:
        ratio = paired_ratio(ours, theirs, our_control, their_control)
        return Timing(ratio, time_of(below).value, count)
    if time_of(below).low <= 0:
        return None
    return Timing(time_of(above).over(time_of(below)), time_of(below).value, 0)


def gap(view: View, step: str, first: str, second: str) -> Interval | None:
    """How many nanoseconds longer a step takes in the first layout than in the second."""
    found = timing(view, ((step, 1),), first, second)
    return found.added_ns if found else None
