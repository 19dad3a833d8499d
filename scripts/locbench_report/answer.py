"""The answer as blocks: for a compiler that was described, or for each preset."""

from collections.abc import Iterator

from . import advice, premises
from .blocks import Block, Bullets, Cell, Facts, Paragraph, Table, cells
from .choice import Candidate, Choice
from .compiler import PRESET_SUMMARIES
from .text import code, figure, megabytes, signed
from .timing import is_whole

NO_ADVICE = ("There is no advice on a layout, because these results don't have the bytes of one "
             "that can stand as the present layout. To get advice, run "
             f"{code('make bench CORPUS=src COMPILER=mine.json')}.")
OURS = "“(ours)” marks a design of locbench's own."


def saving_cell(choice: Choice, one: Candidate) -> Cell:
    if one.price is None:
        return Cell("")
    return Cell(advice.change_text(-choice.saved(one) / choice.whole_bytes),
                signed(megabytes(abs(choice.saved(one))), -choice.saved(one)) + " MB")


def layouts_table(choice: Choice) -> Table:
    timed = any(one.time for one in choice.candidates)
    items = list(choice.case.compiler.items)
    header = [*cells("Layout", "Verdict"), Cell("Tree", "MB"),
              Cell("Change", f"share of {advice.whole_words(choice)}"),
              *(Cell(item.capitalize(), "bytes") for item in items), Cell("Outside", "them, MB")]
    header += [Cell("Time", "95% confidence interval")] * timed
    rows = []
    for one in choice.candidates:
        price = one.price
        sizes = [Cell("")] * (3 + len(items)) if price is None else [
            Cell(megabytes(price.total)), saving_cell(choice, one),
            *(Cell(figure(round(price.item_bytes[item]))) for item in items),
            Cell(megabytes(price.total - round(price.items)))]
        rows.append([*cells(one.layout.label, advice.standing(choice, one)), *sizes,
                     *[Cell(*advice.time_cell(choice, one))] * timed])
    return Table("Your whole tree with each layout, compared with yours today", header, rows, 2, [
        "“Outside” is all besides the nodes and tokens themselves: lookup tables, location "
        f"objects, copies, and text that must be kept. {OURS}"])


def assumption(choice: Choice) -> Iterator[str]:
    if choice.case.assumed:
        yield ("No compiler was described, so the sizes below are assumptions. For advice on your "
               f"own, run {code('make bench CORPUS=src COMPILER=mine.json')}"
               + f", or start from its real heap: {code('docs/heap.md')}"
               * choice.case.compiler.on_v8 + ".")


def described_answer(choice: Choice) -> list[Block]:
    lead, text = advice.headline(choice)
    return [Paragraph(text, lead), Facts(advice.facts(choice)), layouts_table(choice),
            Paragraph("", "What this advice rests on"),
            Bullets([*assumption(choice), *premises.settings(choice)])]


def presets_table(choices: list[Choice]) -> Table:
    view = choices[0].case.view
    header = [Cell("Layout"), Cell("Locations", f"bytes per {view.unit}"),
              *(Cell(choice.case.compiler.name, "change in the tree") for choice in choices)]

    def cell(choice: Choice, name: str) -> Cell:
        one = next(one for one in choice.candidates if one.name == name)
        if one is choice.present or one.obstacle:
            return Cell("assumed today" if one is choice.present else "can't use")
        return Cell(saving_cell(choice, one).text, "too slow" * choice.is_too_slow(one))

    sizes = {name: view.retained(layout) for name, layout in view.layouts.items()}
    rows = [[*cells(view.layouts[name].label, "" if size is None else figure(view.per_unit(size))),
             *(cell(choice, name) for choice in choices)]
            for name, size in sorted(sizes.items(), key=lambda pair: pair[1] or 0)]
    title = "Each layout in locbench's own C++ tree, and in each assumed compiler"
    return Table(title, header, rows, notes=[
        "An item is a token or a node. A compiler's padding can cancel a difference in bytes per "
        f"item. {OURS}",
        "index.html describes each layout, and says what a switch must change and why a compiler "
        "can't use a layout."])


def assumed_answer(choices: list[Choice]) -> Iterator[Block]:
    first = choices[0]
    yield Paragraph("No compiler was described, so each line below rests on assumptions about a "
                    "typical one.", "The right layout depends on your compiler.")
    yield Facts([(f"{PRESET_SUMMARIES[choice.case.compiler.name]} "
                  f"({code(choice.case.compiler.name)}):", advice.one_line(choice))
                 for choice in choices])
    yield Paragraph(
        f"describe it in a few lines of JSON, as in {code('docs/examples/compiler.json')}, and run "
        f"{code('make bench CORPUS=src COMPILER=mine.json')}. With an installed locbench, use "
        f"{code('locbench run src --compiler mine.json')}.", "For advice on your own compiler,")
    if failed := [(f"Your {code(one.name)}:", f"{one.obstacle}.") for one in first.candidates
                  if one.layout.subject.own and not one.layout.size.trusted]:
        yield Facts(failed)
    yield presets_table(choices)
    yield Paragraph("", "What this advice rests on")
    summed = any(one.present.time and not is_whole(one.case.view, one.case.work) for one in choices)
    yield Bullets([
        *(f"{code(one.case.compiler.name)} assumes {premises.compiler_words(one.case)}."
          for one in choices),
        "Changes in a tree are modelled from those sizes. Bytes of locations and times are "
        "measured.",
        premises.corpus_words(first.case), *premises.option_words(first.case),
        *(f"{code(name)} has no line, because these results have no bytes for its runtime."
          for name in PRESET_SUMMARIES if not first.case.criteria.runtime
          and all(one.case.compiler.name != name for one in choices)),
        *["Times are added up from single steps."] * summed,
        *(line for one in choices for line in premises.cautions(one))])


def no_answer(cause: str) -> list[Block]:
    return [Paragraph(f"There is no advice, because {cause}." if cause else NO_ADVICE)]


def answer(choices: list[Choice]) -> list[Block]:
    first = choices[0]
    if first.case.assumed and (len(choices) > 1 or not first.case.compiler.managed):
        return list(assumed_answer(choices))
    return described_answer(first)


def short_words(choice: Choice) -> Cell:
    if choice.best is None:
        return Cell(f"keep {choice.present.name}")
    verb = "switch to" if choice.chosen is choice.best else "measure again:"
    return Cell(f"{verb} {choice.best.layout.label}",
                f"{saving_cell(choice, choice.best).text} from {choice.present.name}")


def corpora_table(answers: list[list[Choice]]) -> Table:
    """Each list is of one corpus."""
    names = dict.fromkeys(choice.case.compiler.name for own in answers for choice in own)
    rows = []
    for own in answers:
        view = own[0].case.view
        found = {choice.case.compiler.name: short_words(choice) for choice in own}
        rows.append([Cell(view.label, view.allocator.removeprefix("glibc")),
                     *(found.get(name, Cell("")) for name in names)])
    return Table("", cells("Corpus", *names), rows, 1 + len(names))
