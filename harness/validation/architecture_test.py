"""The rules of docs/architecture.md about what may include what."""

import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def part_of(path):
    """`layouts`, or a folder of `corpora/` or `harness/`. Each study is a part of its own."""
    folders = Path(path).parts[:-1]
    depth = 1 if folders[0] == "layouts" else 3 if folders[:2] == ("harness", "studies") else 2
    return "/".join(folders[:depth])


@pytest.fixture(scope="module")
def includes():
    graph = {}
    for top in "layouts", "corpora", "harness":
        for path in (ROOT / top).rglob("*.?pp"):
            if not path.stem.endswith("_test") and "compatibility" not in path.parts:
                part = part_of(path.relative_to(ROOT))
                named = re.findall(r'#include "(\w+/.*)"', path.read_text(encoding="utf-8"))
                graph.setdefault(part, set()).update({part_of(name) for name in named} - {part})
    return graph


def test_the_harness_has_eight_folders_and_none_include_each_other(includes):
    assert {part.split("/")[1] for part in includes if part.startswith("harness/")} == {
        "advice", "cli", "heap", "measure", "results", "runtimes", "studies", "validation"}
    assert "harness/measure" in includes["harness/studies/spans"]
    graphlib.TopologicalSorter(includes).prepare()


def test_only_the_registry_and_the_programs_include_a_study(includes):
    users = {part for part, used in includes.items()
             if any(name.startswith("harness/studies/") for name in used)}
    assert users == {f"harness/{name}"
                     for name in ("cli", "studies", "studies/registry", "validation")}


def test_layouts_and_corpora_know_nothing_of_the_harness(includes):
    assert includes["layouts"] == set()
    assert not {name for part, used in includes.items() if part.startswith("corpora")
                for name in used if name.startswith("harness")}
