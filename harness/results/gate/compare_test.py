"""`locbench compare`, as a user runs it."""

import time
from xml.etree import ElementTree

import pytest
from handwritten import DOCS, assert_refused, results, row, save, timed

MIB = 2**20


def compare(locbench, old, new, *options):
    old, new = (results(*side) if isinstance(side, list) else side for side in (old, new))
    return locbench("compare", save(locbench, "old.json", old), save(locbench, "new.json", new),
                    *options)


def label_of(locbench, old, new, *thresholds):
    """Of the first row. The status must agree."""
    done = compare(locbench, old, new, "--all", *(f"--threshold={each}" for each in thresholds))
    label = next(line for line in done.stdout.splitlines() if "  " in line).split("  ")[0]
    assert done.returncode == (3 if label.isupper() else 0), done
    return label


def lexing(ratio, baseline=10, subject="a", reach=0.001, metric="lex_ns"):
    """A layout's time, and that of `none` in the same run."""
    return [timed(subject, ratio * baseline, reach * baseline, metric),
            timed("none", baseline, 0, metric)]


def test_a_line_is_as_the_manual_shows_it(locbench):
    done = compare(locbench, [row("pos-end-source", 340), row("b", 1)],
                   [row("pos-end-source", 350), row("b", 1), row("c", 1)], "--junit", "j.xml")
    line, summary = done.stdout.splitlines()
    assert line in (DOCS / "ci.md").read_text().splitlines()
    assert (done.returncode, summary) == (3, "1 worse, 0 better, 1 unchanged, 1 new")
    assert len(ElementTree.parse(locbench.folder / "j.xml").findall(".//failure")) == 1


@pytest.mark.parametrize("shape, new, thresholds, label", [
    ({}, 1001, [], "WORSE"), ({}, 999, [], "better"), ({}, 1000, [], "unchanged"),
    ({}, 1007, ["retained_bytes=0.7%"], "changed"), ({}, 1008, ["retained_bytes=0.7%"], "WORSE"),
    ({}, 1008, ["exact=8"], "changed"), ({}, 1008, ["retained_bytes=7", "exact=8"], "WORSE"),
    ({"unit": "instructions"}, 1005, [], "changed"), ({"unit": "instructions"}, 1006, [], "WORSE"),
    ({"metric": "spare_bytes"}, 2000, ["exact=0"], "changed"),
    ({"metric": "spare_bytes"}, 2000, ["spare_bytes=0"], "WORSE"),
    ({"unit": "share", "status": "sampled"}, 2000, [], "changed"),
    ({"variant": {"class": "T"}}, 2000, ["retained_bytes=5%"], "changed"),
    ({"variant": {"class": "T"}}, 2000, ["class=5%"], "WORSE")])
def test_exact_figures(locbench, shape, new, thresholds, label):
    old = [row("a", 1000, **shape)]
    assert label_of(locbench, old, [row("a", new, **shape)], *thresholds) == label


@pytest.mark.parametrize("old, new, reach, unit, worse", [
    (10 * MIB, 12 * MIB, 1, "B", True), (10 * MIB, 12 * MIB, MIB, "B", False),
    (MIB, 2 * MIB - 1, 1, "B", False), (100 * MIB, 109 * MIB, 1, "B", False),
    (100, 400, 1, "faults", True), (100, 300, 1, "faults", False)])
def test_noisy_figures(locbench, old, new, reach, unit, worse):
    sides = ([row("a", at, low=at - reach, high=at + reach, unit=unit)] for at in (old, new))
    assert label_of(locbench, *sides) == ("WORSE" if worse else "indistinguishable")


@pytest.mark.parametrize("new, thresholds, label", [
    (lexing(2.2), [], "WORSE"), (lexing(1.8), [], "better"),
    (lexing(2, baseline=30), [], "indistinguishable"),
    (lexing(2.2), ["time=15%"], "indistinguishable"),
    (lexing(2.2), ["lex_ns=3"], "indistinguishable"), (lexing(2.2), ["time=1"], "WORSE")])
def test_the_front_ends_times_are_ratios_to_none(locbench, new, thresholds, label):
    done = compare(locbench, lexing(2), new, "--all", *(f"--threshold={t}" for t in thresholds))
    assert f"{label}  a lex_ns" in done.stdout and done.returncode == 3 * label.isupper()


@pytest.mark.parametrize("others, status", [(0, 3), (50, 0)])
def test_more_times_need_more_evidence(locbench, others, status):
    rest = [lexing(2, subject=f"s{i}")[0] for i in range(others)]
    sides = (lexing(ratio, reach=0.11) + rest for ratio in (2, 2.2))
    assert compare(locbench, *sides).returncode == status


