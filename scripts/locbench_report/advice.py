"""A choice in words."""

from collections.abc import Iterator

from .choice import Candidate, Choice
from .intervals import Interval
from .labels import QUERIES, WORKLOADS
from .text import code, counted, decimal, figure, listed, megabytes, sentence, signed, times_as


def share_text(share: float) -> str:
    return f"{100 * abs(share):.1f}%"


def change_text(share: float) -> str:
    return signed(share_text(share), round(share, 3))


def work_words(choice: Choice) -> str:
    if mix := choice.data["rule"]["mix"]:
        return f"your mix ({', '.join(f'{step} {count:g}' for step, count in mix.items())})"
    return WORKLOADS[choice.compiler["workload"]]


def whole_words(choice: Choice) -> str:
    if whole := choice.shown["whole"]:
        return "your heap" if whole == "snapshot" else "the server's heap"
    what = "heap" if choice.data["rule"]["share_of_bytes"] != choice.present.tree_bytes else "tree"
    return f"{'your' if choice.data['counted'] else 'the assumed'} {what}"


def saving_words(choice: Choice, one: Candidate, tense: str = "s") -> str:
    """Only real numbers of nodes give megabytes."""
    size = f"{megabytes(abs(one.saved_bytes))} MB, " * choice.data["counted"]
    return (f"{'save' if one.saved_bytes >= 0 else 'add'}{tense} {size}"
            f"{share_text(one.saved_share)} of {whole_words(choice)}")


def time_cell(choice: Choice, one: Candidate) -> tuple[str, str]:
    """The figure, and its interval."""
    if (time := one.timing) is None:
        return "", ""
    ends = [signed(decimal(abs(end)), end) + " ms" if choice.on_tape else change_text(end)
            for end in (time.value, *time.ends)]
    return ends[0], " to ".join(ends[1:])


def whose(choice: Choice) -> str:
    return f"on {choice.shown['runtime']}" if choice.managed else "in C++"


def reach_words(choice: Choice, one: Candidate) -> str:
    ends = time_cell(choice, one)[1]
    return f" (95% confidence interval {ends})" * bool(ends)


def change_of_time(choice: Choice, one: Candidate) -> str:
    return time_cell(choice, one)[0] + reach_words(choice, one)


def limit_words(choice: Choice) -> str:
    if choice.on_tape:
        return f"{decimal(choice.shown['most_added_ms'])} ms"
    return f"{100 * (choice.data['rule']['most_time_ratio'] - 1):g}%"


def untimed_words(choice: Choice, one: Candidate) -> str:
    times, work = choice.shown["times"], work_words(choice)
    if choice.managed and not choice.data["rule"]["timed_whole"]:
        parts = [f"{times_as(Interval(**ratio))} as long for {QUERIES[step]}"
                 for step, ratio in times["queries"].items()]
        probed = f" A probe timed single queries there, on {times['corpus']}: it takes "
        return (f"not measured. Nothing was timed on {choice.shown['runtime']} for {work}, and C++ "
                "times don't carry over." + f"{probed}{listed(parts)}." * bool(parts))
    name = (one if choice.present.timing else choice.present).name
    named = f" with {code(name)}" * (name != "yours")
    return f"not measured. This run didn't time {work}{named}."


def time_words(choice: Choice, one: Candidate) -> str:
    if (time := one.timing) is None:
        return untimed_words(choice, one)
    work, reach = work_words(choice), reach_words(choice, one)
    if choice.on_tape:
        return (f"{time_cell(choice, one)[0]} in {work} of this whole corpus{reach}. That is the "
                "time to store and read locations. A tape has no time of your own lexer and "
                "parser, so there is no ratio to give.")
    change = "no clear change" if time.holds(0) else (
        f"{share_text(time.value)} {'more' if time.value > 0 else 'less'}")
    if choice.managed:
        times = choice.shown["times"]
        return (f"{change} in {work}{reach}, measured in "
                f"{times['probe'] or choice.shown['runtime']} on {times['corpus']}. That covers "
                "making tokens and nodes, collecting garbage and reading locations, in locbench's "
                "own JavaScript. Your compiler does more, so a whole run changes by less.")
    if choice.shown["whole"]:
        return f"{change} for the server's whole session{reach}."
    summed = ", added up from single steps" * (not choice.data["rule"]["timed_whole"])
    return (f"{change} in {work}{summed}{reach}. That covers only lexing, parsing and reading "
            "locations, in locbench's C++ front end. Your later phases are not in it, so a whole "
            "run changes by less.")


