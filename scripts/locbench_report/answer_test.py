"""The advice, from figures whose right answer is plain."""

import json
import re

import pytest

from .heap_answer_test import snapshot
from .report_test import labels, pages, report
from .samples import main, results, row
from .svg import MUTED

TOKENS, NODES, TEXT = 600_000, 400_000, 5_000_000
# The bytes in an item and their alignment, the side tables, the needs, and the time.
LAYOUTS = {
    "four-ints": (24, 8, 0, [], 1.1),
    "file-start-end": (12, 4, 400_000, [], 1),
    "offset-pair": (8, 4, 400_000, ["text", "file"], 1),
    "clang-offset": (8, 4, 300_000, ["text", "lexer"], 1),
    "succinct": (0, 1, 1_000_000, ["file", "ordinal"], 1),
}
MINE = {"compiler": 1, "present": "file-start-end", "node": {"bytes": 64}, "token": None}
STEADY, NOISY = (0.99, 1, 1.01) * 4, (0.72, 1, 1.99) * 4


def timed(name, factor, noise=STEADY, metric="total_ns", **more):
    samples = [40 * factor * one for one in noise]
    variant = {"scenario": "compile"} if metric == "total_ns" else {}
    return row(name, metric, 40 * factor, low=min(samples), high=max(samples), samples=samples,
               variant=variant, **more)


def measured(compiler=MINE, times=(), layouts=LAYOUTS, **more):
    """`times` are rows that replace the usual ones."""
    rows, subjects = {}, []
    for name, (size, align, tables, needs, time) in layouts.items():
        own = [row(name, "bytes_per_item", (size * NODES + tables) / (TOKENS + NODES)),
               timed(name, time),
               *(row(name, metric, tables, variant={"keep": "nodes"})
                 for metric in ("external_bytes", "external_footprint_bytes"))]
        rows |= {(name, one["metric"]): one | more for one in own}
        item = {"bytes": size, "align": align, "managed": {"v8": 2 * size, "v8-compressed": size,
                                                           "jvm": size}}
        subjects.append({"study": "spans", "name": name, "needs": needs, "offsets": "bytes",
                         "origin": "ours" * (name == "succinct"), "slots": {"node": [[0, 2, 0]]},
                         "embedded": {"token": item, "node": item}})
    rows |= {(one["subject"], one["metric"]): one for one in times}
    corpus = {"name": "demo", "digest": "1", "files": 9, "bytes": TEXT, "tokens": TOKENS,
              "nodes": NODES}
    return results(*rows.values(), corpora=[corpus], subjects=subjects, compiler=compiler,
                   context={"method": 2, "keep": "nodes", "description": "mine.json"})


def advise(folder, content, *options):
    files = report(folder, content, *options)
    advice = json.loads(files["advice.json"])
    advice["by_name"] = {one["name"]: one for one in advice["layouts"]}
    return advice, files["summary.md"]


def outcome(folder, content, *options):
    advice, _ = advise(folder, content, *options)
    return advice["action"], advice["choice"]


def test_the_answer_says_what_to_do_what_it_saves_and_costs_and_what_to_change(tmp_path):
    advice, summary = advise(tmp_path, measured(MINE | {"node": {"bytes": 64, "count": NODES}}))
    assert (advice["advice"], advice["action"], advice["present"], advice["choice"]) == (
        1, "switch", "file-start-end", "offset-pair")
    assert advice["by_name"]["offset-pair"]["time"] == {"ratio": 1, "low": 1, "high": 1}
    succinct = advice["by_name"]["succinct"]
    assert (succinct["usable"], succinct["reason"]) == (False, "it needs a tree that never changes")
    for words in ("**Switch from `file-start-end` to `offset-pair`:**",
                  "from 32.4 MB to 29.2 MB. That saves 3.20 MB, 9.9% of your tree",
                  "covers only lexing, parsing and reading locations", "passed the file",
                  "Start from:** `layouts/standalone/line_table.hpp`",
                  "for `layouts/spans/offset_pair.hpp`",
                  "| succinct (ours) | can't be used: it needs",
                  "`mine.json`: native code, 400,000 nodes of 64 bytes, tokens dropped"):
        assert words in summary
    assert advice["origin"] == "modelled" and "Tree sizes are modelled" in summary
    assert "claim" not in summary and "![" not in summary and len(summary) < 4000


