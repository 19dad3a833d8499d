"""Files that a release wrote or accepted still open, and still mean the same."""

import csv
import hashlib
import io
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest


def succeed(locbench, *arguments):
    done = locbench(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def only(keys, mapping):
    """Leaves out the keys that later versions add."""
    return {key: mapping.get(key) for key in keys}


def test_no_pinned_file_is_edited_added_or_removed(release):
    sums = release / "SHA256SUMS"
    found = {str(path.relative_to(release)): hashlib.sha256(path.read_bytes()).hexdigest()
             for path in release.rglob("*") if path.is_file() and path != sums}
    assert found == {name: digest for digest, name in map(str.split, sums.read_text().splitlines())}


def test_csv_gives_every_stored_row_with_its_value(locbench, folder, recorded):
    names = ["study", "corpus", "subject", "runtime", "metric", "unit", "origin", "status"]
    records = {(*only(names, record).values(), record["variant"]): record
               for record in csv.DictReader(io.StringIO(succeed(locbench, "csv", "results.json")))}
    for row in json.loads((folder / "results.json").read_bytes())["measurements"]:
        variant = ";".join(f"{name}={value}" for name, value in sorted(row["variant"].items()))
        record = records[(*only(names, row).values(), variant)]
        for column, figure in [("value", row), ("ratio", row.get("ratio", {})),
                               ("reference", row.get("reference", {}))]:
            if "value" in figure:
                assert float(record[column]) == pytest.approx(figure["value"], rel=1e-9), row
            if "to" in figure:
                assert record[f"{column}_to"] == figure["to"], row
            if "low" in figure:
                prefix = "" if column == "value" else f"{column}_"
                low, high = (float(record[prefix + end]) for end in ("low", "high"))
                assert low <= figure["value"] <= high, row


def test_check_gives_the_recorded_verdicts(locbench, folder, recorded):
    expected = recorded("samples")["check"]
    done = locbench("check", "rules.json", "results.json", "--junit", "check.xml")
    assert done.returncode == expected["status"], done.stderr
    verdicts = {}
    for case in ElementTree.parse(folder / "check.xml").iter("testcase"):
        tags = {child.tag for child in case}
        verdicts[case.get("name").partition(":")[0]] = (
            "fail" if "failure" in tags else "inconclusive" if "skipped" in tags else "pass")
    assert verdicts == expected["verdicts"]


def test_stored_results_compare_with_a_fresh_run(locbench, folder, recorded):
    layouts = [subject["name"]
               for subject in json.loads((folder / "results.json").read_bytes())["subjects"]]
    succeed(locbench, "run", "source", "--layouts", ",".join(layouts), "--meters", "heap",
            "-o", "fresh.json")
    lines = succeed(locbench, "compare", "results.json", "fresh.json", "--allow-vanished", "--all")
    for layout in layouts:
        assert re.search(rf"^unchanged +{layout} retained_bytes ", lines, re.MULTILINE), lines


def test_stored_times_compare_with_themselves(locbench, recorded):
    lines = succeed(locbench, "compare", "results.json", "results.json", "--all")
    for label, metric in ("indistinguishable", "build_ns"), ("not judged", "convert_random_ns"):
        assert re.search(rf"^{label} +four-ints {metric} ", lines, re.MULTILINE), lines


def test_report_draws_the_stored_results(locbench, folder, recorded):
    expected = recorded("samples")["report"]
    succeed(locbench, "report", "results.json", "-o", "out")
    assert [name for name in expected["files"] if not (folder / "out" / name).is_file()] == []
    report = (folder / "out/report.md").read_text(encoding="utf-8")
    assert [word for word in expected["words"] if word not in report] == []
    assert list((folder / "out").rglob("*.svg"))


def test_inspect_gives_the_recorded_lines(locbench, folder, recorded):
    for name, arguments in recorded("samples")["inspect"].items():
        expected = list(map(json.loads, (folder / "recorded" / name).read_bytes().splitlines()))
        lines = succeed(locbench, "inspect", *arguments.split()).splitlines()
        assert len(lines) == len(expected), arguments
        assert [only(old, json.loads(new)) for old, new in zip(expected, lines)] == expected, name


def test_corpora_keep_their_digests_and_counts(locbench, folder, recorded):
    for command, expected in recorded("samples")["corpora"].items():
        succeed(locbench, *command.split(), "--layouts", "four-ints", "-o", "fresh.json")
        corpora = json.loads((folder / "fresh.json").read_bytes())["corpora"]
        if command.startswith("heap"):  # Its digest was std::hash, which differs between builds.
            del expected["digest"]
        assert expected in [only(expected, corpus) for corpus in corpora], command


def test_generated_corpora_keep_their_digests(locbench, recorded):
    expected = recorded("generated")
    run = locbench.run(*expected, "--layouts", "none", "--meters", "heap")
    assert {corpus["name"]: corpus["digest"] for corpus in run.results["corpora"]} == expected


def test_a_snapshots_stored_results_compare_with_fresh_ones(locbench, recorded):
    succeed(locbench, "heap", "sample.heapsnapshot", "-o", "fresh.json")
    lines = succeed(locbench, "compare", "heap.json", "fresh.json", "--all")
    assert re.search(r"^unchanged +locations retained_bytes ", lines, re.MULTILINE), lines


def test_the_script_replays_as_the_same_session(locbench, recorded):
    expected = recorded("samples")
    run = locbench.run("source", "--script", "script.json", "--meters", "heap",
                       "--layouts", "four-ints")
    assert run.status == 0, run.errors
    assert run.results["context"]["session"] == expected["session"]
    assert {row["value"] for row in run.rows(metric="requests")} == {expected["requests"]}


def test_times_of_an_earlier_method_are_not_comparable(locbench, recorded):
    succeed(locbench, "run", "source", "--layouts", "object-tree,four-ints", "--scenarios",
            "compile", "--rounds", 6, "-o", "fresh.json")
    lines = succeed(locbench, "compare", "results.json", "fresh.json", "--all",
                    "--threshold", "noisy=1e12")
    assert "the method of measurement differs for " in lines
    assert re.search(r"^not comparable +four-ints convert_random_ns ", lines, re.MULTILINE), lines


def test_results_of_method_2_keep_their_prices_and_compare_but_for_footprints(locbench, folder):
    here = Path(__file__).parent
    shutil.copytree(here / "384674e", folder, dirs_exist_ok=True)
    shutil.copytree(here / "6881dcd/source", folder / "source")
    succeed(locbench, "report", "results.json", "-o", ".")
    old, new = ({one["name"]: one["tree_bytes"] for one in json.loads(path.read_bytes())["layouts"]}
                for path in (here / "384674e/advice.json", folder / "advice.json"))
    assert new == old
    succeed(locbench, "run", "source", "--compiler", "compiler.json", "--meters", "heap",
            "--layouts", "four-ints,source-map", "-o", "fresh.json")
    lines = succeed(locbench, "compare", "results.json", "fresh.json", "--all")
    for label, metric in ("unchanged", "retained_bytes"), ("not comparable", "footprint_bytes"):
        assert re.search(rf"^{label} +four-ints {metric} ", lines, re.MULTILINE), lines
