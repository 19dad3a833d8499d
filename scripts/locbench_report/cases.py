"""Which compilers and corpus the report answers for, from the results and the options."""

from collections.abc import Iterator
from dataclasses import replace

from .choice import Case
from .compiler import PRESETS, Compiler, stored_compiler
from .costs import View, on_runtime_of
from .criteria import Criteria
from .fit import measurement_obstacle
from .labels import MANAGED_RUNTIMES, V8_RUNTIMES, runtime_label
from .pricing import price_of
from .results import InputError
from .text import code

# Stands in for a preset's present layout that wasn't measured. Failing that, the largest does.
USUAL_BASELINE = "object-tree"


def priced(view: View, compiler: Compiler) -> dict[str, int]:
    """The layouts that can be the present one, with their trees' bytes."""
    view = on_runtime_of(view, compiler.runtime)
    return {name: price.total for name, layout in view.layouts.items()
            if (price := price_of(view, layout, compiler))}


def on_runtime(compiler: Compiler, runtime: str) -> Compiler:
    """`runtime` may be an allocator."""
    if runtime in MANAGED_RUNTIMES:
        return replace(compiler, runtime=runtime, storage="objects")
    return replace(compiler, runtime="native") if runtime else compiler


def with_options(compiler: Compiler, criteria: Criteria) -> Compiler:
    return replace(on_runtime(compiler, criteria.runtime),
                   present=criteria.baseline or compiler.present,
                   workload=criteria.scenario or compiler.workload)


def case_of(view: View, compiler: Compiler, criteria: Criteria) -> Case:
    return Case(on_runtime_of(view, compiler.runtime), compiler, criteria)


def assumed_case(view: View, preset: Compiler, criteria: Criteria) -> Case | None:
    """A preset says nothing of trivia that the run doesn't."""
    compiler = replace(with_options(preset, criteria), trivia=bool(view.run.context.get("trivia")))
    known = priced(view, compiler)
    if compiler.present in known:
        return replace(case_of(view, compiler, criteria), assumed=True)
    if not known or criteria.baseline:
        return None
    other = USUAL_BASELINE if USUAL_BASELINE in known else max(known, key=known.__getitem__)
    return replace(case_of(view, replace(compiler, present=other), criteria), assumed=True,
                   unmeasured=compiler.present)


def described(view: View, criteria: Criteria) -> Compiler | None:
    return criteria.compiler or stored_compiler(view.run)


def cases_of(view: View, criteria: Criteria) -> Iterator[Case]:
    """The described compiler; or else each preset, of those for the runtime that the report or
    the run was asked for."""
    if own := described(view, criteria):
        compiler = with_options(own, criteria)
        if compiler.present in priced(view, compiler):
            yield case_of(view, compiler, criteria)
        return
    runtime = criteria.runtime or view.asked_runtime
    for preset in PRESETS.values():
        fits = not runtime or preset.managed == (runtime in MANAGED_RUNTIMES)
        if fits and (case := assumed_case(view, on_runtime(preset, runtime), criteria)):
            yield case


def narrowed(views: list[View], option: str, wanted: str, names: list[list[str]]) -> list[View]:
    known = dict.fromkeys(name for own in names for name in own)
    if wanted and wanted not in known:
        raise InputError(f"{option} {wanted}: the results have no bytes of span layouts for it; "
                         f"they have {', '.join(known) or 'none'}. `locbench run` takes --layouts "
                         "and --runtimes")
    return [view for view, own in zip(views, names) if not wanted or wanted in own]


def runtimes_of(view: View) -> list[str]:
    example = next(preset for preset in PRESETS.values() if preset.managed)
    return [view.allocator,
            *(name for name in MANAGED_RUNTIMES if priced(view, on_runtime(example, name)))]


def missing_present(view: View, compiler: Compiler, criteria: Criteria) -> InputError:
    known = ", ".join(priced(view, compiler)) or "none"
    where = runtime_label(compiler.runtime) if compiler.managed else view.corpus
    option = "--compiler " * bool(criteria.compiler)
    what = "--baseline" if criteria.baseline else f'{option}{compiler.name}: "present" is'
    return InputError(f"{what} {compiler.present}, but the results have no bytes for that layout "
                      f"on {where}; they have {known}. Measure with `locbench run --compiler`")


def failure_of_present(views: list[View], criteria: Criteria) -> str:
    """Why there is no advice, if the cause is the described compiler's present layout."""
    for view in views:
        own = described(view, criteria)
        present = on_runtime_of(view, own.runtime).layouts.get(own.present) if own else None
        if present and (obstacle := measurement_obstacle(present)):
            return f"your present layout, {code(present.name)}, has no figures: {obstacle}"
    return ""


def first_cases(views: list[View], criteria: Criteria) -> list[Case]:
    """Of the first corpus that has all that was asked for. A run with a description comes first."""
    views = sorted(views, key=lambda view: view.run.compiler is None)
    views = narrowed(views, "--corpus", criteria.corpus, [[view.corpus] for view in views])
    views = narrowed(views, "--runtime", criteria.runtime, list(map(runtimes_of, views)))
    views = narrowed(views, "--baseline", criteria.baseline, [
        [name for runtime in ("", *V8_RUNTIMES) for name in on_runtime_of(view, runtime).layouts]
        for view in views])
    if not views:
        if criteria.compiler:
            raise InputError("--compiler: the results have no bytes of span layouts to give advice "
                             "from; measure with `locbench run --compiler`")
        return []
    if criteria.requirements and not views[0].run.subjects:
        raise InputError("--require: the results have no `subjects`, which say what each layout "
                         "needs; measure again")
    own = described(views[0], criteria)
    for view in views:
        if described(view, criteria) == own and (cases := list(cases_of(view, criteria))):
            return cases
    compiler = with_options(own or next(iter(PRESETS.values())), criteria)
    present = on_runtime_of(views[0], compiler.runtime).layouts.get(compiler.present)
    # The report then shows the failure, which a refusal would hide.
    if present and not criteria.baseline and not present.size.trusted:
        return []
    raise missing_present(views[0], compiler, criteria)
