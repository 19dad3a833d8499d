"""`locbench heap`, on snapshots worked out by hand."""

import gzip
import json

import pytest

TYPES = ["synthetic", "object", "string", "number", "native"]
EDGES = ["property", "weak", "hidden", "shortcut", "internal"]


def snapshot(*nodes):
    """A node is its type, name, bytes and edges, and an edge its type, name and target."""
    strings = sorted({node[1] for node in nodes} | {edge[1] for node in nodes for edge in node[3]})
    meta = {
        "node_fields": ["type", "name", "id", "self_size", "edge_count"],
        "node_types": [TYPES, "string"],
        "edge_fields": ["type", "name_or_index", "to_node"],
        "edge_types": [EDGES, "node"],
    }
    return {
        "snapshot": {"meta": meta},
        "strings": strings,
        "nodes": [
            number
            for place, (kind, name, size, edges) in enumerate(nodes)
            for number in (TYPES.index(kind), strings.index(name), place, size, len(edges))
        ],
        "edges": [
            number
            for node in nodes
            for kind, name, target in node[3]
            for number in (EDGES.index(kind), strings.index(name), 5 * target)
        ],
    }


SMALL = snapshot(
    ("synthetic", "", 0, [("property", "file", 1), ("weak", "seen", 3), ("property", "name", 6)]),
    ("object", "Node", 100, [("property", "child", 2), ("property", "text", 6)]),
    ("object", "Node", 100, [("property", "at", 3), ("property", "parent", 1)]),
    ("object", "Object", 20, [("property", "row", 4), ("property", "column", 5)]),
    ("number", "heap number", 12, []),
    ("number", "smi number", 0, []),
    ("string", "half a pair: \ud83d \\ud", 768, []),
)


def scan(locbench, content, *arguments):
    if content:
        (locbench.folder / "a.heapsnapshot").write_text(json.dumps(content))
    done = locbench("heap", "a.heapsnapshot", "--corpus", "a.js", "-o", "heap.json", *arguments)
    assert done.returncode == 0, done.stderr
    rows = json.loads((locbench.folder / "heap.json").read_text())["measurements"]
    return {(row["subject"], row["metric"], *row["variant"].values()): row["value"] for row in rows}


def test_a_small_heap_comes_out_as_by_hand(locbench):
    found = scan(locbench, SMALL, "--shape", "row, column", "--layouts", "four-ints")
    assert found["heap", "retained_bytes"] == 1000
    assert (found["heap", "shallow_bytes", "Node"], found["heap", "retained_bytes", "Node"]) == (
        200,
        232,
    )
    assert found["heap", "retained_bytes", "Node > child: Node > at: {column, row}"] == 32
    assert (found["locations", "heap_share"], found["locations", "holders"]) == (0.032, 1)
    assert found["four-ints", "projected_bytes"] == 1000 - 32 - 4 + 20
    assert locbench("report", "heap.json", "-o", "out").returncode == 0


def test_a_shape_that_nothing_has_is_said(locbench):
    assert scan(locbench, SMALL, "--shape", "line,col")["locations", "retained_bytes"] == 0
    assert "No object has exactly" in locbench("heap", "a.heapsnapshot", "--shape", "a,b").stdout
    done = locbench("report", "heap.json", "-o", "out", "--print")
    assert "No locations were found" in done.stdout


@pytest.mark.parametrize("other_bytes, is_doubted", [(768, False), (10**6, True)])
def test_stray_locations_are_doubted(locbench, other_bytes, is_doubted):
    scan(locbench, snapshot(
        ("synthetic", "", 0, [("property", "at", 1), ("property", "text", 3)]),
        ("object", "Object", 20, [("property", "line", 2), ("property", "column", 2)]),
        ("number", "smi number", 0, []), ("string", "a", other_bytes, [])))
    answer = locbench("heap", "a.heapsnapshot").stdout
    assert "take 20 bytes" in answer and ("with `--shape`" in answer) == is_doubted


def test_line_tables_are_sized_on_a_corpus_in_any_language_and_on_no_other(locbench, folder):
    (folder / "a.heapsnapshot").write_text(json.dumps(SMALL))
    done = locbench("heap", "a.heapsnapshot", "-o", "-", "--layouts", "offset-pair,succinct")
    assert [corpus["name"] for corpus in json.loads(done.stdout)["corpora"]] == ["a.heapsnapshot"]
    assert "Line tables are left out" in " ".join(done.stderr.split())
    assert "succinct is not priced" in done.stderr
    (folder / "site").mkdir()
    for name in ("a.css", "b.yaml", "c.md", "d.php"):
        (folder / "site" / name).write_text("a: it's\n/* `\nb\n")
    for options in ([], ["--language", "javascript"]):
        done = locbench("heap", "a.heapsnapshot", "--corpus", "site", *options)
        assert "tables of 12 lines in 4 files" in " ".join(done.stdout.split()), done.stderr


