"""Sample programs, built as a test asks, and what `locbench heap` says of them."""

import json
import re
import subprocess

import pytest
from native_samples import EXACT, SAMPLES


def in_use(errors):
    return int(re.search(r"in use: (\d+)", errors)[1])


class Found(dict):
    """The values by subject, metric and variant."""

    def __init__(self, done, path):
        assert done.returncode == 0, done.stderr
        self.answer, self.errors = " ".join(done.stdout.split()), done.stderr
        self.lines, self.results = done.stdout.count("\n"), path.read_text()
        super().__init__({(row["subject"], row["metric"], *row["variant"].values()): row["value"]
                          for row in json.loads(self.results)["measurements"] if "value" in row})
        self.heap = self["heap", "retained_bytes"]
        self.typed = self["heap", "typed_bytes"] / self.heap


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    return tmp_path_factory.mktemp("programs"), {}


@pytest.fixture
def build(programs, needs):
    """From a compiler with its options, and a sample's name. Each is built once."""
    folder, known = programs

    def built(command, sample="compiler.c"):
        needs(command.split()[0])
        if (command, sample) not in known:
            own = folder / str(len(known))
            own.mkdir(exist_ok=True)
            subprocess.run([*command.split(), SAMPLES / sample, "-o", "sample"], cwd=own,
                           check=True)
            known[command, sample] = own / "sample"
        return known[command, sample]

    return built


@pytest.fixture
def heap(locbench, folder):
    def found(*arguments, name="heap.json", **options):
        return Found(locbench("heap", "-o", name, *arguments, **{"env": EXACT, **options}),
                     folder / name)

    return found


@pytest.fixture
def real():
    """What the program has in use when it runs alone."""
    return lambda *command: in_use(
        subprocess.run(command, env=EXACT, capture_output=True, text=True).stderr)
