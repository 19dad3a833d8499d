"""`locbench run`, as a user drives it."""

import os
import shutil
import subprocess

import pytest

HEAP = ("--meters", "heap")
DEFAULT_LAYOUTS = ["none", "object-tree", "four-ints", "pos-end-source", "chunk-index",
                   "children-array", "succinct", "file-start-end", "offset-pair", "rustc-span",
                   "clang-offset", "token-starts", "source-map", "span-table"]
TIMES = ["lex_ns", "parse_ns", "free_ns", "convert_ordered_ns", "convert_random_ns",
         "convert_chained_ns", "offsets_ns", "resolve_ns", "contains_ns", "hover_ns"]


def counts(run):
    (corpus,) = run.results["corpora"]
    return corpus["tokens"], corpus["nodes"]


def test_the_default_layouts_get_every_metric_with_an_interval(locbench):
    run = locbench.run("a.js")
    assert run.status == 0
    assert run.results["schema"] == 1
    assert all(name in run.table for name in DEFAULT_LAYOUTS)
    for layout in DEFAULT_LAYOUTS[1:]:
        for metric in TIMES:
            row = run.row(layout, metric)
            assert 0 < row["low"] <= row["value"] <= row["high"]
            assert len(row["samples"]) == 6 and row["control"]["value"] > 0
        assert run.row(layout, "lex_ns")["ratio"]["to"] == "none"
    assert run.value("none", "lex_ns") > 0
    assert run.row("none", "hover_ns")["status"] == "unsupported"


def test_bytes_are_those_of_each_layouts_picture(locbench):
    run = locbench.run("a.js", *HEAP)
    items = sum(counts(run))
    assert run.value("none", "retained_bytes") == 0
    assert run.value("four-ints", "retained_bytes") == 24 * items
    assert run.value("object-tree", "retained_bytes") == (8 + 16 + 16 + 8 + 8) * items
    assert run.value("object-tree", "allocations") == 4 * items
    assert run.value("object-tree", "retained_blocks") == 4 * items
    assert run.value("pos-end-source", "text_bytes") == 0
    assert run.value("chunk-index", "text_bytes") == run.results["corpora"][0]["bytes"]


def test_footprints_are_the_allocators_own(locbench):
    run = locbench.run("vox-generated", "--layouts", "object-tree", "--host", "objects", *HEAP)
    items = sum(counts(run))
    # An item grows from 24 to 32 bytes, and owns blocks of 16, 16, 8 and 8.
    assert run.value("object-tree", "footprint_bytes") == (48 - 32 + 4 * 32) * items
    assert run.value("object-tree", "footprint_bytes", runtime="jemalloc") == 48 * items


def test_the_rbs_formulas_come_out_of_the_meter(locbench):
    run = locbench.run("a.js", "--studies", "children", "--layouts", "all", *HEAP)
    formulas = {"children-list": lambda n: 56 + 48 * n,
                "children-array": lambda n: 48 + (8 + 40 * n if n else 0),
                "children-compact": lambda n: 24 + (8 + 12 * n if n else 0)}
    for layout, formula in formulas.items():
        rows = run.rows(subject=layout, metric="record_bytes")
        assert len(rows) >= 3
        assert all(row["value"] == formula(int(row["variant"]["children"])) for row in rows)


def test_exact_figures_repeat_wherever_the_corpus_lies(locbench, folder):
    runs = []
    for place in ("src", "a/much/longer/path/than/a/short/string/holds/src"):
        (folder / place).mkdir(parents=True)
        shutil.copy(folder / "a.js", folder / place)
        runs.append(locbench.run(place, "--studies", "all", "--layouts", "all", "--indexes", "all",
                                 "--scenarios", "all", *HEAP))
    assert runs[0].status == 0
    assert runs[0].results == runs[1].results


def test_everything_runs_with_matching_checksums_and_unique_keys(locbench, folder):
    (folder / "large.js").write_text((folder / "a.js").read_text() * 40)
    (folder / "empty.js").touch()
    run = locbench.run(".", "--studies", "spans,children,indexes", "--layouts", "all",
                       "--indexes", "all")
    without_spans = locbench.run(".", "--studies", "retention,types", "--meters", "heap")
    assert without_spans.status == 0, without_spans.errors
    assert run.status == 0, run.errors
    keys = [(row["study"], row["subject"], row["runtime"], str(row["variant"]), row["metric"])
            for row in run.rows()]
    assert len(keys) == len(set(keys))
    for variant in ({}, {"encoding": "utf-8"}, {"encoding": "utf-32"},
                    {"file_size": "under 4 KiB"}, {"file_size": "4 to 64 KiB"}):
        for metric in ("retained_bytes", "build_ns", "convert_random_ns", "resolve_ordered_ns"):
            assert run.value("rank", metric, study="indexes", variant=variant) > 0
    assert run.value("children-packed", "lookup_ns", study="children") > 0


