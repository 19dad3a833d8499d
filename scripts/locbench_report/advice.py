"""A choice in words. They say nothing that advice.json doesn't hold."""

from collections.abc import Iterator

from .catalogue import source_of, standalone_of
from .choice import KEEP, MEASURE_AGAIN, RULE, SWITCH, Candidate, Case, Choice, least_change
from .compiler import PRESETS
from .intervals import Interval
from .labels import WORKLOADS, runtime_label
from .text import code, decimal, figure, listed, megabytes, sentence, signed, times_as
from .timing import STEPS, is_whole, terms_of

QUERIES = {
    "random": "conversions to lines and columns at random",
    "ordered": "conversions to lines and columns in order",
    "offsets": "requests for byte offsets",
    "resolve": "lookups of a line and column",
    "contains": "containment tests",
    "hover": "hovers",
}


def share_text(share: float) -> str:
    return f"{100 * abs(share):.1f}%"


def change_text(share: float) -> str:
    return signed(share_text(share), round(share, 3))


def work_words(case: Case) -> str:
    if isinstance(case.work, str):
        return WORKLOADS[case.work]
    return f"your mix ({', '.join(f'{step} {count:g}' for step, count in case.work)})"


def whole_words(choice: Choice) -> str:
    if whole := choice.case.view.whole:
        return "your heap" if whole.is_snapshot else "the server's heap"
    return "your heap" if choice.whole_bytes > choice.present.tree_bytes else "the tree"


def saving_words(choice: Choice, one: Candidate) -> str:
    saved = choice.saved(one)
    return (f"{megabytes(abs(saved))} MB, {share_text(saved / choice.whole_bytes)} of "
            f"{whole_words(choice)}")


def added_ms(choice: Choice, one: Candidate) -> Interval | None:
    return one.time.added_ns.times(choice.case.view.items / 1e6) if one.time else None


def time_cell(choice: Choice, one: Candidate) -> tuple[str, str]:
    """The figure, and its interval."""
    added = added_ms(choice, one)
    if one.time is None or added is None:
        return "", ""
    ratio = one.time.ratio
    if choice.case.view.on_tape:
        ends = [signed(decimal(abs(end)), end) + " ms" for end in (added.value, *added.ends)]
    else:
        ends = [change_text(end - 1) for end in (ratio.value, *ratio.ends)]
    return ends[0], " to ".join(ends[1:])


def limit_words(choice: Choice) -> str:
    view, time = choice.case.view, choice.present.time
    if view.on_tape and time:
        return f"{decimal((choice.limit - 1) * time.other_ns * view.items / 1e6)} ms"
    return f"{100 * (choice.limit - 1):g}%"


def probe_words(case: Case, one: Candidate) -> Iterator[str]:
    parts, corpus = [], ""
    for step, words in QUERIES.items():
        rows = case.view.probed.get(case.runtime, {}).get((STEPS[step][0], ()), {})
        own, present = rows.get(one.name), rows.get(case.compiler.present)
        if own and present and (ratio := own.over(present)):
            parts.append(f"{times_as(ratio)} as long for {words}")
            corpus = own.corpus
    if parts:
        yield f"A probe timed single queries there, on {corpus}: it takes {listed(parts)}."


def time_words(choice: Choice, one: Candidate) -> str:
    case = choice.case
    if case.compiler.managed and not is_whole(case.view, case.work):
        return " ".join([f"not known. Nothing was timed on {runtime_label(case.runtime)} for "
                         f"{work_words(case)}, and C++ times don't carry over.",
                         *probe_words(case, one)])
    if choice.present.time is None and case.view.times and one.name in {
            name for rows in case.view.times.values() for name in rows}:
        return (f"not known. This run has no time of {work_words(case)} with "
                f"{code(choice.present.name)} to compare it with.")
    if one.time is None:
        return f"not known. This run didn't time {work_words(case)} with it."
    value, ends = time_cell(choice, one)
    reach = f" (95% confidence interval {ends})" if ends else ""
    if case.view.on_tape:
        return (f"{value} in {work_words(case)} of this whole corpus{reach}. That is the time to "
                "store and read locations. A tape has no time of your own lexer and parser, so "
                "there is no ratio to give.")
    ratio = one.time.ratio
    change = "no clear change" if ratio.holds(1) else (
        f"{share_text(ratio.value - 1)} {'more' if ratio.value > 1 else 'less'}")
    if case.compiler.managed:
        timed = terms_of(case.view, case.work, one.name)[0][0]
        where = timed.notes.get("probe") or runtime_label(case.runtime)
        return (f"{change} in {work_words(case)}{reach}, measured in {where} on "
                f"{case.view.run.corpus_label(timed.corpus)}. That covers making tokens and "
                "nodes, collecting garbage and reading locations, in locbench's own JavaScript. "
                "Your compiler does more, so a whole run changes by less.")
    if case.view.whole:
        return f"{change} for the server's whole session{reach}."
    return (f"{change} in {work_words(case)}{reach}. That covers only lexing, parsing and reading "
            "locations, in locbench's own front end. Your later phases are not in it, so a whole "
            "run changes by less.")


