"""A report is written whole or not at all, and leaves others' files alone."""

from pathlib import Path

import pytest

from .charts import SIGNATURE
from .publish import publish
from .results import InputError

EARLIER = {"report.md": "old", "charts/old.svg": SIGNATURE, "charts/mine.svg": "<svg/>",
           "results.json": "{}"}


def contents(folder: Path) -> dict[str, str]:
    return {path.relative_to(folder).as_posix(): path.read_text() if path.is_file() else "folder"
            for path in folder.rglob("*")}


def test_only_stale_charts_go(tmp_path: Path) -> None:
    publish(EARLIER, tmp_path)
    publish({"report.md": "new", "charts/new.svg": SIGNATURE}, tmp_path)
    assert contents(tmp_path) == {"report.md": "new", "results.json": "{}", "charts": "folder",
                                  "charts/new.svg": SIGNATURE, "charts/mine.svg": "<svg/>"}


@pytest.mark.parametrize("blocked", ["results.json/under-a-file", "charts"])
def test_a_late_failure_leaves_all_as_it_was(tmp_path: Path, blocked: str) -> None:
    publish(EARLIER, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="can't write the report"):
        publish({"report.md": "new", "more/new.svg": "", blocked: ""}, tmp_path)
    assert contents(tmp_path) == before


def test_a_failure_leaves_no_new_folder(tmp_path: Path) -> None:
    with pytest.raises(InputError):
        publish({"a": "", "a/b": ""}, tmp_path / "new" / "deeper")
    assert contents(tmp_path) == {}
