"""The JavaScript layouts on a real V8, and a user's own beside them."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "docs/examples/start_length.mjs").read_text()
MODULE = {"implementation": "javascript"}
# In slots, without side tables.
SLOTS = {"object-tree": 21, "estree-loc": 18, "location-object": 10, "four-ints": 5,
         "pos-end-source": 3, "file-start-end": 3, "offset-pair": 2, "span-arrays": 1,
         "start-length": 3}


@pytest.fixture
def mine(folder, needs):
    def write(*change):
        needs("node")
        assert not change or change[0] in EXAMPLE
        (folder / "mine.mjs").write_text(EXAMPLE.replace(*change) if change else EXAMPLE)
        return "./mine.mjs"

    return write


@pytest.mark.parametrize("runtime, program, slot", [("v8", "node", 8),
                                                    ("v8-compressed", "chromium", 4)])
def test_every_module_is_right_and_takes_its_slots(locbench, needs, mine, folder, runtime, program,
                                                   slot):
    needs(program)
    (folder / "a.js").write_text("\ufeff" + (folder / "a.js").read_text() * 50, newline="\r\n")
    # Chromium takes seconds to start each worker.
    names = list(SLOTS) if program == "node" else ["object-tree", "span-arrays", "start-length"]
    run = locbench.run("a.js", "--meters", "heap", "--runtimes", runtime, "--layouts",
                       ",".join([*names[:-1], mine()]))
    assert run.status == 0, run.errors
    items = sum(run.results["corpora"][0][kind] for kind in ("tokens", "nodes"))
    for name in names:
        total, tables = (run.value(name, metric, runtime=runtime, variant=MODULE) / items
                         for metric in ("retained_bytes", "side_table_bytes"))
        assert total - tables == pytest.approx(SLOTS[name] * slot, abs=0.6), name
        assert (tables > 8) == (name == "span-arrays"), name


@pytest.mark.parametrize("change, status, words", [
    (("out.endLine = lineOf(file.lineStarts, start + length)", "out.endLine = out.line"), "wrong",
     "`locate` gave"),
    (("span.end - span.start", "(span.end - span.start) & 0x7fff"), "wrong", "over 32,000 bytes"),
    (("out.end = start + length", "out.end = length"), "wrong", "`offsets` gave"),
    (("span ? file : undefined", "file"), "wrong", "it has no location"),
    (("locate({ start, length, file }, out) {\n    if (!file)",
      "locate({ start, length, file: has }, out, file) {\n    if (!has)"), "wrong", 'add "file"'),
    (("lineStarts.slice()", "lineStarts.sliced()"), "crashed", "sliced is not a function"),
    (("lineStarts.slice();", "lineStarts; for (;;);"), "crashed", "no answer in 5 s"),
])
def test_a_planted_fault_fails_only_its_module(locbench, mine, change, status, words):
    run = locbench.run("a.js", "--meters", "heap", "--layouts", f"four-ints,{mine(*change)}",
                       "--time-limit", 5)
    rows = run.rows(runtime="v8", variant=MODULE, metric="bytes_per_item")
    assert [row["status"] for row in rows] == ["ok", "ok", status] and run.status == 1
    assert words in rows[2]["reason"] and words in run.errors


@pytest.mark.parametrize("change, words", [
    (("export default", "export defaul"), "can't be imported"),
    (("openFile:", "open:"), "no function `openFile`"),
    (('"start-length"', '"succinct"'), "is taken"),
])
def test_a_file_that_is_no_layout_is_refused(locbench, mine, change, words):
    done = locbench("run", "a.js", "--meters", "heap", "--layouts", f"four-ints,{mine(*change)}")
    assert done.returncode == 2 and words in done.stderr and "mine.mjs" in done.stderr


def advice_of(locbench, *options):
    done = locbench("report", "results.json", "-o", "out", "--print", *options)
    assert done.returncode == 0, done.stderr
    advice = json.loads((locbench.folder / "out/advice.json").read_text())
    return advice, {one["name"]: one for one in advice["layouts"]}, " ".join(done.stdout.split())


def test_advice_for_v8_rests_on_its_times_and_may_start_from_a_users_module(locbench, mine, folder):
    (folder / "js.json").write_text(json.dumps({
        "compiler": 1, "runtime": "v8", "workload": "sourcemap", "present": "start-length",
        "node": {"bytes": 48}, "token": None}))
    run = locbench.run("a.js", "--compiler", "js.json", "--scenarios", "editor", "--layouts",
                       f"offset-pair,rustc-span,{mine()}")
    assert run.status == 0, run.errors
    times = run.rows(unit="ns")
    assert {row["runtime"] for row in times} == {"v8"}
    assert {(row["metric"], *row["variant"].values()) for row in times} == {
        ("gc_ns",), ("convert_ordered_ns",), ("convert_random_ns",), ("contains_ns",),
        ("total_ns", "sourcemap"), ("total_ns", "editor")}
    advice, layouts, text = advice_of(locbench, "--slowdown", 1000)
    assert (advice["action"], advice["choice"]) == ("switch", "offset-pair")
    assert layouts["start-length"]["item_bytes"] == {"node": 72} and layouts["offset-pair"]["time"]
    assert not layouts["rustc-span"]["usable"] and layouts["rustc-span"]["time"] is None
    assert (ROOT / layouts["offset-pair"]["header"]).suffix == ".mjs" and "measured in Node" in text


def test_a_run_for_v8_answers_for_v8_and_without_node_says_that_nothing_was_timed(locbench, folder):
    (folder / "bin").mkdir()
    run = locbench.run("a.js", "--runtimes", "v8", "--layouts", "object-tree,pos-end-source",
                       env={"PATH": str(folder / "bin")})
    assert run.status == 0 and "nothing was timed on V8" in run.errors
    advice, layouts, text = advice_of(locbench)
    assert (advice["runtime"], advice["action"]) == ("v8", "switch")
    assert layouts["pos-end-source"]["time"] is None and "Nothing was timed on Node.js" in text
