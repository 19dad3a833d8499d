"""`locbench heap` on the real V8, with each prediction held against the real change."""

import json
import re
from pathlib import Path

import pytest

from locbench_targets import snapshots

MODULES = Path(__file__).parents[3] / "scripts/node_modules"
COUNT = 20000


def tokens(fields, after=""):
    return f"""
      const decoys = Array.from({{length: 500}}, (_, i) =>
        [{{line: i}}, {{index: i, length: i}}, {{start: 'a', end: 'b'}}, {{args: [i, i]}},
         {{from: i, to: i, weight: i}}, {{lo: i, hi: i}}, {{row: i, col: i, value: i}},
         {{type: 'field', offset: i}}]);
      const source = {{uri: 'a'}};
      const at = (i) => ({{line: i, character: i}});
      const tree = (i) => ({{uri: 'a', range: {{start: at(i), end: at(i + 1)}}}});
      const tokens = Array.from({{length: {COUNT}}}, (_, i) => {{
        const token = {{kind: i % 7, {fields}}}; {after}; return token; }});"""


def heap_of(scan):
    return scan["heap", "object_bytes"]


@pytest.mark.parametrize("fields, size, nearest", [
    ("location: tree(i)", 160, "object-tree"),
    ("start: i, end: i, loc: {start: {row: i, col: i}, end: {row: i, col: i}}", 136, "estree-loc"),
    ("extent: [i, i + 1]", 64, "location-object"),
    ("where: {first_line: i, first_column: i, last_line: i, last_column: i}", 56,
     "location-object"),
    ("span: {lo: i, hi: i, context: decoys}", 48, "location-object"),
    ("uri: 'a', startLine: i, startChar: i, endLine: i, endChar: i", 40, "four-ints"),
    ("pos: i, end: i, source", 24, "pos-end-source"),
    ("offset: i, length: 1", 16, "offset-pair"),
    ("startpos: i, endpos: i, length: 1, document: source", 24, "pos-end-source"),
    ("span: i", 8, "span-arrays"),
])
def test_locations_are_found_and_the_printed_shapes_agree(take, locbench, fields, size, nearest):
    found = take(tokens(fields), plain=True)
    assert found["locations", "holders"] == pytest.approx(COUNT, abs=4)
    assert found["locations", "retained_bytes"] == pytest.approx(size * COUNT, rel=0.001)
    assert found.row("locations", "holders")["nearest_layout"] == nearest
    shapes = re.search(r"^  (--shape .*)", found.text, re.MULTILINE)[1].replace("'", "").split()
    again = locbench("heap", "plain.heapsnapshot", "--corpus", "a.js", "-o", "-", *shapes).stdout
    selected = next(row["value"] for row in json.loads(again)["measurements"]
                    if (row["subject"], row["metric"]) == ("locations", "retained_bytes"))
    # The names now select the decoys that have them too.
    assert size * COUNT <= selected <= (size + 1.1) * COUNT


def test_the_offsets_of_parts_count_and_stay_under_a_layout(take):
    others = "loopStart: i, timer: {kind: 1, runStart: i, runEnd: i}"
    parts = "bodyStart: i, bodyEnd: i, nameSourceStart: i"
    found = take(tokens(f"start: i, end: i, {parts}, {others}"))
    assert found["locations", "retained_bytes"] == pytest.approx(5 * 8 * COUNT, rel=0.001)
    for predicted, fields in (
            (found["locations", "freed_bytes"], others),
            (found["heap", "retained_bytes"] - found["four-ints", "projected_bytes"],
             f"uri: 'a', a: i, b: i, c: i, d: i, {parts}, {others}")):
        assert predicted == pytest.approx(heap_of(found) - heap_of(take(tokens(fields))), rel=0.01)


def test_tokens_may_serve_as_a_start_and_an_end(take):
    token = "{type: 'name', value: 'a', line: i, col: i, pos: i}"
    found = take(tokens(f"start: {token}, end: {token}"))
    assert found["locations", "holders"] == pytest.approx(COUNT, abs=4)
    assert found["locations", "retained_bytes"] == pytest.approx(2 * 64 * COUNT, rel=0.001)
    assert re.search(r"They are 40,00\d `{col, line, pos, type, value}`", found.words)
    saved = found["heap", "retained_bytes"] - found["four-ints", "projected_bytes"]
    flat = take(tokens("uri: 'a', a: i, b: i, c: i, d: i"))
    assert saved == pytest.approx(heap_of(found) - heap_of(flat), rel=0.01)
    # A slice has a location of its own, and two children.
    slices = take(tokens(f"line: i, col: i, start: {token}, end: {token}"))
    assert slices["locations", "retained_bytes"] == pytest.approx(8 * 8 * COUNT, rel=0.001)


def test_shape_names_what_has_no_telling_names(take):
    script = tokens("a: i, b: i, cell: {row: i, col: i}")
    assert take(script, "--shape", "a,b")["locations", "retained_bytes"] == 16 * COUNT


