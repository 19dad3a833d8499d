"""The fetcher, against an npm that serves one folder, and `run` on what it fetched."""

import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

SCRIPT = Path(__file__).with_name("fetch_corpora.py")
PINS = SCRIPT.parents[1] / "corpora/input/pins.json"


class Registry:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "a cache"
        npm = folder / "npm"
        npm.write_text(f"""#!/bin/sh
for wanted; do :; done
cp "{folder}/$wanted.tgz" . 2>/dev/null && echo "$wanted.tgz" && exit
echo "npm error code ENOTFOUND" >&2; exit 1
""")
        npm.chmod(0o755)
        self.environment = {"PATH": f"{folder}:/usr/bin:/bin", "LOCBENCH_CACHE": str(self.cache)}

    def publish(self, name, version, text):
        path = self.folder / f"{name}@{version}.tgz"
        with tarfile.open(path, "w:gz") as archive:
            for inner in ("src/a.js", "test/b.js", "LICENSE", "src/../../../c.js"):
                member = tarfile.TarInfo(f"package/{inner}")
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text))
        return {"name": name, "summary": "", "packages": [{
            "name": name, "version": version, "licence": "MIT", "files": "src/.*",
            "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}]}

    def fetch(self, *pins):
        (self.folder / "pins.json").write_text(json.dumps(pins))
        return subprocess.run([sys.executable, "-B", SCRIPT, self.folder / "pins.json"],
                              text=True, env=self.environment, capture_output=True)

    def cached(self):
        return {str(path.relative_to(self.cache)): path.is_file() and path.read_bytes()
                for path in self.cache.rglob("*")}


@pytest.fixture
def registry(tmp_path):
    return Registry(tmp_path)


def test_keeps_the_named_files_and_the_licence(registry):
    done = registry.fetch(registry.publish("one", "1.0.0", b"x"))
    assert done.returncode == 0 and "MIT" in done.stdout
    assert {name for name, data in registry.cached().items() if data} == {
        "corpora/one/files/src/a.js", "corpora/one/licences/one/LICENSE", "corpora/one/pin.json"}


def test_needs_no_network_once_fetched_and_follows_a_new_pin(registry):
    pin = registry.publish("one", "1.0.0", b"old")
    registry.fetch(pin)
    (registry.folder / "one@1.0.0.tgz").unlink()
    assert registry.fetch(pin).returncode == 0
    assert registry.fetch(registry.publish("one", "2.0.0", b"new")).returncode == 0
    assert registry.cached()["corpora/one/files/src/a.js"] == b"new"


@pytest.mark.parametrize("fault, words", [("sha256", "checksum"), ("version", "network")])
def test_a_failure_leaves_the_cache_as_it_was(registry, fault, words):
    registry.fetch(registry.publish("one", "1.0.0", b"old"))
    before = registry.cached()
    bad = registry.publish("two", "1.0.0", b"x")
    bad["packages"][0][fault] = "0"
    done = registry.fetch(registry.publish("one", "2.0.0", b"new"), bad)
    assert done.returncode == 2 and words in done.stderr and "two@" in done.stderr
    assert registry.cached() == before


def test_run_takes_a_corpus_only_under_its_own_pin(registry):
    def run():
        return subprocess.run([os.environ["LOCBENCH"], "run", "rxjs", "--meters", "heap"],
                              env=registry.environment, capture_output=True, text=True)

    assert "make corpora" in run().stderr
    registry.fetch(registry.publish("rxjs", "1.0.0", b"let x = 1"))
    assert run().returncode == 2
    (pin,) = (pin for pin in json.loads(PINS.read_text()) if pin["name"] == "rxjs")
    (registry.cache / "corpora/rxjs/pin.json").write_text(json.dumps(pin))
    assert run().returncode == 0


@pytest.mark.parametrize("script", [SCRIPT, SCRIPT.with_name("fetch_parsers.py")])
def test_a_cache_that_cannot_be_written_is_named_before_any_download(registry, script):
    registry.cache.write_text("a file, which even root can't make a folder in")
    argument = PINS if script == SCRIPT else registry.cache / "parsers"
    done = subprocess.run([sys.executable, "-B", script, argument], text=True,
                          env=registry.environment, capture_output=True)
    assert done.returncode == 1 and "a cache" in done.stderr and "LOCBENCH_CACHE" in done.stderr
    assert "network" not in done.stderr
