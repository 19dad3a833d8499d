"""The retention study, as a user runs it."""

import json

import pytest

POLICIES = ["keep-all", "asked-resolutions", "no-uses", "lazy-keys", "bounded-entries",
            "bounded-bytes", "lean"]
FILES = {
    "a.js": "function alpha(x) { return x + 1; }\n",
    "b.js": "function beta(y) { return alpha(y) + alpha(2); }\n",
    "c.js": "function gamma() {}\n",
    "d.js": "const é = '😀', z = beta(3);\r\n",
}


def retention(program, *arguments):
    return program.run("--studies", "retention", "--meters", "heap", *arguments)


def figure(run, subject, metric, **variant):
    return run.value(subject, metric, study="retention", variant=variant)


@pytest.fixture
def project(folder):
    (folder / "src").mkdir()
    for name, text in FILES.items():
        (folder / "src" / name).write_bytes(text.encode())

    def script(*steps):
        (folder / "script.json").write_text(json.dumps({"script": 1, "steps": steps}))
        return ["src", "--script", "script.json", "--layouts", "four-ints"]

    return script


def test_every_policy_gives_the_oracles_answers_and_every_owner_is_proved(locbench):
    run = retention(locbench, "python-stdlib", "--project-items", 20000, "--layouts", "all")
    assert run.status == 0, run.errors
    assert {row["status"] for row in run.rows()} == {"ok"}
    layouts = {line.split()[0] for line in locbench("list", "layouts").stdout.splitlines()}
    for layout in layouts:
        kept = {name: figure(run, layout, "retained_bytes", policy=name) for name in POLICIES}
        assert kept["lean"] < kept["no-uses"] < kept["keep-all"]
        top = [row["value"] for row in run.rows(subject=layout, metric="retained_bytes")
               if row["variant"].get("policy") == "keep-all"
               and ">" not in row["variant"].get("owner", ">")]
        assert sum(top) == kept["keep-all"]
        again = [figure(run, layout, "rechecks", policy=name) for name in ("keep-all", "lean")]
        assert again[0] < again[1]
        if layout not in ("none", "packed-line-column"):
            assert figure(run, layout, "old_tokens_resolved", diagnostics="node") == 100
    assert run.results["measurements"] == retention(
        locbench, "python-stdlib", "--project-items", 20000, "--layouts", "all"
    ).results["measurements"]


def test_a_script_checks_what_a_file_depends_on_and_no_more(locbench, project):
    run = retention(locbench, *project({"open": "d.js"}, {"navigate": "d.js", "at": [0, 20]},
                                       {"references": "./b.js", "at": [0, 28]}, {"edit": "a.js"},
                                       {"hover": "b.js", "at": [0, 9]}))
    assert run.status == 0, run.errors
    # a, b and d; then a for its edit and b for depending on it. Dropping costs b once more.
    for policy, checks in (("keep-all", 5), ("asked-resolutions", 6)):
        assert figure(run, "four-ints", "checks", policy=policy) == checks
        assert figure(run, "four-ints", "rechecks", policy=policy) == checks - 3
    row = run.row("four-ints", "retained_bytes", study="retention", variant={"policy": "lean"})
    peak = run.row("four-ints", "peak_bytes", study="retention", variant={"policy": "lean"})
    assert len(row["series"]) == 5 and row["series"][-1] == row["value"]
    assert max(peak["series"]) == peak["value"] > row["value"]


@pytest.mark.parametrize("step, message", [
    ({"open": "e.js"}, "steps[0]: the corpus has no file 'e.js'"),
    ({"hover": "a.js", "at": [0, 2]}, "no name stands at [0, 2]"),
    ({"hover": "a.js"}, '"at"'),
    ({"hover": "a.js", "at": [1]}, "expected [line, column]"),
    ({"open": "a.js", "at": [0, 0]}, "takes no position"),
    ({"open": "a.js", "edit": "a.js"}, "a step has one of"),
    ({"rename": "a.js"}, "rename"),
])
def test_a_bad_script_names_its_step(locbench, project, step, message):
    done = locbench("run", *project(step))
    assert done.returncode == 2 and "script.json" in done.stderr and message in done.stderr


@pytest.mark.parametrize("word", ["frugal", "bounded-bytes=0", "bounded-entries=1k", "lean+"])
def test_a_bad_policy_is_refused(locbench, word):
    done = locbench("run", "a.js", "--policies", word)
    assert done.returncode == 2 and "polic" in done.stderr


