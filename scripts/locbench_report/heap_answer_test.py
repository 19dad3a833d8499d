"""The answer for a snapshot's results, and for a retention run's."""

import json
import re

import pytest

from .report_test import report
from .samples import main, results, row

TOKEN = "{isReserved, kind, leadingTrivia, leadingWhitespace, location, text}"


def snapshot(name="app.heapsnapshot", token=TOKEN, **facts):
    def own(subject, metric, value, **more):
        return row(subject, metric, value, study="heap", corpus=name, runtime="v8", **more)

    layouts = {"four-ints": 40, "pos-end-source": 24, "offset-pair": 16, "succinct": 9}
    return results(
        own("heap", "retained_bytes", 70_000_000),
        own("heap", "shallow_bytes", 1, variant={"class": token}),
        own("locations", "retained_bytes", 24_500_000),
        own("locations", "retained_blocks", 750_000),
        own("locations", "holders", 125_000, **facts),
        own("boxed-numbers", "avoidable_bytes", 4_000_000, variant={"property": "<b>|x"},
            remedy="Mend it."),
        *(own(layout, "bytes_per_item", size) for layout, size in layouts.items()),
        *(own(layout, "projected_bytes", 45_000_000 + 125_000 * size)
          for layout, size in layouts.items()),
        corpora=[{"name": name}],
        subjects=[{"study": "heap", "name": "offset-pair", "needs": ["file"]}])


def test_a_snapshot_gives_the_share_the_layout_and_first_the_cheap_wins(tmp_path):
    files = report(tmp_path, snapshot())
    summary, advice = files["summary.md"], json.loads(files["advice.json"])
    assert "Source locations take 24.5 MB, 35% of your heap (70.0 MB)" in summary
    assert re.search(r"layout `pos-end-source`.*\| 22.0 MB \| 31%", summary)
    assert summary.index("| 4.0 MB | 5.7%") < summary.index("Nothing was timed on Node.js")
    assert "<b>|x" not in summary + files["index.html"]
    assert "layout <code>pos-end-source</code>" in files["index.html"]
    assert (advice["action"], advice["heap"]["cheap_wins"][0]["bytes"]) == ("switch", 4e6)


def test_locations_that_dont_know_their_file_need_not_learn_it(tmp_path):
    files = report(tmp_path, snapshot(nearest_layout="estree-loc", have_lines=True))
    advice = json.loads(files["advice.json"])
    assert (advice["present"], advice["candidate"]) == ("estree-loc", "offset-pair")


@pytest.mark.parametrize("name, token, tested", [
    ("brighterscript.heapsnapshot", "Mine", False), ("a.heapsnapshot", TOKEN, True)])
def test_no_verdict_depends_on_the_files_name(tmp_path, name, token, tested):
    text = report(tmp_path, snapshot(name, token))["report.md"]
    assert ("A location is 4 objects" in text) == tested


def retention():
    def own(subject, metric, value, policy="keep-all"):
        return row(subject, metric, value, study="retention", variant={"policy": policy})

    sizes = {"none": 2e6, "object-tree": 8e6, "pos-end-source": 4e6, "ignores-options": 1e6}
    rows = [own(name, "retained_bytes", size) for name, size in sizes.items()]
    for policy, size, rechecks in (("no-uses", 3.5e6, 0), ("bounded-entries", 1e6, 300),
                                   ("bounded-bytes", 2e6, 9), ("lean", 3.8e6, 0), ("fat", 5e6, 0)):
        rows += [own("pos-end-source", "retained_bytes", size, policy),
                 own("pos-end-source", "rechecks", rechecks, policy)]
    return results(*rows)


def test_a_retention_run_gives_the_layout_and_the_policies(tmp_path):
    summary = report(tmp_path, retention())["summary.md"]
    assert re.findall("With the policy `(.*?)`", summary) == ["no-uses", "bounded-entries"]
    assert "75% of the server's heap; `pos-end-source` takes it from 8.00 to 4.00 MB" in summary
    assert "to 3.50 MB, and the server checks no more files" in summary
    assert "to 1.00 MB, and the server checks files again 300 times instead of 0" in summary


@pytest.mark.parametrize("options", [["--runtime", "glibc"], ["--corpus", "b"],
                                     ["--compiler", "native-tree"]])
def test_a_request_that_a_snapshot_cant_answer_names_what_there_is(tmp_path, capsys, options):
    (tmp_path / "heap.json").write_text(json.dumps(snapshot()))
    assert main([str(tmp_path / "heap.json"), "-o", str(tmp_path / "out"), *options]) == 2
    assert "they have the snapshot app.heapsnapshot on v8" in capsys.readouterr().err