def tree_words(choice: Choice) -> str:
    whose = "this preset's" if choice.case.compiler.name in PRESETS else "your"
    return f"on {choice.case.view.label}, {whose} tree"


def memory_words(choice: Choice, one: Candidate) -> str:
    now, then = choice.present.price, one.price
    assert now and then
    if choice.case.view.whole:
        return f"it {'saves' if choice.saved(one) >= 0 else 'adds'} {saving_words(choice, one)}."
    grows = then.total > now.total
    verb = ("grows" if grows else "shrinks") if choice.action == SWITCH else (
        "would grow" if grows else "would shrink")
    sizes = [f"a {item} goes from {figure(round(size))} to {figure(round(then.item_bytes[item]))} "
             "bytes" for item, size in now.item_bytes.items() if size != then.item_bytes[item]]
    for words, before, after in (
            ("tables and objects outside the nodes", now.outside + now.recovery,
             then.outside + then.recovery),
            ("copies of locations", now.copies, then.copies),
            ("the source text that must be kept", now.text, then.text)):
        if abs(after - before) > 0.005 * now.total:
            go = "goes" if words.startswith("the") else "go"
            sizes.append(f"{words} {go} from {megabytes(before)} to {megabytes(after)} MB")
    return (f"{tree_words(choice)} {verb} from {megabytes(now.total)} MB to "
            f"{megabytes(then.total)} MB. That {'adds' if grows else 'saves'} "
            f"{saving_words(choice, one)}."
            + f" {sentence(listed(sizes))}" * bool(sizes))


def change_words(choice: Choice, one: Candidate) -> str:
    fields = [", ".join(name for name, _ in layout.entry.node) or "no field"
              for layout in (choice.present.layout, one.layout)]
    first = f"a node's location goes from ({fields[0]}) to ({fields[1]})."
    if (whole := choice.case.view.whole) and whole.is_snapshot:
        first = (f"each token and node gets the fields ({fields[1]}) in its constructor, in place "
                 "of its present location.")
    return " ".join([first, *(sentence(words) for _, words in one.changes)])


def keep_reason(choice: Choice) -> str:
    if choice.present.obstacle:
        return ("No measured layout meets your options, and nor does this one: "
                f"{choice.present.obstacle}.")
    smaller = [one for one in choice.usable if choice.saved(one) > 0]
    if not smaller:
        return "No measured layout that your compiler can use would save memory."
    least = f"{100 * RULE['least_saving']:g}%"
    one, short = smaller[0], choice.too_little
    if choice.saves_enough(one) and choice.is_too_slow(one):
        return (f"{code(one.name)} would save {saving_words(choice, one)}, but it is too slow: its "
                f"time is {time_cell(choice, one)[0]}, and the limit is {limit_words(choice)}. No "
                "other layout is worth a switch.")
    if choice.saves_enough(one) and choice.case.criteria.budget is not None:
        return "No smaller layout within your budget is both as fast and worth a switch."
    if choice.saves_enough(one) and short:
        return (f"Of the smallest layouts, {code(short.name)} needs the least change, and it would "
                f"save only {saving_words(choice, short)}. Below {least}, a change isn't worth it.")
    return (f"The smallest layout that you could use, {code(one.name)}, would save only "
            f"{saving_words(choice, one)}. Below {least}, a change isn't worth it.")