def test_a_cache_stays_within_its_bound(locbench):
    policies = ["bounded-bytes=100000", "bounded-entries=3+lazy-keys"]
    for policy in policies:
        run = retention(locbench, "types-generated", "--project-items", 80000, "--policies", policy,
                        "--layouts", "succinct")
        (entries,) = (row for row in run.rows(subject="succinct")
                      if row["variant"] == {"policy": policy, "owner": "cache > entry"})
        assert entries["owners"] == (1 if "bytes" in policy else 3)
    run = retention(locbench, "types-generated", "--policies", "bounded-bytes=1000000",
                    "--layouts", "succinct")
    assert 500_000 < figure(run, "succinct", "retained_bytes", policy="bounded-bytes=1000000",
                            owner="cache") <= 1_000_000


def test_an_option_that_does_nothing_is_called_out_and_fails_a_rule(locbench, folder):
    run = retention(locbench, "python-stdlib", "--project-items", 20000,
                    "--layouts", "four-ints,ignores-options")
    assert [figure(run, "ignores-options", "effect_bytes", policy=name)
            for name in POLICIES[1:]] == [0] * 6
    assert run.table.count("no effect") == 6
    for subject, status in (("four-ints", 0), ("ignores-options", 3)):
        rule = {"subject": subject, "metric": "effect_bytes", "min": 1}
        (folder / "rules.json").write_text(json.dumps({"schema": 1, "rules": [rule]}))
        assert locbench("check", "rules.json", "results.json").returncode == status


def test_diagnostics_that_hold_nodes_keep_every_old_parse(locbench):
    run = retention(locbench, "a.js", "--layouts", "pos-end-source", "--policies", "keep-all")
    old = run.row("pos-end-source", "retained_bytes", study="retention",
                  variant={"diagnostics": "node", "owner": "diagnostics > diagnostic > parse"})
    growth = {held: figure(run, "pos-end-source", "growth_bytes", diagnostics=held)
              for held in ("node", "location")}
    assert old["owners"] == 100 and growth["node"] > old["value"] / 100 > 10 * growth["location"]


def test_planted_faults(faulty):
    run = retention(faulty, "a.js", "--layouts", "four-ints,off-by-one,unlisted,lines-by-file")
    verdicts = {name: {(row["status"], row.get("reason", "")) for row in run.rows(subject=name)}
                for name in ("four-ints", "off-by-one", "unlisted", "lines-by-file")}
    assert run.status == 1 and verdicts["four-ints"] == {("ok", "")}
    for name, status, words in (("off-by-one", "wrong", "is not the oracle's"),
                                ("lines-by-file", "wrong", "its own parse's lines"),
                                ("unlisted", "unverified", "no `owned()` names")):
        assert any(own == status and words in reason for own, reason in verdicts[name]), verdicts


def test_every_meter_and_a_comparison(locbench, project, folder):
    arguments = [*project({"open": "d.js"}, {"edit": "b.js"}), "--policies", "lean"]
    run = locbench.run(*arguments, "--meters", "all", "--allocators", "all")
    assert run.status == 0, run.errors
    for metric in ("request_median_ns", "request_p99_ns", "peak_resident_bytes"):
        row = run.row("four-ints", metric, study="retention", variant={"policy": "lean"})
        assert row["low"] <= row["value"] <= row["high"]
    assert figure(run, "four-ints", "session_instructions", policy="lean") > 1000
    assert figure(run, "four-ints", "heaptrack_retained_bytes", policy="lean") == figure(
        run, "four-ints", "retained_bytes", policy="lean")
    assert run.row("four-ints", "retained_bytes", study="retention", runtime="jemalloc",
                   variant={"policy": "lean"})["series"]
    assert locbench("compare", "results.json", "results.json").returncode == 0
    (folder / "results.json").rename(folder / "old.json")
    retention(locbench, *project({"open": "d.js"}), "--policies", "lean")
    done = locbench("compare", "old.json", "results.json")
    assert done.returncode == 2 and "session differs" in done.stderr


def test_text_that_a_layout_keeps_is_shown(locbench, project):
    run = retention(locbench, *project({"open": "b.js"}), "--layouts", "chunk-index")
    assert [figure(run, layout, "text_bytes", policy="keep-all") for layout in
            ("four-ints", "chunk-index")] == [0, len(FILES["a.js"] + FILES["b.js"])]
    assert "text kept B" in run.table


def test_what_it_cannot_measure_is_said(locbench):
    run = retention(locbench, "a.js", "--keep", "nodes")
    assert run.status == 0 and "not measured: checking a file needs its tokens" in run.table
