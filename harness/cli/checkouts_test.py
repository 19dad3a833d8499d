"""Which files of an ordinary checkout are read, and what is said of the rest."""

import gzip
import json
import os
import subprocess

import pytest

HEAP = ("--meters", "heap", "--layouts", "offset-pair")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def git(folder, *arguments):
    subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True)


def files_read(locbench, *arguments, **options):
    run = locbench.run(*arguments, *HEAP, **options)
    assert run.status == 0, run.errors
    return run.results["corpora"][0]["files"], run.errors


@pytest.fixture
def checkout(folder):
    code = dict.fromkeys(["src/a.js", "src/a.min.js", "src/keep.min.js", "src/tracked.min.js",
                          "dist/b.js", "dist/deep/c.js", ".venv/d.py", "inner/e.js",
                          "inner/made/f.js", "src/local.js"], "x = 1\n")
    write(folder / "c", code | {".gitignore": "dist/\n*.min.js\n!keep.min.js\n",
                                ".venv/.gitignore": "*\n", "inner/.gitignore": "/made\n"})
    git(folder / "c", "init")
    git(folder / "c/inner", "init")
    write(folder / "c", {".git/info/exclude": "local.js\n"})
    git(folder / "c", "add", "--force", "src/tracked.min.js")


@pytest.mark.parametrize("arguments, count", [
    (["c"], 4), (["c/src"], 3), (["c/dist"], 2), (["c/dist/deep"], 1), (["c/.venv"], 1),
    (["c/src/a.min.js"], 1), (["c", "--no-ignore"], 10)])
def test_what_git_ignores_is_passed_over_unless_it_is_named(locbench, checkout, arguments, count):
    found, errors = files_read(locbench, *arguments)
    assert found == count
    assert ("ignored by git" in errors) == (arguments in (["c"], ["c/src"]))


def test_git_is_asked_about_the_folder_even_in_a_hook(locbench, checkout):
    assert files_read(locbench, "c", env=os.environ | {"GIT_DIR": "elsewhere"})[0] == 4


def test_a_checkout_that_git_cannot_read_is_read_whole_with_one_warning(locbench, folder):
    write(folder / "c", {".git": "gitdir: gone\n", ".gitignore": "b.js", "a.js": "a", "b.js": "b"})
    found, errors = files_read(locbench, "c")
    assert found == 2 and errors.count("git couldn't list them") == 1


def test_dependency_files_are_not_d_and_the_heading_gives_the_languages(locbench, folder):
    write(folder / "c", {
        "a.cpp": "int a;", "b.h": "int b;", "a.cpp.o.d": "", "b.d": "b.o b.d: b.cpp \\\n b.h\n",
        "cargo.d": "/target/debug/a: src/main.rs\n", "de.ts": "<?xml version='1.0'?><TS/>",
        "noted.d": "# by the build\r\n\r\nc.o: c.cpp\r\n", "run.d": "#!/bin/rdmd\nimport a.b : c;",
        "b c.d": "b\\ c.o: b\\ c.cpp\n",
        "one.d": "import std.stdio : writeln;", "two.d": "// two.d: real\nextern(C): int a;",
        "three.d": "extern(C):\nint a;"})
    run = locbench.run("c", *HEAP)
    assert run.results["corpora"][0]["languages"] == {"cpp": 2, "vox": 4}
    assert "; files by language: 4 vox, 2 cpp\n" in run.table
    assert "5 with a compiler's dependency rules" in run.errors


@pytest.mark.parametrize("corpus, glob, count", [
    ("v", "**/vendor/**", 1), ("v", "v/vendor", 2), ("v/", "./v/vendor/", 2), ("v", "vendor/**", 1),
    ("v", "{}/v/lib/**/*.js", 2), ("{}/v", "v/vendor", 2), ("v", "lib/**/vendor", 2)])
def test_a_glob_matches_as_it_is_usually_written(locbench, folder, corpus, glob, count):
    write(folder / "v", dict.fromkeys(["a.js", "vendor/b.js", "lib/vendor/c.js"], "a"))
    found, errors = files_read(locbench, corpus.format(folder), "--exclude", glob.format(folder))
    assert found == count and "matches nothing" not in errors


def test_a_glob_that_matches_in_no_corpus_gets_a_warning(locbench, folder):
    write(folder, dict.fromkeys(["v/a.js", "w/a.js", "w/b.js"], "a"))
    found, errors = files_read(locbench, "v", "w", "--exclude", "b.js", "--exclude", "v")
    assert found == 1 and errors.count("matches nothing") == 1 and "--exclude 'v'" in errors