@pytest.mark.parametrize("metric", ["hover_ns", "free_ns", "request_median_ns"])
def test_other_times_are_shown_where_they_moved_and_get_no_verdict(locbench, metric):
    done = compare(locbench, *(lexing(ratio, metric=metric) for ratio in (2, 4)))
    note, line, summary = done.stdout.splitlines()
    assert "--meters heap,instructions" in note
    assert line.startswith(f"not judged  a {metric}") and line.endswith("(+100%)")
    assert (done.returncode, summary) == (0, "0 worse, 0 better, 2 not judged")


@pytest.mark.parametrize("key, worse", [("cpu", 2), ("compiler", 1), ("flags", 1), ("kernel", 1)])
def test_another_machine_or_build_leaves_speed_unjudged(locbench, key, worse):
    old, new = (results(*lexing(n), row("a", n), row("a", n, "i", unit="instructions"),
                        **{key: f"v{n}"}) for n in (2, 4))
    done = compare(locbench, old, new)
    assert f"{key} differs: v2 in old.json, v4 in new.json" in done.stdout
    assert done.stdout.endswith(f"{worse} worse, 0 better, {4 - worse} not comparable\n")


def test_two_unknown_cpus_are_not_taken_for_one(locbench):
    old, new = (results(*lexing(n), cpu="unknown") for n in (2, 4))
    assert compare(locbench, old, new).stdout.endswith("0 worse, 0 better, 2 not comparable\n")


@pytest.mark.parametrize("key", ["encoding", "seed", "keep", "host", "trivia", "digest"])
def test_other_work_is_refused(locbench, key):
    old, new = (results(row("a", 1), **{key: value}) for value in "xy")
    assert_refused(compare(locbench, old, new), key, "x in old.json, y in new.json")


def test_the_same_text_in_another_language_is_refused(locbench):
    old, new = (locbench.run("a.js", "--meters", "heap", "--language", name).results
                for name in ("javascript", "python"))
    assert_refused(compare(locbench, old, new), "parsed differently", "tokens")


def test_nothing_in_common_is_refused(locbench):
    assert_refused(compare(locbench, [row("a", 1)], [row("a", 1, corpus="lib")]),
                   "no corpus is shared: app in old.json, lib in new.json")
    assert_refused(compare(locbench, [row("a", 1)], [row("a", 1, unit="kB")]), "unit", "kB")
    assert_refused(compare(locbench, [], [row("a", 1)]), "old.json", "empty")


@pytest.mark.parametrize("threshold", ["bytes=1", "exact", "exact=", "exact=-1", "exact=nan",
                                       "exact=1kB", "exact=%"])
def test_a_bad_threshold_is_refused(locbench, threshold):
    rows = [row("a", 1)]
    assert_refused(compare(locbench, rows, rows, "--threshold", threshold), threshold)


def test_what_vanished_whole_has_one_line(locbench):
    old = [row(subject, 1, metric, corpus=corpus)
           for corpus in ("app", "lib") for subject in "abc" for metric in "mn"]
    new = [*old[:3], row("b", None, "n", status="limit", reason="too long")]
    done = compare(locbench, old, new)
    assert (done.returncode, done.stdout.splitlines()) == (3, [
        "VANISHED  b n (spans, app, glibc): limit: too long",
        "VANISHED  c (spans, app): not in new.json (2 measurements)",
        "VANISHED  corpus lib: not in new.json (6 measurements)",
        "0 worse, 0 better, 9 vanished, 3 unchanged"])
    allowed = compare(locbench, old, new, "--allow-vanished")
    assert (allowed.returncode, allowed.stdout) == (0, done.stdout.replace("VANISHED", "vanished"))


def test_a_row_that_explains_may_vanish(locbench):
    old = [row("a", 1), row("a", 1, variant={"class": "T"})]
    assert label_of(locbench, old, old[:1]) == "vanished"


@pytest.mark.parametrize("status", ["wrong", "crashed"])
def test_a_broken_row_always_fails(locbench, status):
    rows = [row("a", None, status=status, reason="why")]
    done = compare(locbench, rows, rows, "--allow-vanished")
    assert done.returncode == 3 and done.stdout.startswith("BROKEN  a ")


def test_many_rows_take_linear_time_and_fit_a_job_summary(locbench):
    old, new = ([row(f"s{i}", value) for i in range(100_000)] for value in (1, 2))
    started = time.monotonic()
    done = compare(locbench, old, new, "--markdown", "s.md")
    assert time.monotonic() - started < 30
    assert done.stdout.endswith("100000 worse, 0 better\n")
    assert (locbench.folder / "s.md").stat().st_size < MIB
