"""Advice that depends on how V8 stores objects, each piece held against the real change."""

import re

import pytest

COUNT = 20000


def objects(maker, before=""):
    return f"{before}\nglobalThis.all = Array.from({{length: {COUNT}}}, (_, i) => {{ {maker} }});"


def object_saving(before, after):
    return before["heap", "object_bytes"] - after["heap", "object_bytes"]


def real_saving(before, after):
    """With the functions and their contexts, which `object_bytes` leaves out."""
    def data(scan):
        return scan["heap", "retained_bytes"] - scan["heap", "shallow_bytes", "(code)"]

    return data(before) - data(after)


def wins_of(scan, kind):
    return {key[2]: value for key, value in scan.items() if key[:2] == (kind, "avoidable_bytes")}


def links(early, late):
    """The first seven objects, which decide how much room all have, get no late field."""
    return objects(f"const one = new Links(); if (i > 7) {{ {late} }} return one;",
                   f"class Links {{ constructor() {{ this.flags = 0; {early} }} }}")


def test_late_fields_pay_for_the_slots_that_all_others_gain(take):
    late = "if (i % 4) one.mapper = one.target = 1; if (i % 100 == 1) one.rare = 1;"
    before = take(links("", late))
    after = take(links("this.target = this.mapper = undefined;", late))
    real = object_saving(before, after)
    assert wins_of(before, "late-fields") == {"target, mapper": pytest.approx(real, rel=0.01)}


def test_a_late_field_that_few_objects_get_is_no_win(take):
    late = "if (i % 8 == 0) one.doc = 1;"
    before, after = take(links("", late)), take(links("this.doc = undefined;", late))
    assert after["heap", "object_bytes"] > before["heap", "object_bytes"]
    assert not wins_of(before, "late-fields")


def test_what_object_create_makes_needs_new_to_gain_room(take):
    node = "function Node() { this.a = this.b = this.c = this.d = this.e = 1; }"
    before = take(objects("const one = Object.create(Node.prototype); Node.call(one); return one;",
                          node))
    real = object_saving(before, take(objects("return new Node();", node)))
    assert wins_of(before, "late-fields") == {"a": pytest.approx(real, rel=0.01)}
    assert "Make it with new" in before.words


def test_the_same_late_field_of_several_literals_is_one_win(take):
    def script(early):
        return objects(f"""const one = i % 2 ? {{name: i, {early}}} : {{a: i, b: i, {early}}};
          one.scope = i; return one;""")

    before = take(script(""))
    real = object_saving(before, take(script("scope: 0")))
    assert wins_of(before, "late-fields") == {"scope": pytest.approx(real, rel=0.01)}


def test_fields_that_one_sentinel_boxes_are_one_win(take):
    def script(sentinel):
        return objects(f"""const n = i ? i : {sentinel};
          const token = {{kind: 1, startLine: n, startColumn: n, endLine: n, endColumn: n}};
          return {{token, value: i % 2 ? i : i + 0.5,
                   location: {{startLine: token.startLine, endLine: token.endLine}}}};""")

    before = take(script("NaN"))
    real = object_saving(before, take(script("-1")))
    (names, predicted), = wins_of(before, "boxed-numbers").items()
    assert sorted(names.split(", ")) == ["endColumn", "endLine", "startColumn", "startLine"]
    assert predicted == pytest.approx(real, rel=0.01)


GETTERS = """let own = i;
  return {type: 'a', get name() { return own; }, set name(to) { own = to; },
          get text() { return 1; }, %s};"""


@pytest.mark.parametrize("name, wasteful, mended", [
    ("name, text, type", objects(GETTERS % ""),
     objects("return new Head(i);", """class Head {
       constructor(own) { this.type = 'a'; this.own = own; }
       get name() { return this.own; } get text() { return 1; } }""")),
    ("children",
     *(objects(f"const children = {empty}; children['key' + i % 5] = i; return {{children}};")
       for empty in ("Object.create(null)", "{}"))),
], ids=["own getters", "no prototype"])
def test_leaving_dictionary_mode_comes_true(take, name, wasteful, mended):
    before = take(wasteful, at="exit")
    real = real_saving(before, take(mended, at="exit"))
    assert wins_of(before, "dictionary-mode") == {name: pytest.approx(real, rel=0.02)}


def test_each_dictionary_counts_where_some_getters_have_become_values(take):
    before = take(objects("""const one = {type: 'a', get name() { return 1; }};
      if (i % 3 > 0) Object.defineProperty(one, 'name', {value: i}); return one;"""), at="exit")
    after = take(objects("return i % 3 > 0 ? new Known(i) : new Lazy();", """
      class Lazy { type = 'a'; get name() { return 1; } }
      class Known { type = 'a'; constructor(name) { this.name = name; } }"""), at="exit")
    # Not the whole heap, since V8's cache of numbers as strings has grown only in the first.
    held = "heap", "retained_bytes", "global > all: Array"
    assert wins_of(before, "dictionary-mode") == {
        "name, type": pytest.approx(before[held] - after[held], rel=0.01)}


