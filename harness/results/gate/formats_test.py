"""The gate's files: bad input, the schemas, and CSV."""

import csv
import io
import json

import pytest
from handwritten import DOCS, assert_refused, results, row, rule, rules, save, timed
from jsonschema import Draft202012Validator

SOUND = results(row("a", 1, variant={"k": "v"}), timed("a", 2, 1))
TEXT = json.dumps(SOUND, indent=1).encode()


def validator(name):
    schema = json.loads((DOCS / "schemas" / f"{name}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_what_we_write_fits_the_schemas(locbench, faulty):
    run = locbench.run("a.js", "--studies", "all", "--scenarios", "compile", "--policies", "lean")
    validator("results").validate(run.results)
    assert locbench("compare", "results.json", "results.json").returncode == 0
    broken = faulty.run("a.js", "--layouts", "off-by-one,crashes")
    assert broken.rows(status="wrong")
    validator("results").validate(broken.results)
    validator("results").validate(SOUND)
    validator("rules").validate(json.loads((DOCS / "examples" / "rules.json").read_text()))


@pytest.mark.parametrize("content, words", [
    ({**SOUND, "schema": 2}, "schema: schema 2 is not known"),
    (rules(rule(max=1)), '"measurements" is missing'),
    ([], "top level: expected an object"),
    (results(row("a", "1")), "measurements[0].value: expected a number, found string"),
    (results(row("a", 1, status="fine")), "measurements[0].status"),
    (results(row("a", 1, variant={"k": 1})), "measurements[0].variant.k"),
    (results(row("a", 1, low=0)), '"high" is missing'),
    (results(row("a", 1, samples=[1, None])), "measurements[0].samples[1]"),
    (results(row("a", 1, reference={"value": 1, "low": 1, "high": 1})), '"to" is missing')])
def test_the_reader_and_the_schema_refuse_bad_results(locbench, content, words):
    assert_refused(locbench("csv", save(locbench, "r.json", content)), "r.json: ", words)
    assert not validator("results").is_valid(content)


@pytest.mark.parametrize("content, words", [
    (TEXT[:-30], "at line"), (b"", "not valid JSON"), (TEXT + b"\0x", "a zero at byte"),
    (TEXT.decode().encode("utf-16"), "save it as UTF-8"), (b"[" * 99, "nested more than 16"),
    (b'{"schema": 1e999}', "at byte"),
    (TEXT.replace(b'"k": "v"', b'"k": "v", "k": "w"'), "at measurements[0].variant"),
    (results(row("a", 1), row("a", 2)), "measurements[1]: duplicate of measurements[0]"),
    (results(row("a", 1, low=2, high=3)), "not between")], ids=range(9))
def test_the_reader_refuses_what_no_schema_can(locbench, content, words):
    assert_refused(locbench("csv", save(locbench, "r.json", content)), "r.json: ", words)


@pytest.mark.parametrize("path, cause", [
    ("absent.json", "No such file"), (".", "Is a directory"), ("/dev/zero", "larger than 256 MiB")])
def test_an_unreadable_file_is_refused(locbench, path, cause):
    assert_refused(locbench("csv", path), path, cause)


def test_marks_line_ends_and_unknown_keys_change_nothing(locbench):
    plain = locbench("csv", save(locbench, "r.json", TEXT)).stdout
    other = b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n").replace(b'"unit"', b'"x": [], "unit"')
    assert locbench("csv", save(locbench, "r.json", other)).stdout == plain != ""


FULL_RULE = rule(name="n", relative_to="a", min=0, max=1.5, study="spans", corpus="app",
                 runtime="glibc", variant={"k": "v"})


def test_the_rules_schema_and_the_reader_agree(locbench):
    schema = validator("rules")
    assert set(FULL_RULE) == set(schema.schema["$defs"]["rule"]["properties"])
    whole = rules(FULL_RULE)
    cases = [whole, rules(), rules(rule()), rules({**FULL_RULE, "maximum": 1}), rules(1),
             rules({**FULL_RULE, "variant": {"k": 1}}), {"schema": 1}, {"rules": [FULL_RULE]},
             *({**whole, key: value} for key in ("schema", "$schema", "rules", "x")
               for value in (1.0, 2, "1", None)),
             *(rules({k: v for k, v in FULL_RULE.items() if k != key}) for key in FULL_RULE),
             *(rules({**FULL_RULE, key: wrong}) for key in FULL_RULE for wrong in (None, [], True))]
    measured = save(locbench, "r.json", results(row("a", 1, variant={"k": "v"})))
    statuses = [locbench("check", save(locbench, "rules.json", case), measured).returncode
                for case in cases]
    assert statuses == [0 if schema.is_valid(case) else 2 for case in cases]
    assert set(statuses) == {0, 2}


def test_csv_keeps_numbers_and_disarms_formulas(locbench):
    names = ["=1+1", "+a", "-a", "@a", "\ta", "\ra", 'a,"b"\né']
    content = results(*(row(name, -2**63 + 1) for name in names), timed("t", 0.3, 0.25),
                      row("v", None, variant={"a": "1", "b": "2"}, status="limit", reason="=x"))
    assert locbench("csv", save(locbench, "r.json", content), "-o", "r.csv").stdout == ""
    text = (locbench.folder / "r.csv").read_bytes().decode()
    *named, time, limited = csv.DictReader(io.StringIO(text, newline=""), strict=True)
    assert [each["subject"] for each in named] == ["'" + name for name in names[:-1]] + names[-1:]
    assert {each["value"] for each in named} == {str(-2**63 + 1)}
    assert [float(time[key]) for key in ("value", "low", "high")] == [0.3, 0.3 - 0.25, 0.3 + 0.25]
    assert (limited["variant"], limited["value"], limited["reason"]) == ("a=1;b=2", "", "'=x")
    assert text.endswith("\r\n") and None not in time and None not in time.values()


@pytest.mark.parametrize("command", ["check", "compare", "csv"])
def test_help_has_examples(locbench, command):
    assert f"Examples:\n  locbench {command} " in locbench(command, "--help").stdout
