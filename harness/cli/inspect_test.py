"""`locbench inspect`, `list` and the help."""

import json
import shlex

import pytest


def items(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def names(locbench, what):
    return [line.split()[0] for line in locbench("list", what).stdout.splitlines()]


@pytest.mark.parametrize("encoding, column", [("utf-8", 9), ("utf-16", 7), ("utf-32", 6)])
def test_items_have_the_layouts_own_answers(locbench, folder, encoding, column):
    (folder / "b.js").write_text("x\r\n'😀' + abc", encoding="utf-8", newline="")
    found = items(locbench("inspect", "b.js", "--layout", "chunk-index", "--encoding", encoding))
    assert found[3] == {"item": "token", "kind": "name", "offset": 12, "end_offset": 15,
                        "start": [1, column], "end": [1, column + 3]}
    assert found[-1]["item"] == "node" and found[-1]["end"] == [1, column + 3]


def test_every_layout_gives_the_same_answers(locbench):
    layouts = [name for name in names(locbench, "layouts") if name != "none"]
    assert len(layouts) > 20
    assert len({locbench("inspect", "a.js", "--layout", name).stdout for name in layouts}) == 1


@pytest.mark.parametrize("save", [
    lambda text: text.replace(b"\n", b"\r\n"),
    lambda text: text.replace(b"\n", b"\r"),
    lambda text: b"\xef\xbb\xbf" + text,
    lambda text: text.rstrip(b"\n"),
])
def test_a_file_saved_another_way_has_the_same_items(locbench, folder, save):
    (folder / "B.JS").write_bytes(save((folder / "a.js").read_bytes()))
    clean, saved = ([(item["kind"], item["start"], item["end"])
                     for item in items(locbench("inspect", name))] for name in ("a.js", "B.JS"))
    assert clean and saved == clean


def test_every_index_converts_both_ways_in_a_file_of_no_language(locbench, folder):
    (folder / "notes.txt").write_bytes("é\r\n😀x".encode())
    indexes = names(locbench, "indexes")
    assert len(indexes) == 7
    for index in indexes:
        inspect = ("inspect", "notes.txt", "--index", index)
        assert locbench(*inspect, "--offset", "1,3,8,9").stdout == "0:0\n0:1\n1:2\n1:3\n"
        assert locbench(*inspect, "--position", "0:9,1:1,7:0").stdout == "2\n4\n9\n"


@pytest.mark.parametrize("line", [
    "inspect a.js --offset 99999", "inspect a.js --offset -1", "inspect a.js --offset 1.5",
    "inspect a.js --position 3", "inspect a.js --position 1:99999999999",
    "inspect a.js --layout none", "inspect a.js --layout rank", "inspect a.js --index rank",
    "inspect a.js --layout four-ints --offset 1", "inspect missing.js", "inspect . --offset 0",
    "list", "list things", "report", "measure", "",
])
def test_bad_usage_is_one_line_and_status_2(locbench, line):
    done = locbench(*shlex.split(line))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr


def test_lists_start_with_names(locbench):
    assert names(locbench, "layouts")[:2] == ["none", "object-tree"]
    assert "children-packed" in names(locbench, "studies")
    assert "purescript" in names(locbench, "languages")
    assert "vox-generated" in names(locbench, "corpora")


@pytest.mark.parametrize("command", [[], ["run"], ["report"], ["list"], ["inspect"]])
def test_help_shows_examples(locbench, command):
    done = locbench(*command, "--help")
    assert done.returncode == 0
    examples = done.stdout.partition("Example")[2].splitlines()[1:]
    assert examples and examples[0].startswith("  locbench ")


def test_version(locbench):
    assert locbench("--version").stdout.startswith("locbench 0.")
