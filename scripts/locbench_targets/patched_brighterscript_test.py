"""The patched BrighterScript builds what the real one does."""

import os
import shutil

import pytest

from .patched_brighterscript import BUILD, FLAT, PRESENT, build

SOURCE = """' é😀 a comment\r
namespace a.b
  class Point
    x = 1
    function move(dx as integer) ' how far
      if dx > 0 then m.x += dx else print `left ${dx}
        of here`
      return missing(m.x)
    end function
  end class
end namespace
sub main()
  print new a.b.Point().move("far")
end sub"""


def test_diagnostics_code_and_source_maps_are_unchanged(tmp_path):
    if os.environ.get("LOCBENCH_SKIP") != "never" and not (
            shutil.which("node") and (BUILD.parents[2] / "node_modules").exists()):
        pytest.skip("brighterscript is missing; `make test-all` installs it")
    (tmp_path / "main.bs").write_bytes(SOURCE.encode())
    expected = build(PRESENT, tmp_path)["output"]
    assert all(part["count"] > 0 for part in expected.values())
    assert [build(layout, tmp_path)["output"] for layout in FLAT] == [expected, expected]
    (tmp_path / "main.bs").write_bytes(b"\n" + SOURCE.encode())
    moved = build(FLAT[1], tmp_path)["output"]
    assert moved["diagnostics"] != expected["diagnostics"] and moved["maps"] != expected["maps"]