@pytest.mark.parametrize("change, layout, size", [
    ({}, "file-start-end", 80 * NODES + 400_000),
    ({}, "succinct", 72 * NODES + 1_000_000),
    ({"tree": "fixed"}, "succinct", 64 * NODES + 1_000_000),
    ({"tree": "fixed", "storage": "objects"}, "succinct", 80 * NODES + 1_000_000),
    ({"storage": "objects"}, "file-start-end", 96 * NODES + 400_000),
    ({"node": {"bytes": 10, "align": 2}}, "four-ints", 40 * NODES),
    ({"token": {"bytes": 4, "align": 4}}, "offset-pair", 72 * NODES + 12 * TOKENS + 400_000),
    ({"text": "dropped"}, "clang-offset", 72 * NODES + 300_000 + TEXT),
    ({"text": "dropped"}, "offset-pair", 72 * NODES + 400_000),
    ({"text": "dropped", "present": "four-ints"}, "offset-pair", 72 * NODES + 400_000 + TEXT),
    ({"runtime": "jvm", "node": {"bytes": 44}}, "offset-pair", 56 * NODES + 400_000),
    ({"copies": 2}, "offset-pair", (72 + 2 * 12) * NODES + 400_000),
    ({"copies": 2}, "clang-offset", (72 + 2 * 8) * NODES + 300_000),
    ({"copies": 0.5}, "succinct", (72 + 4) * NODES + 1_000_000),
    ({"node": {"bytes": 64, "count": 10}}, "offset-pair", 720 + 400_000),
    ({"node": {"bytes": 64, "count": 1_400_000}}, "succinct", 72 * 1_400_000 + 2_000_000),
    ({"token": {"bytes": 8, "count": 10}}, "four-ints", 88 * NODES + 320),
    ({"location": {"bytes": 20}}, "file-start-end", 88 * NODES + 400_000),
    ({"location": {"bytes": 20}}, "offset-pair", 72 * NODES + 400_000),
    ({"runtime": "v8"}, "four-ints", (64 + 48) * NODES),
    ({"runtime": "v8-compressed", "copies": 1}, "offset-pair", (72 + 12) * NODES + 400_000),
])
def test_the_price_of_a_tree(tmp_path, change, layout, size):
    advice, _ = advise(tmp_path, measured(MINE | change))
    assert advice["by_name"][layout]["tree_bytes"] == size


@pytest.mark.parametrize("change, times, options, expected", [
    ({"tree": "fixed"}, [], [], ("switch", "succinct")),
    ({"tree": "fixed"}, [timed("succinct", 1.3)], [], ("switch", "offset-pair")),
    ({"tree": "fixed"}, [timed("succinct", 1.3)], ["--slowdown", "40"], ("switch", "succinct")),
    ({"tree": "fixed"}, [timed("succinct", 1.25, NOISY)], [], ("measure-again", "file-start-end")),
    ({}, [timed("offset-pair", 1.25, NOISY)], [], ("measure-again", "file-start-end")),
    ({}, [timed("offset-pair", 2), timed("clang-offset", 2)], [], ("keep", "file-start-end")),
    ({"copies": 3}, [], [], ("switch", "clang-offset")),
    ({"node": {"bytes": 200}}, [], [], ("keep", "file-start-end")),
    ({"heap_bytes": 100_000_000}, [], [], ("keep", "file-start-end")),
    ({"present": "offset-pair"}, [], [], ("keep", "offset-pair")),
    ({}, [], ["--require", "no-file"], ("switch", "clang-offset")),
    ({}, [], ["--require", "no-file,no-text"], ("keep", "file-start-end")),
    ({}, [], ["--baseline", "offset-pair", "--require", "no-file,no-text"],
     ("switch", "file-start-end")),
    ({}, [timed("offset-pair", 1.05)], ["--budget", "10"], ("switch", "clang-offset")),
    ({}, [], ["--budget", "0.1"], ("keep", "file-start-end")),
    ({}, [], ["--scenario", "editor"], ("switch", "offset-pair")),
])
def test_the_rule(tmp_path, change, times, options, expected):
    assert outcome(tmp_path, measured(MINE | change, times), *options) == expected


