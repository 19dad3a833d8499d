"""The answer as blocks: for a compiler that was described, or for each preset."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from . import advice, premises
from .blocks import Block, Bullets, Cell, Facts, Folded, Paragraph, Table, cells
from .choice import Candidate, Choice
from .text import code, figure, marked, megabytes, signed

NO_ADVICE = ("There is no advice on a layout, because these results don't have the bytes of one "
             "that can stand as the present layout. To get advice, run "
             f"{code('make bench CORPUS=src COMPILER=mine.json')}.")


def ours_note(rows: list[list[Cell]]) -> list[str]:
    is_marked = any(row[0].text.endswith(" (ours)") for row in rows)
    return ["“(ours)” marks a design of locbench's own."] * is_marked


def saving_cell(choice: Choice, one: Candidate) -> Cell:
    if one.tree_bytes is None:
        return Cell("")
    size = signed(megabytes(abs(one.saved_bytes)), -one.saved_bytes) + " MB"
    return Cell(advice.change_text(-one.saved_share), size * choice.data["counted"])


def layouts_tables(choice: Choice) -> list[Table]:
    """Of those that can be used, from the advised one and today's; and of the others."""
    whole, advised = choice.shown["whole"], choice.best or choice.present
    timed = any(one.timing for one in choice.candidates)
    items = [] if whole else list(choice.present.item_bytes)
    header = [*cells("Layout", "Verdict"), Cell("Heap" if whole else "Tree", "MB"),
              Cell("Change", f"share of {advice.whole_words(choice)}"),
              *(Cell(item.capitalize(), "bytes") for item in items),
              *[Cell("The rest", "MB of the tree")] * (not whole),
              *[Cell(f"Time {advice.whose(choice)}", "95% confidence interval")] * timed]
    rows: dict[bool, list[list[Cell]]] = {True: [], False: []}
    for one in sorted(choice.candidates,
                      key=lambda one: (one is not advised, one is not choice.present)):
        sizes = [Cell("")] * (len(header) - 2 - timed) if one.tree_bytes is None else [
            Cell(megabytes(one.heap_bytes if whole else one.tree_bytes)), saving_cell(choice, one),
            *(Cell(figure(one.item_bytes[item])) for item in items),
            *[Cell(megabytes(one.tree_bytes - one.parts["items"]))] * (not whole)]
        name = "yours" if one is choice.present and choice.shown["nearest"] else one.label
        time = Cell(*advice.time_cell(choice, one)) if one.timing else Cell("not timed")
        rows[one.usable or one is choice.present].append([
            Cell(name, "advised" * (one is advised)), Cell(one.standing), *sizes, *[time] * timed])
    whose = "Your" if choice.data["counted"] else "The assumed compiler's"
    title = "The whole heap" if whole else f"{whose} whole tree"
    return [Table(f"{title} with each layout, compared with today's", header, rows[True], 2, [
        "“The rest” is all of the tree besides its nodes and tokens: lookup tables, location "
        "objects, copies, and text that must be kept.",
        "Some layouts find a location by its item's place in an array. Where items move, or are "
        "allocated one by one, their sizes here include 4 bytes in each item for that place."
    ] * (not whole) + ours_note(rows[True])),
        Table(f"Layouts that can't be used, and why: {len(rows[False])}", header, rows[False], 2,
              ours_note(rows[False]))]


def layouts_blocks(choice: Choice) -> list[Block]:
    usable, others = layouts_tables(choice)
    return [usable, *[Folded(others.title, [replace(others, title="")])] * bool(others.rows)]


def verdict(choice: Choice) -> list[Block]:
    lead, text = advice.headline(choice)
    facts = list(advice.facts(choice))
    return [Paragraph(text, lead), *[Facts(facts)] * bool(facts)]


def rests_on(lines: Iterable[str]) -> list[Block]:
    return [Paragraph("", "What this advice rests on"), Bullets(list(lines))]


def presets_table(choices: list[Choice]) -> Table:
    header = [Cell("Layout"), Cell("Locations", f"bytes per {choices[0].shown['unit']}"),
              *(Cell(choice.name, "change in the tree") for choice in choices)]

    def cell(choice: Choice, name: str) -> Cell:
        one = choice.by_name[name]
        if one is choice.present or not one.usable:
            return Cell("assumed today" if one is choice.present else "can't use")
        return Cell(saving_cell(choice, one).text, "too slow" * one.too_slow)

    rows = [[*cells(one.label, "" if one.location_bytes is None else figure(one.location_bytes)),
             *(cell(choice, one.name) for choice in choices)]
            for one in sorted(choices[0].candidates, key=lambda one: one.location_bytes or 0)]
    title = "Each layout in locbench's own C++ tree, and in each assumed compiler"
    return Table(title, header, rows, notes=[
        "An item is a token or a node. A compiler's padding can cancel a difference in bytes per "
        "item.", *ours_note(rows),
        "index.html describes each layout, and says what a switch must change and why a compiler "
        "can't use a layout."])


def assumed_answer(choices: list[Choice]) -> Iterator[Block]:
    first = choices[0]
    yield Paragraph("No compiler was described, so each line below rests on assumptions about a "
                    "typical one.", "The right layout depends on your compiler.")
    yield Facts([(f"{one.shown['preset']} ({code(one.name)}):", advice.one_line(one))
                 for one in choices])
    yield Paragraph(
        f"describe it in a few lines of JSON, as in {code('docs/examples/compiler.json')}, and run "
        f"{code('make bench CORPUS=src COMPILER=mine.json')}. With an installed locbench, use "
        f"{code('locbench run src --compiler mine.json')}.", "For advice on your own compiler,")
    if failed := [(f"Your {code(one.name)}:", f"{one.reason}.") for one in first.candidates
                  if one.own and not one.trusted]:
        yield Facts(failed)
    yield presets_table(choices)
    summed = any(one.present.timing and not one.data["rule"]["timed_whole"] for one in choices)
    yield from rests_on([
        *(f"{code(one.name)} assumes {premises.compiler_words(one)}." for one in choices),
        "Changes in a tree are modelled from those sizes. Bytes of locations and any times are "
        "measured.", premises.corpus_words(first), *premises.option_words(first),
        *["Times are added up from single steps."] * summed,
        *dict.fromkeys(line for one in choices for line in premises.cautions(one))])


def answer(choices: list[Choice], failure: str) -> list[Block]:
    if not choices:
        return [Paragraph(f"There is no advice, because {marked(failure)}." if failure
                          else NO_ADVICE)]
    if choices[0].data["assumed"] and (len(choices) > 1 or not choices[0].managed):
        return list(assumed_answer(choices))
    first = choices[0]
    return [*verdict(first), *layouts_blocks(first), *rests_on(premises.settings(first))]


def short_words(choice: Choice) -> Cell:
    if choice.best is None:
        return Cell(f"keep {choice.present.name}")
    verb = "switch to" if choice.action == "switch" else "measure again:"
    return Cell(f"{verb} {choice.best.label}",
                f"{saving_cell(choice, choice.best).text} from {choice.present.name}")


def corpora_table(answers: list[list[Choice]]) -> Table:
    """Each list is of one corpus."""
    names = dict.fromkeys(choice.name for own in answers for choice in own)
    rows = []
    for own in answers:
        found = {choice.name: short_words(choice) for choice in own}
        rows.append([Cell(own[0].corpus_label, "jemalloc" * (own[0].data["runtime"] == "jemalloc")),
                     *(found.get(name, Cell("")) for name in names)])
    return Table("", cells("Corpus", *names), rows, 1 + len(names))