def test_qualified_and_private_names_are_known_and_shape_may_name_a_class(take):
    for start, end, *options in (("_file$_start", "_end"), ("#line", "#column"),
                                 ("a", "b", "--shape", "Where")):
        found = take(f"class Where {{ {start} = 1; {end} = 2; }}"
                     + tokens("w: new Where()"), *options)
        assert found["locations", "shallow_bytes", "Where"] == 40 * COUNT


def test_a_dictionary_keeps_the_room_of_a_deleted_key(take):
    found = take(tokens("old: 1, start: i, end: i, v: 1", "delete token.old"), "--replace",
                 "{end, kind, start, v}.start+end=8")
    after = take(tokens("old: 1, span: i, v: 1", "delete token.old"))
    real = heap_of(found) - heap_of(after)
    assert found["replace", "freed_bytes"] == pytest.approx(real, abs=COUNT)


@pytest.mark.parametrize("what", ["at", "{start,end}", "{end, start}"])
def test_a_replacement_names_a_field_alone_or_keys_in_any_order(take, what):
    found = take(tokens("at: {start: i, end: i}"), "--replace", f"{what}=16")
    real = heap_of(found) - heap_of(take(tokens("from: i, to: i")))
    assert found["replace", "freed_bytes"] == pytest.approx(real, abs=COUNT)
    assert "so two offsets need 16" in found.words


def test_times_are_no_locations(take):
    script = tokens("stat: {path: 'a', start: 2e12, end: 2e12}, timer: {start: 0.5, end: i}")
    assert take(script)["locations", "holders"] == 0


def test_an_item_that_has_had_a_delete_is_no_location(take):
    found = take(tokens("pos: tree(i).range, old: 1", "delete token.kind; token.kind = 1"),
                 plain=True)
    assert found["locations", "retained_bytes"] == pytest.approx(120 * COUNT, rel=0.001)
    assert found["dictionary-mode", "avoidable_bytes", "kind, old, pos"] > 200 * COUNT


@pytest.mark.parametrize("fields, after, rest", [
    ("location: tree(i)", "", ""),
    ("start: at(i), end: at(i)", "", ""),
    ("start: i, end: i, range: [i, i]", "token.loc = tree(i).range", ""),
    ("location: tree(i)", "", "references: [tree(i), tree(i)]"),
])
def test_the_projection_comes_true(take, fields, after, rest):
    found = take(tokens(f"{fields}, {rest}", after))
    saved = found["heap", "retained_bytes"] - found["four-ints", "projected_bytes"]
    flat = take(tokens(f"uri: 'a', a: i, b: i, c: i, d: i, {rest}"))
    assert saved == pytest.approx(heap_of(found) - heap_of(flat), rel=0.01)


@pytest.mark.parametrize("fields, after, after_without", [
    ("loc: tree(i)", "", ""),
    ("", "token.loc = tree(i)", ""),
    ("", "token.a = token.b = token.c = 1; token.loc = at(i)", "token.a = token.b = token.c = 1"),
    ("loc: i + 0.5", "", ""),
])
def test_without_predicts_the_real_change(take, fields, after, after_without):
    found = take(tokens(fields, after), "--without", "loc,rnage", plain=True)
    real = heap_of(found) - heap_of(take(tokens("", after_without), plain=True))
    assert found["without", "freed_bytes"] == pytest.approx(real, rel=0.02)
    assert "No object has a field `rnage`" in found.words and "still be held" not in found.words


@pytest.mark.parametrize("parser", snapshots.SWITCHES)
def test_without_predicts_a_parsers_own_switch(locbench, needs, folder, parser):
    needs("node", MODULES / parser)
    found, real = snapshots.predicted_and_real(Path(locbench.path), folder, parser)
    # parse5's switch also decides whether V8 shares attributes' names, which no snapshot shows.
    error = 0.03 if parser == "parse5" else 0.02
    assert real > 3e6 and found["without", "freed_bytes"] == pytest.approx(real, rel=error)
    assert found["locations", "retained_bytes"] > 0.75 * real


FILES = """
  class SourceFile { constructor(ast) { this.ast = ast; } }
  const files = Array.from({length: 10}, () =>
    new SourceFile({body: Array.from({length: 2000}, (_, i) => ({i}))}));
  const other = {ast: new Array(100000).fill(0)};"""


def test_where_little_is_freed_the_path_that_holds_it_is_shown(take):
    assert take(FILES, "--without", "SourceFile.ast")["without", "freed_bytes"] == pytest.approx(
        10 * 2000 * 40, rel=0.02)
    found = take(FILES + "globalThis.index = {symbols: new Set(files.map((file) => file.ast))};",
                 "--without", "SourceFile.ast")
    assert found["without", "freed_bytes"] == 80
    assert "index: {...} > (a key): Set > {body}" in found.words


def test_a_weak_maps_values_belong_to_the_keys_and_go_with_either(take):
    script = """class Key {}
      globalThis.state = {keys: Array.from({length: 1000}, () => new Key()), cache: new WeakMap()};
      for (const key of state.keys) state.cache.set(key, new Array(1000).fill(0));"""
    for name in ("keys", "cache"):
        found = take(script, "--without", name, "--top", 100, at="exit")
        assert found["heap", "retained_bytes", "Key"] > 8e6 < found["without", "freed_bytes"]


