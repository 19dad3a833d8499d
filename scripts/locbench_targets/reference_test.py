"""The committed reference run."""

import os
import re
import subprocess
from pathlib import Path

from locbench_targets.costs import cost_of
from locbench_targets.reference import keep, report_arguments

REPORTS = Path(__file__).parents[2] / "reports"


def report(*arguments):
    cost_of(os.environ["LOCBENCH"], "report", *arguments)


def drawn(folder):
    paths = [folder / "report.md", folder / "summary.md", folder / "advice.json",
             *folder.glob("report-*.md"), *folder.glob("charts/*")]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def test_the_committed_report_is_what_the_committed_results_give(tmp_path):
    report(*report_arguments(REPORTS, tmp_path / "page"))
    keep(tmp_path / "page", tmp_path)
    fresh, committed = drawn(tmp_path), drawn(REPORTS)
    stale = sorted(name for name in fresh | committed if fresh.get(name) != committed.get(name))
    assert not stale, "run `make reference PARTS=report`"


def test_every_link_leads_somewhere():
    links = {link for page in REPORTS.glob("*.md")
             for link in re.findall(r"\]\(([^:#)]+)[#)]", page.read_text(encoding="utf-8"))}
    assert "charts/spans-rxjs-bytes.svg" in links
    assert [link for link in links if not (REPORTS / link).exists()] == []


def test_the_readme_quotes_the_reference_run_and_its_example_runs(tmp_path):
    readme = (REPORTS.parent / "README.md").read_text(encoding="utf-8")
    quote, example = (re.search(f"```{kind}(.*?)```", readme, re.DOTALL)[1]
                      for kind in ("text", "sh\nmake\n"))
    assert quote in (REPORTS / "native.md").read_text(encoding="utf-8")
    (tmp_path / "locbench").symlink_to(os.environ["LOCBENCH"])
    printed = subprocess.check_output(["sh", "-ec", example.replace("build/", f"{tmp_path}/")],
                                      cwd=REPORTS.parent, text=True)
    assert "Share `Location.file`" in printed and "With `Location=12` you save" in printed


def test_it_is_small_enough():
    sizes = [path.stat().st_size for path in REPORTS.rglob("*") if path.is_file()]
    assert len(sizes) <= 60 and sum(sizes) < 8_000_000
    assert len((REPORTS / "report.md").read_bytes().splitlines()) <= 400
