"""A release's commands, flags, names, rows, make targets and public headers are all still there."""

import itertools
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[3]
UNKNOWN_FLAG = "--no-such-flag"


def call(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_command_accepts_its_flags(locbench, recorded):
    """An unknown flag at the end stops the command from running. It must be the only error."""
    for command, lines in recorded("interface")["commands"].items():
        for arguments in map(str.split, lines):
            done = locbench(command, *arguments, UNKNOWN_FLAG)
            named = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", done.stderr)) - {"--help"}
            assert (done.returncode, named) == (2, {UNKNOWN_FLAG}), (command, done.stderr)


def test_every_command_has_its_help(locbench, recorded):
    interface = recorded("interface")
    for flag in interface["program_flags"]:
        done = locbench(flag)
        assert done.returncode == 0 and "locbench" in done.stdout, flag
    for command, flag in itertools.product(interface["commands"], interface["help_flags"]):
        done = locbench(command, flag)
        usage = re.search(rf"locbench {command} +\[", done.stdout)
        assert done.returncode == 0 and usage, (command, flag)


def test_exit_codes_keep_their_meanings(locbench, recorded):
    with open("/dev/full", "w") as full_disk:
        failure = subprocess.run([locbench.path, "list", "layouts"], stdout=full_disk)
    assert recorded("interface")["exit_codes"] == {
        "done": locbench("csv", "results.json").returncode,
        "failure": failure.returncode,
        "bad_input": locbench("csv", "missing.json").returncode,
        "failed_gate": locbench("check", "rules.json", "results.json").returncode,
    }


def test_every_listed_name_and_default_remains(locbench, recorded):
    for what, expected in recorded("interface")["lists"].items():
        words = 2 if what == "studies" else 1  # There a subject's study follows its name.
        is_default = {" ".join(line.split()[:words]).rstrip(":"): "(default)" in line
                      for line in locbench("list", what).stdout.splitlines()}
        assert [name for name in expected["defaults"] if not is_default.get(name)] == [], what
        assert [name for name in expected["others"] if name not in is_default] == [], what


def test_runs_keep_their_default_settings_and_rows(locbench, recorded):
    def key(study, runtime, subject, variant, metric, unit):
        return study, runtime, subject, tuple(sorted(variant.items())), metric, unit

    for arguments, expected in recorded("rows").items():
        run = locbench.run(*arguments.split())
        assert run.status == 0, run.errors
        context = run.results["context"]
        assert {name: context.get(name) for name in expected["settings"]} == expected["settings"]
        has_value = {key(row["study"], row["runtime"], row["subject"], row["variant"],
                         row["metric"], row["unit"]): "value" in row for row in run.rows()}
        lost = []
        for group in expected["rows"]:
            for subject, variant, (metric, unit) in itertools.product(
                    group["subjects"], group["variants"], group["units"].items()):
                row = key(group["study"], group["runtime"], subject, variant, metric, unit)
                if row not in has_value or (group["has_value"] and not has_value[row]):
                    lost.append(row)
        assert lost == [], arguments


def make_database(*assignments):
    """Make's rules and variables, without comments. The goal is empty, so no recipe runs."""
    done = subprocess.run(["make", "-qpRr", "--eval", "empty-goal:", "empty-goal", *assignments],
                          cwd=ROOT, env={"PATH": os.environ["PATH"]},
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return re.sub(r"^#.*\n", "", done.stdout, flags=re.MULTILINE)


def test_every_make_target_remains(recorded):
    # A name that is only left in .PHONY has neither a prerequisite nor a recipe.
    targets = re.findall(r"^([\w-]+):(?: +\S|\n\t)", make_database(), re.MULTILINE)
    # `bench-keeping` is exempt: it is only a second name for `bench-retention`.
    assert set(recorded("interface")["make_targets"]) - set(targets) <= {"bench-keeping"}


def test_every_make_variable_is_still_read(recorded):
    for name in recorded("interface")["make_variables"]:
        database = make_database(f"{name}=given-value")
        referenced = re.search(rf"[({{, ]{name}[)}}]", database)
        copied = re.search(rf"^(?!{name} |MAKE)\w+ := .*given-value", database, re.MULTILINE)
        assert referenced or copied, name


def test_every_public_header_remains(recorded):
    assert [name for name in recorded("interface")["headers"] if not (ROOT / name).is_file()] == []


def compile_and_run(source, folder):
    call(os.environ["CXX"], "-std=c++20", f"-I{ROOT}", source, "-o", folder / "program")
    return call(folder / "program")


def test_the_outside_program_prints_the_same(folder, recorded):
    assert compile_and_run(folder / "outside/main.cpp", folder) == recorded("samples")["outside"]


def test_the_example_layout_satisfies_the_contract(folder, recorded):
    """The concept checks only declarations, so the outside program also runs on this layout."""
    program = (folder / "outside/main.cpp").read_text(encoding="utf-8")
    assert "Succinct store" in program
    (folder / "example.cpp").write_text(
        '#include "start_width.hpp"\n'
        '#include "corpora/front_end/lexer.hpp"\n'
        "static_assert(locbench::Layout<locbench_layout>);\n"
        "using PublicLexer = locbench::Lexer;\n"
        + program.replace("Succinct", "locbench_layout"), encoding="utf-8")
    assert compile_and_run(folder / "example.cpp", folder) == recorded("samples")["outside"]