@pytest.mark.parametrize("kind, property_name, wasteful, mended", [
    ("boxed-numbers", "character", ("p: {line: i, character: i ? i : Number.MAX_VALUE}", ""),
     ("p: {line: i, character: i ? i : 2 ** 30 - 1}", "")),
    ("late-fields", "parent", ("", "token.parent = source"), ("parent: source", "")),
    ("dictionary-mode", "b, kind", ("a: 1, b: 1", "delete token.a"), ("b: 1", "")),
    ("repeated-positions", "range", ("start: i, end: i, range: [i, i]", ""),
     ("start: i, end: i", "")),
    ("equal-positions", "start", ("child: {kind: 1, start: at(i)}, start: at(i)", ""),
     ("child: {kind: 1, start: at(i)}, start: null", "token.start = token.child.start")),
])
def test_a_cheap_win_names_its_property_and_comes_true(take, kind, property_name, wasteful, mended):
    before, after = take(tokens(*wasteful)), take(tokens(*mended))
    real = heap_of(before) - heap_of(after)
    assert before[kind, "avoidable_bytes", property_name] == pytest.approx(real, rel=0.05)
    assert before.words.index(before.row(kind, "avoidable_bytes")["remedy"]) < before.words.index(
        "by class")
    assert "cheap wins" not in after.text
    assert ("1.79769" in before.text) == (kind == "boxed-numbers")


def test_a_plain_snapshot_names_the_fields_that_may_be_boxed(take):
    found = take(tokens("p: {line: i, character: i ? i : Infinity}"), plain=True)
    assert found["boxed-numbers", "avoidable_bytes", "line or character"] >= 16 * COUNT


def test_three_commands_give_advice_from_the_heap_and_from_times_on_v8(take, locbench, folder):
    found = take(tokens("location: tree(i)") + "const rest = new Array(1e6).fill(0);",
                 "--scenarios", "compile", "--rounds", 6, "--layouts", "object-tree")
    done = locbench("report", "heap.json", "-o", "out", "--print", "--slowdown", 1000)
    advice = json.loads((folder / "out/advice.json").read_text())
    assert (advice["action"], advice["present"], advice["choice"], advice["runtime"]) == (
        "switch", "object-tree", "pos-end-source", "v8")
    chosen = next(one for one in advice["layouts"] if one["name"] == "pos-end-source")
    assert chosen["heap_bytes"] == found["pos-end-source", "projected_bytes"]
    assert 0 < chosen["time"]["low"] <= chosen["time"]["high"]
    assert advice["compiler"]["node"]["bytes"] == 32
    text = " ".join(done.stdout.split())
    assert f"{100 * found['locations', 'heap_share']:.0f}% of your heap" in text
    assert "The advice is `pos-end-source`" in text
    assert "measured in Node" in (folder / "out/summary.md").read_text()


def test_two_snapshots_compare_and_one_more_field_fails(take, locbench):
    take(tokens("", "token.loc = tree(i)"), name="base")
    for after, status in (("", 0), ("token.fits_the_spare_room = 1", 3)):
        take(tokens("", f"token.loc = tree(i); {after}"), name="head")
        done = locbench("compare", "base.json", "head.json")
        assert done.returncode == status, done.stdout + done.stderr
    assert "WORSE  items fields" in done.stdout
    assert locbench("compare", "base.json", "head.json", "--threshold=fields=2e5").returncode == 0
    take(tokens("pos: i, end: i, whence: source"), name="head")
    assert locbench("compare", "base.json", "head.json").returncode == 0
    take("", name="head")
    done = locbench("compare", "base.json", "head.json")
    assert done.returncode == 3 and "still holds its trees" in done.stdout
    for fields, name in (("", "base"), ("more: 1", "head")):
        take(tokens(fields), name=name)
    assert "WORSE  heap object_bytes" in locbench("compare", "base.json", "head.json").stdout
    done = locbench("compare", "base.heapsnapshot", "head.heapsnapshot")
    assert done.returncode == 2 and "locbench heap -o" in done.stderr


def test_keys_that_are_data_reach_no_results(take, folder):
    found = take("""
        const nodes = () => Array.from({length: 20000}, (_, line) => ({loc: {line, column: 0}}));
        const table = {}, bare = Object.create(null), cache = new (class Cache {})();
        for (const key of ['/srv/PRIVATE.ts', 'PRIVATE_NAME']) {
          table[key] = nodes();
          bare[key] = nodes();
        }
        cache['/srv/PRIVATE.ts'] = nodes();
        bare.PRIVATE_PLACE = table.PRIVATE_NAME[0].loc;
        bare.PRIVATE_LIST = table.PRIVATE_NAME.map(node => node.loc);
        globalThis.kept = [table, bare, cache];""", "--without", "loc")
    assert "PRIVATE" not in found.text + (folder / "heap.json").read_text()
    assert "(a key)" in found.text and found["heap", "retained_blocks", "{column, line}"] >= 100000
