"""The standalone headers build anywhere, and pass their property test there."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
STRICT = ["-std=c++17", "-fno-exceptions", "-fno-rtti", "-Wall", "-Wextra", "-Wconversion",
          "-Werror"]
ON_ARM = ["aarch64-linux-gnu-g++", "-O2", "-static"]
EXAMPLE = HERE.parents[1] / "docs/examples/tiny_compiler.cpp"


def run_copy(folder, program, compiler, runner=(), fault=None):
    """From a copy, so that nothing else of the project is at hand."""
    for tool in compiler[0], *runner:
        if not shutil.which(tool):
            leave = pytest.fail if os.environ.get("LOCBENCH_SKIP") == "never" else pytest.skip
            leave(f"{tool} is missing; `make test-all` installs it")
    for path in [*HERE.glob("*.?pp"), EXAMPLE]:
        text = path.read_text()
        (folder / path.name).write_text(text.replace(*fault) if fault else text)
    subprocess.run([*compiler, *STRICT, program, "-o", "test"], cwd=folder, check=True)
    return subprocess.run([*runner, "./test"], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("header", ["vector", "line_table", "source_map", "span_table"])
@pytest.mark.parametrize("compiler, runner", [
    (["g++", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"], []),
    (["clang++-14", "-O2", "-march=native"], []),
    (ON_ARM, ["qemu-aarch64"]),
], ids=["GCC", "Clang with this CPU's instructions", "ARM"])
def test_they_are_right(tmp_path, header, compiler, runner):
    done = run_copy(tmp_path, f"{header}_test.cpp", compiler, runner)
    assert (done.returncode, done.stdout) == (0, "ok\n"), done.stderr


@pytest.mark.parametrize("header, fault", [
    ("vector", ("part(16), part(48)", "part(48), part(16)")),
    ("line_table", ("first += more_lines", "first -= more_lines")),
    ("line_table", ("blocks >> 63 != 0", "blocks >> 63 > 1")),
    ("source_map", ("next_key_ + static_cast<uint32_t>(size) + 1", "next_key_ + 1")),
    ("span_table", ("bits > UINT8_MAX", "bits > 300")),
])
def test_a_planted_fault_is_caught(tmp_path, header, fault):
    done = run_copy(tmp_path, f"{header}_test.cpp", ["g++"], fault=fault)
    assert done.returncode == 1 and "wrong" in done.stdout


@pytest.mark.parametrize("compiler", ["g++", "clang++-14"])
def test_the_example_prints_what_the_manual_shows(tmp_path, compiler):
    manual = (EXAMPLE.parents[1] / "adopting.md").read_text()
    shown = manual.partition("```text\n")[2].partition("```")[0]
    assert "^~~" in shown and run_copy(tmp_path, EXAMPLE.name, [compiler]).stdout == shown


def test_the_example_touches_the_headers_in_at_most_15_lines():
    code = [line for line in EXAMPLE.read_text().splitlines() if not line.startswith("//")]
    touching = [line for line in code
                if re.search(r"locbench|source_map|sources\.|\bat\b|file->|span\b", line)]
    assert touching == [line for line in code if line.endswith("// map")]
    assert len(touching) <= 15
