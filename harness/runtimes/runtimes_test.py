"""The models, held to what the real runtimes measure."""

import json
import os
from pathlib import Path

import pytest
from locbench_probes.runtimes import rbs_record

PROGRAMS = {
    "v8": "node",
    "v8-compressed": "chromium",
    "cruby": "ruby",
    "jvm": "javac",
    "jvm-uncompressed": "javac",
}


def probe(locbench, runtime, *arguments, **options):
    done = locbench(
        "probe", runtime, "--items", 100000, "--rounds", 6, "-o", "probe.json", *arguments,
        **options
    )
    assert done.returncode == 0, done.stderr
    return json.loads((locbench.folder / "probe.json").read_text())["measurements"]


@pytest.mark.parametrize("runtime", PROGRAMS)
def test_model_and_probe_agree_on_every_shape(locbench, needs, runtime):
    needs(PROGRAMS[runtime])
    rows = [row for row in probe(locbench, runtime, "--meters", "heap") if "value" in row]
    assert len({row["shape"] for row in rows}) > 10
    for row in rows:
        # The children of rbs 2.1: a slot, the record and a link for each.
        children = row["variant"].get("children")
        expected = row["model"] if children is None else 40 + 56 + 48 * int(children)
        assert row["value"] == pytest.approx(expected, rel=0.01), row
    traps = {row["variant"].get("trap") for row in rows}
    assert traps == ({None, "late-fields", "boxed-number"} if "v8" in runtime else {None})
    run = locbench.run(
        "a.js",
        "--meters",
        "heap",
        "--studies",
        "spans,children",
        "--runtimes",
        runtime,
        "--layouts",
        "closure-getter,succinct,children-list",
        "--probes",
        "probe.json",
    )
    assert {row["confirmed"] for row in run.rows(runtime=runtime)} == {True}


@pytest.mark.parametrize("runtime, earlier, sizes", [
    ("cruby-3.2", "cruby", [160, 80, 0]), ("jvm-compact", "jvm", [64, 16, 8])])
def test_model_and_probe_agree_on_current_runtimes(locbench, needs, runtime, earlier, sizes):
    programs = Path(os.environ["LOCBENCH"]).with_name("runtimes") / "bin"
    needs(programs / PROGRAMS[earlier], PROGRAMS[earlier])
    env = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}",
                        "JAVA_TOOL_OPTIONS": "-XX:+UseCompactObjectHeaders"}
    rows = [row for row in probe(locbench, runtime, "--meters", "heap", env=env) if "model" in row]
    assert len({row["shape"] for row in rows}) > 10
    assert [row for row in rows if row["value"] != pytest.approx(row["model"], abs=0.2)] == []
    models = {row["subject"]: row["model"] for row in rows}
    assert [models[name] for name in ("object-tree", "four-ints", "pos-end-source")] == sizes
    # A probe is of its own model, whatever program and options it finds.
    one = ("--meters", "heap", "--layouts", "object-tree")
    assert [row.get("value") for row in probe(locbench, earlier, *one, env=env)][-1] == (
        pytest.approx(104, abs=0.2) if earlier == "jvm" else None)
    assert {row["status"] for row in probe(locbench, runtime, *one)} == {"unsupported"}


def write_probe(folder, **row):
    (folder / "probe.json").write_text(json.dumps({"schema": 1, "measurements": [
        {"study": "spans", "corpus": "probe", "subject": "mine", "metric": "bytes_per_item",
         "unit": "B", "origin": "measured", "status": "ok", **row}]}))


def test_a_probe_confirms_only_the_model_of_its_version(locbench, folder):
    for version, confirmed in ("Ruby 3.0.4, rbs 1.4", True), ("Ruby 3.10.1, rbs 4.0", False):
        write_probe(folder, runtime="cruby", shape="p1w4", value=40, probe=version)
        run = locbench.run("a.js", "--meters", "heap", "--layouts", "four-ints", "--runtimes",
                           "cruby", "--probes", "probe.json")
        row = run.row("four-ints", "bytes_per_item", runtime="cruby")
        assert (row["probe"] == version) == confirmed


def test_each_version_of_rbs_has_its_record():
    records = {"children-list": ["2.1.0", "3.4.4"], "children-array": ["3.5.3"],
               "children-compact": ["3.9.0", "3.10.2"], "": ["3.6.0", "3.7", "3.8.1", "4.0", "4.1"]}
    for record, versions in records.items():
        assert {rbs_record(version) for version in versions} == {record}


@pytest.mark.parametrize("runtime", ["v8", "v8-compressed", "jvm"])
def test_a_probe_times_collections_and_on_v8_conversions(locbench, needs, runtime):
    needs(PROGRAMS[runtime])
    rows = probe(locbench, runtime, "--layouts", "four-ints,pos-end-source", "--corpus", "a.js")
    times = [row for row in rows if row["unit"] == "ns"]
    assert all(0 < row["low"] <= row["value"] <= row["high"] for row in times)
    conversions = {"convert_ordered_ns", "convert_random_ns", "contains_ns"}
    assert {row["metric"] for row in times} == {"gc_ns"} | (
        conversions if "v8" in runtime else set()
    )
    assert locbench("report", "probe.json", "-o", "out").returncode == 0
    assert locbench("csv", "probe.json").returncode == 0


def test_a_model_adds_the_measured_side_tables_and_is_labelled(locbench):
    run = locbench.run("a.js", "--meters", "heap", "--runtimes", "v8-compressed,jvm")
    items = sum(run.results["corpora"][0][kind] for kind in ("tokens", "nodes"))
    tables = run.value("pos-end-source", "side_table_bytes")
    row = run.row("pos-end-source", "retained_bytes", runtime="v8-compressed")
    assert (row["value"], row["origin"]) == (12 * items + tables, "modelled") and tables > 0
    assert run.value("object-tree", "retained_blocks", runtime="jvm") == 4 * items
    assert "modelled" in run.table
    assert locbench("report", "results.json", "-o", "out").returncode == 0


@pytest.mark.parametrize("found, confirmed", [(84.5, True), (85, False)])
def test_a_probe_confirms_a_model_only_within_one_percent(locbench, folder, found, confirmed):
    write_probe(folder, runtime="v8-compressed", shape="p1>p2>p2>w2>w2", value=found, probe="mine")
    run = locbench.run(
        "a.js", "--meters", "heap", "--runtimes", "v8-compressed", "--probes", "probe.json"
    )
    assert (
        run.row("object-tree", "bytes_per_item", runtime="v8-compressed")["confirmed"] == confirmed
    )
    assert f"{'confirmed' if confirmed else 'differs'} on mine" in run.table


def test_bad_usage_names_the_remedy(locbench):
    for arguments, words in (
        (["probe", "jvm"], "default-jdk-headless"),
        (["probe", "clr"], "unknown runtime"),
        (["run", "a.js", "--runtimes", "v8", "--meters", "time"], "heap"),
        (["run", "a.js", "--runtimes", "v8", "--probes", "a.js"], "not valid JSON"),
    ):
        done = locbench(*arguments, env={"PATH": ""})
        assert done.returncode == 2 and words in done.stderr
