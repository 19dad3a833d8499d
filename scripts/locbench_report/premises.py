"""The settings that shaped a choice, in words."""

from collections.abc import Iterator

from .advice import limit_words, whole_words, work_words
from .choice import RULE, Case, Choice
from .compiler import PRESETS
from .criteria import REQUIREMENTS
from .labels import runtime_label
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
        parts.append("items in an arena" if compiler.storage == "arena" else
                     f"items allocated one by one, by {case.view.allocator}")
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


def cautions(choice: Choice) -> Iterator[str]:
    """Where the results are not quite of the compiler that was described."""
    case = choice.case
    view, compiler, context = case.view, case.compiler, case.view.run.context
    if compiler.name in PRESETS and not case.assumed:
        yield f"{code(compiler.name)} is a preset, so its sizes are assumptions."
    if case.unmeasured:
        yield (f"{code(compiler.name)} assumes {code(case.unmeasured)}, which was not measured, so "
               f"{code(compiler.present)} stands in as the present layout.")
    if compiler.token and compiler.trivia != bool(context.get("trivia")):
        yield (f"The run counted tokens {'without' if compiler.trivia else 'with'} trivia, unlike "
               f"your compiler. Measure again with {code('--compiler')}.")
    if compiler.heap_bytes and compiler.heap_bytes < choice.present.tree_bytes:
        yield ("Your heap_bytes is less than the tree alone, so shares are of the tree. It should "
               "be the heap on this corpus, in bytes.")
    if choice.present.price and choice.present.price.text:
        yield (f"You drop the source text, but {code(compiler.present)} needs it for columns or "
               f"byte offsets, so its tree includes {megabytes(choice.present.price.text)} MB of "
               "text. If you read files again for that, set “text” to “kept” to leave it out.")
    if compiler.managed or not choice.present.time or case.assumed:
        return
    if not is_whole(view, case.work) and isinstance(case.work, str):
        yield "Times are added up from single steps, since the run didn't time the whole workload."
    same = (view.keeps_tokens == bool(compiler.token)
            and (context.get("host") == "objects") == (compiler.storage == "objects"))
    if not same:
        yield ("The run stored its tokens and nodes otherwise than your compiler does. Bytes allow "
               f"for that, and times don't. Measure again with {code('--compiler')}.")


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
              "Tree sizes are computed from your item sizes and the measured side tables.")
    if case.criteria.budget is not None:
        return (f"{origin} The choice is the smallest layout within the budget that ties with the "
                "fastest.")
    return (f"{origin} A switch must save {100 * RULE['least_saving']:g}% of "
            f"{whole_words(choice)}, and its time must be shown to be within "
            f"{limit_words(choice)}.")


def settings(choice: Choice) -> list[str]:
    case = choice.case
    return [f"The compiler is {code(case.compiler.name)}: {compiler_words(case)}. Its item sizes "
            "are without the location.", corpus_words(case), *option_words(case),
            rule_words(choice), *cautions(choice)]
