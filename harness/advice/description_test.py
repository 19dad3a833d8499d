"""compiler.json: its reader and its schema, and what a run takes from it."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

DOCS = Path(__file__).parents[2] / "docs"
SCHEMA = Draft202012Validator(json.loads((DOCS / "schemas/compiler.schema.json").read_bytes()))
SOUND = json.loads((DOCS / "examples/compiler.json").read_bytes())
PRESETS = json.loads(Path(__file__).with_name("presets.json").read_bytes())
QUICK = ("a.js", "--meters", "heap", "--layouts", "four-ints")
BAD = [
    ("compiler", 2), ("compiler", "1"), ("runtime", "node"), ("runtime", None), ("workload", "lsp"),
    ("present", 1), ("node", 64), ("node", None), ("node", {"align": 8}), ("node", {"bytes": -1}),
    ("node", {"bytes": 1.5}), ("node", {"bytes": "64"}), ("node", {"bytes": 1e9}),
    ("node", {"bytes": True}), ("node", {"bytes": 8, "align": 3}),
    ("node", {"bytes": 8, "align": 0}),
    ("node", {"bytes": 8, "size": 1}), ("token", False), ("tree", "mutable"), ("storage", "heap"),
    ("text", True), ("trivia", "yes"), ("copies", -1), ("copies", 1e6), ("copies", "2"),
    ("heap_bytes", 0), ("heap_bytes", "1 GB"), ("nodes", {}), ("location", 16),
    ("location", {"bytes": 8, "count": 1}), ("node", {"bytes": 8, "count": 0}), ("$schema", 1)]
GOOD = [("location", {"bytes": 16, "file": False}),
        ("$schema", "x"), ("heap_bytes", 1.2e9), ("heap_bytes", None), ("copies", 0.5),
        ("node", {"bytes": 64.0}), ("token", {"bytes": 0, "align": 1}), ("runtime", "jvm"),
        ("location", {"bytes": 16, "align": 4}), ("node", {"bytes": 88, "count": 203_000})]


def describe(folder, content=SOUND):
    path = folder / "mine.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def assert_refused(locbench, path, words):
    done = locbench("run", *QUICK, "--compiler", path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr


def test_the_reader_and_the_schema_refuse_a_bad_key_by_name(locbench, folder):
    cases = [(key, SOUND | {key: value}) for key, value in BAD]
    cases += [(key, {name: SOUND[name] for name in SOUND if name != key})
              for key in SCHEMA.schema["required"]]
    for key, content in cases:
        assert not SCHEMA.is_valid(content), content
        assert_refused(locbench, describe(folder, content), key)


def test_both_accept_the_rest(locbench, folder):
    presets = [preset["description"] for preset in PRESETS.values()]
    for content in (*presets, *(SOUND | {key: value} for key, value in GOOD)):
        SCHEMA.validate(content)
        run = locbench.run(*QUICK, "--compiler", describe(folder, content))
        assert (run.status, run.results["compiler"]) == (0, content)
    assert [line.split()[0] for line in locbench("list", "compilers").stdout.splitlines()] == list(
        PRESETS)


def test_files_as_editors_save_them(locbench, folder):
    text = json.dumps(SOUND, indent=1)
    path = describe(folder, b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert locbench.run(*QUICK, "--compiler", path).results["compiler"] == SOUND
    assert_refused(locbench, describe(folder, text.encode("utf-16")), "UTF-8")
    assert_refused(locbench, describe(folder, text[:-1].encode() + b",}"), "line")
    assert_refused(locbench, describe(folder, text[:-1].encode() + b',"tree":0}'), "twice")
    assert_refused(locbench, folder / "absent.json", "native-tree")


@pytest.mark.parametrize("options, words", [
    (["--keep", "tokens+nodes"], '"token"'), (["--host", "objects"], '"storage"'),
    (["--trivia"], '"trivia"'), (["--meters", "time"], "heap"), (["--studies", "indexes"], "spans"),
    (["-o", "mine.json"], "mine.json"), (["--tables", "mine.json"], "mine.json")])
def test_an_option_that_contradicts_the_description_is_refused(locbench, folder, options, words):
    done = locbench("run", "a.js", "--compiler", describe(folder).name, *options)
    assert done.returncode == 2 and words in done.stderr, done.stderr
    assert json.loads((folder / "mine.json").read_text()) == SOUND


@pytest.mark.parametrize("name", ["none", "my-own"])
def test_the_present_layout_must_be_one_that_is_there(locbench, folder, name):
    done = locbench("run", "a.js", "--compiler", describe(folder, SOUND | {"present": name}))
    assert done.returncode == 2 and "present" in done.stderr and "list layouts" in done.stderr


def test_a_run_takes_its_settings_and_the_report_its_description(locbench, folder):
    describe(folder, SOUND | {"runtime": "v8", "trivia": True, "workload": "editor"})
    run = locbench.run(*QUICK, "--compiler", "mine.json", "--tables", "tables.txt")
    context = run.results["context"]
    assert [context[key] for key in ("keep", "host", "trivia")] == ["nodes", "objects", True]
    assert run.value("file-start-end", "peak_bytes", variant={"scenario": "editor"}) > 0
    assert run.value("four-ints", "bytes_per_kept_node") == 24
    assert run.value("four-ints", "bytes_per_kept_node", runtime="v8") == 40
    tables = (folder / "tables.txt").read_text()
    assert run.table == "" and "B/node" in tables and "B/item" not in tables
    (folder / "mine.json").unlink()
    printed = locbench("report", "results.json", "-o", "out", "--print").stdout
    assert "Keep `file-start-end`." in printed and "`mine.json`: Node.js" in printed
    assert "per item" not in (folder / "out/report-spans.md").read_text()


def test_a_tape_gives_milliseconds_and_no_ratio(locbench, folder):
    tape = Path(__file__).parents[1] / "validation/compatibility/6881dcd/sample.tape.jsonl"
    run = locbench.run(tape, "--compiler", "native-tree", "--scenarios", "editor")
    assert run.status == 0, run.errors
    assert locbench("report", "results.json", "-o", "out").returncode == 0
    layouts = json.loads((folder / "out/advice.json").read_text())["layouts"]
    assert all(one["time"] is None for one in layouts)
    assert {one["name"] for one in layouts if "added_ms" not in one} == {
        "chunk-index", "clang-offset", "token-starts"}
    summary = (folder / "out/summary.md").read_text()
    assert " ms" in summary and "×" not in summary
