"""reports/predictions.md: what `locbench heap` predicted, beside the real change."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from . import changed_parsers, jvm, native, patched_brighterscript, snapshots
from .page import Cells, table
from .prediction import Prediction

# By parser and what was asked.
CAUSES = {
    ("Jsonnet", "size-class Index"):
        "Where the rest of a free chunk is under 32 bytes, glibc gives the whole chunk away. The "
        "model leaves that out, since it depends on the order of all earlier calls. It is about 1% "
        "of Jsonnet's heap, and any change moves it by more than 5% of so small a saving.",
    ("parse5", "--without sourceCodeLocation"):
        "With locations, parse5 uses each attribute's name as a key, and so V8 keeps one copy of "
        "each name. Without them it keeps every copy, which a snapshot doesn't show.",
    ("jsoup", "--replace Range=0"):
        "jsoup keeps a range among a node's attributes. Without ranges, it gives a text node and "
        "many an element no attributes at all. A dump doesn't show that those tables exist only "
        "for the ranges, so `heap` leaves them out. It says that its figure is a lower bound, "
        "and gives an upper one with those tables, which [the real saving is within](jvm.md).",
}

# Measured once, on glibc: the change, the real and the predicted MB, and what was left out.
DESCRIBED = [
    ("Jsonnet", "64 to 12 B", "4.28", "−0.02",
     "Copies of file names that the locations own were over half of the saving"),
    ("toml++", "32 to 12 B", "1.47", "4.02",
     "Many locations are in `std::map` nodes, and derived classes reuse a base's padding"),
    ("cmark", "Four `int`s to two", "−0.46", "7.24",
     "A smaller node stays in a block of the same size, so the new line table is a loss"),
    ("An arena parser in C++", "8 to 4 B", "4.71", "8.44",
     "Nodes differ in their padding, and some have two or three locations"),
    ("A C compiler", "36 to 12 B", "25.65", "1.48",
     "The saving is in its tokens, which are aligned to 16 bytes and never freed"),
    ("syn, in Rust", "8 to 0 B", "20.50", "None",
     "An enum shrinks with its largest variant, and spare `Vec` capacity shrinks too")]


def summary(runtime: str, predictions: list[Prediction]) -> Cells:
    errors = [abs(one.error) for one in predictions if one.error is not None]
    # Words after a parser's name say how it was built.
    parsers = {one.parser.split()[0] for one in predictions}
    return (runtime, str(len(parsers)), str(len(predictions)),
            str(sum(not one.is_met for one in predictions)), f"{median(errors):.2f}",
            f"{max(errors):.2f}")


def misses(predictions: list[Prediction]) -> Iterator[str]:
    for one in predictions:
        if not one.is_met:
            cause = CAUSES.get((one.parser, one.asked), "We don't know the cause.")
            yield (f"- **{one.parser}, `{one.asked}`:** {one.predicted:,.0f} bytes for a real "
                   f"{one.real:,.0f}. {cause}")


def rows(predictions: list[Prediction]) -> str:
    return table(
        ("Parser", "The real change", "Predicted by", "Predicted, B", "Real, B", "Error, %",
         "Verdict"),
        ((one.parser, one.change, f"`{one.asked}`", f"{one.predicted:,.0f}", f"{one.real:,.0f}",
          "" if one.error is None else f"{one.error:+.2f}", "met" if one.is_met else "missed")
         for one in predictions))


def page(locbench: Path, draft: Path) -> str:
    sources = [("Native", native.Bench(locbench).predictions()),
               ("V8", snapshots.predictions(locbench, draft)),
               ("V8", changed_parsers.predictions(locbench)),
               ("V8", patched_brighterscript.predictions(locbench, draft)),
               ("JVM", jvm.Bench(locbench).predictions())]
    found: dict[str, list[Prediction]] = {}
    # Nothing here is timed.
    with ThreadPoolExecutor(2) as pool:
        for runtime, own in pool.map(lambda source: (source[0], list(source[1])), sources):
            found.setdefault(runtime, []).extend(own)
    overview = table(("Runtime", "Parsers", "Changes", "Misses", "Median error, %",
                      "Largest error, %"), (summary(*item) for item in found.items()))
    missed = "\n".join(line for own in found.values() for line in misses(own))
    return f"""# Predictions against real changes

`make reference` measures and writes this page. [`locbench heap`](../docs/heap.md) reads an
unchanged parser, with no `--shape`, and predicts what a change saves. Then the change is made.

A change to the locations is to be predicted within 2% of its saving, and a
[cheap win](../docs/heap.md#cheap-wins) within 5%. On a native heap, `--replace` and `--without` may
also be off by 0.2% of the heap, since they may save nothing.

{overview}

## The misses

{missed or "There are none."}

## Native parsers

[The changes](../scripts/locbench_targets/native_changes.py) are made in the sources of
[these parsers](native.md). The real saving is the difference in what glibc has in use, by
`mallinfo2`. For the arena it leaves out the room that is still free there. Gumbo and regex-syntax
were held out until the model had been fitted to the others.

{rows(found["Native"])}

## Parsers on V8

The first four parsers have a switch for their locations. The rest are
[edited](../scripts/locbench_targets/parser_changes.py) in a copy of the pinned package, and
[BrighterScript](javascript.md) is patched as it loads. The real saving is the difference between
two snapshots on Node, without compiled code, whose size varies from run to run. The rest varies
by some kB, so an edit that is to save under 1 MB has the median of three such pairs.

{rows(found["V8"])}

## Parsers on the JVM

Fields are changed in the classes of [Debian's JavaParser and jsoup](jvm.md), and values by
reflection. The real saving is the difference in `GC.class_histogram`, on JDK 17.

{rows(found["JVM"])}

## Descriptions

These predictions are not from a heap, but from a [description](../docs/compiler.md) with the true
size of a node and the nearest built-in layout, and without `count` or `location`. They were
measured once, with release 384674e, and `make reference` doesn't repeat them. Five missed the
saving by 79% or more, and the sixth could not be priced.

{table(("Parser", "Change to its location", "Real saving, MB", "Predicted, MB",
        "What the description left out"), DESCRIBED)}
"""
