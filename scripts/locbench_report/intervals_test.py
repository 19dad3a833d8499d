"""The paired ratio's interval: its test vectors, and its coverage in a seeded simulation.

`python3 -m locbench_report.intervals_test` prints the simulation's table in docs/methodology.md.
"""

import json
import math
import random
import statistics
from dataclasses import astuple

import pytest

from .intervals import Interval, exactly, paired_ratio
from .metrics import HARNESS
from .results import Fields, parse_row
from .samples import row

VECTORS = json.loads((HARNESS / "results/paired_ratio_vectors.json").read_bytes())
ROUNDS, BIASES = (6, 12, 40), (0, 0.01, 0.02, 0.04, 0.08)


@pytest.mark.parametrize("case", VECTORS, ids=lambda case: case["name"])
def test_the_vectors_hold_in_both_directions(case):
    above, below = (parse_row(Fields(row(
        side, "lex_ns", 1, samples=case[side]["samples"], control={"value": case[side]["control"]}
    ), "")) for side in ("above", "below"))
    value, low, high = case["value"], case["low"], case["high"]
    assert astuple(above.paired(below)) == pytest.approx((value, low, high), rel=1e-9)
    assert astuple(below.paired(above)) == pytest.approx((1 / value, 1 / high, 1 / low), rel=1e-9)
    assert above.paired(above) == exactly(1)


@pytest.mark.parametrize("count, low", [(6, 1), (9, 2), (12, 3), (20, 6), (40, 14), (100, 40)])
def test_the_interval_has_the_sign_tests_ranks(count, low):
    assert paired_ratio(range(count, 0, -1), [1] * count).ends == (low, count + 1 - low)


def simulated_run(generator, rounds, bias):
    """Each formula's interval for two equal subjects. All noise is on a logarithmic scale."""
    def worker():
        own = generator.gauss(0, bias)
        return [math.exp(shared + own + generator.gauss(0, 0.05)
                         + (generator.expovariate(1 / 0.3) if generator.random() < 0.05 else 0))
                for shared in drift]

    drift = [generator.gauss(0, 0.2) for _ in range(rounds)]
    subjects = [(worker(), worker()) for _ in range(2)]
    samples = [[math.sqrt(a * b) for a, b in zip(*workers)] for workers in subjects]
    controls = [paired_ratio(*workers).value for workers in subjects]
    plain = paired_ratio(*samples)
    spans = [plain, *(paired_ratio(*pair) for pair in zip(*subjects))]
    added = math.exp(sum(abs(math.log(control)) for control in controls) / 2)
    return {
        "Chosen": paired_ratio(*samples, *controls),
        "Rounds alone": plain,
        "Controls added": Interval(plain.value, plain.low / added, plain.high * added),
        "Span of workers": Interval(plain.value, min(one.low for one in spans),
                                    max(one.high for one in spans)),
    }


def simulate(rounds, bias, count):
    generator = random.Random(1)
    runs = [simulated_run(generator, rounds, bias) for _ in range(count)]
    return {name: [run[name] for run in runs] for name in runs[0]}


def coverage(intervals):
    return statistics.fmean(one.holds(1) for one in intervals)


@pytest.mark.parametrize("rounds", ROUNDS)
@pytest.mark.parametrize("bias", [0, 0.04, 0.08])
def test_the_coverage_holds_and_needs_the_controls(rounds, bias):
    found = simulate(rounds, bias, 600)
    # Two standard errors of 600 runs below 95%.
    assert coverage(found["Chosen"]) > 0.93
    assert (coverage(found["Rounds alone"]) < 0.9) == (bias > 0)


if __name__ == "__main__":
    for rounds, bias in ((rounds, bias) for rounds in ROUNDS for bias in BIASES):
        print(f"| {rounds} | {bias:.0%} |", *(
            f"{coverage(same):.1%}, {statistics.fmean(1.1 * one.low > 1.05 for one in same):.0%} |"
            for same in simulate(rounds, bias, 4000).values()))
