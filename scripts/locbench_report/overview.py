"""The span layouts in locbench's own host, whatever the compiler: bytes against time."""

from collections.abc import Iterator
from functools import partial

from .blocks import Block, Cell, Chart, Gallery, Table, cells
from .costs import Layout, View, uncounted
from .frontier import Point, draw_frontier
from .intervals import Interval
from .labels import WORKLOADS
from .text import Slugs, code, figure, rough
from .timing import Work, gap, terms_of, time_of, timing

# Of those that store lines and columns as they are, the best first.
STORING = ("four-ints", "object-tree")
CONVERSIONS = {"random": "at random", "ordered": "in order"}
PROJECTIONS = {"100K": 1e5, "1M": 1e6, "5M": 5e6}


def sizes_of(view: View) -> dict[Layout, float]:
    """Bytes for each item that holds a location, from the smallest."""
    sizes = {layout: view.per_unit(total) for layout in view.layouts.values()
             if layout.size.trusted and (total := view.retained(layout)) is not None}
    return dict(sorted(sizes.items(), key=lambda pair: pair[1]))


def caveats(view: View, layout: Layout) -> list[str]:
    return uncounted(layout.size, view.run)


def label(view: View, layout: Layout) -> str:
    return " + ".join([layout.label + " (lossy)" * layout.subject.lossy, *caveats(view, layout)])


def sizes_table(view: View) -> Table:
    unit = view.unit
    header = [Cell("Layout"), Cell("Retained", f"B per {unit}"),
              Cell("With overhead", f"of {view.allocator}"), Cell("Retained", "B"),
              *(Cell(f"{name} {unit}s", "MB") for name in PROJECTIONS)]
    rows = []
    for layout, size in sizes_of(view).items():
        spent = layout.value("footprint_bytes")
        rows.append(cells(
            label(view, layout), figure(size),
            "" if spent is None else figure(view.per_unit(spent)),
            figure(round(view.retained(layout) or 0)),
            *(figure(size * count / 1e6) for count in PROJECTIONS.values())))
    return Table(f"Bytes of locations on {view.label} (measured)", header, rows, notes=[
        "The last columns scale the bytes in proportion, without the allocator's overhead. “+” "
        "marks what a layout needs and isn't charged for here."])


def is_beaten(view: View, work: Work, layout: Layout, sizes: dict[Layout, float]) -> bool:
    """By one that is no larger, clearly faster, and has no caveat that this one lacks."""
    return any(size <= sizes[layout] and other.subject.lossy <= layout.subject.lossy
               and set(caveats(view, other)) <= set(caveats(view, layout))
               and (time := timing(view, work, layout.name, other.name)) and time.ratio.low > 1
               for other, size in sizes.items())


def frontier(view: View, work: Work, styles: dict[str, int], slugs: Slugs) -> Iterator[Gallery]:
    sizes = sizes_of(view)
    times = {layout.name: time_of(terms).value for layout in sizes
             if (terms := terms_of(view, work, layout.name))}
    fastest = min(times, key=times.__getitem__, default="")
    points = [Point(label(view, layout), size, time.ratio.times(time.other_ns), styles[layout.name],
                    is_beaten(view, work, layout, sizes))
              for layout, size in sizes.items()
              if (time := timing(view, work, layout.name, fastest))]
    if len(points) < 2:
        return
    slug = slugs.take("frontier", view.corpus, view.allocator.removeprefix("glibc"))
    title = "Which layouts does no other beat?"
    caption = ("Less is better both ways. A grey layout is beaten: another is no larger, is "
               "clearly faster and needs no more. Whiskers are the confidence intervals of each "
               "time's ratio to the fastest layout's.")
    words = WORKLOADS[work] if isinstance(work, str) else "your mix"
    subtitle = f"{view.label}, {words}{', replayed' * view.on_tape}, in C++"
    yield Gallery([Chart(slug, title, caption, partial(
        draw_frontier, slug, title, subtitle, f"B per {view.unit}, measured", points))])


def break_even(dearer: Interval, faster: Interval) -> Cell:
    """Storing is `dearer` to build, and `faster` for each conversion."""
    if faster.low <= 0:
        return Cell("never" if faster.high <= 0 else "can't tell")
    if dearer.high <= 0:
        return Cell("at once")
    point = dearer.over(faster)
    return Cell(rough(max(point.value, 0)), f"{rough(max(point.low, 0))}–{rough(point.high)}")


def break_even_table(view: View) -> Iterator[Table]:
    sizes = {layout.name: size for layout, size in sizes_of(view).items()}
    if not (storing := next((name for name in STORING if name in sizes), "")):
        return
    rows = []
    for name, size in sizes.items():
        if size < sizes[storing] and (dearer := gap(view, "build", storing, name)):
            gaps = [gap(view, step, name, storing) for step in CONVERSIONS]
            rows.append([*cells(view.layouts[name].label, figure(sizes[storing] - size)),
                         *(break_even(dearer, faster) if faster else Cell("") for faster in gaps)])
    if rows:
        header = [Cell("Instead of"), Cell("Storing adds", f"B per {view.unit}"),
                  *(Cell(f"Converting {how}", "times per item") for how in CONVERSIONS.values())]
        yield Table("Break-even: how many conversions until storing lines and columns, as "
                    f"{code(storing)} does, pays in time?", header, rows,
                    notes=["“At once”: storing is no slower to build and free. “Never”: it "
                           "converts no faster. “Can't tell”: the intervals overlap."])


def overview(view: View, work: Work, styles: dict[str, int], slugs: Slugs) -> list[Block]:
    return [*frontier(view, work, styles, slugs), sizes_table(view), *break_even_table(view)]