def headline(choice: Choice) -> tuple[str, str]:
    """What to do, and the sentence after it."""
    present, best = code(choice.present.name), choice.best
    if choice.case.present_is_nearest:
        present = f"your layout (most like {present})"
    if choice.action == KEEP or best is None:
        return f"Keep {present}.", keep_reason(choice)
    name = code(best.name) + " (locbench's own design)" * best.layout.subject.ours
    if choice.action == SWITCH:
        return f"Switch from {present} to {name}:", f"{best.layout.entry.idea}."
    idea = f"With that layout, {best.layout.entry.idea}."
    if best.time is None:
        return (f"Keep {present} until {code(best.name)} has been timed.",
                f"{name} is the layout to try, but its time is not known. {idea}")
    return (f"Keep {present} for now, and measure again.",
            f"{name} is the layout to try, but this run couldn't show that it is at most "
            f"{limit_words(choice)} slower. {idea}")


def untimed_on_v8(choice: Choice, command: str) -> str:
    case, present = choice.case, choice.present
    if is_whole(case.view, case.work) and present.time is None:
        return (f"write your present layout as a module, as {code('docs/contract.md')} "
                f"shows, and give it to {code(command)} with {code('--layouts')}.")
    if not isinstance(case.work, str):
        return f"ask for a workload with {code('--scenario')}. A mix is not timed on V8."
    options = (f"--corpus src --scenarios {case.work}" if case.view.whole else
               f"--runtimes {case.runtime} --scenarios {case.work}")
    program = "Node" if case.runtime == "v8" else "Chromium"
    return f"with {program} installed, repeat {code(command)} with {code(options)}."


def next_step(choice: Choice, one: Candidate) -> str:
    case = choice.case
    if case.compiler.managed and not case.compiler.on_v8:
        return "build a prototype in your own compiler, and time it."
    command = "locbench heap" if case.view.whole and case.view.whole.is_snapshot else "locbench run"
    if case.compiler.on_v8 and one.time is None:
        return untimed_on_v8(choice, command)
    if not choice.present.layout.size.trusted:
        return ("measure source files instead of a tape. Your layout runs the lexer again, and "
                "locbench can't do that for another parser's tokens.")
    if one.time is None and case.view.whole:
        return f"repeat {code(command)} with the meter “time”."
    if one.time is None:
        return (f"repeat {code('locbench run')} with the meter “time”, and with "
                f"{code(f'--scenarios {case.compiler.workload}')}.")
    most = int(100 * one.time.ratio.high) - 99
    allow = ("" if case.view.on_tape else
             f" Or, to accept up to {most}% more time, run "
             f"{code('locbench report')} again with {code(f'--slowdown {most}')}.")
    named = (one.layout.subject.own and one.layout.subject.module) or one.name
    options = code(f"--rounds {max(40, 2 * one.time.rounds)} --layouts {named}")
    return f"repeat {code(command)} on a quiet machine, with {options}.{allow}"


def own_layouts(choice: Choice) -> Iterator[tuple[str, str]]:
    """The user's other layouts, which are what they came to ask about."""
    for one in choice.candidates:
        if not one.layout.subject.own or one is choice.present or one is choice.best:
            continue
        words = f"{standing(choice, one)}."
        if not one.obstacle:
            time = f" Its time is {time_cell(choice, one)[0]}." * bool(one.time)
            words += (f" It would {'save' if choice.saved(one) >= 0 else 'add'} "
                      f"{saving_words(choice, one)}.{time}")
            words += "".join(f" {sentence(change)}" for _, change in one.changes)
        yield f"Your {code(one.name)}:", words


def facts(choice: Choice) -> list[tuple[str, str]]:
    """Each has a label."""
    return [*facts_of_the_best(choice), *own_layouts(choice)]


def facts_of_the_best(choice: Choice) -> Iterator[tuple[str, str]]:
    best, price = choice.best, choice.present.price
    if best is None and choice.case.view.whole:
        return
    if best is None:
        assert price
        sizes = listed([f"a {item} {figure(round(size))} bytes"
                        for item, size in price.item_bytes.items()])
        yield "Memory:", f"{tree_words(choice)} takes {megabytes(price.total)} MB, and {sizes}."
        return
    if choice.present.obstacle:
        yield f"Why leave {code(choice.present.name)}:", f"{choice.present.obstacle}."
    yield "Memory:", memory_words(choice, best)
    yield "Time:", time_words(choice, best)
    if choice.action == MEASURE_AGAIN:
        yield "To settle it:", next_step(choice, best)
        safe = [one for one in choice.usable
                if choice.saves_enough(one) and choice.is_fast_enough(one)]
        if safe:
            other = least_change(choice, safe)
            yield "If you can't wait:", (f"{code(other.name)} is already shown to be fast enough, "
                                         f"and saves {saving_words(choice, other)}.")
    yield "You must change:" if choice.action == SWITCH else "You would change:", change_words(
        choice, best)
    if limits := limits_of(choice, best):
        yield "Limits:", f"{limits[0].lower()}{limits[1:]}."
    if words := start_words(choice, best):
        yield "Start from:", words


