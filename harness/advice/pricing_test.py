"""The report's price of a tree, against real trees under the heap meter."""

import json
import os
import subprocess

import pytest

LAYOUTS = ("object-tree,four-ints,pos-end-source,file-start-end,offset-pair,succinct,source-map,"
           "span-table")


def advice_for(locbench, description):
    """By the layout's name, from the last run's results."""
    text = json.dumps({"compiler": 1, "token": None} | description)
    (locbench.folder / "c.json").write_text(text)
    done = locbench("report", "results.json", "-o", "-", "--compiler", "c.json", "--data")
    assert done.returncode == 0, done.stderr
    return {one["name"]: one for one in json.loads(done.stdout)["advice"]["choices"][0]["layouts"]}


@pytest.mark.parametrize("host", [(), ("--keep", "nodes", "--host", "objects")])
def test_real_arena_and_malloc_trees_agree_within_one_percent(locbench, folder, host):
    text = (folder / "a.js").read_text().replace("é", "e").replace("😀", "")
    (folder / "src").mkdir()
    for number in range(1, 21):
        (folder / f"src/{number}.js").write_text(text * 10 * number)
    locbench.run("src", "--meters", "heap", "--layouts", LAYOUTS, *host)
    trees = subprocess.run([os.environ["LOCBENCH_REAL_TREES"], folder / "src"], check=True,
                           capture_output=True, text=True).stdout.splitlines()
    assert len(trees) == 8 * 3 * 2 * 2
    priced = {}
    for name, size, align, storage, tokens, heap in map(str.split, trees):
        item = {"bytes": int(size), "align": int(align)}
        if (key := (size, storage, tokens)) not in priced:
            priced[key] = advice_for(locbench, {
                "present": "four-ints", "node": item, "storage": storage,
                "token": item if tokens == "true" else None})
        assert priced[key][name]["tree_bytes"] == pytest.approx(int(heap), rel=0.01), (name, key)


def test_cmark_loses_what_its_line_table_takes(locbench, folder):
    """Patched to two offsets, its nodes kept their blocks of 112 bytes, and it grew by 0.46 MB."""
    (folder / "b.js").write_text("a\n" * 115_000)
    locbench.run("b.js", "--meters", "heap", "--layouts", "four-ints,offset-pair")
    layouts = advice_for(locbench, {"present": "four-ints", "storage": "objects",
                                    "node": {"bytes": 88, "count": 170_000},
                                    "location": {"bytes": 16, "align": 4}})
    assert layouts["four-ints"]["tree_bytes"] == 112 * 170_000
    assert layouts["offset-pair"]["saved_bytes"] == pytest.approx(-460_000, rel=0.01)


def test_every_built_in_layout_says_what_the_advice_needs(locbench):
    run = locbench.run("a.js", "--meters", "heap", "--layouts", "all")
    layouts = advice_for(locbench, {"present": "four-ints", "node": {"bytes": 8}})
    data = json.loads(locbench("report", "results.json", "-o", "-", "--data").stdout)["advice"]
    for one in run.results["subjects"][1:]:
        structure = data["structures"][one["name"]]
        assert os.path.isfile(layouts[one["name"]]["header"])
        assert structure["idea"] != one["summary"]
        for item in "token", "node":
            assert sum(size for _, size in structure[item]) == one["embedded"][item]["bytes"], one
            assert not {"pointer", "number"} & {name for name, _ in structure[item]}, one


def test_only_a_change_that_loses_offsets_pays_for_a_line_index_and_the_text(locbench, folder):
    (folder / "b.js").write_text("a\n" * 1000)
    run = locbench.run(".", "--meters", "heap")
    wide, everything = (folder / "a.js").stat().st_size, run.results["corpora"][0]["bytes"]
    names = ("offset-pair", "pos-end-source", "succinct")
    assert [run.value(name, "recovery_text_bytes") for name in names] == [0, wide, everything]
    none, one_file, both = (run.value(name, "recovery_bytes") for name in names)
    assert 0 == none < one_file < 4000 < both

    for present, charged in ("offset-pair", True), ("four-ints", False), ("succinct", False):
        parts = advice_for(locbench, {"present": present, "text": "dropped",
                                      "node": {"bytes": 8}})["succinct"]["parts"]
        assert (parts["recovery"], parts["text"]) == (both * charged, everything * charged)
