"""What a report says, from the command line to its files."""

import html
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from .samples import Json, full_results, main, results, row

SVG_TEXT = "{http://www.w3.org/2000/svg}text"


def report(folder: Path, content: Json, *options: str) -> dict[str, str]:
    folder.mkdir(exist_ok=True)
    (folder / "results.json").write_text(json.dumps(content))
    assert main([str(folder / "results.json"), "-o", str(folder / "out"), *options]) == 0
    paths = (path for path in (folder / "out").rglob("*") if path.is_file())
    return {path.relative_to(folder / "out").as_posix(): path.read_text("utf-8") for path in paths}


def pages(files: dict[str, str]) -> str:
    """report.md, and then the pages that it links to."""
    linked = re.findall(r"\]\((report-.*?)\)", files["report.md"])
    return "".join(files[name] for name in ("report.md", *linked))


def labels(svg: str) -> list[str]:
    return [node.text or "" for node in ElementTree.fromstring(svg).iter(SVG_TEXT)]


def test_every_question_gets_a_chart_and_the_bytes_repeat(tmp_path: Path) -> None:
    content = full_results(["c"], dict.fromkeys(("spans", "children", "indexes"), ["a", "b"]))
    files = report(tmp_path / "one", content)
    assert files == report(tmp_path / "two", content)
    expected = {
        "spans": "bytes allocations build convert hover scenario-time scenario-peak",
        "children": "bytes bytes-by-children allocations build lookup",
        "indexes": "bytes build convert resolve convert-by-encoding convert-by-size "
                   "resolve-by-encoding resolve-by-size",
    }
    charts = {f"charts/{study}-c-{slug}.svg" for study in expected
              for slug in expected[study].split()}
    charts.add("charts/frontier-c.svg")
    linked = {f"report-{name}.md" for name in (*expected, "corpora", "subjects", "figures")}
    assert set(files) == charts | linked | {"report.md", "summary.md", "index.html", "advice.json"}
    assert set(re.findall(r"\]\((.*?)\)", pages(files))) == charts | linked | {"report.md"}
    page = files["index.html"]
    assert page.count("<svg xmlns") == len(charts)
    assert not re.search(r'src=|href="(?!#)|url\((?!#)', page)
    ids = re.findall(r' id="(.*?)"', page)
    assert len(ids) == len(set(ids))
    assert {"utf-8", "utf-16", "utf-32"} <= set(
        labels(files["charts/indexes-c-convert-by-encoding.svg"]))


def test_figures_stand_under_their_own_headings(tmp_path: Path) -> None:
    text = pages(report(tmp_path, results(
        row("b", "footprint_bytes", 4096, runtime="jemalloc", origin="modelled"),
        row("a", "footprint_bytes", 1234567),
        row("a", "lex_ns", 61.234, low=60.06, high=162.9),
        row("a", "wrong_share", 0.00125, unit="share"),
        row("a", "checked_share", 0.99999, unit="share"),
        row("c", "parse_ns", 9.0, ratio={"to": "a", "value": 1.004, "low": 1.001, "high": 1.02}),
    )))
    assert "| Footprint on jemalloc<br><sub>B</sub> | Footprint on glibc<br><sub>B</sub> |" in text
    assert "| b | 4,096<br><sub>modelled, unconfirmed</sub> |  |\n| a |  | 1,234,567 |" in text
    assert "| Lex<br><sub>ns per token</sub> | Parse<br><sub>ns per node</sub> |" in text
    assert "| a | 61.2<br><sub>60.1–163</sub> |  |\n| c |  | 9.00 |" in text
    assert "| a | 0.125% | over 99.9% |" in text
    assert "over a</sub> |\n|---|--:|\n| c | 1.004×<br><sub>1.001–1.020</sub> |" in text
    assert "footprint (measured and modelled in C++)**" in text


def test_what_is_not_ok_has_its_reason_and_is_not_drawn(tmp_path: Path) -> None:
    files = report(tmp_path, results(
        row("good", "hover_ns", 5.0),
        row("slow", "hover_ns", 9.0, status="sampled", reason="one query in ten"),
        row("full", "hover_ns", None, status="limit", reason="line 70000 is too far"),
        row("liar", "hover_ns", 1.0, status="wrong", reason="off by one"),
    ))
    for text in (pages(files), files["index.html"]):
        assert "“full”, limit (Hover): line 70000 is too far" in text
        assert "“slow”, sampled (Hover): one query in ten" in text
        assert text.index("off by one") < text.index("How long")
    drawn = set(labels(files["charts/spans-demo-hover.svg"]))
    assert drawn & {"good", "slow", "full", "liar"} == {"good", "slow"}


def test_ties_are_not_chained(tmp_path: Path) -> None:
    files = report(tmp_path, results(
        row("c", "lex_ns", 3.0, tied_with=["b"]),
        row("a", "lex_ns", 1.0, tied_with=["b"]),
        row("b", "lex_ns", 2.0, tied_with=["a", "c"]),
        row("d", "lex_ns", 4.0, low=3.9, high=4.1),
    ))
    assert "is indistinguishable from" in pages(files)
    assert "| c | 2–3 |\n| a | 1–2 |\n| b | 1–3 |\n| d | 4 |" in pages(files)
    assert {"1.00", "≈2.00", "≈3.00", "4.00"} <= set(labels(files["charts/spans-demo-build.svg"]))


