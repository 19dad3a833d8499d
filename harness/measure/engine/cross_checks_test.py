"""The meters that stand beside our own: jemalloc, heaptrack, callgrind and the kernel."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

EVERY = ("--studies", "spans,children,indexes", "--layouts", "all", "--indexes", "all")
PARTS = ("payload_bytes", "pointer_bytes", "padding_bytes", "side_table_bytes", "spare_bytes",
         "overhead_bytes")


def figures(run, subject, runtime="glibc"):
    rows = run.rows(study=subject["study"], subject=subject["name"], runtime=runtime, variant={})
    return {row["metric"]: row.get("value") for row in rows}


def items(run):
    (corpus,) = run.results["corpora"]
    return corpus["tokens"] + corpus["nodes"]


def test_three_meters_agree_about_every_subject(locbench, folder):
    run = locbench.run("a.js", *EVERY, "--meters", "heap,heaptrack", "--allocators", "all")
    assert run.status == 0, run.errors
    assert len(run.results["subjects"]) > 30
    for subject in run.results["subjects"]:
        ours, jemalloc = figures(run, subject), figures(run, subject, "jemalloc")
        for metric in ("allocations", "allocated_bytes", "retained_bytes"):
            assert ours[f"heaptrack_{metric}"] == ours[metric] == jemalloc[metric], subject
        assert jemalloc["jemalloc_retained_bytes"] == jemalloc["footprint_bytes"], subject
    trace = folder / "traces/heaptrack.a.js.spans.object-tree.gz"
    printed = subprocess.run(["heaptrack_print", trace], capture_output=True, text=True, check=True)
    assert "locbench_measured_region" in printed.stdout


@pytest.mark.parametrize("options, meter", [
    (("--meters", "heap,heaptrack"), "heaptrack counts"),
    (("--meters", "heap", "--allocators", "jemalloc"), "jemalloc counts"),
])
def test_a_disagreement_fails_the_run(faulty, options, meter):
    run = faulty.run("a.js", "--layouts", "four-ints,takes-through-library", *options)
    assert run.status == 1
    assert f"takes-through-library on a.js: wrong: {meter}" in run.errors
    assert {row["status"] for row in run.rows(subject="takes-through-library")} == {"wrong"}
    assert {row["status"] for row in run.rows(subject="four-ints")} == {"ok"}


@pytest.mark.parametrize("host", [(), ("--keep", "nodes"), ("--host", "objects")])
def test_parts_and_classes_sum_to_the_totals(locbench, host):
    run = locbench.run("a.js", *EVERY, "--meters", "heap", "--allocators", "all", *host)
    for subject in run.results["subjects"]:
        for runtime in ("glibc", "jemalloc"):
            total = figures(run, subject, runtime)
            assert sum(total[part] for part in PARTS) == total["footprint_bytes"], subject
            assert min(total[part] for part in PARTS[:5]) >= 0, subject
            for metric in ("retained_bytes", "retained_blocks", "allocated_bytes", "allocations"):
                rows = run.rows(study=subject["study"], subject=subject["name"], runtime=runtime,
                                metric=metric)
                classes = {row["variant"]["class"]: row["value"] for row in rows
                           if "class" in row["variant"]}
                assert sum(classes.values()) == total[metric], subject
                assert "unnamed" not in classes


def test_the_object_trees_byte_breakdown_is_as_worked_out_by_hand(locbench):
    run = locbench.run("a.js", "--layouts", "object-tree", "--meters", "heap", "--classes")
    count = items(run)
    assert [run.value("object-tree", part) / count for part in PARTS[:5]] == [16, 40, 0, 0, 0]
    for name, size in (("Position", 16), ("ObjectTree::RangeObject", 16),
                       ("ObjectTree::LocationObject", 16)):
        assert run.value("object-tree", "retained_bytes", variant={"class": name}) == size * count
        assert f"object-tree: {name}" in run.table


def test_capacity_that_is_never_written_is_spare(faulty):
    run = faulty.run("a.js", "--layouts", "keeps-spare", "--meters", "heap")
    assert run.value("keeps-spare", "spare_bytes") == 4 * (1000 - 10)


def test_a_false_shape_leaves_its_parts_unverified(faulty):
    run = faulty.run("a.js", "--layouts", "false-shape", "--meters", "heap")
    row = run.row("false-shape", "payload_bytes")
    assert row["status"] == "unverified" and "objects of 12 bytes" in row["reason"]
    assert run.status == 0 and run.value("false-shape", "retained_bytes") > 0


def test_each_allocator_has_times_of_its_own(locbench):
    run = locbench.run("a.js", "--layouts", "four-ints", "--allocators", "glibc,jemalloc")
    for runtime in ("glibc", "jemalloc"):
        assert run.row("four-ints", "lex_ns", runtime=runtime)["ratio"]["to"] == "none"
        assert len(run.row("four-ints", "hover_ns", runtime=runtime)["samples"]) == 6
    assert "spans under jemalloc: CPU ns" in run.table


def test_a_preload_that_is_not_jemalloc_is_found_out(locbench, folder):
    (folder / "libjemalloc.so.2").write_text("no library")
    done = locbench("run", "a.js", "--allocators", "jemalloc",
                    env=os.environ | {"LD_LIBRARY_PATH": str(folder)})
    assert done.returncode == 2 and "libjemalloc2" in done.stderr


def test_resident_memory_follows_the_footprint(locbench):
    run = locbench.run("vox-generated-x4", "--layouts", "object-tree", "--meters", "heap,resident")
    footprint = run.value("object-tree", "footprint_bytes")
    assert run.value("object-tree", "peak_resident_bytes") == pytest.approx(footprint, rel=0.1)
    faults = run.value("object-tree", "page_faults") * os.sysconf("SC_PAGESIZE")
    assert faults == pytest.approx(footprint, rel=0.1)


def test_resident_ranges_of_small_runs_meet(locbench):
    rows = [locbench.run("a.js", "--layouts", "four-ints", "--meters", "resident")
            .row("four-ints", "peak_resident_bytes") for _ in range(6)]
    assert max(row["low"] for row in rows) < min(row["high"] for row in rows)


def test_instruction_counts_repeat_exactly_wherever_the_corpus_lies(locbench, folder):
    def counts(path, *layouts):
        run = locbench.run(path, "--layouts", ",".join(layouts), "--meters", "instructions",
                           "--scenarios", "compile")
        assert run.status == 0, run.errors
        return {row["metric"]: row["value"] for row in run.rows(subject="object-tree")
                if row["unit"] == "instructions"}

    far = folder / ("long" * 30)
    far.mkdir()
    shutil.copy(folder / "a.js", far)
    first = counts("a.js", "object-tree")
    assert len(first) == 12 and min(first.values()) > 1
    assert counts(far / "a.js", "object-tree", "four-ints") == first


@pytest.mark.parametrize("meter, package", [
    ("instructions", "valgrind"), ("heaptrack", "heaptrack")])
def test_a_missing_tool_names_its_package(locbench, folder, meter, package):
    done = locbench("run", "a.js", "--meters", meter, env={"PATH": str(folder)})
    assert done.returncode == 2 and f"install Debian's {package}" in done.stderr


def test_a_tool_that_hangs_meets_the_time_limit(locbench, folder):
    (folder / "lib").symlink_to(Path(shutil.which("heaptrack_print")).resolve().parents[1] / "lib")
    hanging = folder / "bin/heaptrack_print"
    hanging.parent.mkdir()
    hanging.write_text("#!/bin/sh\nexec sleep 600\n")
    hanging.chmod(0o755)
    done = locbench("run", "a.js", "--layouts", "none", "--meters", "heaptrack", "--time-limit", 3,
                    env=os.environ | {"PATH": f"{hanging.parent}:{os.environ['PATH']}"})
    assert done.returncode == 1 and "heaptrack_print gave no answer in 3 s" in done.stderr


def session(leader):
    """The processes that still run in it."""
    alive = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, own = stat.read_text().rpartition(")")[2].split()[:4]
        except OSError:
            continue
        alive += [stat.parent.name] if int(own) == leader and state != "Z" else []
    return alive


@pytest.mark.parametrize("options, step", [
    (("--meters", "instructions"), "counting instructions, object-tree"),
    (("--meters", "heaptrack"), "heaptrack, none"),
    (("--allocators", "jemalloc"), "jemalloc, spans: timing"),
])
def test_an_interrupt_leaves_no_partial_file_and_no_child(locbench, folder, options, step):
    process = subprocess.Popen([locbench.path, "run", "vox-generated-x4", "-o", "r.json", *options],
                               cwd=folder, stderr=subprocess.PIPE, text=True,
                               env=os.environ | {"TMPDIR": str(folder)}, start_new_session=True)
    assert any(step in line for line in process.stderr)
    process.send_signal(signal.SIGTERM)
    process.wait()
    deadline = time.monotonic() + 60
    while session(process.pid) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert session(process.pid) == []
    assert {path.name for path in folder.iterdir()} <= {"a.js", "traces"}
    assert all(path.suffix == ".gz" for path in folder.glob("traces/*"))
