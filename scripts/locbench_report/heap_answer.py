"""The answer where a whole heap was measured, and what advice.json adds for it."""

from collections.abc import Iterator

from . import advice, premises
from .answer import layouts_blocks, rests_on, verdict
from .blocks import Block, Cell, Facts, Paragraph, Slice, Table, cells
from .choice import Choice
from .heap_pictures import SHARE
from .results import Json, Results
from .svg import Styles
from .text import code, counted, figure, listed, marked, megabytes, quoted


def finding(choice: Choice, location_bytes: float) -> Paragraph:
    now = choice.present.heap_bytes
    share = f"Locations are {100 * location_bytes / now:.0f}% of {advice.whole_words(choice)}"
    if best := choice.best:
        return Paragraph("", f"{share}; {code(best.name)} takes it from {megabytes(now)} to "
                             f"{megabytes(best.heap_bytes)} MB.")
    return Paragraph("", f"{share}: {megabytes(location_bytes)} of {megabytes(now)} MB.")


def answer_blocks(answer: Json, layouts: list[str], styles: Styles) -> Iterator[Block]:
    """harness/advice/ has worded it."""
    for at, finding_words in enumerate(answer["findings"]):
        yield Paragraph(marked(finding_words), answer["lead"] * (at == 0))
    rows = []
    for step in answer["steps"]:
        named = [name for name in step["change"].split("`") if name in layouts][:1]
        bar = Slice(step["saved_bytes"] / max(answer["steps"][0]["saved_bytes"], 1),
                    *map(styles.colour, named))
        rows.append([Cell(marked(step["change"]), marked(step["you_must"]), [bar]),
                     *cells(step["saves"], step["share"])])
    if rows:
        yield Table("What would each change save?",
                    [Cell("Change", "and what you must do"), Cell("Saves"), SHARE], rows)
    yield from (Paragraph(marked(note)) for note in answer["notes"][:1])


def snapshot_premises(run: Results, name: str, choice: Choice, others: list[str]) -> Iterator[str]:
    yield f"The heap is {quoted(name)}{run.source}. Its runtime is {choice.shown['runtime']}."
    if others:
        yield (f"The results also have {listed(others)}. To answer for another heap, repeat "
               f"{code('locbench report')} with {code(f'--corpus {others[0]}')}.")
    if choice.shown["nearest"]:
        yield (f"{code(choice.present.name)} is the built-in layout that is most like yours, and "
               f"stands for it in times. To name another, repeat {code('locbench report')} with "
               f"its name in {code(f'--baseline {choice.present.name}')}.")
    if sources := [one for one in run.corpora if one != name]:
        use = ("Side tables that your own input doesn't size are sized as" if choice.managed
               else "Times are taken")
        yield f"{use} on {run.corpus_label(sources[0])}."
    yield from premises.option_words(choice)
    yield premises.rule_words(choice)


def policy_facts(choice: Choice, better: list[Json]) -> Iterator[tuple[str, str]]:
    for one in better:
        usual, policy = one["usual"], one["policy"]
        cost = ("checks no more files" if one["free"] else
                f"checks files again {counted(policy['rechecks'], 'time')} instead of "
                f"{figure(usual['rechecks'])}")
        yield (f"With the policy {code(policy['name'])},",
               f"the heap with {code((choice.best or choice.present).name)} goes from "
               f"{megabytes(usual['heap_bytes'])} to {megabytes(policy['heap_bytes'])} MB, and the "
               f"server {cost}.")


def session_answer(heap: Json, choice: Choice) -> list[Block]:
    blocks = [finding(choice, heap["figures"]["location_bytes"]), *verdict(choice)]
    if facts := list(policy_facts(choice, heap["better_policies"])):
        blocks += [Paragraph(f"{code('docs/studies.md')} describes each policy.",
                             "Caching less saves more."), Facts(facts)]
    assumed = [f"Your present layout is assumed to be {code(choice.present.name)}, in a tree "
               f"that is rewritten. To change that, repeat {code('locbench report')} with "
               f"{code('--baseline')} or {code('--compiler')}."]
    lines = [f"The heap is that of locbench's own language server in C++, after an editor session "
             f"on {choice.corpus_label}, with every result cached. Source text is not counted.",
             *assumed * choice.data["assumed"], *premises.option_words(choice),
             premises.rule_words(choice)]
    return [*blocks, *layouts_blocks(choice), *rests_on(lines)]


def heap_answer(runs: list[Results], given: Json, choice: Choice | None, styles: Styles
                ) -> list[Block]:
    heap = given["heap"]
    if choice and "answer" not in heap:
        return session_answer(heap, choice)
    blocks = list(answer_blocks(heap["answer"], list(choice.by_name) if choice else [], styles))
    if len(given["heaps"]) > 1:
        blocks.insert(1, Paragraph(f"That is for {quoted(heap['corpus'])}"
                                   f"{runs[heap['run']].source}, and so is the advice."))
    if choice:
        others = list({one["name"]: 0 for one in given["heaps"] if one["name"] != heap["corpus"]})
        blocks += verdict(choice)
        blocks += rests_on(snapshot_premises(runs[heap["run"]], heap["corpus"], choice, others))
    return blocks
