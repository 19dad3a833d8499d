"""Fixtures for the tests that drive the built programs. ctest names them in the environment."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = """function greet(name, times) {
  const text = `é${name}😀`;
  for (let i = 0; i < times; i++) { console.log(text, /a+/.test(name)); }
  return text.length + 1;
}
class Point { move(dx) { this.x = this.x + dx; } }
"""


class Run:
    """A finished `locbench run` and its results."""

    def __init__(self, done, path):
        self.status, self.table, self.errors = done.returncode, done.stdout, done.stderr
        self.results = json.loads(path.read_text())

    def rows(self, **key):
        return [row for row in self.results["measurements"]
                if all(row[name] == value for name, value in key.items())]

    def row(self, subject, metric, **key):
        key = {"study": "spans", "runtime": "glibc", "variant": {}, **key}
        (row,) = self.rows(subject=subject, metric=metric, **key)
        return row

    def value(self, subject, metric, **key):
        return self.row(subject, metric, **key)["value"]


class Program:
    def __init__(self, variable, folder):
        self.path, self.folder = os.environ[variable], folder

    def __call__(self, *arguments, **options):
        return subprocess.run([self.path, *map(str, arguments)], cwd=self.folder, text=True,
                              capture_output=True, timeout=600, **options)

    def run(self, *arguments, **options):
        path = self.folder / "results.json"
        path.unlink(missing_ok=True)
        done = self("run", "-o", path, "--rounds", 6, *arguments, **options)
        assert path.exists(), done.stderr
        return Run(done, path)

    def agreement(self, tape):
        done = self("agree", tape, "-o", "agreement.json")
        assert done.returncode == 0, done.stderr
        sides = {}
        for row in json.loads((self.folder / "agreement.json").read_text())["measurements"]:
            sides.setdefault(row["subject"], {})[row["metric"]] = row["value"]
        return sides


@pytest.fixture
def needs():
    """Skips a test whose programs or paths are missing. With LOCBENCH_SKIP=never, fails it."""
    def check(*wanted):
        for one in wanted:
            if not (one.exists() if isinstance(one, Path) else shutil.which(one)):
                leave = pytest.fail if os.environ.get("LOCBENCH_SKIP") == "never" else pytest.skip
                leave(f"{Path(one).name} is missing; `make test-all` installs it")

    return check


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.js").write_text(SOURCE, encoding="utf-8")
    return tmp_path


@pytest.fixture
def locbench(folder):
    return Program("LOCBENCH", folder)


@pytest.fixture
def candidate(folder):
    return Program("LOCBENCH_CALIBRATION", folder)


@pytest.fixture
def faulty(folder):
    return Program("LOCBENCH_FAULTS", folder)
