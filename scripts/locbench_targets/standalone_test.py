import os
from pathlib import Path

from locbench_targets.standalone import header_times


def test_both_builds_of_the_headers_give_the_same_answers(tmp_path):
    """The program fails where their checksums differ."""
    (tmp_path / "a.js").write_text("let é = f(1, '😀');\r\n" * 300, newline="")
    (tmp_path / "b.js").write_text("g()\n")
    times = header_times(Path(os.environ["LOCBENCH"]).with_name("locbench-headers"), tmp_path, "6")
    assert {name.partition(":")[0] for name in times} == {
        "line_table.hpp", "source_map.hpp", "span_table.hpp"}
    assert all(len(tuned) == len(plain) == 6 for tuned, plain in times.values())