def start_words(choice: Choice, one: Candidate) -> str:
    managed = choice.case.compiler.managed
    source = source_of(one.layout.subject, choice.case.runtime)
    if header := standalone_of(one.layout.subject, managed):
        other = (f" The figures here are for {code(source)}, which "
                 + ("has a plain table of line starts instead."
                    if header.endswith("line_table.hpp") else "is a different design."))
        return (f"{code(header)} in locbench, which is C++17 and needs only the headers beside it. "
                f"{code('docs/adopting.md')} shows how." + other * (source != header))
    if source.endswith(".mjs"):
        return (f"{code(source)} and the file that it imports, in locbench's checkout or under its "
                f"installed {code('share/locbench')}.")
    return f"{code(source)} in locbench{', which is C++' * managed}." * bool(source)


def limits_of(choice: Choice, one: Candidate) -> str:
    """Those of a layout in C++ don't hold for its JavaScript module."""
    subject = one.layout.subject
    return subject.limits if subject.module or not choice.case.compiler.on_v8 else ""


def standing(choice: Choice, one: Candidate) -> str:
    """Why a layout is or is not the choice."""
    best = choice.best or choice.too_little
    if one is choice.present:
        return "yours today" + f", but {one.obstacle}" * bool(one.obstacle)
    if one.obstacle:
        return f"can't be used: {one.obstacle}"
    if one is choice.best:
        return "the choice" if choice.action == SWITCH else "the one to try"
    if choice.saved(one) <= 0:
        return "larger" if choice.saved(one) < -0.001 * choice.whole_bytes else "saves nothing"
    if not choice.saves_enough(one) and not choice.present.obstacle:
        return f"saves under {100 * RULE['least_saving']:g}%"
    if best is None or choice.is_too_slow(one):
        return "too slow"
    if one.tree_bytes > choice.nearly(best.tree_bytes):
        return "saves less" + ", and may be too slow" * bool(
            one.time and not choice.is_fast_enough(one))
    if choice.by_speed:
        return "slower, or a larger change"
    if one.change_weight <= best.change_weight:
        return "no smaller, and needs about as much change"
    more = [change for change in one.changes if change not in best.changes]
    return f"about as small, but {max(more)[1]}"


def one_line(choice: Choice) -> str:
    """The whole advice for a preset."""
    present, best = code(choice.present.name), choice.best
    if best is None:
        return f"keep {present}. {keep_reason(choice)}"
    saving = f"{'saves' if choice.saved(best) >= 0 else 'adds'} {saving_words(choice, best)}"
    name = code(best.name) + " (ours)" * best.layout.subject.ours
    value, ends = time_cell(choice, best)
    reach = f" (95% confidence interval {ends})" * bool(ends)
    what = "storing and reading locations" if choice.case.view.on_tape else "lexing and parsing"
    if (case := choice.case).compiler.managed and best.time:
        timed = terms_of(case.view, case.work, best.name)[0][0].corpus
        what = (f"{work_words(case)} on {runtime_label(case.runtime)}"
                + f", measured on {timed}," * (timed != case.view.corpus))
    if choice.action == SWITCH:
        easier = any(choice.saved(one) > choice.saved(best) and not choice.is_too_slow(one)
                     for one in choice.usable)
        return (f"switch from {present} to {name}, which {saving}. The time of {what} changes by "
                f"{value}{reach}." + " Slightly smaller layouts need more change." * easier)
    where = f" on {runtime_label(choice.case.runtime)}" * choice.case.compiler.managed
    why = (f"{what} may be over {limit_words(choice)} slower{reach}, so measure again" if best.time
           else f"it has not been timed{where}")
    return f"keep {present} for now. {name} {saving}, but {why}."
