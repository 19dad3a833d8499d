"""An output replaces only what locbench wrote as the same kind, and never an input."""

import gzip
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

QUICK = ["--meters", "heap", "--layouts", "four-ints"]
LANGUAGES = Path(__file__).parents[2] / "corpora/front_end/languages"
RUN = "run a.js --meters heap --layouts four-ints"
RELEASED = Path(__file__).parents[1] / "validation/compatibility/6881dcd"
RESULTS, RULES, TAPE, SNAPSHOT = (
    RELEASED / name for name in ("results.json", "rules.json", "sample.tape.jsonl",
                                 "sample.heapsnapshot"))
UNSIGNED_TAPE = b'{"tape":1,"unit":"utf-16","parser":"acorn 8.1.0"}\n{"file":"a","text":""}\n'


@pytest.fixture
def project(folder):
    (folder / "src").mkdir()
    for name in ("src/a.ts", "src/b.ts"):
        (folder / name).write_text("let a = 1;\n")
    own = json.loads((LANGUAGES / "go.json").read_text()) | {"name": "own", "extensions": [".own"]}
    (folder / "own.json").write_text(json.dumps(own))
    (folder / "script.json").write_text('{"script": 1, "steps": [{"open": "a.ts"}]}')
    (folder / "snapshot.json").write_text("{}")
    (folder / "x.tape.jsonl").write_text("{}")
    (folder / "old.json").write_text('{"schema": 1, "measurements": []}')
    (folder / "exporter.sh").write_text("""#!/bin/sh\necho '{"tape":1,"unit":"utf-8"}'; cat""")
    (folder / "exporter.sh").chmod(0o755)
    (folder / "soft.json").symlink_to("src/a.ts")
    (folder / "soft.tape.jsonl").symlink_to("src/a.ts")
    os.link(folder / "src/a.ts", folder / "hard.json")
    os.link(folder / "old.json", folder / "hard.csv")
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("line", [
    "run src -o ./src/../src/a.ts",
    "run src/a.ts -o soft.json",
    "run src --tables hard.json",
    "run a.js --language own.json -o own.json",
    "run src --script script.json -o script.json",
    "run src --runtimes v8 --probes old.json -o old.json",
    "run src -o new --tables ./new",
    "run src -o - --tables /dev/stdout",
    "run src --meters heap,heaptrack -o traces",
    "run src --meters heap,heaptrack --traces . -o heaptrack.src.spans.none.gz",
    "agree x.tape.jsonl -o x.tape.jsonl",
    "heap snapshot.json -o ./snapshot.json",
    "snapshot -o a.js -- node a.js",
    "export ./exporter.sh src/a.ts -o soft.tape.jsonl",
    "csv old.json -o hard.csv",
    "compare old.json old.json --junit - --markdown -",
])
def test_even_with_force_no_file_is_an_output_and_something_else(locbench, project, line):
    before = contents(project)
    command, *rest = line.split()
    done = locbench(command, "--force", *rest)
    assert done.returncode == 2 and re.search("is named twice|is the same file as", done.stderr)
    assert contents(project) == before


def assert_kept(locbench, words, path, content):
    path.write_bytes(content)
    done = locbench(*words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), content[:80]
    assert f"{path.name}: is not" in done.stderr and "--force" in done.stderr
    assert path.read_bytes() == content


