"""Which layout to choose. docs/advice.md gives the rule in words."""

import json
from dataclasses import dataclass, replace
from functools import cached_property

from .compiler import Compiler
from .costs import Layout, View
from .criteria import Criteria
from .fit import changes, compiler_obstacle, measurement_obstacle, option_obstacle
from .labels import runtime_label
from .metrics import HARNESS
from .pricing import Price, price_of
from .timing import Timing, Work, timing

RULE: dict[str, float] = json.loads((HARNESS / "advice/rule.json").read_bytes())
SWITCH, KEEP, MEASURE_AGAIN = "switch", "keep", "measure-again"


@dataclass(frozen=True)
class Case:
    """One compiler on one corpus, with the report's options applied. The view is of its runtime."""

    view: View
    compiler: Compiler
    criteria: Criteria
    # The description is a preset that nobody chose.
    assumed: bool = False
    # The present layout of the description, where it wasn't measured and another stands in.
    unmeasured: str = ""
    # The present layout is only the built-in one that is most like a snapshot's.
    present_is_nearest: bool = False

    @property
    def work(self) -> Work:
        return self.criteria.mix or self.compiler.workload

    @property
    def runtime(self) -> str:
        return self.compiler.runtime if self.compiler.managed else self.view.allocator


@dataclass(frozen=True)
class Candidate:
    layout: Layout
    price: Price | None
    # Why this compiler can't use it.
    obstacle: str
    # Beside the present layout's. Only for a time that was taken on the compiler's own runtime.
    time: Timing | None
    changes: list[tuple[int, str]]

    @property
    def change_weight(self) -> int:
        return sum(weight for weight, _ in self.changes)

    @property
    def name(self) -> str:
        return self.layout.name

    @property
    def tree_bytes(self) -> int:
        assert self.price
        return self.price.total


@dataclass(frozen=True)
class Choice:
    case: Case
    candidates: list[Candidate]
    action: str = KEEP
    # What to switch to, or to measure again.
    best: Candidate | None = None
    # What would be best, if it saved enough.
    too_little: Candidate | None = None
    # It was chosen for being as fast as any that the options allow.
    by_speed: bool = False

    @cached_property
    def present(self) -> Candidate:
        return next(one for one in self.candidates if one.name == self.case.compiler.present)

    @property
    def chosen(self) -> Candidate:
        return self.best if self.best and self.action == SWITCH else self.present

    @property
    def usable(self) -> list[Candidate]:
        return [one for one in self.candidates if not one.obstacle]

    @property
    def whole_bytes(self) -> int:
        """What a saving is a share of. No heap is smaller than the tree in it."""
        return max(self.case.compiler.heap_bytes or 0, self.present.tree_bytes, 1)

    def saved(self, one: Candidate) -> int:
        return self.present.tree_bytes - one.tree_bytes

    def nearly(self, tree_bytes: int) -> float:
        """The largest tree that counts as just as small. Of a whole heap, that is by its share."""
        scale = self.whole_bytes if self.case.view.whole else tree_bytes
        return tree_bytes + RULE["near_smallest"] * scale

    def saves_enough(self, one: Candidate) -> bool:
        return self.saved(one) >= RULE["least_saving"] * self.whole_bytes

    @cached_property
    def limit(self) -> float:
        """The highest ratio of a layout's time to the present one's that will do."""
        if (slowdown := self.case.criteria.slowdown) is not None:
            return 1 + slowdown / 100
        if self.case.view.on_tape and self.present.time:
            return 1 + RULE["most_added_ns_per_item"] / self.present.time.other_ns
        return 1 + RULE["most_slowdown"]

    def is_too_slow(self, one: Candidate) -> bool:
        return one.time is not None and one.time.ratio.low > self.limit

    def is_fast_enough(self, one: Candidate) -> bool:
        return one.time is not None and one.time.ratio.high <= self.limit


def candidate_of(case: Case, layout: Layout) -> Candidate:
    view, compiler = case.view, case.compiler
    present = view.layouts[compiler.present]
    price = price_of(view, layout, compiler)
    obstacle = option_obstacle(view, layout, case.criteria)
    # Whatever we think of the present layout, the compiler does use it.
    if layout is not present:
        obstacle = compiler_obstacle(layout, compiler) or obstacle
        failed = layout.size.status in ("wrong", "crashed")
        obstacle = ("" if failed else obstacle) or measurement_obstacle(layout)
    if price is None and not obstacle:
        obstacle = f"the results have no bytes for it on {runtime_label(case.runtime)}"
    time = timing(view, case.work, layout.name, present.name)
    return Candidate(layout, price, obstacle, time, list(changes(layout, present, compiler)))


def as_fast_as_any(case: Case, candidates: list[Candidate]) -> list[Candidate]:
    timed = {one.name: one.time.ratio.value for one in candidates if one.time}
    if not timed:
        return candidates
    fastest = min(timed, key=timed.__getitem__)
    return [one for one in candidates if one.name in timed
            and (time := timing(case.view, case.work, one.name, fastest)) and time.ratio.low <= 1]


def least_change(choice: Choice, candidates: list[Candidate]) -> Candidate:
    """Of those near the smallest. No time counts here, so that noise can't change the choice."""
    most = choice.nearly(min(one.tree_bytes for one in candidates))
    return min((one for one in candidates if one.tree_bytes <= most),
               key=lambda one: (one.change_weight, one.tree_bytes, one.name))


def choose(case: Case) -> Choice:
    """The present layout has a price."""
    candidates = [candidate_of(case, layout) for layout in case.view.layouts.values()]
    candidates.sort(key=lambda one: (one.price is None, one.price.total if one.price else 0))
    choice = Choice(case, candidates)
    left = [one for one in choice.usable if not choice.is_too_slow(one)]
    by_speed = case.criteria.budget is not None or not left
    if by_speed:
        left = as_fast_as_any(case, choice.usable)
    if not left:
        return choice
    best = least_change(choice, left)
    if any(one is choice.present for one in left) and not choice.saves_enough(best):
        return replace(choice, too_little=best)
    shown = best.time is not None if by_speed else choice.is_fast_enough(best)
    return replace(choice, action=SWITCH if shown else MEASURE_AGAIN, best=best, by_speed=by_speed)