def test_files_that_end_unclosed_get_one_warning_that_the_results_keep(locbench, folder):
    write(folder / "c", {"a.js": "a // b", "b.cpp": "int a; /* b\n", "c.py": "a = '''b\n"})
    run = locbench.run("c", *HEAP)
    assert run.results["corpora"][0]["unclosed"] == {
        "files": 2, "first": "b.cpp", "names": ["b.cpp", "c.py"]}
    (line,) = (line for line in run.errors.splitlines() if "inside a comment" in line)
    assert "2 files" in line and "b.cpp" in line
    assert locbench("report", "results.json", "-o", "out").returncode == 0
    assert "no tokens: b.cpp, c.py." in (folder / "out/index.html").read_text()
    del run.results["corpora"][0]["unclosed"]["names"]
    write(folder, {"stored.json": json.dumps(run.results)})
    assert locbench("report", "stored.json", "-o", "out").returncode == 0
    assert "no tokens: b.cpp and 1 more." in (folder / "out/index.html").read_text()


def test_inspect_and_agree_warn_of_an_unclosed_file_too(locbench, folder):
    write(folder, {"b.js": "a /* b", "t.tape.jsonl": "".join(json.dumps(line) + "\n" for line in [
        {"tape": 1, "unit": "utf-8"}, {"file": "b.js", "text": "a /* b"},
        {"token": "name", "start": 0, "end": 1}])})
    for command in ("inspect", "b.js"), ("agree", "t.tape.jsonl"):
        done = locbench(*command)
        assert done.returncode == 0 and "1 file ends inside a comment" in done.stderr, command


def test_types_are_read_in_tsx_and_those_that_cannot_be_are_counted(locbench, folder):
    write(folder / "c", {"a.tsx": "const A = (p: P) => <a x:y={{z: 1}}>b: it's {(q: Q) => 1}</a>;",
                         "b.ts": "let a = 1;\nlet b: = 2;\n"})
    run = locbench.run("c", "--studies", "types", "--layouts", "type-tree", "--meters", "heap")
    counts = [run.value("type-tree", name, study="types") for name in ("nodes", "unread_types")]
    assert counts == [2, 1]
    assert "1 type couldn't be read" in run.errors and "b.ts:2" in run.errors


def test_a_tape_and_results_may_be_packed_or_piped(locbench, folder):
    tape = "".join(json.dumps(line) + "\n" for line in [
        {"tape": 1, "unit": "utf-8"}, {"file": "a.js", "text": "ab"},
        {"token": "name", "start": 0, "end": 2}])
    (folder / "t.tape.jsonl").write_text(tape)
    (folder / "t.tape.jsonl.gz").write_bytes(packed := gzip.compress(tape.encode()))
    (plain,) = locbench.run("t.tape.jsonl", *HEAP).results["corpora"]
    assert locbench.run("t.tape.jsonl.gz", *HEAP).results["corpora"] == [plain]
    piped = locbench.run("/dev/stdin", *HEAP, input=tape).results["corpora"]
    assert piped == [plain | {"name": "stdin"}]
    results = (folder / "results.json").read_text()
    (folder / "r.json.gz").write_bytes(gzip.compress(results.encode()))
    for path, options in ("r.json.gz", {}), ("/dev/stdin", {"input": results}):
        assert locbench("csv", path, **options).stdout == locbench("csv", "results.json").stdout
    assert locbench("report", "r.json.gz", "-o", "out").returncode == 0
    (folder / "cut.tape.jsonl.gz").write_bytes(packed[:-6])
    for command in ["run"], ["csv"], ["report", "-o", "out"]:
        done = locbench(*command, "cut.tape.jsonl.gz")
        assert done.returncode == 2 and "cut short or damaged" in done.stderr, command


def test_an_output_named_gz_is_packed(locbench, folder):
    for _ in range(2):
        assert locbench("run", "a.js", *HEAP, "-o", "r.json.gz").returncode == 0
    assert json.loads(gzip.decompress((folder / "r.json.gz").read_bytes()))["schema"] == 1


@pytest.mark.parametrize("name, remedy", [
    ("x.heapsnapshot.gz", "`locbench heap`"), ("r.json", "`locbench report`"),
    ("a.c.gz", "unpack")])
def test_the_input_of_another_command_is_sent_there(locbench, folder, name, remedy):
    write(folder, {name: "{}"})
    done = locbench("run", name)
    assert done.returncode == 2 and remedy in done.stderr


@pytest.mark.parametrize("arguments", [["-o", "a.rb"], ["--probes", "p.json", "-o", "p.json"]])
def test_no_source_of_an_unknown_language_and_no_unused_input_is_replaced(locbench, folder,
                                                                          arguments):
    write(folder, files := {"a.rb": "puts 1\n", "p.json": '{"schema": 1}'})
    assert locbench("run", "a.js", *HEAP, *arguments).returncode == 2
    assert {name: (folder / name).read_text() for name in files} == files
