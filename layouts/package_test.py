"""The layouts as seen from outside: the installed package, and the compiler's messages."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLE = (ROOT / "docs/examples/start_width.hpp").read_text()


def call(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_an_outside_project_builds_on_the_installed_package(tmp_path):
    call("cmake", "-S", ROOT, "-B", tmp_path / "build", "-DLOCBENCH_HARNESS=OFF")
    call("cmake", "--install", tmp_path / "build", "--prefix", tmp_path / "prefix")
    call("cmake", "-S", ROOT / "docs/examples/outside", "-B", tmp_path / "outside",
         f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}")
    call("cmake", "--build", tmp_path / "outside")
    assert call(tmp_path / "outside/outside") == "offset 8 is at 1:1\nthe node is at 0:0-1:2\n"
    # With nothing but the installed folder on the path, and no vector instructions.
    include = tmp_path / "prefix/include/locbench"
    headers = sorted(path.relative_to(include) for path in include.rglob("*.hpp"))
    assert len(headers) > 30
    (tmp_path / "all.cpp").write_text("".join(f'#include "{path}"\n' for path in headers))
    call(os.environ["CXX"], "-std=c++20", "-fsyntax-only", f"-I{include}", tmp_path / "all.cpp")


def test_the_layouts_include_only_themselves_and_the_standard_library():
    included = {line.split()[1] for path in (ROOT / "layouts").rglob("*.hpp")
                for line in path.read_text().splitlines() if line.startswith("#include")}
    beside = {f'"{path.name}"' for path in (ROOT / "layouts/standalone").glob("*.hpp")}
    foreign = {name for name in included if not name.startswith('"layouts/') and "." in name}
    assert foreign - beside == {"<immintrin.h>", "<arm_neon.h>"}


def test_the_tutorial_fits_in_forty_lines():
    assert len(EXAMPLE.splitlines()) <= 40


@pytest.mark.parametrize("part, renamed, message", [
    ("About about", "About summary", "a layout needs `static constexpr locbench::About about`"),
    ("Node", "Branch", "a layout needs the types `Token` and `Node`"),
    ("Builder", "Maker", "a layout needs a `Builder`"),
    ("token(", "word(", "a layout needs `Token Builder::token"),
    ("node(", "branch(", "a layout needs `Node Builder::node"),
    ("finish(", "end(", "a layout needs `File Builder::finish"),
    ("locate(", "find(", "a layout needs `Location locate"),
    ("cursor(", "point(", "a layout needs `cursor"),
    ("side(", "contains(", "a layout needs `Side side"),
    ("locbench_layout", "mine", "locbench_layout"),
])
def test_the_first_compiler_error_names_the_missing_part(tmp_path, part, renamed, message):
    assert part in EXAMPLE
    (tmp_path / "mine.hpp").write_text(EXAMPLE.replace(part, renamed))
    (tmp_path / "unit.cpp").write_text(
        '#include "mine.hpp"\n#include "harness/studies/registry/register.hpp"\n'
        "bool done = locbench::register_as::spans<::locbench_layout>(0);\n")
    done = subprocess.run([os.environ["CXX"], "-std=c++20", "-fsyntax-only", f"-I{ROOT}",
                           tmp_path / "unit.cpp"], capture_output=True, text=True)
    errors = [line for line in done.stderr.splitlines() if ": error: " in line]
    assert errors and message in errors[0], done.stderr
