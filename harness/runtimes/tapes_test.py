"""Tapes through `run` and `inspect`."""

import json

import pytest

ITEMS = [
    {"token": "let", "start": 0, "end": 3},
    {"token": 'a "name"', "start": 4, "end": 6},
    {"token": "space", "start": 6, "end": 7, "trivia": True},
    {"token": "=", "start": [1, 0], "end": [1, 1]},
    {"token": "eof", "start": 9, "end": 10},
    {"token": "inserted"},
    {
        "node": "Statement",
        "id": 0,
        "start": 0,
        "end": 6,
        "children": {"name": [4, 6], "type": None},
    },
    {"node": "Operator", "id": 1, "parent": 0, "start": 8, "end": 9},
]
TEXT = "let 😀 \n="


def write_tape(path, items=ITEMS, **file):
    lines = [{"tape": 1, "unit": "utf-16"}, {"file": "a.x", "text": TEXT} | file, *items]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


@pytest.fixture
def tape(folder):
    return write_tape(folder / "a.tape.jsonl")


def test_every_layout_replays_it_and_those_that_relex_are_unverified(locbench, tape):
    run = locbench.run(tape, "--layouts", "all", "--meters", "heap", "--studies", "spans,children")
    assert run.status == 0, run.errors
    for subject in run.results["subjects"]:
        row = run.row(subject["name"], "retained_bytes", study=subject["study"])
        assert row["status"] == ("unverified" if "lexer" in subject["needs"] else "ok")
        assert row["value"] >= 0
    assert run.value("four-ints", "retained_bytes") == 7 * 24
    assert run.value("object-tree", "allocations") == 6 * 4
    counts = {
        name: count for name, count in run.results["corpora"][0]["normalised"].items() if count
    }
    assert counts == {
        "past_the_end": 1,
        "outside_the_parent": 1,
        "trivia_left_out": 1,
        "zero_width": 1,
        "synthetic": 1,
    }
    assert "1 outside the parent" in run.table


def test_times_of_building_are_labelled_as_replay(locbench, tape):
    run = locbench.run(
        tape,
        "--layouts",
        "four-ints,chunk-index",
        "--scenarios",
        "compile",
        "--meters",
        "heap,time,instructions",
    )
    assert run.status == 0, run.errors
    assert run.row("four-ints", "lex_ns")["replay"] and "lex/token (replay)" in run.table
    assert "replay" not in run.row("four-ints", "hover_ns")
    for metric in ("convert_random_ns", "convert_random_instructions"):
        row = run.row("chunk-index", metric)
        assert "value" not in row and "re-lex" in row["reason"]
    assert locbench("report", "results.json", "-o", "out").returncode == 0
    assert "Lex (replay)" in (locbench.folder / "out/report-spans.md").read_text()


def test_a_wrong_layout_is_caught_on_a_tape_too(faulty, tape):
    assert faulty.run(tape, "--layouts", "off-by-one", "--meters", "heap").status == 1


def test_the_text_may_lie_beside_the_tape(locbench, tape, folder):
    (folder / "deep").mkdir()
    beside = write_tape(folder / "deep/b.TAPE.JSONL", ITEMS[::-1], text=None)
    assert "line 2" in locbench("run", beside).stderr
    (folder / "deep/a.x").write_text(TEXT, encoding="utf-8")
    other = write_tape(folder / "c.tape.jsonl", ITEMS[1:])
    run = locbench.run(tape, beside, other, "--meters", "heap", "--layouts", "none")
    first, second, third = (corpus["digest"] for corpus in run.results["corpora"])
    assert first == second != third


def test_trivia_and_exclusions_apply(locbench, tape):
    assert locbench.run(tape, "--meters", "heap", "--trivia").results["corpora"][0]["tokens"] == 6
    done = locbench("run", tape, "--exclude", "*.x")
    assert done.returncode == 2 and "no files" in done.stderr


NODES = ITEMS[-2:]
UNLOCATED = [{"token": "t", "from": 0, "to": 1}, {"node": "N", "from": 0, "to": 1}]


@pytest.mark.parametrize("items, command, words", [
    *((UNLOCATED, command, "no token or node has a location")
      for command in ("run", "run --keep nodes", "inspect", "agree")),
    (NODES, "run", "--keep nodes"), (NODES + UNLOCATED, "inspect", "no token has a location"),
    (ITEMS[:2] + UNLOCATED, "run --keep nodes", "no node covers"),
    ([{"node": "N", "start": 1, "end": 1}], "run --keep nodes", "no node covers")])
def test_a_tape_that_leaves_nothing_to_store_is_refused(locbench, folder, items, command, words):
    done = locbench(*command.split(), write_tape(folder / "a.tape.jsonl", items))
    assert done.returncode == 2 and words in done.stderr


def test_a_tape_needs_no_tokens_where_they_are_dropped(locbench, folder):
    tape = write_tape(folder / "a.tape.jsonl", NODES)
    (folder / "mine.json").write_text(json.dumps({
        "compiler": 1, "present": "four-ints", "node": {"bytes": 32}, "token": None}))
    run = locbench.run(tape, "--compiler", "mine.json", "--layouts", "four-ints,succinct")
    assert run.status == 0 and "3 were added" in run.errors, run.errors
    assert run.value("four-ints", "retained_bytes") == 2 * 24
    assert "by the tape" in locbench("report", "results.json", "-o", "-").stdout
    done = locbench("report", "results.json", "-o", "-", "--compiler", "native-arrays")
    assert done.returncode == 2 and "has no tokens, which this compiler keeps" in done.stderr
    locbench.run("a.js", tape, "--meters", "heap", "--keep", "nodes")
    done = locbench("report", "results.json", "-o", "-", "--compiler", "native-arrays")
    assert done.returncode == 0 and "The corpus is a.js" in done.stdout, done.stderr


def test_inspect_shows_the_normalised_items(locbench, tape):
    items = list(map(json.loads, locbench("inspect", tape).stdout.splitlines()))
    assert items[1] == {
        "file": "a.x",
        "item": "token",
        "kind": 'a "name"',
        "offset": 4,
        "end_offset": 8,
        "start": [0, 4],
        "end": [0, 6],
    }
    assert items[4]["synthetic"] and items[-1]["end"] == [1, 1]


def test_a_line_past_the_limit_is_refused(locbench, tape):
    with tape.open("ab") as stream:
        stream.truncate(300 << 20)
    done = locbench("run", tape)
    assert done.returncode == 2 and "line 11: longer than 256 MiB" in done.stderr


def test_agreement_counts_both_ways(locbench, folder):
    spans = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (6, 7), (7, 8)]
    tokens = [{"token": "t", "start": start, "end": end} for start, end in spans]
    write_tape(
        folder / "a.tape.jsonl",
        [*tokens, {"node": "ERROR", "start": 0, "end": 2}],
        file="a.js",
        text="a>>'b';\n",
    )
    assert locbench.agreement("a.tape.jsonl") == {
        "real": {
            "tokens": 8,
            "set_aside_tokens": 3,
            "unmatched_share": 2 / 5,
            "nodes": 1,
            "nodes_per_token": 1 / 8,
            "depth": 1,
            "error_share": 1 / 4,
        },
        "built-in": {
            "tokens": 4,
            "set_aside_tokens": 0,
            "unmatched_share": 1 / 4,
            "nodes": 5,
            "nodes_per_token": 5 / 4,
            "depth": 4,
            "error_share": 0,
        },
    }
