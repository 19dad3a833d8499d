"""Bad results get one line and status 2."""

import json
from pathlib import Path

import pytest

from .__main__ import main
from .results import read_results
from .samples import Json, results, row


def encoded(*rows: Json) -> bytes:
    return json.dumps(results(*rows), indent=1).encode()


GOOD = row("a", "lex_ns", 1.5)
FAULTS = {
    "No such file": None,
    "line 1, column 1: cut short": b"",
    "line 5, column 13: cut short": encoded(GOOD)[:56],
    "offset 2: not UTF-8": b'{"\xff',
    "top level: expected an object": b"[]",
    "schema: expected 1": b"{}",
    "schema: 2 is newer": b'{"schema": 2}',
    "measurements: expected a list": b'{"schema": 1}',
    "nested too deeply": b"[" * 100_000,
    "measurements[1].value: expected a number": encoded(GOOD, GOOD | {"value": "1"}),
    "measurements[0].high: expected a number": encoded(GOOD | {"high": float("nan")}),
    "measurements[0].low: expected no more": encoded(GOOD | {"low": 2, "high": 1}),
    "measurements[0].subject: expected a string": encoded(GOOD | {"subject": None}),
    "measurements[0].variant.a\\nb: expected a string": encoded(GOOD | {"variant": {"a\nb": 1}}),
    "measurements[1]: has the key of measurements[0]": encoded(GOOD, GOOD),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_faults(tmp_path: Path, capsys: pytest.CaptureFixture[str], cause: str) -> None:
    path = tmp_path / "results.json"
    if (content := FAULTS[cause]) is not None:
        path.write_bytes(content)
    assert main([str(path), "-o", str(tmp_path / "out")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"locbench: {path}: {cause}")
    assert not (tmp_path / "out").exists()


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path: Path) -> None:
    (tmp_path / "plain").write_bytes(encoded(GOOD))
    (tmp_path / "windows").write_bytes(b"\xef\xbb\xbf" + encoded(GOOD).replace(b"\n", b"\r\n"))
    assert read_results(tmp_path / "windows") == read_results(tmp_path / "plain")
