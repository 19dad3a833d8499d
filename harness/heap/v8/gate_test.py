"""`compare` on Node's heaps: less work is never better."""

import pytest

AT = "loc: {start: {line: i, column: 1}, end: {line: i, column: 4}}"


def nodes(count, fields):
    return f"globalThis.trees = Array.from({{length: {count}}}, (_, i) => ({{type: 1, {fields}}}));"


@pytest.mark.parametrize("base, head, words", [
    (nodes(20000, AT), nodes(1, AT), "far fewer objects hold a location: 20000"),
    (nodes(20000, AT), nodes(10000, AT + ", flags: 0"), "far fewer objects"),
    (nodes(20000, AT), nodes(20000, ""), "give --allow-vanished once"),
    (nodes(20000, ""), nodes(20000, ""), "neither heap has tokens or nodes"),
    (nodes(1, AT), nodes(1, AT), "neither heap has tokens or nodes"),
], ids=["a stray location", "half the input", "removed", "none", "strays on both sides"])
def test_lost_trees_fail_with_their_cause_unless_accepted(take, locbench, base, head, words):
    take(base, name="base")
    take(head, name="head")
    done = locbench("compare", "base.json", "head.json")
    assert done.returncode == 3 and words in done.stdout, done.stdout
    assert locbench("compare", "base.json", "head.json", "--allow-vanished").returncode == 0


def test_heaps_of_two_moments_are_unequal(take, locbench):
    take(nodes(20000, AT), name="base")
    assert locbench("heap", "--at", "peak", "-o", "head.json", "--", "node", "app.cjs").stdout
    done = locbench("compare", "base.json", "head.json")
    assert done.returncode == 3 and "exit in base.json, peak in head.json" in done.stdout


def test_locations_may_grow_only_if_the_tree_shrinks(take, locbench):
    spare = "".join(f"spare{number}: 0, " for number in range(8))
    take(nodes(20000, spare + "loc: {line: i, column: 1}"), name="base")
    take(nodes(20000, "loc: {line: i, column: 1, offset: i}"), name="head")
    done = locbench("compare", "base.json", "head.json")
    assert done.returncode == 0, done.stdout
    take(nodes(20000, "loc: {line: i, column: 1}"), name="base")
    done = locbench("compare", "base.json", "head.json")
    assert done.returncode == 3 and "WORSE  locations retained_bytes" in done.stdout
