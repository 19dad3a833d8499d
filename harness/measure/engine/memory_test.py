"""Runs under a cap on memory."""

import resource

LAYOUTS = ("--layouts", "object-tree,children-array,offset-pair")


def capped(megabytes):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)}


def test_times_are_of_a_sample_and_bytes_stay_exact(locbench):
    """Under this cap, object-tree's heap is also counted in parts."""
    corpus = ("vox-generated-x40", *LAYOUTS)
    whole = locbench.run(*corpus, "--meters", "heap")
    run = locbench.run(*corpus, **capped(1500))
    assert run.status == 0, run.errors
    assert run.errors.count("timed on a seeded sample of") == 1
    assert {row["status"] for row in run.rows(unit="ns") if "value" in row} == {"sampled"}
    assert run.row("object-tree", "peak_resident_bytes")["status"] == "unsupported"
    assert [row for row in whole.rows() if row not in run.rows()] == []


def test_a_run_that_cannot_fit_is_refused_with_an_estimate_and_a_remedy(locbench, folder):
    (folder / "large.js").write_text("f(a, b);\n" * 100_000)
    for corpus, words in ("large.js", "--meters heap"), ("vox-generated-x90", "--exclude"):
        done = locbench("run", corpus, **capped(800))
        assert done.returncode == 2 and " MB " in done.stderr and words in done.stderr, done.stderr


def test_the_indexes_study_is_refused_early_too(locbench, folder):
    (folder / "s.js").write_text(f"let c = '{'x' * 60_000_000}';\n")
    done = locbench("run", "s.js", "--studies", "indexes", **capped(500))
    assert done.returncode == 2 and "the line indexes would take about 600 MB" in done.stderr


def test_running_out_of_memory_is_no_layouts_fault(faulty):
    done = faulty("run", "a.js", "--meters", "heap", "--layouts", "runs-out")
    assert done.returncode == 1 and "out of memory, which is no layout's fault" in done.stderr
    assert "crashed" not in done.stderr and "bad_alloc" not in done.stderr


def test_the_retention_study_leaves_out_a_huge_string(locbench, folder):
    (folder / "s.js").write_text(f"let a = b;\nlet c = '{'x' * 20_000_000}';\n")
    run = locbench.run("s.js", "--studies", "retention", "--meters", "heap", "--policies",
                       "keep-all", "--layouts", "four-ints", **capped(1500))
    assert run.status == 0, run.errors
    assert run.value("four-ints", "old_tokens_resolved", study="retention",
                     variant={"diagnostics": "node"}) == 100
