"""Runs each test once for each pinned release."""

import json
import shutil
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/SHA256SUMS"))
assert RELEASES, "no release's folder has a SHA256SUMS"


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def recorded(release, folder):
    """Reads a record by name. The program gets a copy of the samples, so it can't change them."""
    shutil.copytree(release, folder, dirs_exist_ok=True)
    return lambda name: json.loads((release / f"recorded/{name}.json").read_bytes())