def test_without_real_counts_no_megabytes_are_called_yours(tmp_path):
    advice, summary = advise(tmp_path, measured())
    assert not advice["counted"] and "assumed compiler" in summary
    assert "our tree" not in summary and " MB" not in summary.partition("| Layout")[0]


@pytest.mark.parametrize("change, times, words", [
    ({"tree": "fixed"}, [timed("succinct", 1, NOISY)],
     ["`succinct` (locbench's own design) would save 17.9% of the assumed tree.**",
      "interval −27.3% to +97.0%", "`offset-pair` is already shown to be fast enough"]),
    ({}, [timed("offset-pair", 2), timed("clang-offset", 2)],
     ["`clang-offset` would save 10.2% of the assumed tree, but it is too slow.**"]),
    ({"heap_bytes": 65_000_000}, [], ["Switch from `file-start-end` to `clang-offset`"]),
])
def test_a_worthwhile_saving_leads_the_answer(tmp_path, change, times, words):
    _, summary = advise(tmp_path, measured(MINE | change, times))
    assert summary.splitlines()[2].startswith(f"**{words[0]}")
    assert all(one in summary for one in words)


def test_a_run_without_times_advises_by_bytes(tmp_path):
    content = measured()
    content["measurements"] = [one for one in content["measurements"] if one["unit"] != "ns"]
    advice, summary = advise(tmp_path, content)
    assert (advice["action"], advice["by_name"][advice["choice"]]["time"]) == ("switch", None)
    assert "**Time:** not measured" in summary


def test_a_saving_that_hangs_on_one_size_class_is_pointed_out(tmp_path):
    change = {"storage": "objects", "node": {"bytes": 48}}
    _, summary = advise(tmp_path, measured(MINE | change))
    assert "19.8% of the assumed tree" in summary and "`offset-pair` to save about 5%" in summary


def test_a_users_idea_gets_a_sentence_even_where_it_loses(tmp_path):
    content = measured(layouts=LAYOUTS | {"idea": (8, 4, 2_000_000, ["file"], 1)})
    content["subjects"][-1]["own"] = True
    _, summary = advise(tmp_path, content)
    assert "**Your `idea`:** saves under 5%. It would save 4.9%" in summary


def test_a_present_layout_that_failed_or_is_ruled_out_is_named_as_the_cause(tmp_path):
    _, summary = advise(tmp_path, measured(), "--budget", "10")
    assert "**Why leave `file-start-end`:** its 13.0 B per node are over" in summary
    content = measured()
    for one in content["measurements"]:
        if one["subject"] == "file-start-end":
            one |= {"status": "wrong", "reason": "off by one", "value": None}
    files = report(tmp_path, content)
    assert "layout, `file-start-end`, has no figures: it gave a wrong" in files["summary.md"]
    assert "advice.json" not in files


def test_extra_rounds_settle_what_the_first_left_open(tmp_path):
    def with_extra(name, noise):
        return timed(name, 1, noise, extra={"samples": [40] * 60, "control": {"value": 1}})

    times = [with_extra("file-start-end", STEADY), with_extra("offset-pair", NOISY)]
    advice, _ = advise(tmp_path, measured(times=times))
    assert advice["action"] == "switch"
    assert [advice["by_name"][name]["rounds"] for name in ("offset-pair", "succinct")] == [72, 12]


def test_a_workload_is_added_up_from_its_steps_round_by_round(tmp_path):
    times = [timed(name, factor * (3 if name == "offset-pair" and factor < 1 else 1), NOISY, metric)
             for name in LAYOUTS
             for metric, factor in (("build_ns", 1), ("free_ns", 0), ("convert_random_ns", 0.5))]
    advice, summary = advise(tmp_path, measured(times=times), "--mix", "random=2")
    assert list(advice["by_name"]["offset-pair"]["time"].values()) == pytest.approx([2, 2, 2])
    assert advice["choice"] == "clang-offset" and "your mix (build 1, random 2)" in summary


def test_a_managed_runtime_gets_no_cpp_time_and_no_cpp_only_layout(tmp_path):
    content = measured(MINE | {"runtime": "v8-compressed", "present": "four-ints"})
    content["measurements"] += [row(name, "convert_ordered_ns", time, runtime="v8-compressed")
                                for name, time in (("four-ints", 2), ("offset-pair", 6))]
    advice, summary = advise(tmp_path, content)
    assert (advice["action"], advice["candidate"]) == ("switch", "offset-pair")
    assert all(one["time"] is None for one in advice["layouts"])
    assert "no implementation for VS Code" in advice["by_name"]["succinct"]["reason"]
    assert "3.00× as long for conversions" in summary and "modelled" in summary


