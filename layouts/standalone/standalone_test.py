"""The standalone headers build anywhere, and pass their property test there."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
STRICT = ["-std=c++17", "-fno-exceptions", "-fno-rtti", "-Wall", "-Wextra", "-Wconversion",
          "-Werror"]
ON_ARM = ["aarch64-linux-gnu-g++", "-O2", "-static"]
STANDARD = "-DLOCBENCH_STANDARD_CXX"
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
    (["g++", "-O1", "-pedantic-errors", STANDARD], []),
], ids=["GCC", "Clang with this CPU's instructions", "ARM", "standard C++"])
def test_they_are_right(tmp_path, header, compiler, runner):
    done = run_copy(tmp_path, f"{header}_test.cpp", compiler, runner)
    assert (done.returncode, done.stdout) == (0, "ok\n"), done.stderr


@pytest.mark.parametrize("header, fault", [
    ("vector", ("part(16), part(48)", "part(48), part(16)")),
    ("line_table", ("first += more_lines", "first -= more_lines")),
    ("line_table", ("blocks >> 63 != 0", "blocks >> 63 > 1")),
    ("line_table", ("next - start >= long_line", "next - start >= marked")),
    ("line_table", ("is_wide || line_end", "true || is_wide || line_end")),
    ("line_table", ("line_ends == 0 && ", "")),
    ("line_table", ("page.surplus) % 16384", "page.surplus)")),
    ("line_table", ("near_line_of(offset, ahead)", "near_line_of(offset, 0)")),
    ("line_table", ("found += offset >= found->end", "found += offset > found->end")),
    ("source_map", ("fetch_add(static_cast<uint32_t>(size) + 1", "fetch_add(1")),
    ("span_table", ("bits > UINT8_MAX", "bits > 300")),
])
def test_a_planted_fault_is_caught(tmp_path, header, fault):
    done = run_copy(tmp_path, f"{header}_test.cpp", ["g++"], fault=fault)
    assert done.returncode == 1 and "wrong" in done.stdout


def compiled(folder, *options):
    """What GCC prints for a file that uses all the headers, beside the standard library's names."""
    (folder / "a.cpp").write_text("""#include "source_map.hpp"
        #include "span_table.hpp"
        using namespace std;
        using namespace locbench::standalone;
        size_t use(const string& text, vector<SpanTable>& tables) {
          SourceMap map;
          SpanTable::Builder builder(text, Encoding::utf16);
          for (uint32_t at = 0; at < text.size(); ++at) builder.token(at, at + 1);
          tables.push_back(builder.finish());
          map.remove(map.add("b", text));
          const auto* file = map.add("a", text);
          return map.edit(file, {}, {}, text) ? map.locate(file->span(0, 1)).text().size() : 0;
        }""")
    return subprocess.check_output(["g++", *STRICT, f"-I{HERE}", *options, "a.cpp", "-o", "-"],
                                   cwd=folder, text=True)


def test_other_compilers_see_no_extension(tmp_path):
    def extensions(*options):
        parts = re.split(r'^# \d+ "(.*)".*\n', compiled(tmp_path, "-E", *options), flags=re.M)
        ours = "".join(code for path, code in zip(parts[1::2], parts[2::2]) if str(HERE) in path)
        return set(re.findall(r"\b__\w+|gnu::|#pragma GCC|\b_mm", ours))

    assert "__builtin_expect" in extensions() and extensions(STANDARD) == set()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the targets are those of x86-64")
def test_files_for_two_processors_share_no_function(tmp_path):
    plain, haswell = (
        set(re.findall(r"\.weak\s+(_ZZ?NK?8locbench\S+)", compiled(tmp_path, "-S", *flags)))
        for flags in ([], ["-march=haswell"]))
    assert len(plain) > 20
    assert [name for name in plain & haswell if "next_file_key" not in name] == []


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the targets are those of x86-64")
def test_no_function_of_the_standard_library_brings_avx_to_a_plain_file(tmp_path):
    plain, haswell = (
        dict(re.findall(r"^\t\.weak\t(\S+)\n\t\.type\t\1, @function\n(.*?)\t\.size",
                        compiled(tmp_path, "-S", "-O2", *flags), flags=re.M | re.S))
        for flags in ([], ["-march=haswell"]))
    newer = {name for name, code in haswell.items()
             if re.search(r"^\t(v\w+|s[ha][lr]x|bzhi|andn|[lt]zcnt|popcnt)", code, flags=re.M)}
    assert newer and newer & set(plain) == set()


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
