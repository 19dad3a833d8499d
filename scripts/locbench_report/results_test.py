"""Bad results get one line and status 2."""

import json
from pathlib import Path

import pytest

from .samples import Json, main, results, row


def encoded(*rows: Json) -> bytes:
    return json.dumps(results(*rows), indent=1).encode()


GOOD = row("a", "lex_ns", 1.5)
FAULTS = {
    "No such file": None,
    "line 5, column 18": encoded(GOOD)[:56],
    '"schema" is missing': b"{}",
    "update locbench": b'{"schema": 2}',
    "nested more than": b"[" * 100_000,
    "measurements[1].value: expected a number": encoded(GOOD, GOOD | {"value": "1"}),
    "measurements[0].value: 1e+31 is not": encoded(GOOD | {"value": 1e31}),
    "measurements[0].series[0]: expected": encoded(GOOD | {"series": ["1"]}),
    "measurements[0].variant.a\\x0Ab: expected": encoded(GOOD | {"variant": {"a\nb": 1}}),
    "duplicate of measurements[0]": encoded(GOOD, GOOD),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_faults(tmp_path: Path, capsys: pytest.CaptureFixture[str], cause: str) -> None:
    path = tmp_path / "results.json"
    if (content := FAULTS[cause]) is not None:
        path.write_bytes(content)
    assert main([str(path), "-o", str(tmp_path / "out")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"locbench: {path}: ") and cause in line
    assert not (tmp_path / "out").exists()


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path: Path) -> None:
    (tmp_path / "r.json").write_bytes(b"\xef\xbb\xbf" + encoded(GOOD).replace(b"\n", b"\r\n"))
    assert main([str(tmp_path / "r.json"), "-o", str(tmp_path)]) == 0
    assert "| a | 1.50 |" in (tmp_path / "report-spans.md").read_text()
