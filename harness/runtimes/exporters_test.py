"""The exporters over the real parsers, and the built-in front end against those."""

import json
from pathlib import Path

import pytest

MODULES = Path(__file__).parents[2] / "scripts/node_modules"
SOURCES = {
    "typescript": ("a.ts", "const é: string = '😀';\nfunction f(a) { return `a${a}`; }\n"),
    "brighterscript": ("a.bs", "sub f(a as string)\n  ' 😀\n  print \"é\", a\nend sub\n"),
    **dict.fromkeys(("acorn", "espree", "babel"),
                    ("b.js", "const é = '😀'; // 😀\nfunction f(a) { return `a${a}`; }\n")),
    "rbs": ("a.rbs", "# 😀\nclass A < B\n  def f: (\"é\" a) -> void\nend\n"),
    "tree-sitter": ("a.py", "def f(a):\n    # 😀\n    return 'é\\n' + a\n"),
}


def grammar(name):
    return "--grammar", next((MODULES / f"tree-sitter-{name}").glob("*.wasm"))


@pytest.fixture
def export(locbench, needs):
    def run(parser, *arguments, language="python"):
        needs(*(["ruby"] if parser == "rbs" else ["node", MODULES]))
        options = grammar(language) if parser == "tree-sitter" else ()
        return locbench("export", parser, *arguments, *options, "-o", "a.tape.jsonl")

    return run


def items_of(locbench):
    done = locbench("inspect", "a.tape.jsonl")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def lines_of(locbench):
    return list(map(json.loads, (locbench.folder / "a.tape.jsonl").read_bytes().splitlines()))


@pytest.mark.parametrize("parser", SOURCES)
def test_a_mark_and_crlf_change_no_position(locbench, export, folder, parser):
    name, text = SOURCES[parser]
    found = []
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        (folder / name).write_bytes(saved.encode())
        done = export(parser, name)
        assert done.returncode == 0, done.stderr
        items = [item for item in items_of(locbench) if "start" in item]
        found.append([(item["kind"], item["start"], item["end"]) for item in items])
        words = [saved.encode()[item["offset"]:item["end_offset"]].decode()
                 for item in items if item["item"] == "token"]
        assert "f" in words and ")" in words
    assert found[0] == found[1]
    assert any({"name", "id"} & set(line.get("children") or {}) for line in lines_of(locbench))
    assert locbench.run("a.tape.jsonl", "--meters", "heap", "--studies", "all").status == 0


def test_brighterscript_keeps_annotations_and_line_ends(locbench, export, folder):
    (folder / "a.bs").write_text('@it("x", 1)\nsub b()\nend sub\n')
    assert export("brighterscript", "a.bs").returncode == 0
    spans = [(item["kind"], item["offset"], item["end_offset"]) for item in items_of(locbench)]
    assert {("Newline", 11, 12), ("LiteralExpression", 9, 10)} <= set(spans)
    assert ("AnnotationExpression", 0, 11) in spans


def test_tree_sitter_reports_errors_and_survives_depth(locbench, export, folder):
    (folder / "a.py").write_text("x = " + "+".join("a" * 20000) + "\n) ) )\n")
    assert " 0 of" not in export("tree-sitter", "a.py").stderr
    real = locbench.agreement("a.tape.jsonl")["real"]
    assert real["depth"] > 20000 and real["error_share"] > 0


def test_tree_sitter_passes_over_a_file_past_its_time_limit(locbench, export, folder):
    (folder / "a.py").write_text("if a:\n    b\n" + "    # comment\n" * 40000)
    (folder / "b.py").write_text("b = 1\n")
    done = export("tree-sitter", ".", "--time-limit", 1)
    assert done.returncode == 0 and 'passed over "a.py"' in done.stderr
    assert {item["file"] for item in items_of(locbench)} == {"b.py"}


def test_a_users_script_is_run_and_its_output_checked(locbench, folder):
    script = folder / "mine"
    script.write_text("""#!/bin/sh
echo '{"tape": 1, "unit": "utf-8"}'; cat; echo '{"token": "t", "start": 0, "end": 8}'
""")
    script.chmod(0o755)
    assert locbench("export", "./mine", "a.js", "-o", "a.tape.jsonl").returncode == 0
    good = lines_of(locbench)
    for line, status, words in (("echo oops", 2, "line 4"), ("exit 7", 1, "failed")):
        script.write_text(script.read_text() + line + "\n")
        done = locbench("export", "./mine", "a.js", "-o", "a.tape.jsonl")
        assert (done.returncode, lines_of(locbench)) == (status, good) and words in done.stderr