@pytest.mark.parametrize("children", ["[node]", "{head: {next: {data: node}}}"])
def test_positions_are_shared_through_every_level_of_a_tree(take, children):
    def script(own):
        return objects(f"""let node = {{type: 1, children: [], start: at(i), end: at(i + 1)}};
          for (let level = 0; level < 3; level++)
            node = {{type: 1, children: {children}, start: {own}, end: at(i + 2 + level)}};
          return node;""", "const at = (line) => ({line, column: 0});")

    before = take(script("at(i)"))
    real = object_saving(before, take(script("node.start")))
    assert wins_of(before, "equal-positions") == {"start": pytest.approx(real, rel=0.01)}


@pytest.mark.parametrize("script, without", [
    (objects(GETTERS % "loc: [i, i]"), objects(GETTERS % "")),
    tuple(objects(f"const one = {{}}; one.type = 1; {loc} return one;")
          for loc in ("one.loc = [i, i];", "")),
    tuple(objects(f"const one = new Node(); if (i % 4 == 0) {{ {loc} }} return one;",
                  "class Node { constructor() { this.type = 1; } }")
          for loc in ("one.loc = [i, i];", "")),
], ids=["a smaller table", "the room of {}", "room that all objects have"])
def test_without_sizes_objects_as_v8_does(take, script, without):
    before = take(script, "--without", "loc")
    real = object_saving(before, take(without))
    assert before["without", "freed_bytes"] == pytest.approx(real, rel=0.01)


def test_the_late_field_is_the_one_that_pushes_a_usual_one_out(take):
    def script(early):
        return objects("const one = new Node(); if (i > 9 && i % 2) one.flag = 1; one.value = i; "
                       "return one;",
                       f"class Node {{ constructor() {{ this.type = 1; {early} }} }}")

    before = take(script(""))
    real = object_saving(before, take(script("this.flag = 0;")))
    assert before["late-fields", "avoidable_bytes", "flag"] == pytest.approx(real, rel=0.05)


def test_without_a_getter_its_function_goes_too(take):
    before = take(objects(GETTERS % "get loc() { return 2; }"), "--without", "loc")
    real = real_saving(before, take(objects(GETTERS % "")))
    assert before["without", "freed_bytes"] == pytest.approx(real, rel=0.02)


@pytest.mark.parametrize("today, changed", [
    ("const one = {type: 1}; one.range = [i, i]; return one;",
     "const one = {type: 1}; one.pos = one.end = i; one.source = source; return one;"),
    ("return {type: 1, range: i % 2 ? [i, i] : null};",
     "return {type: 1, pos: i, end: i, source};"),
], ids=["set late", "often null"])
def test_a_layouts_fields_go_where_the_location_is(take, today, changed):
    before, after = (take(objects(maker, "const source = {};")) for maker in (today, changed))
    predicted = before["heap", "retained_bytes"] - before["pos-end-source", "projected_bytes"]
    real = object_saving(before, after)
    assert predicted == pytest.approx(real, rel=0.01)


def test_starts_without_ends_are_locations(take):
    found = take(objects("""return {name: 'rule', location: {startOffset: i, endOffset: undefined},
      token: {image: 'a', startOffset: i, tokenType: 1},
      decoys: [{start: i, end: true}, {start: i, end() {}}, {startOffset: i, size: 1}]};"""))
    assert found["locations", "holders"] == pytest.approx(2 * COUNT, abs=4)
    assert found["locations", "retained_bytes"] == pytest.approx((40 + 8) * COUNT, rel=0.001)


def test_all_of_a_class_are_locations_if_most_are(take):
    found = take(objects("""const span = (data) => new Span(data);
      const full = () => span({start: {line: i, column: 0}, end: {line: i, column: 1}});
      return {type: 1, loc: i % 4 ? full() : span('made up')};""",
                         "class Span { constructor(data) { this.data = data; this.hidden = 0; } }"))
    assert found["locations", "retained_blocks", "Span"] == COUNT


@pytest.mark.parametrize("fields, words", [
    ("start: i, end: i, range: [i, i, i]", "3 numbers in the array `range`"),
    ("fullStart: i, start: i, end: i", "3 numbers in `fullStart, start, end`"),
    ("range: [i, i]", None),
])
def test_advice_says_that_it_drops_a_third_offset(take, fields, words):
    found = take(objects(f"return {{type: 1, {fields}}};"))
    assert words in found.words if words else "keeps only a start and an end" not in found.words
    assert not wins_of(found, "repeated-positions")


def test_what_is_unknown_without_the_values_of_numbers_is_said(take):
    script = objects("return {type: 1, pos: i};")
    assert "lacks the values of numbers" in take(script, plain=True).words
    assert "lacks the values of numbers" not in take(script).words


def test_the_printed_shapes_are_those_of_all_arrays_and_of_nothing_else(take):
    found = take(objects("return {type: 1, range: [i, i], nameRange: [i, i]};"))
    shapes = re.search(r"^  --shape .*", found.text, re.MULTILINE)[0]
    assert shapes == "  --shape 'nameRange[]' --shape 'range[]'"
