"""Figures and ratios from one results file."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from locbench_report.intervals import Interval
from locbench_report.results import Row, runs_in

Values = dict[tuple[str, ...], int]


def values_of(*command: str | Path) -> Values:
    """Of the results that it prints, by subject, metric and variant."""
    done = subprocess.run(command, check=True, capture_output=True)
    return {(row["subject"], row["metric"], *row["variant"].values()): row["value"]
            for row in json.loads(done.stdout)["measurements"]
            if "value" in row and row["runtime"] != "jemalloc"}


def rows_in(path: Path | str, text: str = "") -> list[Row]:
    """As the program that LOCBENCH names reads them, with their times paired."""
    command = [os.environ["LOCBENCH"], "report", str(path), "-o", "-", "--data"]
    return runs_in(json.loads(subprocess.check_output(command, input=text.encode())))[0].rows


def paired_ratio(above: Sequence[float], below: Sequence[float]) -> Interval:
    """Of times that no results file holds."""
    key = dict.fromkeys(("study", "corpus", "runtime", "metric", "unit"), "")
    rows = [key | {"subject": str(side), "status": "ok", "samples": samples}
            for side, samples in enumerate((above, below))]
    first = rows_in("/dev/stdin", json.dumps({"schema": 1, "measurements": rows}))[0]
    return Interval(**first.ratios["1"])


class Figures:
    """The rows of one study, corpus, runtime and variant, by subject and metric."""

    def __init__(self, path: Path, study: str, corpus: str, runtime: str = "glibc",
                 **variant: str) -> None:
        self.rows = {(row.subject, row.metric): row for row in rows_in(path)
                     if (row.study, row.corpus, row.runtime, dict(row.variant))
                     == (study, corpus, runtime, variant)}

    def value(self, subject: str, metric: str) -> float:
        figure = self.rows[subject, metric].estimate
        assert figure, f"{subject} has no {metric}"
        return figure.value

    def ratio(self, above: str, below: str, metric: str) -> Interval:
        ratio = self.rows[above, metric].paired(self.rows[below, metric])
        assert ratio, f"{above} and {below} have no rounds of {metric} to pair"
        return ratio

    def ratio_across(self, other: "Figures", subject: str, metric: str) -> Interval:
        """To another corpus, whose rounds are not paired with these: the widest that both allow."""
        above, below = (figures.rows[subject, metric].estimate for figures in (self, other))
        assert above and below, f"{subject} has no {metric}"
        return above.over(below)