def test_ratios_and_ties_come_from_the_samples_where_there_are_any(tmp_path: Path) -> None:
    stored = {"to": "a", "value": 7, "low": 0.5, "high": 9}
    text = pages(report(tmp_path, results(
        row("a", "lex_ns", 1.0, samples=[1] * 6, tied_with=["b"]),
        row("b", "lex_ns", 1.5, samples=[1.5] * 6, ratio=stored, tied_with=["a"]),
        row("c", "lex_ns", 1.6, samples=[1.6] * 6, ratio=stored, control={"value": 1.1}),
    )))
    assert "| b | 1.500× |\n| c | 1.600×<br><sub>1.322–1.936</sub> |" in text
    assert "| a | 1 |\n| b | 2–3 |\n| c | 2–3 |" in text


def test_charts_say_what_a_small_figure_hides(tmp_path: Path) -> None:
    drawn = labels(report(tmp_path, results(
        row("relex", "bytes_per_item", 4.5), row("packed", "bytes_per_item", 8.0),
        corpora=[{"name": "demo", "generated": True}],
        subjects=[{"study": "spans", "name": "packed", "lossy": True},
                  {"study": "spans", "name": "relex", "needs": ["text", "lexer", "file"]}],
    ))["charts/spans-demo-bytes.svg"])
    assert {"relex + text + file", "packed (lossy)", "demo (generated), in C++ with glibc",
            "B per item"} <= set(drawn)


def test_a_mean_over_few_nodes_is_pointed_out(tmp_path: Path) -> None:
    rows = [row("a", metric, value, study="children", variant={"children": children})
            for children, nodes in (("1", 5000), ("5", 2))
            for metric, value in (("nodes", nodes), ("record_bytes", 0.1))]
    files = report(tmp_path, results(*rows))
    assert "nodes are few: 2 with 5 children." in pages(files)
    assert {"0", "0.02", "0.1"} <= set(labels(files["charts/children-demo-bytes-by-children.svg"]))


def test_unknown_studies_metrics_and_variants_get_tables(tmp_path: Path) -> None:
    text = pages(report(tmp_path, results(
        row("a", "joules", 771, study="energy", unit="J"),
        row("a", "lex_cycles", 772),
        row("a", "lex_ns", 773, variant={"policy": "lru", "keep": "nodes"}),
        context={"weather": {"sky": "grey"}},
    )))
    for expected in ("# energy", "joules<br><sub>J", "771", "lex_cycles", "772",
                     "By keep and policy", "nodes, lru", "773", "weather", "grey"):
        assert expected in text


def test_more_scenarios_than_fit_go_on_in_another_chart(tmp_path: Path) -> None:
    rows = [row("a", "total_ns", 1.0, variant={"scenario": name}) for name in "vwxyz"]
    files = report(tmp_path, results(*rows))
    assert {"y", "z"} <= set(labels(files["charts/spans-demo-scenario-time-2.svg"]))


def test_no_measurements_still_make_a_report(tmp_path: Path) -> None:
    assert "no measurements" in report(tmp_path, results())["index.html"]


@pytest.mark.parametrize("values", [[0, 0], [-5, 3], [-5, 1, 1e6], [1e-320, 1], [1e-9, 1e30]])
def test_any_figures_can_be_drawn(tmp_path: Path, values: list[float]) -> None:
    rows = [row(f"layout {at}", "lex_ns", value, low=min(0, value), high=abs(value))
            for at, value in enumerate(values)]
    drawn = labels(report(tmp_path, results(*rows))["charts/spans-demo-build.svg"])
    assert {each["subject"] for each in rows} <= set(drawn)


@pytest.mark.parametrize("name, shown", [
    ("<b>|$x^$\"'&", "<b>|$x^$\"'&"),
    ("../*a*\r\n[b](c)", "../*a*\\r\\n[b](c)"),
    ("_名\0\u202e{{", "_名\\x00\\u202e{{"),
])
def test_names_stay_text(tmp_path: Path, name: str, shown: str) -> None:
    files = report(tmp_path, results(
        row(name, "lex_ns", 1.0, corpus=name, unit=name, reason=name, origin=name),
        row(name, "record_bytes", 1, study="children", variant={"children": name}),
        row("a", name, 1.0, study=name, runtime=name, variant={name: name}),
        context={name: name},
    ))
    page, text = files["index.html"], pages(files)
    assert "<b>|" not in page
    assert shown in [html.unescape(th) for th in re.findall('<th scope="row">(.*?)</th>', page)]
    first_cells = re.findall(r"^\| (.*?) \|", text, re.MULTILINE)
    assert shown in (html.unescape(re.sub(r"\\(.)", r"\1", cell)) for cell in first_cells)
    assert "<b>" not in text
    # A summary's line is HTML, in which Markdown means nothing.
    assert not re.search(r"\$|\*a\*|\[b\]", re.sub("<details>.*", "", text))
    charts = {path: svg for path, svg in files.items() if path.endswith(".svg")}
    assert "<b>" not in files["summary.md"] and len(charts) == 2
    for path, svg in charts.items():
        assert re.fullmatch(r"charts/[a-z0-9-]+\.svg", path)
        assert shown in labels(svg)


def test_names_that_differ_only_in_punctuation_get_their_own_files(tmp_path: Path) -> None:
    rows = [row("a", "lex_ns", 1.0, corpus=name) for name in ("c++", "C#", "c" * 300, "c" * 301)]
    assert len(report(tmp_path, results(*rows))) == 5 + 4