def test_a_long_warning_is_printed_whole(locbench, folder):
    warning = "Something is amiss. " * 40 + "This is its remedy."
    (folder / "a.heapsnapshot").write_text(json.dumps(SMALL | {"locbench": {"warning": warning}}))
    assert warning in " ".join(locbench("heap", "a.heapsnapshot").stdout.split())


def test_small_integers_are_no_objects(locbench):
    found = scan(locbench, SMALL)
    assert (found["heap", "retained_blocks"], found["locations", "retained_blocks"]) == (6, 2)


PAIR = " / part of key (Key @2) -> value (Value @4) pair in WeakMap (table @3)"


@pytest.mark.parametrize("others, retained", [
    ({3: [("internal", "2" + PAIR, 4)]}, 1040),
    ({3: [("shortcut", "bound", 4)]}, 1040),
    ({5: [("internal", "cached", 4)]}, 1040),
    ({3: [("property", "really", 4)]}, 40),
], ids=["a WeakMap's table", "a shortcut", "the runtime's own root", "a real holder"])
def test_owners_are_those_of_devtools(locbench, others, retained):
    nodes = [("synthetic", "", 0, [("shortcut", "1", 1), ("hidden", "2", 5)]),
             ("object", "global", 8, [("property", "key", 2), ("property", "map", 3)]),
             ("object", "Key", 40, [("internal", "1" + PAIR, 4)]),
             ("object", "WeakMap", 16, others.get(3, [])),
             ("object", "Value", 1000, []),
             ("synthetic", "(GC roots)", 0, others.get(5, []))]
    assert scan(locbench, snapshot(*nodes))["heap", "retained_bytes", "Key"] == retained


def test_without_shortcuts_the_program_is_what_its_contexts_reach(locbench):
    found = scan(locbench, snapshot(
        ("synthetic", "", 0, [("hidden", "1", 1)]),
        ("synthetic", "(GC roots)", 0, [("internal", "1", 2), ("internal", "cached", 5)]),
        ("native", "system / NativeContext / a", 80, [("internal", "global_object", 3)]),
        ("object", "Window", 8, [("property", "key", 4)]),
        ("object", "Key", 40, [("property", "value", 5)]),
        ("object", "Value", 1000, [])))
    assert found["heap", "retained_bytes", "Window > key: Key"] == 1040


@pytest.mark.parametrize(
    "text, words",
    [
        (json.dumps(SMALL)[:-40], "not valid JSON"),
        ("{}", "names no fields"),
        (json.dumps(SMALL | {"nodes": SMALL["nodes"][:-1]}), "cut short"),
        (
            json.dumps(SMALL | {"nodes": SMALL["nodes"][:-5]}),
            "edges[2]: its to_node is out of range",
        ),
        (json.dumps(SMALL | {"edges": SMALL["edges"][:-3]}), "nodes[3]: its edge_count"),
        (json.dumps(SMALL | {"edges": [-1]}), "edges: expected only whole numbers"),
        (json.dumps(SMALL | {"strings": []}), "its name is out of range"),
        ('{"version": 3, "type": "Inspector", "nodes": [], "nodeClassNames": []}', "from Bun"),
        (json.dumps(snapshot(("synthetic", "", 0, []), ("object", "GlobalObject", 9, []),
                             ("object", "Structure", 112, []))), "from Bun"),
    ],
)
def test_a_broken_snapshot_is_refused(locbench, folder, text, words):
    (folder / "a.heapsnapshot").write_text(text)
    done = locbench("heap", "a.heapsnapshot")
    assert done.returncode == 2 and words in done.stderr and "a.heapsnapshot" in done.stderr


def test_a_snapshot_may_be_packed_or_piped_and_have_an_escape_across_blocks(locbench, folder):
    def results(path, **options):
        done = locbench("heap", path, "-o", "heap.json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads((folder / "heap.json").read_text())

    # The escapes are 7 bytes apart, so the blocks' edges cut them at every place.
    text = json.dumps(SMALL | {"strings": [*SMALL["strings"], "\ud83dx" * 300_000]})
    (folder / "a.heapsnapshot").write_text(text)
    (folder / "a.heapsnapshot.gz").write_bytes(gzip.compress(text.encode()))
    plain = results("a.heapsnapshot")
    assert results("a.heapsnapshot.gz") == plain
    piped = results("/dev/stdin", input=text)
    assert piped["corpora"][0] == plain["corpora"][0] | {"name": "stdin"}


def test_a_snapshot_past_the_limit_is_refused_for_its_size(locbench, folder):
    with (folder / "a.heapsnapshot").open("wb") as sparse:
        sparse.truncate(33 << 30)
    done = locbench("heap", "a.heapsnapshot")
    assert done.returncode == 2 and "32 GiB" in done.stderr and "whole snapshot" not in done.stderr
