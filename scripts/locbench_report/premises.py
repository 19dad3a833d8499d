"""The settings that shaped a choice, and what would change it, in words."""

from collections.abc import Iterator

from .advice import limit_words, whole_words, work_words
from .choice import Choice
from .labels import QUERIES, WORKLOADS
from .results import Json
from .text import code, counted, listed, marked, megabytes, rough

REQUIREMENTS = {"exact": "answers must be exact", "no-text": "the source text is not kept",
                "no-file": "an item must know its own file"}
WHAT_IFS = {name: f"in {words}" for name, words in WORKLOADS.items()} | {
    "fixed": "if the tree never changed", "rewritten": "if the tree were rewritten",
    "dropped": "if you dropped the source text", "kept": "if you kept the source text",
    "copies": "if each node had one more copy of its location outside the tree"}


def compiler_words(choice: Choice) -> str:
    own = choice.compiler
    parts = [choice.shown["runtime"] if choice.managed else "native code"]
    for item in "node", "token", "location":
        if size := own.get(item):
            parts.append(f"{counted(size['count'], item)} of {counted(size['bytes'], 'byte')}"
                         if "count" in size else f"{size['bytes']}-byte {item}s")
    parts += ["tokens dropped after parsing"] * (not own["token"])
    parts.append(f"a tree that {'is rewritten' if own['tree'] == 'rewritten' else 'never changes'}")
    if not choice.managed:
        parts.append("nodes in an arena" if own["storage"] == "arena" else
                     f"nodes allocated one by one, by {choice.data['runtime']}")
    parts.append(f"source text {own['text']}")
    parts += ["trivia as tokens"] * own["trivia"]
    parts += [f"copies of locations: {own['copies']:g} per node"] * (own["copies"] > 0)
    parts += [f"a heap of {megabytes(own['heap_bytes'])} MB"] if own["heap_bytes"] else []
    return f"{', '.join(parts)}, and {work_words(choice)}"


def option_words(choice: Choice) -> Iterator[str]:
    options = [code(f"--{name} {value if isinstance(value, str) else format(value, 'g')}")
               for name, value in choice.shown["options"].items() if value not in ("", None)]
    options += [f"{code(f'--require {name}')} ({REQUIREMENTS[name]})"
                for name in choice.data["rule"]["require"]]
    if options:
        yield f"Your options: {listed(options)}."


def cautions(choice: Choice) -> list[str]:
    return list(map(marked, choice.data["cautions"]))


def corpus_words(choice: Choice) -> str:
    corpus = choice.data["corpus"]
    return (f"The corpus is {choice.corpus_label}: {counted(corpus['files'], 'file')}, "
            f"{megabytes(corpus['bytes'])} MB, and by "
            f"{'the tape' if choice.shown['replayed'] else 'our parser'} "
            f"{counted(corpus['tokens'], 'token')} and {counted(corpus['nodes'], 'node')}.")


def rule_words(choice: Choice) -> str:
    rule, timed = choice.data["rule"], bool(choice.present.timing)
    origin = {"snapshot": "Your heap is measured, and the heap with another layout is modelled.",
              "retention": "Bytes are measured.",
              "": "Tree sizes are modelled from the description and each layout's bytes."}[
        choice.shown["whole"]] + (" Times are measured." if timed else " Time was not measured.")
    if rule["budget"] is not None:
        return (f"{origin} The choice is the smallest layout within the budget that ties with the "
                "fastest.")
    limit = f", and must be shown to be at most {limit_words(choice)} slower" * timed
    return f"{origin} A switch must save {100 * rule['least_saving']:g}% of " + (
        f"{whole_words(choice)}{limit}.")


def settings(choice: Choice) -> Iterator[str]:
    if choice.data["assumed"]:
        yield ("No compiler was described, so the sizes below are assumptions. For advice on your "
               f"own, run {code('make bench CORPUS=src COMPILER=mine.json')}"
               + f", or start from its real heap: {code('docs/heap.md')}" * choice.on_v8 + ".")
    yield (f"The compiler is {code(choice.name)}: {compiler_words(choice)}. The sizes of nodes and "
           "tokens are without the location.")
    if not choice.data["counted"] and not choice.shown["preset"]:
        missing = [code(f"{item}.count") for item in ("node", "token")
                   if choice.compiler[item] and "count" not in choice.compiler[item]]
        yield (f"This is an assumed compiler, since the description has no {listed(missing)}. Our "
               "parser's numbers stand in, and yours may make many more or fewer.")
    yield ("A description has one size for all nodes, and nothing of what else holds or belongs to "
           "a location. So a real compiler can save much more, or much less.")
    yield from (corpus_words(choice), *option_words(choice), rule_words(choice), *cautions(choice))


def what_would_change(choice: Choice, what_ifs: Json) -> list[str]:
    outcomes: dict[str, list[str]] = {}
    for change, best in what_ifs["choices"].items():
        if best != choice.data["candidate"]:
            outcome = f"Look at {code(best)}" if best else f"Keep {code(choice.present.name)}"
            outcomes.setdefault(outcome, []).append(WHAT_IFS[change])
    lines = [f"{outcome} {'; or '.join(words)}." for outcome, words in outcomes.items()]
    if choice.best and (queries := what_ifs["queries"]):
        counts = [f"{rough(queries[step])} more {QUERIES[step]}"
                  for step in sorted(queries, key=queries.get)]
        lines.append(f"{code(choice.best.name)} is slower than {code(choice.present.name)} at "
                     f"{listed([QUERIES[step] for step in queries])}. It would be too slow if each "
                     f"item needed about {'; or '.join(counts)}.")
    return lines or [
        "The advice is the same for each workload, kind of tree and treatment of the source text."]
