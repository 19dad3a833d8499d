"""The settings that shaped a choice, in words."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from .advice import limit_words, whole_words, work_words
from .choice import RULE, Case, Choice
from .compiler import PRESETS
from .criteria import REQUIREMENTS
from .labels import runtime_label
from .pricing import has_lines_without_text, price_of
from .text import code, figure, listed, megabytes
from .timing import is_whole


def compiler_words(case: Case) -> str:
    compiler = case.compiler
    parts = [
        runtime_label(compiler.runtime) if compiler.managed else "native code",
        f"{compiler.node.bytes}-byte nodes",
        f"{compiler.token.bytes}-byte tokens" if compiler.token else "tokens dropped after parsing",
        "a tree that is rewritten" if compiler.tree == "rewritten" else "a tree that never changes"]
    if not compiler.managed:
        parts.append("nodes in an arena" if compiler.storage == "arena" else
                     f"nodes allocated one by one, by {case.view.allocator}")
    parts.append(f"source text {compiler.text}")
    parts += ["trivia as tokens"] * compiler.trivia
    parts += [f"copies of locations: {compiler.copies:g} per node"] * (compiler.copies > 0)
    parts += [f"a heap of {megabytes(compiler.heap_bytes)} MB"] if compiler.heap_bytes else []
    return f"{', '.join(parts)}, and {work_words(case)}"


def option_words(case: Case) -> Iterator[str]:
    criteria = case.criteria
    given = {"--baseline": criteria.baseline, "--runtime": criteria.runtime,
             "--scenario": criteria.scenario}
    options = [code(f"{option} {value}") for option, value in given.items() if value]
    options += [f"{code(f'--require {name}')} ({REQUIREMENTS[name][1]})"
                for name in sorted(criteria.requirements)]
    options += [code(f"{option} {value:g}") for option, value in (
        ("--budget", criteria.budget), ("--slowdown", criteria.slowdown)) if value is not None]
    if options:
        yield f"Your options: {listed(options)}."


def saving_over_sizes(choice: Choice) -> Iterator[str]:
    """Padding and an allocator's steps make a saving jump with the node's size."""
    case, best = choice.case, choice.best
    compiler, node = case.compiler, case.compiler.node
    if compiler.managed or compiler.name in PRESETS:
        return
    layout = best or next((one for one in choice.usable if one is not choice.present), None)
    if layout is None:
        return
    nearby = [replace(compiler, node=replace(node, bytes=size))
              for size in range(max(node.bytes - 8, 0), max(node.bytes + 8, 16), 4)]
    now, then = (fmean(price.total for other in nearby
                       if (price := price_of(case.view, one.layout, other)))
                 for one in (choice.present, layout))
    share = (now - then) / choice.whole_bytes
    if share > 0 and abs(share - choice.saved(layout) / choice.whole_bytes) > 0.02:
        yield ("Padding and rounding make savings depend on the exact size of a node. If yours "
               f"are not all {node.bytes} bytes, expect {code(layout.name)} to save about "
               f"{100 * share:.0f}%, which is the mean over nearby sizes.")


def cautions(choice: Choice) -> Iterator[str]:
    """Where the results are not quite of the compiler that was described."""
    case = choice.case
    view, compiler, context = case.view, case.compiler, case.view.run.context
    if view.whole:
        return
    if compiler.name in PRESETS and not case.assumed:
        yield f"{code(compiler.name)} is a preset, so its sizes are assumptions."
    yield from saving_over_sizes(choice)
    for one in choice.usable:
        if one.layout.subject.own and one.price and one.price.recovery and not case.assumed:
            yield (f"{code(one.name)} gives no byte offsets, so it is charged "
                   f"{megabytes(one.price.recovery)} MB of line tables to recover them. If it "
                   f"stores them, add {code('offsets')} to it.")
    if case.unmeasured:
        yield (f"{code(compiler.name)} assumes {code(case.unmeasured)}, which was not measured, so "
               f"{code(compiler.present)} stands in as the present layout.")
    if compiler.token and compiler.trivia != bool(context.get("trivia")):
        yield (f"The run counted tokens {'without' if compiler.trivia else 'with'} trivia, unlike "
               f"your compiler. Measure again with {code('--compiler')}.")
    corpus = view.run.corpora.get(view.corpus)
    if compiler.token and corpus and (left_out := corpus.normalised.get("trivia_left_out")):
        yield (f"The tape's {figure(left_out)} tokens of trivia were left out. If your compiler "
               "keeps them, its savings are larger: measure again with "
               f"{code('--trivia')}, or with “trivia” set in the description.")
    if compiler.heap_bytes and compiler.heap_bytes < choice.present.tree_bytes:
        yield ("Your heap_bytes is less than the tree alone, so shares are of the tree. It should "
               "be the heap on this corpus, in bytes.")
    if choice.present.price and choice.present.price.text:
        yield (f"You drop the source text, but {code(compiler.present)} needs it for columns or "
               f"byte offsets, so its tree includes {megabytes(choice.present.price.text)} MB of "
               "text. If you read files again for that, set “text” to “kept” to leave it out.")
    if has_lines_without_text(view, compiler) and not compiler.managed:
        yield ("You drop the source text, so your line table must need none. Layouts that need the "
               "text only for that table are priced without the text, as if they kept your table.")
    if compiler.managed or not choice.present.time or case.assumed:
        return
    if not is_whole(view, case.work) and isinstance(case.work, str):
        yield "Times are added up from single steps, since the run didn't time the whole workload."
    same = (view.keeps_tokens == bool(compiler.token)
            and (context.get("host") == "objects") == (compiler.storage == "objects"))
    if not same:
        yield ("The times were taken with another way of storing tokens and nodes than yours. Only "
               "the memory figures are adjusted for that. For times that match, give the "
               f"description to {code('locbench run')}, and not only to the report.")


def corpus_words(case: Case) -> str:
    view = case.view
    files = view.count("files")
    older = ". The results are from an earlier version, so they leave out the cost of byte offsets"
    return (f"The corpus is {view.label}: {figure(files)} file{'s' * (files != 1)}, "
            f"{megabytes(view.count('bytes'))} MB, {figure(view.count('tokens'))} tokens and "
            f"{figure(view.count('nodes'))} nodes{older * ('method' not in view.run.context)}.")


def rule_words(choice: Choice) -> str:
    case = choice.case
    origin = (f"Bytes on {runtime_label(case.runtime)} are modelled." if case.compiler.managed else
              "Tree sizes are modelled from your sizes and measured lookup tables. Times are "
              "measured.")
    if case.compiler.on_v8 and case.view.times:
        origin = ("Tree sizes are modelled from your sizes and the bytes of each layout. Times are "
                  "measured.")
    if whole := case.view.whole:
        origin = ("Your heap is measured, and the heap with another layout is modelled."
                  if whole.is_snapshot else "Bytes and times are measured.")
    if case.criteria.budget is not None:
        return (f"{origin} The choice is the smallest layout within the budget that ties with the "
                "fastest.")
    return (f"{origin} A switch must save {100 * RULE['least_saving']:g}% of "
            f"{whole_words(choice)}, and must be shown to be at most "
            f"{limit_words(choice)} slower.")


def settings(choice: Choice) -> list[str]:
    case = choice.case
    return [f"The compiler is {code(case.compiler.name)}: {compiler_words(case)}. Those sizes are "
            "without the location.", corpus_words(case), *option_words(case),
            rule_words(choice), *cautions(choice)]
