"""The committed reference run."""

import re
from pathlib import Path

from locbench_report.__main__ import main
from locbench_targets.reference import MOST_BYTES, report_arguments

REPORTS = Path(__file__).parents[2] / "reports"


def drawn(folder):
    paths = [folder / "report.md", folder / "summary.md", folder / "advice.json",
             *folder.glob("report-*.md"), *folder.glob("charts/*")]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def test_the_committed_report_is_what_the_committed_results_give(tmp_path):
    assert main(report_arguments(REPORTS, tmp_path)) == 0
    fresh, committed = drawn(tmp_path), drawn(REPORTS)
    stale = sorted(name for name in fresh | committed if fresh.get(name) != committed.get(name))
    assert not stale, "run `make reference PARTS=report`"


def test_the_report_is_one_short_page_whose_links_lead_somewhere():
    text = (REPORTS / "report.md").read_text(encoding="utf-8")
    links = re.findall(r"\]\((.*?)\)", text)
    assert len(text.splitlines()) <= 400 and "report-spans.md" in links
    assert [link for link in links if not (REPORTS / link).is_file()] == []


def test_the_readme_quotes_what_the_committed_results_give(tmp_path):
    def summary(*arguments):
        assert main([*map(str, arguments), "-o", str(tmp_path)]) == 0
        return " ".join((tmp_path / "summary.md").read_text(encoding="utf-8").split())

    native = summary(REPORTS / "results.json", "--corpus", "rxjs",
                     "--compiler", REPORTS.parent / "docs/examples/compiler.json")
    heap = summary(REPORTS / "snapshot.json", REPORTS / "probes.json")
    readme = (REPORTS.parent / "README.md").read_text(encoding="utf-8")
    quotes = re.findall(r"(?:^>.*\n)+", readme, re.MULTILINE)
    assert len(quotes) == 2
    for quote, answer in zip(quotes, (native, heap)):
        parts = re.split(r"…|^> - ", quote, flags=re.MULTILINE)
        for part in parts:
            assert " ".join(word for word in part.split() if word != ">") in answer


def test_it_is_small_enough():
    assert sum(path.stat().st_size for path in REPORTS.rglob("*") if path.is_file()) < MOST_BYTES
