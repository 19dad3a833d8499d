"""The report's price of a tree, against real trees under the heap meter."""

import json
import os
import subprocess

import pytest
from locbench_report.cases import priced
from locbench_report.catalogue import CATALOGUE
from locbench_report.compiler import parse_compiler
from locbench_report.costs import views_of
from locbench_report.pricing import allocated
from locbench_report.results import Fields, read_results

LAYOUTS = ("object-tree,four-ints,pos-end-source,file-start-end,offset-pair,succinct,source-map,"
           "span-table")


@pytest.mark.parametrize("host", [(), ("--keep", "nodes", "--host", "objects")])
def test_real_arena_and_malloc_trees_agree_within_one_percent(locbench, folder, host):
    text = (folder / "a.js").read_text().replace("é", "e").replace("😀", "")
    (folder / "src").mkdir()
    for number in range(1, 21):
        (folder / f"src/{number}.js").write_text(text * 10 * number)
    locbench.run("src", "--meters", "heap", "--layouts", LAYOUTS, *host)
    (view,) = views_of([read_results(folder / "results.json")])
    trees = subprocess.run([os.environ["LOCBENCH_REAL_TREES"], folder / "src"], check=True,
                           capture_output=True, text=True).stdout.splitlines()
    assert len(trees) == 8 * 3 * 2 * 2
    for name, size, align, storage, tokens, heap in map(str.split, trees):
        item = {"bytes": int(size), "align": int(align)}
        compiler = parse_compiler(Fields({
            "compiler": 1, "present": name, "node": item, "storage": storage,
            "token": item if tokens == "true" else None}, ""), "")
        assert priced(view, compiler)[name] == pytest.approx(int(heap), rel=0.01), (name, compiler)


def test_rounding_is_that_of_the_real_allocators(locbench):
    raw = subprocess.run([locbench.path, "--print-jemalloc-size-classes"], capture_output=True,
                         env=os.environ | {"LD_PRELOAD": "libjemalloc.so.2"}, check=True).stdout
    classes = [size for size in memoryview(raw).cast("Q") if 0 < size <= 1 << 17]
    assert len(classes) > 40
    for below, size in zip([0, *classes], classes):
        assert allocated(below + 1, "jemalloc") == allocated(size, "jemalloc") == size


def test_the_catalogue_has_every_layout_with_its_real_fields(locbench):
    run = locbench.run("a.js", "--meters", "heap", "--layouts", "all")
    subjects = [one for one in run.results["subjects"][1:] if "own" not in one]
    modules = {line.split()[0] for line in locbench("list", "modules").stdout.splitlines()}
    assert {one["name"] for one in subjects} | modules == set(CATALOGUE)
    for one in subjects:
        entry = CATALOGUE[one["name"]]
        assert os.path.isfile(f"layouts/{entry.header}")
        assert [sum(bits for _, bits in fields) for fields in (entry.token, entry.node)] == [
            8 * one["embedded"][item]["bytes"] for item in ("token", "node")], one
        assert [sum(bits for _, bits in fields) for fields in entry.objects] == [
            64 * pointers + 32 * words for pointers, words, _ in one["slots"]["node"][1:]], one
        assert entry.shared_offsets == ("in all" in one["limits"])


def test_a_layout_without_offsets_pays_for_a_line_index_and_the_text(locbench, folder):
    (folder / "b.js").write_text("a\n" * 1000)
    run = locbench.run(".", "--meters", "heap")
    wide, everything = (folder / "a.js").stat().st_size, run.results["corpora"][0]["bytes"]
    names = ("offset-pair", "pos-end-source", "succinct")
    assert [run.value(name, "recovery_text_bytes") for name in names] == [0, wide, everything]
    none, one_file, both = (run.value(name, "recovery_bytes") for name in names)
    assert 0 == none < one_file < 4000 < both

    def trees(text):
        (folder / "c.json").write_text(json.dumps({
            "compiler": 1, "present": "four-ints", "text": text, "node": {"bytes": 8},
            "token": None}))
        done = locbench("report", "results.json", "-o", "out", "--compiler", "c.json")
        assert done.returncode == 0, done.stderr
        advice = json.loads((folder / "out/advice.json").read_text())
        return {one["name"]: one["tree_bytes"] for one in advice["layouts"]}

    kept, dropped = trees("kept"), trees("dropped")
    assert [dropped[name] - kept[name] for name in ("rustc-span", "succinct", "offset-pair")] == [
        0, everything, everything]