def test_on_a_tape_the_limit_is_a_time_for_each_item(tmp_path):
    content = measured(times=[timed("offset-pair", 1.2, replay=True)], replay=True)
    advice, summary = advise(tmp_path, content)
    assert advice["choice"] == "offset-pair" and "+8.00 ms" in summary
    assert advice["by_name"]["offset-pair"]["time"] is None


def test_each_layout_that_cannot_be_used_has_its_reason(tmp_path):
    content = measured(MINE | {"workload": "editor"}, layouts=LAYOUTS | {
        "packed": (4, 4, 0, [], 1), "liar": (4, 4, 0, [], 1),
        "by-tokens": (4, 4, 0, ["tokens"], 1)})
    content["subjects"][-3]["lossy"] = True
    for one in content["measurements"]:
        if one["subject"] == "liar":
            one |= {"status": "wrong", "reason": "off by one", "value": None}
    advice, _ = advise(tmp_path, content)
    for name, words in (("packed", "lossy"), ("liar", "off by one"), ("by-tokens", "the tokens"),
                        ("clang-offset", "each reparse")):
        assert words in advice["by_name"][name]["reason"]


def test_without_a_description_each_preset_gets_a_line_and_no_baseline_changes_unsaid(tmp_path):
    advice, summary = advise(tmp_path, measured(None))
    assert [(one["description"], one["present"], one["assumed"]) for one in advice["presets"]] == [
        ("native-tree", "file-start-end", True), ("native-arrays", "offset-pair", True),
        ("js-server", "four-ints", True)]
    for words in ("assumptions", "`make bench CORPUS=src COMPILER=mine.json`",
                  "assumes `object-tree`, which was not measured, so `four-ints` stands in"):
        assert words in summary
    advice, summary = advise(tmp_path, measured(None), "--baseline", "succinct")
    assert {one["present"] for one in advice["presets"]} == {"succinct"}
    assert "`--baseline succinct`" in summary


def test_the_report_adds_what_would_change_the_advice_and_the_frontier(tmp_path):
    files = report(tmp_path, measured())
    assert "Look at `succinct` if the tree never changed." in files["report.md"]
    assert "succinct (ours) + file + ordinal" in labels(files["charts/frontier-demo.svg"])


@pytest.mark.parametrize("rival, lossy, host, beaten", [
    ((8, 4, 0, ["file"], 0.5), False, "arrays", True),
    ((8, 4, 0, ["file"], 1), False, "arrays", False),
    ((8, 4, 4, ["file"], 0.5), False, "arrays", False),
    ((8, 4, 0, ["text"], 0.5), False, "arrays", False),
    ((8, 4, 0, [], 0.5), True, "arrays", False),
    ((8, 4, 0, ["ordinal"], 0.5), False, "arrays", False),
    ((8, 4, 0, ["ordinal"], 0.5), False, "objects", True)])
def test_a_layout_is_beaten_only_by_a_faster_one_that_costs_no_more(tmp_path, rival, lossy, host,
                                                                    beaten):
    content = measured(layouts={"file-start-end": (8, 4, 0, ["file"], 1), "rival": rival})
    content["subjects"][1]["lossy"], content["context"]["host"] = lossy, host
    chart = report(tmp_path, content)["charts/frontier-demo.svg"]
    assert bool(re.search(f'fill="{MUTED}"[^>]*>file-start-end', chart)) == beaten


@pytest.mark.parametrize("compiler, layouts, marked", [
    (MINE, LAYOUTS, [False, True]), (MINE | {"tree": "fixed"}, LAYOUTS, [True]),
    (None, LAYOUTS, [True]), (None, {"four-ints": LAYOUTS["four-ints"]}, [False])])
def test_the_note_on_ours_stands_under_the_tables_that_have_the_mark(tmp_path, compiler, layouts,
                                                                     marked):
    tables = advise(tmp_path, measured(compiler, layouts=layouts))[1].split("| Layout |")[1:]
    assert [" (ours)" in one for one in tables] == marked
    assert ["“(ours)” marks" in one for one in tables] == marked