# `near` is most like the output, without being it. `{ours}` in it stands for the output.
@pytest.mark.parametrize("line, near, released", [
    (RUN + " -o OUT", b'{"schema": 1,\n "rules": []}\n', RESULTS),
    (RUN + " --tables OUT", b"\n== Mine: 3 files\n", None),
    (f"agree {TAPE} -o OUT", b"{ours}mine\n", None),
    (f"heap {SNAPSHOT} --corpus a.js --layouts four-ints -o OUT", RULES, RELEASED / "heap.json"),
    ("export ./exporter.sh a.js -o OUT", TAPE, UNSIGNED_TAPE),
    ("snapshot -o OUT -- node -p 1", b'{"snapshot":{"meta":{}},"strings":[]}', None),
    (f"csv {RESULTS} -o OUT", b"study,corpus,subject\r\n", None),
    (f"check {RULES} {RESULTS} --markdown OUT", b"{ours}\nMy notes.\n", None),
    (f"compare {RESULTS} {RESULTS} --markdown OUT", b"{ours}\n| My | table |\n", None),
    (f"compare {RESULTS} {RESULTS} --junit OUT", b'<?xml version="1.0"?>\n<testsuites>\n', None),
])
def test_an_output_replaces_only_its_own_kind(locbench, project, needs, line, near, released):
    def content(source):
        return source.read_bytes() if isinstance(source, Path) else source

    def write(name, *options):
        command, *rest = (name if word == "OUT" else word for word in line.split())
        done = locbench(command, *options, *rest)
        assert done.returncode in (0, 3), done.stderr
        return done.stdout

    if line.startswith("snapshot"):
        needs("node")
    path = project / "out.tape.jsonl"
    ours = write("-").encode()
    if line.startswith("csv"):
        ours = ours.replace(b"\n", b"\r\n")
    other_kind = TAPE if "-o" in line and released != UNSIGNED_TAPE else RESULTS
    for users in (b"# Mine\n" + ours, content(near).replace(b"{ours}", ours), content(other_kind)):
        assert_kept(locbench, line.replace("OUT", path.name).split(), path, users)
    write(path.name, "--force")
    assert path.read_bytes().count(b"\n") == ours.count(b"\n") or line.startswith("snapshot")
    for earlier in (gzip.compress(ours, 1), content(released) or b""):
        path.write_bytes(earlier)
        write(path.name)
        assert path.read_bytes() != earlier


@pytest.mark.parametrize("options, name", [
    ("--meters heap,heaptrack --layouts four-ints --traces", "heaptrack.a.ts.spans.none.gz"),
    ("--meters heap --studies types --layouts type-tree --type-files", "0/type-tree/0.cbor")])
def test_a_file_in_a_folder_is_replaced_only_if_ours(locbench, folder, needs, options, name):
    if "heaptrack" in options:
        needs("heaptrack_print")
    (folder / "a.ts").write_text("let a: number;\n")
    (folder / "out" / name).parent.mkdir(parents=True)
    (folder / "out/heaptrack.a.out.123.gz").write_text("mine")
    words = ["run", "a.ts", *options.split(), "out"]
    assert_kept(locbench, words, folder / "out" / name, b"mine")
    assert [locbench(*words, *more).returncode for more in (["--force"], [])] == [0, 0]


def test_a_probe_keeps_a_users_file(locbench, folder, needs):
    needs("node")
    assert_kept(locbench, ["probe", "v8", "-o", "package.json"], folder / "package.json", b"{}")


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
    assert locbench("run", "a.js", *QUICK, "-o", path, "--force").returncode == 0
    assert json.loads(path.read_text())["schema"] == 1
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name, redirection", [
    ("/dev/stdout", ">>"), ("/dev/stdout", ">"), ("/dev/stderr", "2>"), ("/dev/fd/3", "3>>")])
def test_a_log_behind_a_descriptor_keeps_its_other_lines(locbench, folder, name, redirection):
    to = f">&{redirection.strip('>') or 1}"
    line = f'(echo before {to}; "$0" "$@"; echo after {to}) {redirection}log'
    subprocess.run(["bash", "-c", line, locbench.path, "run", "a.js", *QUICK, "-o", name],
                   cwd=folder, check=True, capture_output=True)
    text = (folder / "log").read_text()
    assert text.startswith("before\n") and text.endswith("after\n") and '{"schema": 1' in text


def test_tables_that_a_user_has_added_to_are_kept(locbench, folder):
    command, path = [*RUN.split(), "--tables", "t.txt"], folder / "t.txt"
    assert locbench(*command).returncode == 0
    written = path.read_text()
    as_released = written.rpartition("\n`locbench list")[0]
    for text, status in (written, 0), (as_released, 0), (written + "my notes\n", 2):
        path.write_text(text)
        assert locbench(*command).returncode == status
    assert path.read_text() == text
