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


def referred(ratio, nanoseconds=10, to="frozen-1", subject="a", reach=0.01):
    reference = {"to": to, "value": ratio, "low": ratio - reach, "high": ratio + reach}
    return timed(subject, nanoseconds, 0.1, "hover_ns", reference=reference)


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
    (referred(2.2), [], "WORSE"), (referred(1.8), [], "better"),
    (referred(2, nanoseconds=30), [], "indistinguishable"),
    (referred(2.2), ["time=15%"], "indistinguishable"),
    (referred(2.2), ["hover_ns=1.5"], "indistinguishable"), (referred(2.2), ["time=0.5"], "WORSE"),
    (referred(4, to="frozen-2"), [], "not comparable")])
def test_times_are_ratios_within_their_run(locbench, new, thresholds, label):
    assert label_of(locbench, [referred(2)], [new], *thresholds) == label


@pytest.mark.parametrize("others, label", [(0, "WORSE"), (50, "indistinguishable")])
def test_more_times_need_more_evidence(locbench, others, label):
    rest = [referred(2, subject=f"s{i}") for i in range(others)]
    sides = ([referred(ratio, reach=0.11), *rest] for ratio in (2, 2.2))
    assert label_of(locbench, *sides) == label


@pytest.mark.parametrize("to, ratios, paces, label", [
    ("frozen-1", (2, 2.4), (20, 5), "WORSE"),
    ("frozen-1", (2, 2.4), (18, 5.5), "indistinguishable"),
    ("frozen-1", (2, 3), (18, 5.5), "WORSE"),
    ("frozen-1", (3, 2), (18, 5.5), "better")])
def test_a_change_must_exceed_the_machines_drift(locbench, to, ratios, paces, label):
    old, new = (referred(ratio, to=to) | {"pace": {"search": search, "chase": chase}}
                for ratio, (search, chase) in zip(ratios, ((20, 5), paces)))
    line = compare(locbench, [old], [new], "--all").stdout.splitlines()[0]
    assert line.startswith(f"{label}  a hover_ns")
    assert ("machine drift" in line) == (paces != (20, 5))


@pytest.mark.parametrize("ratio, slowdown, label", [
    (1.1, 1.3, "WORSE"), (5, 1, "WORSE"), (5, 1.3, "indistinguishable")])
def test_only_a_layouts_own_share_drifts_against_none(locbench, ratio, slowdown, label):
    old, new = (referred(own, own * baseline, to="none") | {"pace": {"search": 20}}
                for own, baseline in ((ratio, 10), (1.1 * ratio, 10 * slowdown)))
    assert label_of(locbench, [old], [new]) == label


@pytest.mark.parametrize("time, label", [(0.2, "indistinguishable"), (2, "WORSE")])
def test_freeing_is_not_judged_below_the_clocks_own_cost(locbench, time, label):
    old, new = (referred(100 * ns, ns) | {"metric": "free_ns", "low": ns, "high": ns}
                for ns in (0.02, time))
    assert compare(locbench, [old], [new], "--all").stdout.startswith(label)


@pytest.mark.parametrize("metric, baseline, label", [
    ("lex_ns", 10, "WORSE"), ("lex_ns", 20, "indistinguishable"),
    ("hover_ns", 10, "not comparable")])
def test_times_without_a_reference(locbench, metric, baseline, label):
    old = [timed("a", 20, 0.1, metric), timed("none", 10, 0.1, metric)]
    new = [timed("a", 40, 0.1, metric), timed("none", baseline, 0.1, metric)]
    done = compare(locbench, old, new, "--all")
    assert f"{label}  a {metric}" in done.stdout
    assert done.returncode == (3 if label == "WORSE" else 0)


@pytest.mark.parametrize("key, worse", [("cpu", 2), ("compiler", 1), ("flags", 1), ("kernel", 1)])
def test_another_machine_or_build_leaves_speed_unjudged(locbench, key, worse):
    old, new = (results(referred(n), row("a", n), row("a", n, "i", unit="instructions"),
                        **{key: f"v{n}"}) for n in (2, 4))
    done = compare(locbench, old, new)
    assert f"{key} differs: v2 in old.json, v4 in new.json" in done.stdout
    assert done.stdout.endswith(f"{worse} worse, 0 better, {3 - worse} not comparable\n")


def test_two_unknown_cpus_are_not_taken_for_one(locbench):
    old, new = (results(referred(n), cpu="unknown") for n in (2, 4))
    assert compare(locbench, old, new).stdout.endswith("0 worse, 0 better, 1 not comparable\n")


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