@pytest.mark.parametrize("host", [(), ("--keep", "nodes", "--host", "objects", "--trivia")])
def test_scenarios_give_time_and_peak(locbench, host):
    run = locbench.run("a.js", "--layouts", "four-ints,token-table", "--scenarios", "all", *host)
    assert run.status == 0, run.errors
    for name in ("compile", "sourcemap", "editor"):
        assert run.value("token-table", "total_ns", variant={"scenario": name}) > 0
    if not host:
        once = 24 * sum(counts(run))
        lines = run.value("four-ints", "recovery_bytes")
        compile_peak, editor_peak = (
            run.value("four-ints", "peak_bytes", variant={"scenario": name})
            for name in ("compile", "editor"))
        assert once + lines <= compile_peak < once + lines + 100
        # The new parse stands before the old one goes.
        assert editor_peak == compile_peak + once


def test_a_lazy_line_table_is_built_only_on_use_and_counts_in_full(locbench, folder):
    for number in range(10):
        (folder / f"{number}.js").write_text("a" + "\n" * 10000)
    lazy = ["offset-pair", "file-start-end", "clang-offset", "parent-walk", "relative-widths",
            "children-compact"]
    run = locbench.run(".", "--layouts", ",".join([*lazy, "rustc-span"]), "--scenarios", "compile",
                       *HEAP)
    for layout in [*lazy, "rustc-span"]:
        assert run.value(layout, "retained_bytes") > 10 * 40000
        # A compile of so few items has one diagnostic, and so asks about one file.
        peak = run.value(layout, "peak_bytes", variant={"scenario": "compile"})
        assert (peak < 3 * 40000) == (layout in lazy), layout


def test_dropping_tokens_charges_a_token_table_to_its_layout(locbench):
    layouts = ("--layouts", "four-ints,token-table")
    kept = locbench.run("a.js", *layouts, *HEAP)
    dropped = locbench.run("a.js", *layouts, "--keep", "nodes", *HEAP)
    tokens, nodes = counts(dropped)
    assert dropped.value("four-ints", "retained_bytes") == 24 * nodes
    assert dropped.value("token-table", "retained_bytes") >= 16 * tokens + 8 * nodes
    assert kept.value("four-ints", "retained_bytes") == 24 * (tokens + nodes)


def test_an_object_pays_for_the_ordinal_that_an_array_gives_free(locbench):
    arrays = locbench.run("a.js", "--layouts", "succinct", *HEAP)
    objects = locbench.run("a.js", "--layouts", "succinct", "--host", "objects", *HEAP)
    more = objects.value("succinct", "retained_bytes") - arrays.value("succinct", "retained_bytes")
    items = sum(counts(arrays))
    assert more == 4 * items + objects.value("succinct", "padding_bytes") == 8 * items


def test_trivia_adds_tokens_and_no_nodes(locbench):
    plain, trivia = (counts(locbench.run("a.js", *HEAP, *flag)) for flag in ((), ("--trivia",)))
    assert trivia[0] > plain[0] and trivia[1] == plain[1]


def test_a_lossy_layout_reports_its_share_of_wrong_answers(locbench, folder):
    (folder / "b.js").write_text("a\n" + " " * 300 + "b")
    run = locbench.run("b.js", "--layouts", "packed-line-column")
    assert run.status == 0
    assert 0.25 < run.value("packed-line-column", "wrong_share") < 0.75


def test_two_corpora_of_one_name_keep_their_rows_apart(locbench):
    run = locbench.run("a.js", "a.js", "--layouts", "none", *HEAP)
    assert [corpus["name"] for corpus in run.results["corpora"]] == ["a.js", "a.js-2"]


@pytest.mark.parametrize("arguments, words", [
    (["missing"], "missing"),
    (["empty"], "empty"),
    (["latin.js"], "--source-encoding"),
    (["a.js", "missing"], "missing"),
    (["a.js", "--layouts", "four-int"], "unknown layout 'four-int'"),
    (["a.js", "--indexes", "four-ints"], "name it in --layouts"),
    (["a.js", "--language", "cobol"], "cobol"),
    (["a.js", "--studies", "spans", "--layouts", "children-packed"], "children study"),
    (["a.js", "--studies", "span"], "unknown study"),
    (["a.js", "--encoding", "latin1"], "utf-8, utf-16, utf-32"),
    (["a.js", "--meters", "heap,speed"], "unknown meter 'speed'"),
    (["a.js", "--keep", "tokens"], "tokens+nodes"),
    (["a.js", "--seed", "-1"], "--seed"),
    (["a.js", "--rounds", "2"], "--rounds"),
    (["a.js", "--fast"], "--fast"),
])
def test_bad_input_is_one_line_and_leaves_earlier_results(locbench, folder, arguments, words):
    (folder / "empty").mkdir()
    (folder / "latin.js").write_bytes(b"caf\xe9 = 1")
    (folder / "old.json").write_text("earlier")
    done = locbench("run", "-o", "old.json", "--force", *arguments)
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1 and words in done.stderr, done.stderr
    assert (folder / "old.json").read_text() == "earlier"


