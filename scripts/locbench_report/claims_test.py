"""A verdict follows from the figures."""

import pytest

from .claims import CLAIMS
from .report_test import report
from .samples import results, row

ROKU = "af7246e9fe232cb7"
TRANSPILING = "| Transpiling with the last-hit cache"


def line_of(text, start):
    (line,) = (line for line in text.splitlines() if line.startswith(start))
    return line


@pytest.mark.parametrize("flat, verdict", [
    (50, "confirmed"), (200, "differs"), (101, "can't tell")])
def test_the_verdict_moves_with_the_time(tmp_path, flat, verdict):
    rows = [row(name, "total_ns", value, low=value - 5, high=value + 5,
                variant={"scenario": "sourcemap"}, corpus="roku")
            for name, value in (("object-tree", 100), ("pos-end-source", flat))]
    files = report(tmp_path, results(*rows, corpora=[{"name": "roku", "digest": ROKU}]))
    assert f"| {verdict}<br>" in line_of(files["report.md"], TRANSPILING)
    assert "Published claims: 1 (" in files["report.md"] and "claim" not in files["summary.md"]


@pytest.mark.parametrize("corpus, digest", [("roku", "another"), ("mine", ROKU)])
def test_a_claim_goes_by_content_and_ours_is_called_ours(tmp_path, corpus, digest):
    rows = [row(name, "convert_ordered_ns", 1, corpus=corpus)
            for name in ("object-tree", "pos-end-source")]
    content = results(*rows, corpora=[{"name": corpus, "digest": digest}])
    text = report(tmp_path, content)["report.md"]
    assert ("| Our own hypothesis: Converting in order" in text) == (digest == ROKU)
    assert "Published claims" not in text and TRANSPILING not in text


def test_a_chunk_has_its_cost_of_relexing_beside_it(tmp_path):
    rows = [row(subject, metric, value, corpus="vox-generated") for subject, metric, value in (
        ("chunk-index", "side_table_bytes", 125), ("chunk-index", "convert_random_ns", 90),
        ("token-table", "convert_random_ns", 30), ("chunk-index-128", "side_table_bytes", 80))]
    content = results(*rows, corpora=[{"name": "vox-generated", "bytes": 1000,
                                       "description": "Generated bindings with the size"}])
    text = report(tmp_path, content)["report.md"]
    line = line_of(text, "| Chunks of 64")
    assert "| confirmed<br>" in line and "12.5%<br><sub>converting at random" in line
    assert "3.00×" in line and "| differs<br>" in line_of(text, "| Chunks of 128")


def test_the_data_has_sources_and_no_verdict():
    for claim in CLAIMS["claims"]:
        assert claim["source"] in CLAIMS["sources"] and claim["needs"]
        assert set(claim) <= {"source", "claim", "method", "published", "unit", "needs", "test",
                              "beside", "analogy", "ours"}
