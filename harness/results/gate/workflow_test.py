"""The shell steps of the workflows in docs/ci.md, on a pull request in a real repository."""

import json
import os
import re
import subprocess

import pytest
import yaml
from handwritten import DOCS

WORKFLOW, NATIVE_WORKFLOW, HEAP_WORKFLOW = map(
    yaml.safe_load, re.findall(r"```yaml\n(.*?)```", (DOCS / "ci.md").read_text(), re.S))
HEADER = WORKFLOW["env"]["LAYOUT_HEADER"]
# Stands in for locbench's own, which takes minutes. As that does, it refuses a missing header. A
# header here holds how many more bytes the layout `candidate` takes for each item.
MAKEFILE = """all:
\ttest -z "$(LAYOUT)" || test -f "$(LAYOUT)"
\tmkdir -p build && cp program build/locbench && cat /dev/null $(LAYOUT) > build/header
"""
PROGRAM = """#!/bin/sh
more=$(cat locbench/build/header)
[ "$1" != run ] || set -- "$@" --layouts "four-ints${more:+,candidate}"
LOCBENCH_MORE_BYTES=$more exec "$LOCBENCH_CALIBRATION" "$@"
"""
RULES = {"schema": 1, "rules": [{"subject": "candidate", "metric": "bytes_per_item", "max": 30}]}


def git(repository, *arguments):
    return subprocess.run(["git", "-C", repository, "-c", "user.name=test", "-c",
                           "user.email=test@example.com", *arguments],
                          check=True, capture_output=True, text=True).stdout.strip()


def commit(repository, files):
    for name, text in files.items():
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        (repository / name).write_text(text)
        (repository / name).chmod(0o755)
    git(repository, "add", ".")
    git(repository, "commit", "-m", "A change")
    return git(repository, "rev-parse", "HEAD")


def failed_steps(folder, at_first, on_main_since, in_pull_request, workflow=WORKFLOW):
    tool, project, runner = (folder / name for name in ("tool", "project", "runner"))
    for repository in tool, project:
        git(folder, "init", "-b", "main", repository)
    pinned = commit(tool, {"Makefile": MAKEFILE, "program": PROGRAM})
    commit(tool, {"Makefile": "all:\n\tfalse\n"})
    commit(project, {"locbench-rules.json": json.dumps(RULES)} | at_first)
    git(project, "switch", "-c", "request")
    commit(project, in_pull_request)
    git(project, "switch", "main")
    commit(project, on_main_since)
    git(project, "merge", "--no-ff", "-m", "The merge", "request")
    runner.mkdir()
    environment = os.environ | workflow["env"] | {
        "LOCBENCH_URL": tool.as_uri(), "LOCBENCH_COMMIT": pinned, "SOURCES": str(folder / "a.js"),
        "GITHUB_STEP_SUMMARY": str(folder / "summary")}
    failed = []
    # The first step installs packages.
    for step in workflow["jobs"]["gate"]["steps"][1:]:
        if step.get("uses", "").startswith("actions/checkout"):
            git(runner, "clone", f"--depth={step['with'].get('fetch-depth', 1)}", project.as_uri(),
                step["with"]["path"])
        elif "run" in step and (not failed or "if" in step):
            done = subprocess.run(["sh", "-ec", step["run"]], cwd=runner, env=environment)
            failed += [step["name"]] * (done.returncode != 0)
    return failed


@pytest.mark.parametrize("at_first, on_main_since, in_pull_request, failed", [
    ({}, {"other": ""}, {HEADER: "0"}, []),
    ({HEADER: "0"}, {HEADER: "1"}, {"other": ""}, []),
    ({HEADER: "0"}, {"other": ""}, {HEADER: "20"}, ["Check the rules", "Compare with the base"]),
], ids=["adds the header", "main got worse meanwhile", "gets worse itself"])
def test_only_a_pull_request_that_makes_the_layout_worse_fails(
        folder, at_first, on_main_since, in_pull_request, failed):
    assert failed_steps(folder, at_first, on_main_since, in_pull_request) == failed
    assert (folder / "runner/head.csv").is_file()


PACKAGE = {"package.json": "{}", "package-lock.json": '{"lockfileVersion": 3, "packages": {}}',
           "test/fixtures/a": ""}


def parser_with(fields):
    return {HEAP_WORKFLOW["env"]["SCRIPT"]: f"""
      const trees = require('fs').readdirSync(process.argv[2]).map(() =>
        Array.from({{length: 9000}}, (_, i) => ({{type: 'Node', start: i, end: i, {fields}}})));"""}


@pytest.mark.parametrize("at_first, in_pull_request, failed", [
    ({}, parser_with("") | {"test/fixtures/b": ""}, []),
    (parser_with(""), parser_with("flags: 0"), ["Compare with the base"]),
], ids=["adds the script and more input", "adds a field"])
def test_only_a_pull_request_that_makes_the_heap_worse_fails(
        folder, needs, at_first, in_pull_request, failed):
    needs("node", "npm")
    assert failed_steps(folder, PACKAGE | at_first, {"other": ""}, in_pull_request,
                        HEAP_WORKFLOW) == failed


def compiler_with(fields):
    return {"test/fixtures/a": "", "Makefile": "mycompiler: mycompiler.c\n", "mycompiler.c": f"""
      #include <stdlib.h>
      struct Node {{ struct Node* next; int line, column; char kind; {fields} }}* last;
      int main() {{
        for (int i = 0; i < 9000; ++i) {{
          struct Node* node = calloc(1, sizeof *node);
          node->next = last, last = node;
        }}
      }}"""}


@pytest.mark.parametrize("in_pull_request, failed", [
    ({"test/fixtures/b": ""}, []), (compiler_with("char flags;"), ["Compare with the base"]),
], ids=["adds more input", "adds a field in padding"])
def test_only_a_pull_request_that_makes_a_native_heap_worse_fails(folder, in_pull_request, failed):
    assert failed_steps(folder, compiler_with(""), {"other": ""}, in_pull_request,
                        NATIVE_WORKFLOW) == failed
