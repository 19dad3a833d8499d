"""No command writes over a source file or one of its own inputs."""

import json
import os
import subprocess
from pathlib import Path

import pytest

QUICK = ["--meters", "heap", "--layouts", "four-ints"]
LANGUAGES = Path(__file__).parents[2] / "corpora/front_end/languages"


@pytest.fixture
def project(folder):
    (folder / "src").mkdir()
    for name in ("src/a.ts", "src/b.ts", "one.own", "two.own"):
        (folder / name).write_text("let a = 1;\n")
    own = json.loads((LANGUAGES / "go.json").read_text()) | {"name": "own", "extensions": [".own"]}
    (folder / "own.json").write_text(json.dumps(own))
    (folder / "script.json").write_text('{"script": 1, "steps": [{"open": "a.ts"}]}')
    (folder / "x.heapsnapshot").write_text("{}")
    (folder / "snapshot.json").write_text("{}")
    (folder / "x.tape.jsonl").write_text("{}")
    (folder / "old.json").write_text('{"schema": 1, "measurements": []}')
    (folder / "exporter.sh").write_text("#!/bin/sh\n")
    (folder / "soft.json").symlink_to("src/a.ts")
    (folder / "soft.tape.jsonl").symlink_to("src/a.ts")
    os.link(folder / "src/a.ts", folder / "hard.json")
    os.link(folder / "old.json", folder / "hard.csv")
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("line", [
    "run -o src/a.ts src/b.ts",
    "run src -o src/a.ts",
    "run src -o ./src/../src/a.ts",
    "run src/b.ts -o soft.json",
    "run src -o hard.json",
    "run -o one.own two.own --language own.json",
    "run two.own --language own.json -o own.json",
    "run src --script script.json -o script.json",
    "run src --runtimes v8 --probes old.json -o old.json",
    "run src -o x.tape.jsonl",
    "agree x.tape.jsonl -o x.tape.jsonl",
    "heap x.heapsnapshot -o x.heapsnapshot",
    "heap snapshot.json -o ./snapshot.json",
    "heap -o x.heapsnapshot snapshot.json",
    "export ./exporter.sh src/b.ts -o soft.tape.jsonl",
    "csv old.json -o hard.csv",
    "csv old.json -o src/a.ts",
    "compare old.json old.json --junit src/a.ts",
])
def test_an_input_or_a_source_file_is_never_replaced(locbench, project, line):
    before = contents(project)
    done = locbench(*line.split())
    assert done.returncode == 2
    assert "would be overwritten" in done.stderr or "is named twice" in done.stderr
    assert contents(project) == before


@pytest.mark.parametrize("line", ["run a.js", "heap a.js", "agree a.js", "csv a.js"])
def test_an_empty_name_is_refused(locbench, line):
    done = locbench(*line.split(), "-o", "")
    assert done.returncode == 2 and "-o: the name is empty" in done.stderr


def test_a_read_only_file_is_refused_and_a_replaced_one_keeps_its_mode(locbench, folder):
    path = folder / "out.json"
    path.write_text("earlier")
    path.chmod(0o444)
    done = locbench("run", "a.js", *QUICK, "-o", path)
    assert done.returncode == 2 and "is read-only" in done.stderr
    assert path.read_text() == "earlier"
    path.chmod(0o600)
    assert locbench("run", "a.js", *QUICK, "-o", path).returncode == 0
    assert json.loads(path.read_text())["schema"] == 1
    assert path.stat().st_mode & 0o777 == 0o600


def test_earlier_results_are_replaced_whatever_their_name(locbench):
    for _ in range(2):
        assert locbench("run", "a.js", *QUICK, "-o", "results.js").returncode == 0


@pytest.mark.parametrize("name, redirection", [
    ("/dev/stdout", ">>"), ("/dev/stdout", ">"), ("/dev/stderr", "2>"), ("/dev/fd/3", "3>>")])
def test_a_log_behind_a_descriptor_keeps_its_other_lines(locbench, folder, name, redirection):
    to = f">&{redirection.strip('>') or 1}"
    line = f'(echo before {to}; "$0" "$@"; echo after {to}) {redirection}log'
    subprocess.run(["bash", "-c", line, locbench.path, "run", "a.js", *QUICK, "-o", name],
                   cwd=folder, check=True, capture_output=True)
    text = (folder / "log").read_text()
    assert text.startswith("before\n") and text.endswith("after\n") and '{"schema": 1' in text
