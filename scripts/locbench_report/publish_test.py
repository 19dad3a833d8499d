"""A report is written whole or not at all, and leaves others' files alone."""

import errno
from pathlib import Path

import pytest

from .choice import OPENING
from .__main__ import main as draw
from .publish import publish, sealed
from .render import PAGE_SIGNATURE
from .results import InputError
from .samples import main
from .svg import SIGNATURE

CHART = f"{SIGNATURE}\n<svg></svg>\n"
EARLIER = {"report.md": "old", "charts/old.svg": CHART, "charts/mine.svg": "<svg/>",
           "results.json": "{}"}
ANSWER = "\n**Keep it.**\n\n- A premise.\n"
# Each kind of file without a seal, as a release wrote it.
RELEASED = [
    ("report.md", f"# What source locations cost\n{ANSWER}\n## Machine and settings\n\n| a |\n"),
    ("summary.md", f"### Which layout should store your source locations?\n{ANSWER}"),
    ("summary.md", "### What source locations cost\n\nOf 31 published claims, confirmed: 20.\n"),
    ("index.html", '<!DOCTYPE html>\n<html lang="en">\n<head>\n'
                   "<title>locbench: what source locations cost</title>\n</html>\n"),
    ("advice.json", OPENING + "\n}\n"),
    ("charts/a.svg", CHART),
]


def contents(folder: Path) -> dict[str, str]:
    return {path.relative_to(folder).as_posix(): path.read_text() if path.is_file() else "folder"
            for path in folder.rglob("*")}


def test_only_stale_charts_go(tmp_path: Path) -> None:
    publish(EARLIER, tmp_path)
    edited = sealed(CHART).replace("</svg>", "<text>mine</text></svg>")
    (tmp_path / "charts/mine.svg").write_text(edited)
    publish({"report.md": "new", "charts/new.svg": CHART}, tmp_path)
    assert contents(tmp_path) == {"report.md": sealed("new"), "results.json": "{}",
                                  "charts": "folder", "charts/new.svg": sealed(CHART),
                                  "charts/mine.svg": edited}


@pytest.mark.parametrize("name, ours", [*RELEASED, ("report-a.md", sealed(PAGE_SIGNATURE))])
def test_only_our_own_file_or_an_empty_one_is_replaced_without_force(tmp_path, name, ours):
    (tmp_path / "charts").mkdir()
    (tmp_path / "report.md").write_text(RELEASED[0][1])
    for text in ("mine\n", "# Mine\n" + ours, ours + "- mine\n"):
        (tmp_path / name).write_text(text)
        with pytest.raises(InputError, match=f"{name}: is not .* --force"):
            publish({name: "new"}, tmp_path)
        assert (tmp_path / name).read_text() == text
    for text, force in ((ours, False), ("", False), ("mine", True)):
        (tmp_path / name).write_text(text)
        publish({name: "new"}, tmp_path, force)
        assert (tmp_path / name).read_text().startswith("new")


def test_a_users_page_is_refused_before_anything_is_drawn(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert draw({"force": False}, str(tmp_path)) == 2
    assert "index.html: is not" in capsys.readouterr().err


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


@pytest.mark.parametrize("results, output", [
    ("out/report.md", "out"), ("out/report.md", "out/../out/."), ("out/report.md", "new/../out"),
    ("out/report.md", "linked"), ("symbolic.json", "out"), ("hard.json", "out"),
    ("out/report.md", "links"), ("hard.json", ""),
])
def test_an_input_or_an_empty_name_is_refused(tmp_path, monkeypatch, capsys, results, output):
    monkeypatch.chdir(tmp_path)
    publish({"out/report.md": "", "links/other": ""}, tmp_path)
    Path("out/report.md").write_text('{"schema": 1, "measurements": []}')
    Path("linked").symlink_to("out")
    Path("symbolic.json").symlink_to("out/report.md")
    Path("hard.json").hardlink_to("out/report.md")
    Path("links/index.html").symlink_to("../out/report.md")
    before = contents(tmp_path)
    assert main([results, "-o", output, "--force"]) == 2
    assert ("is the input file" if output else "is empty") in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_nothing_is_written_through_a_link(tmp_path: Path) -> None:
    other, out = tmp_path / "other", tmp_path / "out"
    publish(EARLIER, other)
    before = contents(other)
    out.mkdir()
    (out / "report.md").symlink_to(other / "report.md")
    (out / "summary.md").symlink_to(other / "missing.md")
    publish({"report.md": "new", "summary.md": "new"}, out)
    (out / "charts").symlink_to(other / "charts")
    with pytest.raises(InputError, match="is a symbolic link"):
        publish({"charts/mine.svg": "new"}, out)
    assert contents(other) == before and (out / "report.md").read_text() == sealed("new")


def test_stale_pages_and_advice_go_and_a_users_own_stay(tmp_path: Path) -> None:
    publish({"advice.json": OPENING + "\n}\n", "report-types.md": ""}, tmp_path)
    (tmp_path / "report-unsealed.md").write_text(PAGE_SIGNATURE)
    (tmp_path / "report-mine.md").write_text("mine")
    publish({}, tmp_path, force=True)
    assert contents(tmp_path) == {"report-mine.md": "mine"}


def test_a_full_disk_is_a_failure_and_not_bad_usage(tmp_path, monkeypatch, capsys):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "r.json").write_text('{"schema": 1, "measurements": []}')
    monkeypatch.setattr(Path, "write_bytes", full)
    assert main([str(tmp_path / "r.json"), "-o", str(tmp_path / "out")]) == 1
    assert "out: can't write the report: No space left" in capsys.readouterr().err


def test_a_replaced_file_keeps_its_mode_and_a_read_only_one_is_refused(tmp_path):
    publish({"a": "old", "b": "old"}, tmp_path)
    (tmp_path / "a").chmod(0o600)
    publish({"a": "new"}, tmp_path, force=True)
    (tmp_path / "b").chmod(0o444)
    with pytest.raises(InputError, match="b: is read-only"):
        publish({"a": "newer", "b": "newer"}, tmp_path, force=True)
    assert contents(tmp_path) == {"a": sealed("new"), "b": sealed("old")}
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600
