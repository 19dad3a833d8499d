"""Each command that a page tells its reader to run, run as a reader would."""

import ast
import json
import re
import shutil
from pathlib import Path

import pytest

from .answer_test import MINE, NOISY, measured, timed
from .heap_page_test import program, run
from .report_test import report

ROOT = Path(__file__).parents[2]
# A reader's own command has options of its own. These keep it short.
BRIEF = ["--layouts", "offset-pair", "--rounds", "6"]
RUN = ["locbench", "run", "src", "--studies", "spans", "--compiler", "mine.json"]
ON_NODE = MINE | {"runtime": "v8", "present": "four-ints"}
COMMAND = r"(?:locbench|make) [^`]+"


def untimed(compiler):
    content = measured(compiler)
    content["measurements"] = [one for one in content["measurements"] if one["unit"] != "ns"]
    return content


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/a.js").write_text("function f(a) { return a + 1; }\n" * 20)
    return tmp_path


def told(text):
    """Each command with the options to add to it, which are none for a whole one."""
    repeats = re.findall(rf"repeat `({COMMAND})`[^`]*`(--[^`]+)`", text)
    return {*repeats, *((command, "") for command in re.findall(rf"(?<!repeat )`({COMMAND})`", text)
                        if command.count(" ") > 1)}


def follow(folder, text, earlier):
    """`earlier` has the reader's last use of each command. Gives the options that were run."""
    for command, options in sorted(told(text)):
        if command.startswith("make"):
            # The program is built already, so the target `all` is left as it is.
            (folder / "build").mkdir()
            (folder / "build/locbench").symlink_to(run(folder, "printenv", "LOCBENCH").stdout[:-1])
            run(folder, *command.split(), "-f", ROOT / "Makefile", "-o", "all",
                f"ARGS={' '.join(BRIEF)}")
            assert (folder / "build/report/index.html").exists()
            continue
        words = list(earlier[command]) if options else command.split()
        at = words.index("--") if "--" in words else len(words)
        own = options.split()
        for name, value in zip(BRIEF[::2], BRIEF[1::2]):
            own += [name, value] * (name not in own and command != "locbench report")
        run(folder, *words[:at], *own, *words[at:])
    return {word for command, options in told(text)
            for word in (options or command).split() if word.startswith(("--", "bench"))}


@pytest.mark.parametrize("content, options, expected", [
    (measured(None), [], {"bench", "--compiler"}),
    (measured(times=[timed("offset-pair", 1.25, NOISY)]), [],
     {"--rounds", "--layouts", "--slowdown"}),
    (untimed(MINE), [], {"--meters", "--scenarios"}),
    (untimed(ON_NODE), [], {"--runtimes", "--scenarios"}),
    (untimed(ON_NODE), ["--mix", "random=1"], {"--scenario"}),
])
def test_the_commands_for_a_run(folder, needs_programs, content, options, expected):
    needs_programs("make", *["node"] * ("--runtimes" in expected))
    (folder / "mine.json").write_text(json.dumps(content["compiler"] or MINE))
    text = report(folder, content, *options)["report.md"]
    assert expected == follow(folder, text, {
        "locbench run": RUN, "locbench report": ["locbench", "report", "results.json", "-o", "-"]})


@pytest.mark.parametrize("runtime, expected", [
    ("native", {"--scenarios", "--tables", "--corpus"}),
    ("v8", {"--scenarios", "--tables", "--corpus", "--baseline"})])
def test_the_commands_for_a_heap(folder, needs_programs, runtime, expected):
    needs_programs(*["node"] * (runtime == "v8"))
    run(folder, "locbench", "snapshot", "-o", "one", "--at", "exit", "--",
        *program(folder, runtime))
    shutil.copy(folder / "one", folder / "two")
    for name in "one", "two":
        run(folder, "locbench", "heap", name, "-o", f"{name}.json")
    drawing = ["locbench", "report", "one.json", "two.json", "-o", "out"]
    run(folder, *drawing)
    text = (folder / "out/report.md").read_text()
    heap = ["locbench", "heap", "one", "-o", "again.json"]
    assert expected == follow(folder, text, {"locbench heap": heap, "locbench report": drawing})


def test_every_option_that_the_pages_can_name_is_one_that_a_command_has(tmp_path):
    named = {option for path in Path(__file__).parent.glob("*.py") if "test" not in path.name
             for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)
             for option in re.findall(r"(?<![(\w!-])--[a-z]+", json.dumps(str(node.value)))}
    helps = "".join(run(tmp_path, "locbench", command, "--help").stdout
                    for command in ("run", "heap", "report"))
    assert "--slowdown" in named and named <= set(re.findall("--[a-z]+", helps))