def test_bad_usage_names_the_remedy(locbench, needs):
    needs("node", MODULES)
    for arguments, words in ((["clang", "a.js"], "unknown parser"),
                             (["tree-sitter", "a.js"], "--grammar"),
                             (["tree-sitter", "a.js", "--grammar", "a.js"], "not a grammar"),
                             (["brighterscript", "."], "no source files")):
        done = locbench("export", *arguments, "-o", "a.tape.jsonl")
        assert done.returncode == 2 and words in done.stderr
    done = locbench("export", "rbs", "a.js", "-o", "a.tape.jsonl", env={"PATH": ""})
    assert done.returncode == 2 and "Debian's ruby" in done.stderr


@pytest.mark.parametrize("parser, language, corpus", [
    ("typescript", "", "rxjs"),
    ("typescript", "", "jquery-min"),
    ("typescript", "", "react-tsx"),
    ("acorn", "", "jquery-min"),
    ("brighterscript", "", "roku"),
    ("tree-sitter", "java", "cordova-java"),
    ("tree-sitter", "c-sharp", "cordova-csharp"),
    ("tree-sitter", "rust", "/usr/src/rustc-1.63.0/library/alloc/src/vec"),
    ("tree-sitter", "go", "/usr/share/go-1.19/src/encoding/json"),
])
def test_our_tokens_agree_with_the_real_ones(locbench, export, needs, parser, language, corpus):
    if corpus.startswith("/"):
        needs(Path(corpus))
    done = export(parser, corpus, language=language)
    if "make corpora" in done.stderr:
        needs(Path(corpus))
    assert done.returncode == 0, done.stderr
    found = locbench.agreement("a.tape.jsonl")
    assert max(side["unmatched_share"] for side in found.values()) <= 0.01
    assert 0.4 <= found["built-in"]["nodes_per_token"] <= 1


def test_the_projects_own_parser_comes_first_and_is_named(locbench, export, folder):
    package = folder / "app/node_modules/acorn"
    package.mkdir(parents=True)
    (package / "package.json").write_text('{"version": "0.0.1-mine"}')
    (package / "index.js").write_text(f"module.exports = require({str(MODULES / 'acorn')!r});")
    (folder / "app/src").mkdir()
    (folder / "a.js").rename(folder / "app/src/a.js")
    done = export("estree", "app/src")
    assert "acorn 0.0.1-mine: your project's" in done.stderr
    assert lines_of(locbench)[0]["parser"] == "acorn 0.0.1-mine"
    assert "pinned copy" in export("acorn", "app/src", "--pinned").stderr
    assert lines_of(locbench)[0]["parser"] != "acorn 0.0.1-mine"
    (package / "index.js").write_text("")
    done = export("acorn", "app/src")
    assert done.returncode == 2 and "--pinned" in done.stderr


def test_the_estree_parsers_agree_and_pass_over_what_they_cant_parse(locbench, export, folder):
    (folder / "a.js").write_text("import b from 'b'; // é\nlet {c, d = /x/} = b(1, c.d);\n")
    (folder / "sloppy.js").write_text("with (a) b;\n")
    (folder / "wrong.js").write_text("let = = ;\n")
    spans = []
    for parser in ("acorn", "espree", "babel"):
        assert 'passed over "wrong.js"' in export(parser, ".").stderr
        spans.append([(item["file"], item["offset"], item["end_offset"])
                      for item in items_of(locbench) if item["item"] == "token"])
    assert spans[0] == spans[1] == spans[2] and len(spans[0]) == 29


def test_trivia_that_is_left_out_is_said(locbench, export, folder):
    (folder / "a.js").write_text("// one\nf(); // two\n")
    assert "2 tokens of trivia" in export("acorn", "a.js").stdout
    for options, left_out in (((), True), (("--trivia",), False)):
        run = locbench.run("a.tape.jsonl", "--meters", "heap", "--runtimes", "v8", *options)
        assert ("2 of its 6 tokens are trivia" in run.errors) == left_out
        done = locbench("report", "results.json", "-o", "out", "--print")
        assert ("trivia were left out" in " ".join(done.stdout.split())) == left_out
