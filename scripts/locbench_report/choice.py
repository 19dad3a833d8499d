"""Which layout to choose. docs/report.md gives the rule in words."""

from dataclasses import dataclass

from .costs import Layout, View, steps
from .intervals import Interval, total
from .wishes import REQUIREMENTS, Wishes

USUAL_BASELINE = "object-tree"


@dataclass(frozen=True)
class Choice:
    view: View
    wishes: Wishes
    baseline: Layout
    times: dict[str, Interval]
    # Those that meet the requirements and the budget.
    allowed: list[Layout]
    chosen: Layout | None
    # Those that the data can't rule out in its place.
    rivals: list[Layout]

    def beaten(self, layout: Layout) -> bool:
        """By one that is no larger, clearly faster, and has no catch that this one lacks."""
        own = self.times.get(layout.name)
        return own is not None and any(
            other.name in self.times and other.bytes <= layout.bytes
            and other.catches <= layout.catches and self.times[other.name].high < own.low
            for other in self.allowed)


def is_allowed(layout: Layout, wishes: Wishes) -> bool:
    barred = {REQUIREMENTS[name][0] for name in wishes.requirements}
    return not barred & layout.catches and (wishes.budget is None or layout.bytes <= wishes.budget)


def choose(view: View, wishes: Wishes) -> Choice:
    """The smallest that isn't clearly slower than the baseline; or, with a budget, the smallest of
    those that the data can't tell from the fastest."""
    layouts = view.layouts
    largest = max(layouts.values(), key=lambda layout: layout.bytes)
    baseline = layouts.get(wishes.baseline) or layouts.get(USUAL_BASELINE, largest)
    times = view.timed(view.weights(wishes))
    allowed = [layout for layout in layouts.values() if is_allowed(layout, wishes)]
    timed = [layout for layout in allowed if layout.name in times]
    fit, rivals = allowed, []
    if timed:
        fastest = min((times[layout.name] for layout in timed), key=lambda time: time.value)
        limit = fastest
        if wishes.budget is None and baseline.name in times:
            limit = times[baseline.name].times(1 + wishes.slowdown / 100)
        fit = [layout for layout in timed if times[layout.name].low <= limit.high] or [
            layout for layout in timed if times[layout.name].overlaps(fastest)]
    chosen = min(fit, default=None, key=lambda layout: (
        layout.bytes, layout is not baseline, times[layout.name].value if timed else 0))
    if chosen and timed:
        rivals = [layout for layout in fit if layout is not chosen
                  and times[layout.name].overlaps(times[chosen.name])
                  and (wishes.budget is not None or layout.bytes == chosen.bytes)]
    return Choice(view, wishes, baseline, times, allowed, chosen, rivals)


def gap(view: View, step: str, first: str, second: str) -> Interval | None:
    """How much longer a step takes in the first layout than in the second."""
    pair = View(view.run, view.corpus, view.runtime,
                {name: view.layouts[name] for name in (first, second)}, view.times, {})
    times = pair.timed(steps({step: 1}))
    return total([times[first], times[second].times(-1)]) if len(times) == 2 else None
