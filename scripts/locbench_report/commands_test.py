"""Each command that a page tells its reader to run, run as a reader would."""

import ast
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from .answer_test import MINE, NOISY, measured, timed
from .heap_answer_test import retention
from .heap_page_test import STORED, partial_lists, program, run
from .report_test import report
from .samples import main, results
from .terminal import TABLES

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
ON_NODE = MINE | {"runtime": "v8", "present": "four-ints"}
# How the reader last used each command. These options keep a run short.
BRIEF = {"--layouts": "four-ints", "--rounds": "6"}
USUAL = {"run": (["src"], {"--studies": "spans"} | BRIEF),
         "report": (["results.json"], {"-o": "again"}),
         "heap": (["app"], BRIEF),
         "snapshot": ([], {"-o": "again.heap"}),
         "compare": (["results.json", "results.json"], {})}
# What a reader gives an option that is named without a value.
VALUES = {"--baseline": "object-tree", "--compiler": "mine.json", "--corpus": "src",
          "--shape": "line,column", "--scenarios": "compile", "--at": "peak"}
OPTION = r"(?<![(\w!-])--[a-z][a-z-]*"
TOLD = re.compile(rf"`((?:locbench |make |--?[a-z])[^`]*)`|({OPTION})")


def told(text, command):
    """Each command as its words. Options belong to the last command that their line names, or else
    to `command`."""
    for line in text.splitlines():
        last, is_bare = command, False
        for words in ("".join(found).replace("{}", "").split() for found in TOLD.findall(line)):
            if words[0].startswith("-"):
                is_bare = False
                yield "locbench", last, *words
            elif words[0] == "locbench" and len(words) == 2:
                last, is_bare = words[1], True
            else:
                yield tuple(words)
        if is_bare:
            yield "locbench", last


def follow(folder, words, recorded=(), described=False):
    """`recorded` is the command whose heap is in the file `app`. `described` says whether the
    reader's last run had a description."""
    if words[0] == "make":
        # The program is built already, so the target `all` is left as it is.
        (folder / "build").mkdir()
        (folder / "build/locbench").symlink_to(os.environ["LOCBENCH"])
        run(folder, *words, "-f", ROOT / "Makefile", "-o", "all",
            "ARGS=" + " ".join(map(" ".join, BRIEF.items())))
        assert (folder / "build/report/index.html").exists()
        return
    inputs, *given = re.split(" (?=--?[a-z])", " ".join(words))
    usual, options = USUAL[words[1]]
    if described and words[1] == "run":
        given.append("--compiler")
    for name, _, value in (one.partition(" ") for one in given):
        # A module alone would be measured beside every built-in layout.
        value += f",{BRIEF[name]}" if name == "--layouts" else ""
        options = options | {name: value or VALUES.get(name, "")}
    inputs = inputs.split()[2:] or usual
    if words[1] == "report" and "--corpus" in options:
        inputs = [*inputs, "other.json"]
    if "--at" in options or words[1] == "snapshot":
        inputs = ["--", *recorded]
    run(folder, *words[:2], *(word for pair in options.items() for word in pair if word), *inputs)


def worded_in_cpp(*patterns):
    """The sentences of these sources. An error's message, which no page has, starts otherwise."""
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)
             if not path.stem.endswith("_test") and "samples" not in path.parts]
    literal = r'"(?:[^"\\\n]|\\.)*"'
    found = (joined for path in paths for joined in re.findall(
        rf"//.*|'\\?.'|((?:{literal}\s*)+)", path.read_text()))
    texts = ("".join(part[1:-1] for part in re.findall(literal, joined)) for joined in found)
    return "\n".join(text for text in texts if re.match(r" ?[A-Z]|.*\.\s*$", text))


