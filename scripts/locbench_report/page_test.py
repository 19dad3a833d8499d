"""index.html in a real browser, in a frame as wide as a phone."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from .answer_test import LAYOUTS, measured, timed
from .report_test import report
from .samples import row

NAME = "</script><img src=x onerror=\"document.title='hit'\">"
VISIT = """<body><iframe width="390" height="700"></iframe><script>
const frame = document.querySelector("iframe"), seen = {};
const page = () => frame.contentDocument;
const after = (act) => new Promise((done) => { frame.onload = () => setTimeout(done, 50); act(); });
const menu = (name) => page().querySelector(`select[name=${name}]`);
const pick = (name, value) => {
  menu(name).value = value;
  menu(name).dispatchEvent(new Event("change", {bubbles: true}));
};
const shown = (what) => [...page().querySelectorAll(what)].filter((one) => one.checkVisibility());
const texts = (what) => shown(what).map((one) => one.textContent);
const state = () => [texts("strong")[0], ...shown("select").map((one) => one.value)];
const sorted = (table, column) => {
  table.rows[0].cells[column].querySelector("button").click();
  return [...table.tBodies[0].rows].map((row) => row.cells[column].firstChild?.textContent);
};
const tableWith = (words) => [...page().querySelectorAll("table")].find(
  (one) => [...one.querySelectorAll("td")].some((cell) => cell.firstChild?.textContent === words));
(async () => {
  await after(() => { frame.src = "out/index.html"; });
  seen.first = state();
  seen.runtimes = [...menu("runtime").options].map((one) => one.text);
  pick("present", "offset-pair"); seen.present = state();
  pick("compiler", "native-arrays"); seen.preset = state();
  const diagram = () => page().querySelector(page().querySelector("#the_answer a").hash);
  seen.succinct = diagram().innerText;
  pick("compiler", "mine.json"); pick("workload", "editor"); seen.workload = state();

  pick("corpus", "second"); pick("runtime", "v8"); seen.chosen = state();
  seen.fields = [...diagram().querySelectorAll("[data-runtime] i")].filter(
    (one) => one.checkVisibility()).map((one) => one.textContent);
  await after(() => frame.contentWindow.location.reload());
  seen.reloaded = state();
  await after(() => { frame.contentWindow.location.href = "away.html"; });
  await after(() => frame.contentWindow.history.back());
  seen.back = state();
  seen.elsewhere = texts(".elsewhere");
  seen.bare = shown("article").filter((one) => [...one.children].filter(
    (part) => part.checkVisibility()).length < 2).length;
  pick("corpus", menu("corpus").options[3].value); seen.unanswered = texts("#the_answer p");
  seen.headings = texts("h3");

  pick("corpus", ""); pick("compiler", "mine.json");
  for (const part of page().querySelectorAll("details")) part.open = true;
  seen.ratios = sorted(tableWith("baseline"), 1);
  seen.break_even = sorted(tableWith("at once"), 2);
  seen.effects = sorted(tableWith("no effect"), 1);
  seen.changes = sorted(shown("table")[0], 3);

  const width = page().documentElement.clientWidth;
  seen.overflow = page().documentElement.scrollWidth - width;
  seen.cut = shown("td, th, button").filter((one) => {
    const box = one.getBoundingClientRect();
    return box.left < 0 || box.right > width || one.scrollWidth > one.clientWidth + 1;
  }).length;
  seen.smallest_label = Math.min(...shown("svg text").map(
    (one) => parseFloat(getComputedStyle(one).fontSize) * Math.hypot(
      one.getScreenCTM().a, one.getScreenCTM().b)));
  const paper = () => getComputedStyle(page().body).backgroundColor;
  seen.light = paper(); pick("theme", "dark"); seen.dark = paper();
  seen.images = page().images.length;
})().catch((error) => { seen.error = error.stack; }).then(() => {
  document.body.textContent = JSON.stringify(seen);
});
</script>"""


def content():
    costs = {"four-ints": (1, 0.1), "offset-pair": (0.5, 0.2), "succinct": (2, 0.3)}
    times = [timed(name, cost, metric=metric,
                   ratio={"to": "four-ints", "value": 1, "low": 1, "high": 1})
             for name, (build, convert) in costs.items()
             for metric, cost in (("build_ns", build), ("free_ns", build),
                                  ("convert_random_ns", convert))]
    whole = measured(times=times)
    whole["measurements"] += [one | {"corpus": "second"} for one in measured()["measurements"]]
    whole["corpora"].append(whole["corpora"][0] | {"name": "second"})
    whole["measurements"] += [
        row(name, "effect_bytes", size, study="retention", corpus=NAME, variant={"policy": "lean"})
        for name, size in zip(LAYOUTS, (500, 0, 20))]
    return whole


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    if shutil.which("chromium") is None:
        leave = pytest.fail if os.environ.get("LOCBENCH_SKIP") == "never" else pytest.skip
        leave("chromium is missing; `make test-all` installs it")
    folder = tmp_path_factory.mktemp("page")
    report(folder, content())
    (folder / "visit.html").write_text(VISIT)
    (folder / "away.html").write_text("<p>Another page")
    dom = subprocess.run(
        ["chromium", "--headless", "--no-sandbox", "--allow-file-access-from-files",
         "--disable-gpu", "--hide-scrollbars", f"--user-data-dir={folder / 'profile'}",
         "--virtual-time-budget=60000", "--dump-dom", (folder / "visit.html").as_uri()],
        capture_output=True, text=True, timeout=120, check=True).stdout
    found = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))
    assert "error" not in found, found["error"]
    return found


def test_the_menus_give_the_rules_answers(seen):
    assert seen["first"] == ["Switch from file-start-end to offset-pair:", "mine.json",
                             "file-start-end", "compile", "", "glibc", ""]
    assert seen["present"][:3] == ["Keep offset-pair.", "mine.json", "offset-pair"]
    assert seen["preset"][0].startswith("Switch from offset-pair to succinct")
    assert seen["workload"][:4] == ["Switch from file-start-end to offset-pair:",
                                    "mine.json", "file-start-end", "editor"]
    assert "VS Code, Electron, Chromium" in seen["runtimes"]


def test_the_answer_links_to_fields_and_side_tables_on_the_chosen_runtime(seen):
    assert "index in its array" in seen["succinct"] and "blocks of 64" in seen["succinct"]
    assert seen["fields"] == ["start8 B", "end8 B"]


def test_the_address_holds_the_answer(seen):
    assert seen["chosen"][1:] == ["js-server", "four-ints", "editor", "second", "v8", ""]
    assert seen["reloaded"] == seen["back"] == seen["chosen"]


def test_words_sort_as_their_numbers(seen):
    assert seen["ratios"] == ["0.500×", "baseline", "2.00×"]
    assert seen["break_even"] == ["at once", "10"]
    assert seen["effects"] == ["no effect", "20", "500"]
    assert seen["changes"] == ["−10.2%", "−9.9%", "−8.0%", "0.0%", "+8.6%"]


def test_a_phone_shows_every_cell_whole_and_legible_labels(seen):
    assert (seen["overflow"], seen["cut"]) == (0, 0)
    assert seen["smallest_label"] >= 11


def test_a_study_that_a_corpus_lacks_says_where_its_data_is(seen):
    (note,) = seen["elsewhere"]
    assert note.endswith(f"The data is for: {NAME}.") and seen["bare"] == 0
    assert "no advice" in seen["unanswered"][0]


def test_names_stay_text_and_the_theme_changes(seen):
    assert (seen["headings"], seen["images"]) == ([NAME], 0)
    assert seen["light"] != seen["dark"]
