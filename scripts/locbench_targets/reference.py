"""Draws the whole reference page from the committed results.

python3 -m locbench_targets.reference BUILD REPORTS
"""

import re
import shutil
import sys
from pathlib import Path

from .costs import cost_of

RESULTS = ("results", "retention", "types", "probes", "peers", "lexers", "vox", "rbs", "snapshot")
HEADLINE_CHARTS = {
    "Layouts in C++, on rxjs": ("spans-rxjs-bytes", "spans-rxjs-build", "spans-rxjs-convert",
                                "spans-rxjs-scenario-time"),
    "Layouts on Node: bytes of generated items, and times on roku": (
        "spans-shapes-bytes-v8", "spans-roku-scenario-time-v8"),
    "Line indexes, on rxjs": ("indexes-rxjs-bytes", "indexes-rxjs-convert"),
}


def report_arguments(results: Path, output: Path) -> list[str]:
    return [*(str(results / f"{name}.json") for name in RESULTS), "--corpus", "rxjs",
            "-o", str(output)]


def draw(build: Path, results: Path) -> Path:
    page = build / "reference-page"
    shutil.rmtree(page, ignore_errors=True)
    cost_of(build / "locbench", "report", *report_arguments(results, page))
    return page


def short_report(page: Path) -> str:
    """report.md, with the headline charts in place of its links to the pages of details."""
    details = "".join(path.read_text("utf-8") for path in sorted(page.glob("report-*.md")))
    shown = {slug: text for text, slug
             in re.findall(r"^(!\[.*\]\(charts/(.*)\.svg\)\n\n<sub>.*\n)", details, re.MULTILINE)}
    charts = "".join(f"\n### {title}\n\n" + "\n".join(shown[slug] for slug in slugs)
                     for title, slugs in HEADLINE_CHARTS.items())
    before, after = re.split(r"## .*\n\n(?:- \[.*\]\(report-.*\.md\)\n)+",
                             (page / "report.md").read_text("utf-8"))
    return f"""{before}## Headline charts

`make reference-page` draws every chart and table from the results in this folder, without
measuring. Open `build/reference-page/index.html`.
{charts}{after}"""


def keep(page: Path, reports: Path) -> None:
    """Copies the part of a drawn page that is committed."""
    text = short_report(page)
    shutil.rmtree(reports / "charts", ignore_errors=True)
    (reports / "charts").mkdir()
    for name in "summary.md", "advice.json", *re.findall(r"\]\((charts/.*)\)", text):
        shutil.copy(page / name, reports / name)
    (reports / "report.md").write_text(text, "utf-8")


if __name__ == "__main__":
    print(f"The reference page: {draw(Path(sys.argv[1]), Path(sys.argv[2])) / 'index.html'}")
