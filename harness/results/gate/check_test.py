"""`locbench check`, as a user runs it."""

import os
from xml.etree import ElementTree

import pytest
from handwritten import DOCS, assert_refused, results, row, rule, rules, save, timed


def check(locbench, held, rows, *options):
    return locbench("check", save(locbench, "rules.json", rules(held)),
                    save(locbench, "r.json", results(*rows)), *options)


def test_a_line_is_as_the_manual_shows_it(locbench):
    held = rule("pos-end-source", name="saves two thirds", relative_to="object-tree", max=0.34)
    done = check(locbench, held, [row("pos-end-source", 350), row("object-tree", 1000)])
    line, summary = done.stdout.splitlines()
    assert line in (DOCS / "ci.md").read_text().splitlines()
    assert (done.returncode, summary) == (3, "0 passed, 1 failed")


@pytest.mark.parametrize("own, partner, bounds, status", [
    (34, 100, {"min": 0.34, "max": 0.34}, 0), (35, 100, {"max": 0.34}, 3),
    (33, 100, {"min": 0.34}, 3), (2.1, 0.7, {"min": 3, "max": 3}, 0),
    (2**62 + 1, 2**62, {"max": 1}, 3), (-5, 10, {"max": 0}, 0),
    (0, 0, {"max": 2}, 0), (1, 0, {"max": 2}, 3), (5, -10, {"max": 1}, 3)])
def test_relative_rules(locbench, own, partner, bounds, status):
    done = check(locbench, rule(relative_to="b", **bounds), [row("a", own), row("b", partner)])
    assert done.returncode == status, done


@pytest.mark.parametrize("value, bound, status", [
    (2**63, 2**63, 0), (2**63 + 1, 2**63, 3), (7.1, 7.1, 0), (7.1000001, 7.1, 3)])
def test_absolute_rules(locbench, value, bound, status):
    assert check(locbench, rule(max=bound), [row("a", value)]).returncode == status


@pytest.mark.parametrize("bound, label, status, strict", [
    (11, "pass", 0, 0), (9.5, "inconclusive", 0, 3), (8.9, "FAIL", 3, 3)])
@pytest.mark.parametrize("unit", ["ns", "faults"])
def test_intervals(locbench, bound, label, status, strict, unit):
    rows = [row("a", 10, low=9, high=11, unit=unit)]
    done = check(locbench, rule(max=bound), rows)
    assert (done.stdout.split()[0], done.returncode) == (label, status)
    assert check(locbench, rule(max=bound), rows, "--strict").returncode == strict


@pytest.mark.parametrize("narrowing, lines", [
    ({}, 3), ({"corpus": "lib"}, 1), ({"runtime": "glibc"}, 2), ({"variant": {"k": "1"}}, 2),
    ({"metric": "total_ns"}, 2), ({"metric": "total_ns", "variant": {"scenario": "x"}}, 1)])
def test_which_rows_match(locbench, narrowing, lines):
    rows = [row("a", 1), row("a", 1, corpus="lib"), row("a", 1, runtime="v8"), row("b", 1),
            row("a", 1, variant={"k": "1"}), row("a", 1, variant={"j": "2", "k": "1"}),
            *(timed("a", 2, 1, "total_ns", variant={"scenario": name}) for name in "xy")]
    done = check(locbench, rule(max=9, **narrowing), rows)
    assert done.stdout.endswith(f"\n{lines} passed, 0 failed\n")


@pytest.mark.parametrize("fault, words", [
    ({"metric": "bytes"}, ['unknown metric "bytes"', "r.json has other, retained_bytes"]),
    ({"subject": "z"}, ['unknown subject "z"', "a, b"]),
    ({"relative_to": "z"}, ['unknown relative_to "z"']),
    ({"subject": "b"}, ["matches no measurement"]),
    ({"corpus": "z"}, ['corpus "z"', "has app"]),
    ({"variant": {"k": "1"}}, ["{k=1}"]),
    ({"min": 10}, ["min 10 is above max 9"])])
def test_a_rule_that_cannot_hold_is_refused(locbench, fault, words):
    done = check(locbench, rule(max=9, **fault), [row("a", 1), row("b", 1, "other")],
                 "--junit", "j.xml")
    assert_refused(done, "rules.json: rules[0]", *words)
    assert not (locbench.folder / "j.xml").exists()


@pytest.mark.parametrize("rows, cause", [
    ([row("a", None, status="limit", reason="too long"), row("b", 1)], "limit: too long"),
    ([row("a", 1, status="unverified"), row("b", 1)], "unverified"),
    ([row("a", None), row("b", 1)], "no value"),
    ([row("a", 1), row("b", None, status="crashed")], "b: crashed"),
    ([row("a", 1), row("b", 1, corpus="lib")], "b has no such measurement")])
def test_a_missing_figure_fails(locbench, rows, cause):
    done = check(locbench, rule(relative_to="b", max=9), rows)
    assert done.returncode == 3 and cause in done.stdout


def test_names_stay_text_in_the_reports_of_a_failure(locbench):
    name = '<b>|$x$ "_q_" &\n\x01\uffff'
    done = check(locbench, rule(name=name, max=0), [row("a", 1)],
                 "--markdown", "s.md", "--junit", "j.xml")
    assert (done.returncode, done.stdout.count("\n")) == (3, 2)
    last = (locbench.folder / "s.md").read_text().splitlines()[-1]
    assert last.startswith(r'| **FAIL** | &lt;b&gt;\|\$x\$ "\_q\_" &amp;\\x0A\\x01')
    suite = ElementTree.parse(locbench.folder / "j.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    assert suite.find("testcase").get("name").startswith('<b>|$x$ "_q_" &')
    assert "margin -1" in suite.find("testcase/failure").get("message")


@pytest.mark.parametrize("path, cause", [
    ("r.json", "the same file"), ("", "empty"), ("no/s.md", "give --markdown a file")])
def test_a_bad_output_is_refused(locbench, path, cause):
    assert_refused(check(locbench, rule(max=1), [row("a", 1)], "--markdown", path), cause)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
def test_a_full_disk_is_no_pass(locbench):
    done = check(locbench, rule(max=1), [row("a", 1)], "--junit", "/dev/full")
    assert done.returncode == 1 and "No space" in done.stderr
