"""Each check of the harness is proved by a layout that it must catch."""

import pytest


@pytest.mark.parametrize("layout, status, words", [
    ("off-by-one", "wrong", ["a.js: ", "answered 1:", "expected 1:"]),
    ("off-in-order", "wrong", ["a.js: ", "converted in order"]),
    ("closed-ranges", "wrong", ["answered"]),
    ("off-when-timed", "wrong", ["checksum of convert_random_ns"]),
    ("wrong-offsets", "wrong", ["the offsets of ", "answered bytes"]),
    ("undeclared-file", "wrong", ["add `.file = true` to", "answered"]),
    ("undeclared-text", "wrong", ["add `.text = true` to", "converted in order"]),
    ("undeclared-ordinal", "crashed", ["add `.ordinal = true` to", "signal 6"]),
    ("undeclared-tokens", "wrong", ["add `.tokens = true` to"]),
    ("narrow-width", "wrong", ["wrong: in the edge case of", "answered"]),
    ("crashes", "crashed", ["signal 11"]),
    ("crashes-when-timed", "crashed", ["signal 6"]),
    ("hangs", "crashed", ["no answer in 5 s"]),
    ("throws", "crashed", ["a planted exception"]),
    ("takes-malloc", "wrong", ["malloc"]),
    ("takes-mmap", "wrong", ["mmap"]),
    ("takes-static", "wrong", ["static storage"]),
    ("takes-thread-local", "wrong", ["static storage"]),
])
def test_a_fault_fails_the_run_and_spares_the_others(faulty, layout, status, words):
    meters = "heap,time" if "timed" in layout else "heap"
    run = faulty.run("a.js", "--layouts", f"four-ints,{layout}", "--meters", meters,
                     "--time-limit", 5 if layout == "hangs" else 600)
    assert run.status == 1
    (line,) = [line for line in run.errors.splitlines() if line.startswith("locbench:")]
    assert f"{layout} on a.js: {status}" in line
    assert all(word in line for word in words), line
    rows = run.rows(subject=layout)
    assert rows and all(row["status"] == status and "value" not in row for row in rows)
    assert all(row["status"] in ("ok", "sampled") for row in run.rows(subject="four-ints"))
    assert run.value("four-ints", "bytes_per_item") == 24
    assert "24.00" in run.table


def test_answers_are_checked_even_when_only_time_is_asked_for(faulty):
    run = faulty.run("a.js", "--layouts", "off-by-one", "--meters", "time")
    assert run.status == 1
    assert run.row("off-by-one", "lex_ns")["status"] == "wrong"


def test_a_wrong_line_index_fails_the_run(faulty):
    run = faulty.run("a.js", "--indexes", "index-off-by-one", "--meters", "heap")
    assert run.status == 1
    assert "a.js: the offset of " in run.errors
    run = faulty.run("a.js", "--indexes", "index-never-deletes", "--one-encoding")
    assert run.status == 1 and "the checksum of edit_ns" in run.errors


def test_a_limit_is_reported_and_the_run_goes_on(faulty):
    run = faulty.run("a.js", "--layouts", "hits-limit,four-ints")
    assert run.status == 0
    assert {(row["status"], row["reason"]) for row in run.rows(subject="hits-limit")} == {
        ("limit", "a planted limit")}
    assert run.value("four-ints", "lex_ns") > 0


def test_a_slow_layout_is_checked_and_timed_on_a_sample(faulty, folder):
    (folder / "b.js").write_text("f(a, b);\n" * 10000)
    run = faulty.run("b.js", "--layouts", "slow", "--scenarios", "sourcemap")
    assert run.status == 0
    checked = run.row("slow", "checked_share")
    assert checked["status"] == "sampled" and 0 < checked["value"] < 1
    assert run.row("slow", "convert_random_ns")["status"] == "sampled"
    assert run.row("slow", "total_ns", variant={"scenario": "sourcemap"})["status"] == "limit"


def test_a_known_pattern_gives_the_figures_worked_out_by_hand(faulty):
    run = faulty.run("a.js", "--layouts", "four-ints,known-pattern", "--meters", "heap")

    def more(metric, **key):
        return run.value("known-pattern", metric, **key) - run.value("four-ints", metric, **key)

    record = 40  # Two pointers, a view and a byte, in the host's record of the file.
    assert more("retained_bytes") == record + 100 + 300
    assert more("retained_blocks") == 2
    assert more("allocations") == 2
    assert more("allocated_bytes") == record + 100 + 100_000
    assert more("peak_bytes") == record + 100 + 100_000
    # The host's record grows from 120 to 160 bytes.
    assert more("footprint_bytes") == (176 - 128) + 112 + 320
    assert more("footprint_bytes", runtime="jemalloc") == (160 - 128) + 112 + 320


def test_a_layout_that_needs_the_tokens_keeps_them_and_pays_for_them(faulty):
    run = faulty.run("a.js", "--layouts", "reads-tokens,undeclared-tokens", "--keep", "nodes",
                     "--meters", "heap", "--runtimes", "v8")
    assert "undeclared-tokens on a.js: wrong" in run.errors and "reads-tokens on" not in run.errors
    (corpus,) = run.results["corpora"]
    # A kept token is the host's 8 bytes and a location of 24. A node adds a token span to that.
    assert run.value("reads-tokens", "retained_bytes") == 32 * (corpus["tokens"] + corpus["nodes"])
    assert run.row("reads-tokens", "payload_bytes")["status"] == "ok"
    modelled = run.row("reads-tokens", "retained_bytes", runtime="v8")
    assert modelled["status"] == "unsupported" and "the host's tokens" in modelled["reason"]


def test_a_parse_that_an_edit_leaves_stale_fails_the_editor_scenario(faulty, folder):
    (folder / "b.js").write_text("first(second, third);")
    run = faulty.run("b.js", "--layouts", "stale-after-edit", "--scenarios", "editor")
    assert run.status == 1 and "checksum of total_ns" in run.errors


def test_several_headers_are_measured_beside_the_rest(faulty):
    run = faulty.run("a.js")
    assert [subject["name"] for subject in run.results["subjects"]] == [
        "none", "four-ints", "start-width", "narrow-width"]
    assert run.status == 1 and "start-width" not in run.errors
    assert run.value("start-width", "checked_share") == 1
    assert run.value("start-width", "hover_ns") > 0


def test_a_users_layout_meets_the_edge_cases_in_every_study_and_process(faulty):
    run = faulty.run("a.js", "--layouts", "narrow-width", "--studies", "spans,retention",
                     "--meters", "heap", "--allocators", "all", "--policies", "lean")
    rows = run.rows(subject="narrow-width")
    assert {(row["study"], row["runtime"], row["status"]) for row in rows} == {
        (study, runtime, "wrong") for study in ("spans", "retention")
        for runtime in ("glibc", "jemalloc")}
