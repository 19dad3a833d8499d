"""The answer where a whole heap was measured, and what advice.json adds for it."""

from collections.abc import Iterator

from . import advice, premises
from .answer import layouts_blocks, rests_on, verdict
from .blocks import Block, Cell, Facts, Paragraph, Slice, Table, cells
from .choice import Choice
from .heap_pictures import OTHER, SHARE, Snapshot
from .results import Json, Results, Row
from .retention import KEEP_ALL
from .svg import Styles
from .text import code, figure, listed, marked, megabytes, quoted

# The blocks, and the figures for advice.json.
HeapAnswer = tuple[list[Block], Json]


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
        named = (styles.colour(name) for name in step["change"].split("`")[1::2] if name in layouts)
        bar = Slice(step["saved_bytes"] / max(answer["steps"][0]["saved_bytes"], 1),
                    next(named, OTHER))
        rows.append([Cell(marked(step["change"]), marked(step["you_must"]), [bar]),
                     *cells(step["saves"], step["share"])])
    if rows:
        yield Table("What would each change save?",
                    [Cell("Change", "and what you must do"), Cell("Saves"), SHARE], rows)
    yield from (Paragraph(marked(note)) for note in answer["notes"][:1])


def snapshot_premises(snapshot: Snapshot, choice: Choice, others: list[str]) -> Iterator[str]:
    yield (f"The heap is that of {quoted(snapshot.name)}{snapshot.run.source}. Its runtime is "
           f"{choice.shown['runtime']}.")
    if others:
        yield (f"The results also have {listed(others)}. To answer for another heap, repeat "
               f"{code('locbench report')} with {code(f'--corpus {others[0]}')}.")
    if choice.shown["nearest"]:
        yield (f"{code(choice.present.name)} is the built-in layout that is most like yours, and "
               f"stands for it in times. To name another, repeat {code('locbench report')} with "
               f"an option such as {code(f'--baseline {choice.candidates[0].name}')}.")
    if sources := [name for name in snapshot.run.corpora if name != snapshot.name]:
        use = "Side tables are sized as" if choice.managed else "Times are taken"
        yield f"{use} on {snapshot.run.corpus_label(sources[0])}."
    yield from premises.option_words(choice)
    yield premises.rule_words(choice)


def policies_of(rows: list[Row], layout: str) -> list[Json]:
    """From the smallest heap."""
    found = {(row.variant[0][1], row.metric): row.trusted.value for row in rows
             if row.subject == layout and row.trusted and list(dict(row.variant)) == ["policy"]}
    return [{"name": name, "heap_bytes": size, "rechecks": found.get((name, "rechecks"), 0)}
            for (name, metric), size in sorted(found.items(), key=lambda pair: pair[1])
            if metric == "retained_bytes"]


def policy_facts(choice: Choice, policies: list[Json]) -> Iterator[tuple[str, str]]:
    """The smallest that checks no more files, and the smallest of all."""
    usual = next(policy for policy in policies if policy["name"] == KEEP_ALL)
    smaller = [policy for policy in policies if policy["heap_bytes"] < usual["heap_bytes"]]
    free = [policy for policy in smaller if policy["rechecks"] <= usual["rechecks"]][:1]
    for policy in free + [policy for policy in smaller[:1] if policy not in free]:
        cost = ("checks no more files" if policy in free else
                f"checks files again {figure(policy['rechecks'])} times instead of "
                f"{figure(usual['rechecks'])}")
        yield (f"With the policy {code(policy['name'])},",
               f"the heap with {code((choice.best or choice.present).name)} goes from "
               f"{megabytes(usual['heap_bytes'])} to {megabytes(policy['heap_bytes'])} MB, and the "
               f"server {cost}.")


def session_answer(run: Results, corpus: str, choice: Choice) -> HeapAnswer:
    rows = [row for row in run.rows if (row.study, row.corpus, row.runtime) == (
        "retention", corpus, choice.data["runtime"])]
    heap = choice.present.heap_bytes
    locations = heap - next(one["heap_bytes"] for one in policies_of(rows, "none")
                            if one["name"] == KEEP_ALL)
    policies = policies_of(rows, (choice.best or choice.present).name)
    blocks = [finding(choice, locations), *verdict(choice)]
    if facts := list(policy_facts(choice, policies)):
        blocks += [Paragraph(f"{code('docs/studies.md')} describes each policy.",
                             "Caching less saves more."), Facts(facts)]
    assumed = [f"Your present layout is assumed to be {code(choice.present.name)}, in a tree "
               f"that is rewritten. {code('--baseline')} or {code('--compiler')} changes that."]
    lines = [f"The heap is that of locbench's own language server in C++, after an editor session "
             f"on {choice.corpus_label}, with every result cached. Source text is not counted.",
             *assumed * choice.data["assumed"], *premises.option_words(choice),
             premises.rule_words(choice)]
    return ([*blocks, *layouts_blocks(choice), *rests_on(lines)],
            {"of": "retention", "bytes": heap, "location_bytes": locations, "policies": policies})


def heap_answer(runs: list[Results], heap: Json, choice: Choice | None, styles: Styles
                ) -> HeapAnswer:
    run, corpus = runs[heap["run"]], heap["corpus"]
    if choice and choice.shown["whole"] == "retention":
        return session_answer(run, corpus, choice)
    blocks = list(answer_blocks(heap["answer"], list(choice.by_name) if choice else [], styles))
    if choice:
        others = list({name: None for other in runs for name in other.owners if name != corpus})
        blocks += verdict(choice)
        blocks += rests_on(snapshot_premises(Snapshot(run, corpus), choice, others))
    return blocks, heap["figures"]
