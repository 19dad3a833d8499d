"""Colours, scales and labels."""

from .charts import Scale
from .intervals import Interval, exactly
from .svg import Styles, fit, width_of
from .text import brief


def test_no_two_names_share_a_colour_however_many_there_are() -> None:
    styles, names = Styles(), ["none", *map(str, range(200))]
    colours = list(map(styles.colour, names))
    assert len(set(colours)) == len(names)
    assert list(map(styles.colour, reversed(names))) == colours[::-1]


def test_a_scale_is_logarithmic_over_decades_and_otherwise_starts_at_zero() -> None:
    assert Scale.of([exactly(0), exactly(2), exactly(300)]).is_log
    assert not Scale.of([exactly(0), exactly(2), exactly(300)], show_all=True).is_log
    near = Scale.of([exactly(20), Interval(30, 25, 90)])
    assert not near.is_log and near.low == 0 and near.high > 90


def test_a_long_name_keeps_both_ends() -> None:
    short = fit("start" + "W" * 5000 + "end", 100)
    assert short.startswith("start") and short.endswith("end") and width_of(short) <= 100


def test_brief_figures() -> None:
    assert [brief(value) for value in (0, 12, 0.0312, 8.0, 99.97, 999.7, 123_456, 2_500_000)] == [
        "0", "12", "0.031", "8.00", "100", "1.00k", "123k", "2.50M"]
