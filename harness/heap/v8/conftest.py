"""Real heaps, taken with `locbench snapshot`."""

import json

import pytest


class Scan(dict):
    """The values of `locbench heap`, by subject, metric and variant."""

    def __init__(self, done, path):
        assert done.returncode == 0, done.stderr
        self.text, self.rows = done.stdout, json.loads(path.read_text())["measurements"]
        self.words = " ".join(self.text.split())
        super().__init__({(row["subject"], row["metric"], *row["variant"].values()): row["value"]
                          for row in self.rows if "value" in row})

    def row(self, subject, metric):
        return next(row for row in self.rows
                    if (row["subject"], row["metric"]) == (subject, metric))


@pytest.fixture
def take(locbench, needs, folder):
    """Scans the heap that a script leaves. `plain` takes it without the values of numbers, and
    a script without trees needs a moment."""
    def scanned(script, *arguments, plain=False, name="heap", at=None):
        needs("node")
        ending = "\n;require('v8').writeHeapSnapshot('plain.heapsnapshot')" * plain
        (folder / "app.cjs").write_text(script + ending)
        done = locbench("snapshot", "-o", f"{name}.heapsnapshot", *(["--at", at] if at else []),
                        "--", "node", "app.cjs")
        assert done.returncode == 0, done.stderr
        done = locbench("heap", f"{'plain' if plain else name}.heapsnapshot", "--corpus", "a.js",
                        "--layouts", "four-ints,pos-end-source,offset-pair", "-o", f"{name}.json",
                        "--tables",
                        *arguments)
        return Scan(done, folder / f"{name}.json")

    return scanned