def memory_words(choice: Choice, one: Candidate) -> str:
    now, then = choice.present.tree_bytes or 1, one.tree_bytes or 0
    if choice.shown["whole"]:
        return f"it {saving_words(choice, one)}."
    sizes = [f"a {item} goes from {figure(size)} to {counted(one.item_bytes[item], 'byte')}"
             for item, size in choice.present.item_bytes.items() if size != one.item_bytes[item]]
    for words, parts in (("tables and objects outside the nodes go", ("outside", "recovery")),
                         ("copies of locations go", ("copies",)),
                         ("the source text that must be kept goes", ("text",))):
        before, after = (sum(own.parts[part] for part in parts) for own in (choice.present, one))
        if abs(after - before) > 0.005 * now:
            sizes.append(f"{words} from {megabytes(before)} to {megabytes(after)} MB"
                         if choice.data["counted"] else f"{words} from {share_text(before / now)} "
                         f"to {share_text(after / now)} of today's tree")
    details = f" {sentence(listed(sizes))}" * bool(sizes)
    if not choice.data["counted"]:
        return (f"in an assumed compiler with these sizes, on {choice.corpus_label}, it "
                f"{saving_words(choice, one)}.{details}")
    return (f"on {choice.corpus_label}, it takes your tree from {megabytes(now)} MB to "
            f"{megabytes(then)} MB. That {saving_words(choice, one)}.{details}")


def change_words(choice: Choice, one: Candidate) -> str:
    now, then = (", ".join(name for name, _ in own.structure["node"]) or "no field"
                 for own in (choice.present, one))
    first = f"a node's location goes from ({now}) to ({then})."
    if "location" in choice.compiler:
        first = "a node's location " + (f"becomes ({then})." if one.structure["node"] else
                                        "is removed.")
    if choice.shown["whole"] == "snapshot":
        first = (f"each token and node gets the fields ({then})"
                 f"{' in its constructor,' * choice.on_v8} in place of its present location.")
    return " ".join([first, *map(sentence, one.changes)])


def smallest_other(choice: Choice) -> Candidate | None:
    others = (one for one in choice.candidates if one.usable and one is not choice.present)
    return next(others, None)


def keeping(choice: Choice, present: str) -> tuple[str, str]:
    one = smallest_other(choice)
    if not choice.present.usable:
        return f"Keep {present}.", ("No measured layout meets your options, and nor does this one: "
                                    f"{choice.present.reason}.")
    if one is None:
        return f"Keep {present}.", "Your compiler can use no other layout that was measured."
    saving = f"would {saving_words(choice, one, '')}"
    if one.worthwhile:
        why = (f"the limit is {limit_words(choice)}" if choice.data["rule"]["budget"] is None else
               "a budget asks for the fastest layout within it")
        return (f"{code(one.name)} {saving}, but it is too slow.",
                f"Its time changes by {change_of_time(choice, one)}, and {why}. No other layout is "
                f"worth a switch from {present}.")
    least = f" Below {100 * choice.data['rule']['least_saving']:g}%, a change isn't worth it."
    return f"Keep {present}.", (f"The smallest other layout that you could use, {code(one.name)}, "
                                f"{saving}." + least * (one.saved_bytes > 0))


def headline(choice: Choice) -> tuple[str, str]:
    """What to do, and the sentence after it. A worthwhile saving always comes first."""
    present, best = code(choice.present.name), choice.best
    if choice.present.name == "yours":
        present = "your layout"
    if choice.shown["nearest"]:
        present = f"your layout (most like {present})"
    if best is None:
        return keeping(choice, present)
    name = code(best.name) + " (locbench's own design)" * best.ours
    if choice.action == "switch":
        return f"Switch from {present} to {name}:", f"{best.structure['idea']}."
    why = ("This run has no time for it." if best.timing is None else
           f"Its time changes by {change_of_time(choice, best)}, so this run can't tell whether it "
           f"is at most {limit_words(choice)} slower.")
    return (f"{name} would {saving_words(choice, best, '')}.",
            f"{why} Measure again before you switch from {present}.")


