"""The standalone headers build anywhere, and pass their property test there."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
STRICT = ["-std=c++17", "-fno-exceptions", "-fno-rtti", "-Wall", "-Wextra", "-Wconversion",
          "-Werror"]
ON_ARM = ["aarch64-linux-gnu-g++", "-O2", "-static"]


def run_copy(folder, compiler, runner=(), fault=None):
    """From a copy, so that nothing else of the project is at hand."""
    for program in compiler[0], *runner:
        if not shutil.which(program):
            leave = pytest.fail if os.environ.get("LOCBENCH_SKIP") == "never" else pytest.skip
            leave(f"{program} is missing; `make test-all` installs it")
    for path in HERE.glob("*.?pp"):
        text = path.read_text()
        (folder / path.name).write_text(text.replace(*fault) if fault else text)
    subprocess.run([*compiler, *STRICT, "property_test.cpp", "-o", "test"], cwd=folder, check=True)
    return subprocess.run([*runner, "./test"], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("compiler, runner", [
    (["g++", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"], []),
    (["clang++-14", "-O2", "-march=native"], []),
    (ON_ARM, ["qemu-aarch64"]),
], ids=["GCC", "Clang with this CPU's instructions", "ARM"])
def test_they_are_right(tmp_path, compiler, runner):
    done = run_copy(tmp_path, compiler, runner)
    assert (done.returncode, done.stdout) == (0, "ok\n"), done.stderr


def test_a_planted_fault_in_an_edit_is_caught(tmp_path):
    done = run_copy(tmp_path, ["g++"], fault=("first += more_lines", "first -= more_lines"))
    assert done.returncode == 1 and "wrong" in done.stdout
