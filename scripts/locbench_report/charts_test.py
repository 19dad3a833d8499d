"""Colours, scales and labels."""

from .charts import COLOURS, Scale, assign_styles, fit, width_of
from .intervals import Interval, exactly
from .results import row_of
from .samples import row
from .text import brief


def test_a_small_study_has_distinct_colours_though_it_shares_layouts_with_a_large_one() -> None:
    shared = [f"layout {index}" for index in range(0, 28, len(COLOURS))]
    rows = [row(f"layout {index}", "lex_ns", 1) for index in range(28)]
    rows += [row(name, "lex_ns", 1, study="children") for name in shared]
    styles = assign_styles([row_of(one, {}, {}) for one in rows])
    assert len({styles[name] % len(COLOURS) for name in shared}) == len(shared)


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