def next_step(choice: Choice, one: Candidate) -> str:
    workload, whole = choice.compiler["workload"], choice.shown["whole"]
    command = code("locbench heap" if whole == "snapshot" else "locbench run")
    if choice.managed and not choice.on_v8:
        return "build a prototype in your own compiler, and time it."
    if one.timing and one.time:
        most = int(100 * one.time["high"]) - 99
        allow = (f" Or, to accept up to {most}% more time, repeat {code('locbench report')} "
                 f"with {code(f'--slowdown {most}')}.")
    if one.timing:
        named = (one.own and one.structure["module"]) or one.name
        options = code(f"--rounds {max(40, 2 * one.rounds)} --layouts {named}")
        return f"repeat {command} on a quiet machine, with {options}.{allow if one.time else ''}"
    if choice.on_v8 and choice.data["rule"]["timed_whole"] and not choice.present.timing:
        return (f"write your present layout as a module, as {code('docs/contract.md')} shows, and "
                f"repeat {command} with {code('--layouts ./mine.mjs')}.")
    if choice.on_v8 and choice.data["rule"]["mix"]:
        return (f"a mix is not timed on V8. Without it, repeat {code('locbench report')} with "
                f"{code(f'--scenario {workload}')}.")
    if choice.on_v8:
        options = f"--runtimes {choice.data['runtime']} " * (not whole)
        return (f"with {'Node' if choice.data['runtime'] == 'v8' else 'Chromium'} installed, "
                f"repeat {command} with {code(f'{options}--scenarios {workload}')}.")
    if not choice.present.trusted:
        return ("measure source files instead of a tape. Your layout runs the lexer again, and "
                "locbench can't do that for another parser's tokens.")
    options = ("--meters heap,time " * (whole != "snapshot")
               + f"--scenarios {workload}" * (whole != "retention"))
    return f"repeat {command} with {code(options.strip())}."


def start_words(choice: Choice, one: Candidate) -> str:
    source = one.header or ""
    if header := one.standalone:
        other = (f" The figures here are for {code(source)}, which "
                 + ("has a plain table of line starts instead."
                    if header.endswith("line_table.hpp") else "is a different design."))
        return (f"{code(header)} in locbench, which is C++17 and needs only the headers beside it. "
                f"{code('docs/adopting.md')} shows how." + other * (source != header))
    if source.endswith((".mjs", ".java")):
        return (f"{code(source)}{' and the file that it imports' * source.endswith('.mjs')}, in "
                f"locbench's checkout or under its installed {code('share/locbench')}.")
    return f"{code(source)} in locbench{', which is C++' * choice.managed}."


def facts_of_the_best(choice: Choice, best: Candidate) -> Iterator[tuple[str, str]]:
    if not choice.present.usable:
        yield f"Why leave {code(choice.present.name)}:", f"{choice.present.reason}."
    yield "Memory:", memory_words(choice, best)
    yield "Time:", time_words(choice, best)
    if choice.action != "switch" or not best.timing:
        yield "To settle it:" if best.timing else "To time it:", next_step(choice, best)
    if other := choice.by_name.get(choice.shown["fallback"]):
        yield "If you can't wait:", (f"{code(other.name)} is already shown to be fast enough, and "
                                     f"{saving_words(choice, other)}.")
    yield f"You {'must' if choice.action == 'switch' else 'would'} change:", change_words(
        choice, best)
    if best.limits:
        yield "Limits:", f"{best.limits[0].lower()}{best.limits[1:]}."
    if best.header:
        yield "Start from:", start_words(choice, best)


def facts(choice: Choice) -> Iterator[tuple[str, str]]:
    """Each has a label. The user's other layouts are what they came to ask about."""
    if choice.best:
        yield from facts_of_the_best(choice, choice.best)
    elif not choice.shown["whole"]:
        sizes = [f"a {item} takes {counted(size, 'byte')}"
                 for item, size in choice.present.item_bytes.items()]
        if choice.data["counted"]:
            sizes.append(f"your tree takes {megabytes(choice.present.tree_bytes or 0)} MB on "
                         f"{choice.corpus_label}")
        yield "Memory:", f"with its location, {listed(sizes)}."
    for one in choice.candidates:
        if one.own and one not in (choice.present, choice.best):
            time = f" Its time changes by {time_cell(choice, one)[0]}." * bool(one.timing)
            more = (f" It would {saving_words(choice, one, '')}.{time}"
                    + "".join(f" {sentence(change)}" for change in one.changes))
            yield f"Your {code(one.name)}:", f"{one.standing}.{more * one.usable}"


def one_line(choice: Choice) -> str:
    """The whole advice for a preset."""
    best, times = choice.best, choice.shown["times"]
    if best is None or choice.action != "switch":
        lead, text = headline(choice)
        return f"{lead.replace('Keep', 'keep', 1)} {text}"
    what = "storing and reading locations" if choice.on_tape else "lexing and parsing"
    where = f" {whose(choice)}" * choice.managed
    if choice.managed:
        what = work_words(choice) + where + f", measured on {times['corpus']}," * (
            times["corpus"] != choice.data["corpus"]["name"])
    time = (f"The time of {what} changes by {change_of_time(choice, best)}." if best.timing else
            f"Time was not measured{where}.")
    easier = any(one.usable and one.saved_bytes > best.saved_bytes and not one.too_slow
                 for one in choice.candidates)
    return (f"switch from {code(choice.present.name)} to {code(best.name)}{' (ours)' * best.ours}, "
            f"which {saving_words(choice, best)}. {time}"
            + " Slightly smaller layouts need more change." * easier)