def worded_in_python():
    """The pieces of text that name a command or an option, but for docstrings and errors."""
    def pieces(node):
        if isinstance(node, ast.Constant):
            yield str(node.value)
        elif not (isinstance(node, ast.Raise)
                  or isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            for child in ast.iter_child_nodes(node):
                yield from pieces(child)

    texts = [piece for path in HERE.glob("*.py") if not re.search("test|samples", path.name)
             for piece in pieces(ast.parse(path.read_text()))]
    texts += [line for path in HERE.glob("templates/*.j*") for line in re.sub(
        r'style="[^"]*"', "", path.read_text()).splitlines()]
    return {text.strip() for text in texts
            if re.search(rf"{OPTION}|(^|`)(locbench|make) [a-z]", text)}


def untimed(compiler, *times):
    content = measured(compiler)
    content["measurements"] = [
        *(one for one in content["measurements"] if one["unit"] != "ns"), *times]
    return content


# Results, and the options of their report. Between them, their pages have each command.
RUNS = {
    "presets": [measured(None)],
    "empty": [results()],
    "noisy": [measured(times=[timed("offset-pair", 1.25, NOISY)]), "--require", "exact"],
    "untimed": [untimed(MINE)],
    "node": [untimed(ON_NODE)],
    "chromium": [untimed(ON_NODE | {"runtime": "v8-compressed"})],
    "module": [untimed(ON_NODE, timed("offset-pair", 1, runtime="v8"))],
    "mix": [untimed(ON_NODE), "--mix", "random=1"],
    "retention": [retention()],
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/a.js").write_text("function f(a) { return a + 1; }\n" * 20)
    shutil.copy(ROOT / "docs/examples/start_length.mjs", tmp_path / "mine.mjs")
    return tmp_path


def page_of(folder, *files):
    """Without the compiler's flags, which are no command of ours."""
    assert main([*map(str, files), "-o", str(folder / "out")]) == 0
    return (folder / "out/report.md").read_text().partition("## Machine and settings")[0]


def heap_pages(folder):
    return page_of(folder, *partial_lists(folder)) + page_of(folder, STORED)


@pytest.mark.parametrize("case", RUNS)
def test_the_commands_for_a_run(folder, needs_programs, case):
    compiler = RUNS[case][0].get("compiler") or MINE | {"present": "object-tree"}
    needs_programs("make", *{"v8": ["node"], "v8-compressed": ["chromium"]}.get(
        compiler.get("runtime"), []))
    (folder / "mine.json").write_text(json.dumps(compiler))
    commands = set(told(report(folder, *RUNS[case])["report.md"], "report"))
    assert commands
    for words in commands:
        follow(folder, words, described=True)


def test_the_commands_in_the_cautions_and_in_the_terminal(folder):
    (folder / "mine.json").write_text(json.dumps(MINE))
    report(folder, measured())
    commands = set(told(worded_in_cpp("harness/advice/cautions.cpp") + TABLES, "report"))
    assert ("locbench", "run", "--trivia") in commands
    # The next test has a heap for the others.
    for words in commands - {("locbench", "heap", "--corpus")}:
        follow(folder, words)


@pytest.mark.parametrize("runtime", ["native", "v8"])
def test_the_commands_for_a_heap(folder, needs_programs, runtime):
    needs_programs(*["node"] * (runtime == "v8"))
    recorded = program(folder, runtime)
    run(folder, "locbench", "snapshot", "-o", "app", "--at", "exit", "--", *recorded)
    answer = run(folder, "locbench", "heap", "app", "-o", "results.json").stdout
    commands = set(told(page_of(folder, folder / "results.json"), "heap"))
    # The terminal and the page name the same way to time the layouts.
    (timing,) = told(" ".join(answer.partition("Time was not")[2].split()), "heap")
    assert timing in commands
    if runtime == "native":
        commands |= set(told(worded_in_cpp("harness/advice/heap_*.cpp", "harness/heap/**/*.cpp"),
                             "heap"))
        assert {("locbench", "heap", "--shape"), ("locbench", "heap", "--at")} <= commands
        commands.remove(("locbench", "heap", "--scenarios"))
        commands.add(("locbench", "heap", "--corpus"))
    else:
        commands |= set(told(heap_pages(folder / "more"), "heap"))
        shutil.copy(folder / "more/other.json", folder)
    for words in commands:
        follow(folder, words, recorded)


def test_the_pages_above_have_every_command_that_the_report_can_name(folder):
    pages = [report(folder / case, *given)["report.md"] for case, given in RUNS.items()]
    text = "".join([*pages, heap_pages(folder / "heaps"), TABLES])
    pieces = worded_in_python()
    assert "--layouts ./mine.mjs" in pieces
    assert [piece for piece in pieces if piece not in text] == []
    # Of harness/advice/, only the files that the tests above read may word a command.
    others = (f"harness/advice/{path.name}" for path in ROOT.glob("harness/advice/*.cpp")
              if not path.name.startswith(("heap_", "cautions")))
    assert list(told(worded_in_cpp(*others), "report")) == []