@pytest.mark.parametrize("output", ["no/such/folder.json", ".", "a.js/results.json"])
def test_an_output_that_cannot_be_written_is_refused_before_measuring(locbench, output):
    done = locbench("run", "a.js", "-o", output)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_a_failed_write_leaves_the_earlier_file_and_no_draft(locbench, folder):
    (folder / "old.json").write_text("earlier")
    done = subprocess.run(["bash", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$0" "$@"', locbench.path,
                           "run", "a.js", *HEAP, "-o", "old.json", "--force"],
                          cwd=folder, capture_output=True)
    assert done.returncode == 1 and b"old.json: can't write" in done.stderr
    assert (folder / "old.json").read_text() == "earlier"
    assert sorted(os.listdir(folder)) == ["a.js", "old.json"]


def test_another_allocator_is_not_passed_off_as_glibc(locbench):
    done = locbench("run", "a.js", env={**os.environ, "LD_PRELOAD": "libjemalloc.so.2"})
    assert done.returncode == 2 and "LD_PRELOAD" in done.stderr


def test_report_draws_what_run_wrote(locbench, folder):
    (folder / "json.py").write_text("raise SystemExit('the working folder was imported')")
    locbench.run("a.js", "--studies", "spans,children")
    done = locbench("report", "results.json", "-o", "out")
    assert done.returncode == 0, done.stderr
    assert "pos-end-source" in (folder / "out/report.md").read_text()
    assert len(locbench("report", "results.json", "-o", "out", "--print").stdout.splitlines()) <= 50
    assert len(list((folder / "out/charts").iterdir())) >= 4
    assert locbench("report", "missing.json", "-o", "out").returncode == 2


def test_line_indexes_can_be_held_to_one_encoding(locbench):
    for options, others in (([], {"utf-8", "utf-32"}), (["--one-encoding"], set())):
        run = locbench.run("a.js", "--indexes", "rank", "--meters", "heap", *options)
        assert {row["variant"].get("encoding") for row in run.rows()} == {None} | others


def test_a_glob_keeps_its_outer_brackets(locbench, folder):
    for name in "Tests", "tests", "Tt]est[s":
        (folder / name).mkdir()
        shutil.copy(folder / "a.js", folder / name / "b.js")
    run = locbench.run(".", "--exclude", "[Tt]est[s]", "--layouts", "four-ints", *HEAP)
    assert run.results["corpora"][0]["files"] == 2


def test_an_error_quotes_an_argument_with_its_brackets(locbench):
    assert "[6] not in range" in locbench("run", "a.js", "--rounds", "[6]").stderr


def test_google_benchmarks_variables_are_ignored(locbench):
    variables = {"BENCHMARK_MIN_WARMUP_TIME": "0.1", "BENCHMARK_REPETITIONS": "3",
                 "BENCHMARK_FILTER": "nothing", "BENCHMARK_LIST_TESTS": "true"}
    run = locbench.run("a.js", "--layouts", "object-tree", env=os.environ | variables)
    assert run.status == 0, run.errors
    assert len(run.row("object-tree", "lex_ns")["samples"]) == 6


def test_the_catalogue_describes_every_row(locbench):
    listed = {line.split()[0]: line for line in locbench("list", "metrics").stdout.splitlines()}
    run = locbench.run("a.js", "--studies", "all", "--scenarios", "all", "--layouts", "four-ints")
    for row in run.rows(status="ok"):
        line = listed[row["metric"]]
        assert f"Unit: {row['unit']}" in line
        if "Gate group: exact" in line:
            assert row.get("low", row["value"]) == row["value"], row
        if "Gate group: time" in line:
            assert row["unit"] == "ns" and row["samples"], row


def test_a_quick_run_times_only_scenarios_after_the_first_corpus(locbench, folder):
    (folder / "large.js").write_text((folder / "a.js").read_text() * 40)
    run = locbench.run(".", "a.js", "--quick", "--layouts", "four-ints", "--indexes", "rank",
                       "--one-encoding", "--scenarios", "compile")
    first = run.results["corpora"][0]["name"]
    assert {row["metric"] for row in run.rows(corpus="a.js", unit="ns")} == {"total_ns"}
    assert {row["study"] for row in run.rows(corpus=first, metric="resolve_ns")} == {
        "spans", "indexes"}
    by_size = {row["unit"] for row in run.rows() if "file_size" in row["variant"]}
    assert "B" in by_size and "ns" not in by_size
