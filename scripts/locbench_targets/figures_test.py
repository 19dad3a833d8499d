import json

import pytest

from locbench_targets.figures import Figures, Interval, median_interval, verdict


@pytest.mark.parametrize("count, low", [(6, 1), (9, 2), (12, 3), (20, 6), (40, 14), (100, 40)])
def test_the_interval_has_the_sign_tests_ranks(count, low):
    assert median_interval(list(range(count, 0, -1))) == Interval(
        (count + 1) / 2, low, count + 1 - low)


def test_only_a_whole_interval_meets_or_misses_a_target():
    figure = Interval(8, 7, 9)
    assert [verdict(figure, least=bound) for bound in (7, 8, 10)] == [
        "met", "indistinguishable", "missed"]
    assert [verdict(figure, most=bound) for bound in (9, 8, 6)] == [
        "met", "indistinguishable", "missed"]


def test_ratios_pair_the_rounds_of_one_variant(tmp_path):
    def row(subject, samples, **variant):
        return {"study": "indexes", "corpus": "c", "runtime": "glibc", "metric": "m",
                "subject": subject, "variant": variant, "samples": samples}

    drift = [1, 5, 2, 9, 3, 4]
    rows = [row("slow", [3 * time for time in drift]), row("fast", drift),
            row("fast", [1] * 6, encoding="utf-8")]
    (tmp_path / "results.json").write_text(json.dumps({"measurements": rows}))
    figures = Figures(tmp_path / "results.json", "indexes", "c")
    assert figures.ratio("slow", "fast", "m") == Interval(3, 3, 3)
