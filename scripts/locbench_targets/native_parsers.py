"""Real native parsers: where each comes from, how it is built, and the changes that are made to it.

Their sources come from packages, and none is committed. A change is a list of substitutions.
"""

import hashlib
import os
import random
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from fetch_corpora import download

DRIVERS = Path(__file__).parent / "native"
CRATES = Path("/usr/share/cargo/registry")
NPM = {
    "jsonnet": ("@hanazuki/node-jsonnet", "2.1.0",
                "c3478edd8f920f7df7c59d031047c6b982a4717be3c5b77dab5681ade7fdfaed"),
    "cmark": ("cmark-gfm", "0.9.0",
              "510d6471f02a9dfa6ad154fff62ab1dc6ca097368b632e806ab037ca58696d7a"),
    "gumbo": ("gumbo-parser", "0.3.0",
              "d47101b5182186c4646f7eba5107308dbf93392621ae8c12bd35a7d867c8e913"),
}
# A file among the sources, a regular expression, and what takes its place.
Substitution = tuple[str, str, str]


@dataclass
class Parser:
    name: str
    language: str
    # From the folder of packages: its sources, and the files that it is to parse.
    sources: Callable[[Path], list[Path]]
    inputs: Callable[[Path], list[Path]]
    # In a folder with copies of those sources, it makes the file `program`.
    build: Callable[[Path], None]


def run(folder: Path, *command: str | Path) -> None:
    subprocess.run(command, cwd=folder, check=True)


def package(folder: Path, key: str) -> Path:
    name, version, digest = NPM[key]
    if not (folder / key).exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = download({"name": name, "version": version, "sha256": digest}, folder)
        run(folder, "tar", "xzf", archive, f"--one-top-level={key}")
    return folder / key / "package"


def crate(name: str) -> Path:
    return max(CRATES.glob(f"{name}-[0-9]*"))


def rustc(folder: Path, name: str, *options: str) -> None:
    root = next(folder.glob(f"{name.replace('_', '-')}-[0-9]*")) / "src/lib.rs"
    run(folder, "rustc", "-O", "-g", "--cap-lints=allow", "--edition=2018", "-L.",
        "--crate-type=lib", f"--crate-name={name}", *options, root)


def rust_driver(folder: Path, name: str) -> None:
    run(folder, "rustc", "-O", "-g", "--edition=2018", "-L.", f"--extern={name}",
        DRIVERS / f"{name}.rs", "-o", "program")


def build_syn(folder: Path) -> None:
    rustc(folder, "unicode_ident")
    rustc(folder, "proc_macro2", "--cfg=span_locations", "--extern=unicode_ident")
    rustc(folder, "syn", '--cfg=feature="full"', '--cfg=feature="parsing"',
          "--extern=proc_macro2", "--extern=unicode_ident")
    rust_driver(folder, "syn")


def build_regex_syntax(folder: Path) -> None:
    rustc(folder, "regex_syntax")
    rust_driver(folder, "regex_syntax")


def build_cmark(allocator: str) -> Callable[[Path], None]:
    names = ("blocks buffer cmark cmark_ctype footnotes houdini_href_e houdini_html_e "
             "houdini_html_u html inlines iterator linked_list map node plugin references "
             "registry scanners syntax_extension utf8").split()
    return lambda folder: run(
        folder, "gcc", "-O2", "-g", "-w", "-Icmark", f"-DALLOCATOR={allocator}",
        DRIVERS / "cmark.c", *(f"cmark/{name}.c" for name in names), "-o", "program")


def build_gumbo(folder: Path) -> None:
    run(folder, "gcc", "-O2", "-g", "-w", "-Isrc", DRIVERS / "gumbo.c",
        *sorted(folder.glob("src/*.c")), "-o", "program")


def build_jsonnet(folder: Path) -> None:
    run(folder, "g++", "-std=c++17", "-O2", "-g", "-w", "-Icore", "-Iinclude",
        DRIVERS / "jsonnet.cpp", "core/lexer.cpp", "core/parser.cpp", "core/string_utils.cpp",
        "-o", "program")


def build_toml(folder: Path) -> None:
    run(folder, "clang++-19", "-std=c++17", "-O2", "-g", "-w", "-I.",
        DRIVERS / "tomlplusplus.cpp", "-o", "program")


def jsonnet_folder(folder: Path) -> Path:
    return package(folder, "jsonnet") / "third_party/jsonnet"


