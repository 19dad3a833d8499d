"""What would change the advice: the choice made again, with one thing different."""

from collections.abc import Iterator
from dataclasses import replace

from .advice import QUERIES
from .choice import Choice, choose
from .labels import WORKLOADS
from .text import code, listed, rough
from .timing import gap


def other_choices(choice: Choice) -> Iterator[str]:
    case, compiler = choice.case, choice.case.compiler
    others = [(f"in {words}", replace(compiler, workload=name))
              for name, words in WORKLOADS.items()]
    others += [("if the tree never changed", replace(compiler, tree="fixed")),
               ("if the tree were rewritten", replace(compiler, tree="rewritten")),
               ("if you dropped the source text", replace(compiler, text="dropped")),
               ("if you kept the source text", replace(compiler, text="kept")),
               ("if each node had one more copy of its location outside the tree",
                replace(compiler, copies=compiler.copies + 1))]
    outcomes: dict[str, list[str]] = {}
    for words, other in others:
        best = choose(replace(case, compiler=other)).best
        if (best and best.name) != (choice.best and choice.best.name):
            outcome = f"Look at {code(best.name)}" if best else f"Keep {code(compiler.present)}"
            outcomes.setdefault(outcome, []).append(words)
    yield from (f"{outcome} {'; or '.join(words)}." for outcome, words in outcomes.items())


def break_even_points(choice: Choice) -> Iterator[str]:
    """The queries that the workload doesn't have yet, until the limit on time is reached."""
    best, present = choice.best, choice.present
    if best is None or best.time is None or best.time.ratio.value >= choice.limit:
        return
    spare = (choice.limit - best.time.ratio.value) * best.time.other_ns
    losses = {words: lost.value for step, words in QUERIES.items()
              if (lost := gap(choice.case.view, step, best.name, present.name)) and lost.low > 0}
    if losses:
        counts = [f"{rough(spare / lost)} more {words}"
                  for words, lost in sorted(losses.items(), key=lambda loss: -loss[1])]
        yield (f"{code(best.name)} is slower than {code(present.name)} at {listed(list(losses))}. "
               f"It would be too slow if each item needed about {'; or '.join(counts)}.")


def what_would_change(choice: Choice) -> list[str]:
    return [*other_choices(choice), *break_even_points(choice)] or [
        "The advice is the same for each workload, kind of tree and treatment of the source text."]
