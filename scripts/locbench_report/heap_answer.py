"""The answer where a whole heap was measured, and what advice.json adds for it."""

from collections.abc import Iterator

from . import advice, premises
from .answer import OURS, saving_cell
from .blocks import Block, Bullets, Cell, Facts, Paragraph, Table, cells
from .choice import Choice
from .results import Json, Results, Row
from .retention import KEEP_ALL
from .text import code, figure, listed, marked, megabytes

MOST_KINDS = 6
# The blocks, and the figures for advice.json.
HeapAnswer = tuple[list[Block], Json]


class Snapshot:
    """The rows of one snapshot."""

    def __init__(self, run: Results, name: str) -> None:
        self.run, self.name = run, name
        self.rows = [(row, row.trusted.value) for row in run.rows
                     if (row.study, row.corpus) == ("heap", name) and row.trusted]
        self.plain = {(row.subject, row.metric): row for row, _ in self.rows if not row.variant}

    def value(self, subject: str, metric: str) -> float:
        row = self.plain.get((subject, metric))
        return row.trusted.value if row and row.trusted else 0

    def parts(self, subject: str, metric: str) -> list[tuple[Row, float]]:
        """The rows with a variant, from the largest. An empty subject stands for any."""
        return sorted(((row, size) for row, size in self.rows if row.variant
                       and row.metric == metric and subject in ("", row.subject)),
                      key=lambda pair: -pair[1])


def share_words(part: float, whole: float) -> str:
    share = 100 * part / whole
    return f"{share:.0f}%" if share >= 9.5 else f"{share:.1f}%"


def finding(choice: Choice, location_bytes: float) -> Paragraph:
    now = choice.present.heap_bytes
    share = f"Locations are {share_words(location_bytes, now)} of {advice.whole_words(choice)}"
    if best := choice.best:
        return Paragraph("", f"{share}; {code(best.name)} takes it from {megabytes(now)} to "
                             f"{megabytes(best.heap_bytes)} MB.")
    return Paragraph("", f"{share}: {megabytes(location_bytes)} of {megabytes(now)} MB.")


def verdict(choice: Choice) -> Iterator[Block]:
    lead, text = advice.headline(choice)
    yield Paragraph(text, lead)
    if facts := list(advice.facts(choice)):
        yield Facts(facts)


def heap_table(choice: Choice) -> Table:
    """For V8, without the many layouts that exist only in C++."""
    shown = [one for one in choice.candidates
             if one is choice.present or one.own or one.fits_runtime]
    timed = any(one.timing for one in shown)
    header = [*cells("Layout", "Verdict"), Cell("Heap", "MB"), Cell("Change"),
              *[Cell("Time", "95% confidence interval")] * timed]
    rows = [[*cells("yours" if one is choice.present and choice.shown["nearest"] else one.label,
                    one.standing, megabytes(one.heap_bytes) if one.parts else ""),
             saving_cell(choice, one), *[Cell(*advice.time_cell(choice, one))] * timed]
            for one in shown]
    return Table("The whole heap with each layout", header, rows, 2,
                 [OURS] * any(one.ours for one in shown))


def wins_of(snapshot: Snapshot) -> list[Json]:
    return [{"kind": row.subject, "property": row.variant[0][1], "bytes": size,
             **{key: row.notes.get(key, "") for key in ("commonest_class", "cause", "remedy")}}
            for row, size in snapshot.parts("", "avoidable_bytes")]


def named_change(snapshot: Snapshot, subject: str, separator: str) -> Json | None:
    row = snapshot.plain.get((subject, "freed_bytes"))
    if row is None:
        return None
    return {"properties": row.notes.get("properties", "").split(separator),
            "freed_bytes": snapshot.value(subject, "freed_bytes"),
            "still_held": [{"path": held.variant[0][1], "bytes": size}
                           for held, size in snapshot.parts(subject, "retained_bytes")]}