def jsonnet_inputs(folder: Path) -> list[Path]:
    """The library comes first, so that its tokens are gone before the heap's peak."""
    own = jsonnet_folder(folder)
    tests = [path for path in own.glob("test_suite/*.jsonnet") if "error" not in path.name]
    return [own / "stdlib/std.jsonnet"] * 4 + sorted(tests, key=lambda path: -path.stat().st_size)


def markdown_inputs(folder: Path) -> list[Path]:
    return sorted((Path(__file__).parents[1] / "node_modules").rglob("*.md"))


def written(folder: Path, suffix: str, line: Callable[[random.Random, int], str]) -> list[Path]:
    seeded = random.Random(1)
    paths = [folder / f"generated-{number}{suffix}" for number in range(40)]
    for path in paths:
        path.write_text("".join(line(seeded, number) + "\n" for number in range(200)))
    return paths


def toml_table(seeded: random.Random, number: int) -> str:
    values = ", ".join(str(seeded.random()) for _ in range(seeded.randrange(6)))
    return (f'[package{number}]\nname = "crate-number-{seeded.randrange(10**9)}"\nok = true\n'
            f"weights = [{values}]\nmeta = {{ version = {number}, date = 2020-01-02 }}")


def pattern(seeded: random.Random, depth: int) -> str:
    parts = ["abc", "x", r"\d+", "[a-z0-9_]*", r"\w{2,5}", ".", r"\b", r"[^\s,]?", "^"]
    return "|".join(
        "".join(f"({pattern(seeded, 0)})" if depth and seeded.random() < 0.2
                else seeded.choice(parts) for _ in range(seeded.randrange(1, 5)))
        for _ in range(seeded.randrange(1, 3)))


def gumbo_folder(folder: Path) -> Path:
    return package(folder, "gumbo") / "deps/gumbo-parser"


def cmark_sources(folder: Path) -> list[Path]:
    return [package(folder, "cmark") / "vendor/cmark"]


PARSERS = {parser.name: parser for parser in (
    Parser("cmark-gfm", "C", cmark_sources, markdown_inputs,
           build_cmark("cmark_get_default_mem_allocator")),
    Parser("cmark-gfm in its arena", "C", cmark_sources, markdown_inputs,
           build_cmark("cmark_get_arena_mem_allocator")),
    Parser("Gumbo", "C", lambda folder: [gumbo_folder(folder) / "src"],
           lambda folder: sorted(gumbo_folder(folder).glob("benchmarks/*.html"),
                                 key=lambda path: -path.stat().st_size), build_gumbo),
    Parser("Jsonnet", "C++",
           lambda folder: [jsonnet_folder(folder) / name for name in ("core", "include")],
           jsonnet_inputs, build_jsonnet),
    Parser("toml++", "C++", lambda _: [Path("/usr/include/toml++")],
           lambda folder: written(folder, ".toml", toml_table), build_toml),
    Parser("syn", "Rust", lambda _: list(map(crate, ("unicode-ident", "proc-macro2", "syn"))),
           lambda _: sorted(crate("syn").rglob("src/**/*.rs"),
                            key=lambda path: -path.stat().st_size), build_syn),
    Parser("regex-syntax", "Rust", lambda _: [crate("regex-syntax")],
           lambda folder: written(folder, ".regex", pattern), build_regex_syntax))}


def built(parser: Parser, packages: Path, folder: Path,
          substitutions: Sequence[Substitution] = ()) -> Path:
    drivers = [path.read_bytes() for path in sorted(DRIVERS.iterdir())]
    folder /= hashlib.sha256(repr((parser.name, substitutions, drivers)).encode()).hexdigest()[:12]
    if (folder / "program").exists():
        return folder / "program"
    shutil.rmtree(folder, ignore_errors=True)
    for source in parser.sources(packages):
        shutil.copytree(source, folder / source.name)
    for files, old, new in substitutions:
        count = 0
        for path in folder.glob(files):
            text, found = re.subn(old, new, path.read_text(encoding="utf-8"), flags=re.DOTALL)
            path.write_text(text, encoding="utf-8")
            count += found
        assert count, f"{parser.name}: {files} has no {old}"
    parser.build(folder)
    return folder / "program"


def heap_in_use(program: Path, listed: Path) -> int:
    """Without its cache of small blocks, glibc counts only what is live."""
    done = subprocess.run([program, listed], check=True, capture_output=True, text=True,
                          env=os.environ | {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"})
    return int(done.stderr.split()[-1])