def test_one_of_anything_is_singular(tmp_path):
    one = {"bytes": 1, "align": 1, "count": 1}
    content = measured(MINE | {"node": one, "token": one, "location": {"bytes": 1, "align": 1}})
    content["corpora"][0] |= dict.fromkeys(("files", "lines", "tokens", "nodes"), 1) | {
        "normalised": {"trivia_left_out": 1, "added_tokens": 1}, "profile": {"deepest": 1}}
    heap = snapshot()
    heap["measurements"] += [
        row("locations", metric, 1, study="heap", corpus="app.heapsnapshot", runtime="v8",
            variant={"class": name}, **notes) for metric in ("shallow_bytes", "retained_blocks")
        for name, notes in (("fields: line", {"role": "numbers"}),
                            ("Span", {"role": "a span", "bytes_each": 1}))]
    text = pages(report(tmp_path / "run", content)) + pages(report(tmp_path / "heap", heap))
    assert all(words in text for words in ("1 node of 1 byte", "1 token and", "of 1 object"))
    assert re.findall(r"(?<![\d.,])\b1 (?!is|has|as)[a-z]+s\b", text) == []


def test_the_terminal_gets_the_answer_first_and_a_table_only_on_request(tmp_path, capsys):
    report(tmp_path, measured(), "--print")
    printed = capsys.readouterr().out
    assert printed.lstrip().startswith("Switch from") and "succinct" not in printed
    assert main([str(tmp_path / "results.json"), "-o", printed.rpartition("`-o ")[2][0]]) == 0
    assert "| succinct" in capsys.readouterr().out


@pytest.mark.parametrize("options", [
    ["--baseline", "mine"], ["--corpus", "other"], ["--runtime", "cruby"],
    ["--slowdown", "1", "--budget", "1"], ["--mix", "fly=1"],
    ["--mix", "random=-1"], ["--budget", "nan"], ["--require", "cheap"], ["--scenario", "x"],
    ["--mix", "build=0"], ["--compiler", "js-server"], ["--compiler", "absent.json"],
    ["--compiler", ""],
])
def test_an_option_that_means_nothing_is_refused(tmp_path, capsys, options):
    (tmp_path / "r.json").write_text(json.dumps(measured()))
    assert main([str(tmp_path / "r.json"), "-o", str(tmp_path / "out"), *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert options[0] in line and not (tmp_path / "out").exists()


def test_runs_combine_and_their_times_are_never_mixed(tmp_path):
    other = measured(times=[timed("file-start-end", 0.1)])
    changed = measured()
    changed["corpora"][0]["digest"] = "2"
    paths = [tmp_path / name for name in ("a.json", "b.json", "c.json", "again.json")]
    for path, content in zip(paths, (measured(), other, changed, measured())):
        path.write_text(json.dumps(content))
    assert main([*map(str, paths), "-o", str(tmp_path)]) == 0
    text = (tmp_path / "report.md").read_text()
    for line in ("| demo, from a.json | switch to offset-pair", "| demo-2 | switch to offset-pair",
                 "| demo, from b.json | keep file-start-end |"):
        assert line in text


def test_a_rival_that_needs_as_much_change_is_not_blamed_for_its_own(tmp_path):
    rivals = {"source-map": (8, 4, 300_000, [], 1), "rustc-span": (8, 4, 400_000, [], 1)}
    advice, _ = advise(tmp_path, measured(layouts=LAYOUTS | rivals))
    assert advice["choice"] == "source-map"
    standings = {name: one["standing"] for name, one in advice["by_name"].items()}
    assert standings["rustc-span"] == "no smaller, and needs about as much change"
    assert standings["offset-pair"].startswith("about as small, but a location no longer says")


@pytest.mark.parametrize("has_file", [True, False])
def test_only_a_location_that_has_its_file_can_lose_it(tmp_path, has_file):
    mine = MINE | {"present": "four-ints", "location": {"bytes": 16, "file": has_file}}
    advice, summary = advise(tmp_path, measured(mine))
    changes = " ".join(advice["by_name"]["offset-pair"]["changes"])
    assert ("no longer says which file" in changes) == has_file != ("know the file" in changes)
    assert "not with your own 16-byte location" in summary