def answer_blocks(answer: Json) -> Iterator[Block]:
    """harness/advice/ has worded it."""
    for at, finding_words in enumerate(answer["findings"]):
        yield Paragraph(marked(finding_words), answer["lead"] * (at == 0))
    if answer["steps"]:
        yield Table("What each change would save",
                    cells("Change", "You must", "Saves", "Of the heap"),
                    [cells(marked(step["change"]), marked(step["you_must"]), step["saves"],
                           step["share"]) for step in answer["steps"]], 2)
    yield from (Paragraph(marked(note)) for note in answer["notes"][:1])


def kinds_of(snapshot: Snapshot) -> list[Json]:
    return [{"name": row.variant[0][1], "role": row.notes.get("role", ""), "bytes": size}
            for row, size in snapshot.parts("locations", "shallow_bytes")]


def kinds_table(snapshot: Snapshot) -> Table:
    rows = [cells(kind["name"], kind["role"], megabytes(kind["bytes"]))
            for kind in kinds_of(snapshot)[:MOST_KINDS]]
    header = [*cells("Class", "Taken for"), Cell("Size", "MB")]
    return Table("What was taken for a location", header, rows, 2,
                 [f"If that is wrong, repeat {code('locbench heap')} with {code('--shape')}."])


def snapshot_premises(snapshot: Snapshot, choice: Choice, others: list[str]) -> Iterator[str]:
    yield (f"The snapshot is {snapshot.name}, of {choice.shown['runtime']}. It has "
           f"{figure(snapshot.value('locations', 'holders'))} locations that a layout would store.")
    if others:
        yield (f"The results also have {listed(others)}. {code('locbench report --corpus')} "
               "chooses the snapshot to answer for.")
    if choice.shown["nearest"]:
        yield (f"{code(choice.present.name)} is the built-in layout that is most like yours. It "
               f"stands for your layout in times. {code('locbench report --baseline')} names "
               "another.")
    if sources := [name for name in snapshot.run.corpora if name != snapshot.name]:
        use = "Side tables are sized as" if choice.managed else "Times are taken"
        yield f"{use} on {snapshot.run.corpus_label(sources[0])}."
    yield from premises.option_words(choice)
    yield premises.rule_words(choice)


def snapshot_answer(snapshot: Snapshot, answer: Json, choice: Choice | None,
                    others: list[str]) -> HeapAnswer:
    heap, locations = (snapshot.value(name, "retained_bytes") for name in ("heap", "locations"))
    if choice is None:
        return list(answer_blocks(answer)), {}
    return (
        [*answer_blocks(answer), *verdict(choice), heap_table(choice), kinds_table(snapshot),
         Paragraph("", "What this advice rests on"),
         Bullets(list(snapshot_premises(snapshot, choice, others)))],
        {"heap": {"of": "snapshot", "bytes": heap, "location_bytes": locations,
                  "holders": snapshot.value("locations", "holders"),
                  "kinds": kinds_of(snapshot), "cheap_wins": wins_of(snapshot),
                  "without": named_change(snapshot, "without", ","),
                  "replace": named_change(snapshot, "replace", " ")}})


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
    return (
        [*blocks, heap_table(choice), Paragraph("", "What this advice rests on"), Bullets(lines)],
        {"heap": {"of": "retention", "bytes": heap, "location_bytes": locations,
                  "policies": policies}})


def heap_answer(runs: list[Results], heap: Json, choices: list[Choice]) -> HeapAnswer:
    run, corpus, choice = runs[heap["run"]], heap["corpus"], next(iter(choices), None)
    if choice and choice.shown["whole"] == "retention":
        return session_answer(run, corpus, choice)
    others = {row.corpus: None for other in runs for row in other.rows
              if row.study == "heap" and row.corpus != corpus}
    return snapshot_answer(Snapshot(run, corpus), heap["answer"], choice, list(others))
