"""From a run to everything that is written of it."""

import csv
import html
import json
import re
from xml.etree import ElementTree

NAME = "=1+<b>|$x$\"'\n`a`"
SHOWN = NAME.replace("\n", "\\n")


def test_the_profile_counts_what_is_there(locbench, folder):
    (folder / "p.js").write_bytes("\ufefff(a, 'é');\r\n\r\n// none\rx".encode())
    run = locbench.run("p.js", "--meters", "heap", "--layouts", "four-ints")
    (corpus,) = run.results["corpora"]
    profile = corpus["profile"]
    assert profile["tokens_per_line"] == [2, 1, 0, 0, 0, 0, 0, 1] + [0] * 56
    assert profile["token_widths"][:4] == [0, 7, 0, 1]
    assert (profile["longest_line"], profile["non_ascii_bytes"]) == (11, 5)
    assert sum(profile["depths"]) == sum(profile["children"]) == corpus["nodes"]
    assert sum(at * count for at, count in enumerate(profile["children"])) == corpus["nodes"] - 1
    assert profile["depths"][0] == 1 and profile["depths"][profile["deepest"]] > 0
    assert locbench("report", "results.json", "-o", "out").returncode == 0
    per_line = (8 + corpus["nodes"]) / 4
    text = (folder / "out/report-corpora.md").read_text()
    assert f"There are {per_line:.2f} items to a line" in text


def test_a_name_stays_text_in_every_file(locbench, folder):
    (folder / NAME).mkdir()
    (folder / NAME / f"{NAME}.ts").write_text("let a: B<C> = f(a);\n")
    run = locbench.run(f"./{NAME}", "--studies", "all", "--one-encoding", "--policies", "lean",
                       "--layouts", "object-tree,four-ints,type-tree", "--indexes", "rank")
    assert run.status == 0 and run.results["corpora"][0]["name"] == NAME
    rule = {"name": NAME, "subject": "four-ints", "metric": "bytes_per_item", "max": 1}
    (folder / "rules.json").write_text(json.dumps({"schema": 1, "rules": [rule]}))
    assert locbench("check", "rules.json", "results.json", "--junit", "j.xml",
                    "--markdown", "j.md").returncode == 3
    assert locbench("csv", "results.json", "-o", "r.csv").returncode == 0
    assert locbench("report", "results.json", "-o", "out", "--corpus", NAME).returncode == 0

    with (folder / "r.csv").open(newline="") as stream:
        assert {line["corpus"] for line in csv.DictReader(stream)} == {"'" + NAME}
    assert ElementTree.parse(folder / "j.xml").find(".//testcase").get("name").startswith("=1+<b>|")
    for name in ("j.md", "out/report.md", "out/summary.md", "out/report-spans.md"):
        text = (folder / name).read_text()
        assert "=1+" in text and not re.search(r"<b>|(?<!\\)\$|`a`|b&gt;\|", text)
    page = (folder / "out/index.html").read_text()
    assert "+<b>" not in page and f"The corpus is {SHOWN}:" in html.unescape(page)
    charts = list((folder / "out/charts").iterdir())
    assert {path.name.split("-")[0] for path in charts} == {
        "frontier", "profile", "spans", "children", "indexes", "retention", "types"}
    for path in charts:
        assert SHOWN in "".join(ElementTree.parse(path).getroot().itertext())


def test_the_answer_prints_in_any_locale(locbench):
    locbench.run("a.js", "--meters", "heap")
    done = locbench("report", "results.json", "-o", "-", env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and "−" in done.stdout
