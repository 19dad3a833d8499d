"""The page for `make bench` in a real browser."""

import pytest

from .answer_test import LAYOUTS, measured, timed
from .report_test import report
from .samples import row

NAME = "</script><img src=x onerror=\"document.title='hit'\">"
# More than there are colours in the palette.
MANY = LAYOUTS | {f"a-layout-with-a-long-name-{at}": (32 + 4 * at, 4, 0, ["file"], 1 + at)
                  for at in range(8)}
# Whatever is out of view, cut off, too small to read, or on top of another label.
FAULTS = """
for (const part of document.querySelectorAll("details")) part.open = true;
const width = document.documentElement.clientWidth, box = (one) => one.getBoundingClientRect();
const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1
  && b.top < a.bottom - 1;
[...document.documentElement.scrollWidth > width ? ["the page"] : [],
 ...shown("td, th, button:not(#the_skip), figure, figure *, .scroll").filter(
   (one) => box(one).left < 0 || box(one).right > width
     || (one instanceof HTMLElement && one.scrollWidth > one.clientWidth + 1)),
 ...shown("svg text").filter((one) => box(one).right > box(one.ownerSVGElement).right
   || parseFloat(getComputedStyle(one).fontSize) * one.getScreenCTM().a < 11
   || [...one.ownerSVGElement.querySelectorAll("text")].some(
     (other) => other !== one && meet(box(one), box(other))))
].map((one) => one.textContent?.slice(0, 80) ?? one)"""
# The words of commands and names that run over two lines.
BROKEN_WORDS = """
shown("code").flatMap((code) => {
  const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT), broken = [];
  while (walker.nextNode()) {
    for (const word of walker.currentNode.data.matchAll(/[^ /]+/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1 && word[0].length < 25) broken.push(word[0]);
    }
  }
  return broken;
})"""


def content():
    costs = {"four-ints": (1, 0.1), "offset-pair": (0.5, 0.2), "succinct": (2, 0.3)}
    times = [timed(name, cost, metric=metric,
                   ratio={"to": "four-ints", "value": 1, "low": 1, "high": 1})
             for name, (build, convert) in costs.items()
             for metric, cost in (("build_ns", build), ("free_ns", build),
                                  ("convert_random_ns", convert))]
    whole = measured(times=times, layouts=MANY)
    for subject in whole["subjects"]:
        subject["embedded"]["node"]["managed"]["cruby"] = 40
    whole["measurements"] += [one | {"corpus": "second"} for one in measured()["measurements"]]
    whole["corpora"].append(whole["corpora"][0] | {"name": "second"})
    whole["measurements"] += [
        row(name, "effect_bytes", size, study="retention", corpus=NAME, variant={"policy": "lean"})
        for name, size in zip(LAYOUTS, (500, 0, 20))]
    return whole


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    report(folder, content())
    return folder / "out/index.html"


def state(browser):
    return browser.run('[texts("strong")[0], ...shown("select").map((one) => one.value)]')


def notice(browser):
    return "".join(browser.run('texts("[role=status]")'))


def test_the_menus_give_the_rules_answers(browser, page):
    browser.open(page)
    assert state(browser) == ["Switch from file-start-end to offset-pair:", "mine.json",
                              "file-start-end", "compile", "", "glibc", ""]
    browser.pick(compiler="native-arrays")
    assert state(browser)[0].startswith("Switch from offset-pair to succinct")
    browser.pick(compiler="mine.json", workload="editor")
    assert state(browser)[:4] == ["Switch from file-start-end to offset-pair:", "mine.json",
                                  "file-start-end", "editor"]
    browser.pick(present="offset-pair")
    assert state(browser)[0] == "Keep offset-pair."


@pytest.mark.parametrize("change", [{"runtime": "v8"}, {"compiler": "native-arrays"},
                                    {"compiler": "js-server"}, {"corpus": "second"}])
def test_the_present_layout_and_the_workload_stay(browser, page, change):
    browser.open(page)
    browser.pick(present="offset-pair", workload="sourcemap")
    browser.pick(present="four-ints", **change)
    assert state(browser)[2:4] == ["four-ints", "sourcemap"] and not notice(browser)


def test_a_choice_that_cannot_stay_is_named_and_comes_back(browser, page):
    browser.open(page)
    browser.pick(compiler="native-arrays", present="succinct", runtime="v8")
    assert state(browser)[1] == "js-server" and f"is for “{state(browser)[2]}”" in notice(browser)
    assert "(native-arrays)” can't stay" in notice(browser)
    assert "“succinct” can't stay, because these results have no figures for it on Node" in notice(
        browser)
    browser.pick(runtime="glibc")
    assert state(browser)[1:3] == ["native-arrays", "succinct"] and not notice(browser)


def test_the_address_holds_the_answer(browser, page):
    browser.open(page)
    browser.pick(workload="editor", corpus="second", runtime="v8")
    chosen = state(browser)
    assert chosen[1:] == ["js-server", "four-ints", "editor", "second", "v8", ""]
    browser.open(page, query=browser.run("location.search"))
    assert state(browser) == chosen
    page.with_name("away.html").write_text("<p>Another page")
    browser.open(page.with_name("away.html"))
    # A script that goes back may be gone before it has replied.
    earlier = browser.call("Page.getNavigationHistory")["entries"][-2]
    browser.call("Page.navigateToHistoryEntry", "Page.frameNavigated", entryId=earlier["id"])
    while browser.run("document.readyState") != "complete":
        pass
    assert state(browser) == chosen


def test_the_menus_agree_on_the_runtime(browser, page):
    browser.open(page)
    browser.pick(runtime="cruby")
    chosen = " ".join(browser.run('shown("select").map((one) => one.selectedOptions[0].text)'))
    assert "Ruby" in chosen and "Node" not in chosen and "JavaScript" not in chosen


def test_times_say_whose_they_are(browser, page):
    browser.open(page)
    assert any(text.startswith("Time in C++") for text in browser.run('texts("#the_answer th")'))
    browser.pick(runtime="v8")
    titles = browser.run("""
        for (const part of document.querySelectorAll("details")) part.open = true;
        [...texts(".title").filter((text) => /time|fastest/i.test(text)),
         ...texts("[role=img]").filter((text) => /ns per/.test(text))]""")
    assert any("Time to answer" in title for title in titles) and len(titles) > 6
    assert [title for title in titles if "in C++" not in title] == []


def test_the_advised_layout_is_first_and_marked_and_unusable_ones_are_folded(browser, page):
    browser.open(page)
    browser.pick(runtime="v8")
    rows = browser.run("""shown("#the_answer tbody tr").map(
        (row) => [row.innerText, getComputedStyle(row).backgroundColor])""")
    assert rows[0][0].startswith("offset-pair\nadvised") and rows[0][1] != rows[1][1]
    assert not any("can't be used" in text for text, _ in rows)
    assert "“The rest” is all of the tree besides" in browser.run("the_answer.innerText")
    browser.run('document.querySelector("#the_answer summary").click()')
    assert "no implementation for Node.js" in browser.run("the_answer.innerText")


def test_a_phone_shows_whole_charts_and_cells_and_breaks_no_word_of_code(browser, page):
    browser.open(page, 390)
    assert browser.run('shown("[role=img]").length') > 3
    assert browser.run(FAULTS) == []
    for compiler in "mine.json", "js-server":
        browser.pick(compiler=compiler)
        assert browser.run(BROKEN_WORDS) == []


def test_a_few_keys_lead_to_a_table_and_back(browser, page):
    def focus():
        return browser.run("""const own = document.activeElement;
            [shown("table").indexOf(own.closest("table")), own.name || own.firstChild.data]""")

    browser.open(page)
    browser.press("Tab", "Enter")
    assert focus() == [0, "Layout"]
    browser.press("ArrowRight", "ArrowRight", "Enter")
    assert browser.run('texts("[aria-sort]")') == ["TreeMB"]
    browser.press("Tab", "Tab")
    assert focus()[0] == 1
    browser.press("Escape")
    assert focus() == [-1, "compiler"]


def test_a_layout_has_one_colour_and_shares_it_with_none(browser, page):
    browser.open(page)
    charts = browser.run("""shown("[role=img] > svg").map((svg) => {
        const names = [...svg.querySelectorAll("text[x='1%']")];
        return [...svg.querySelectorAll("line[stroke-width='8'], line[stroke-width='3']")].map(
          (bar) => [names.findLast((one) => one.getBBox().y < bar.y1.baseVal.value - 8)
                      .textContent.split(" ")[0], bar.getAttribute("stroke")]); })""")
    pairs = {(name, colour) for chart in charts for name, colour in chart if name in MANY}
    assert sum(len(chart) >= len(MANY) for chart in charts) > 1
    assert len(pairs) == len(dict(pairs)) == len({colour for _, colour in pairs}) == len(MANY)


def test_the_answer_links_to_a_diagram_that_stands_apart_and_explains_its_sizes(browser, page):
    diagram = 'document.querySelector(document.querySelector("#the_answer a").hash).innerText'
    browser.open(page)
    browser.pick(compiler="native-arrays")
    assert "index in its array" in browser.run(diagram) and "blocks of 64" in browser.run(diagram)
    browser.pick(runtime="v8")
    assert "start\n8 B\nend\n8 B" in browser.run(diagram)
    assert "a whole slot of 8 bytes" in browser.run(diagram)
    left, right = browser.run('shown(".bytes").map((one) => one.getBoundingClientRect().toJSON())'
                              )[:2]
    assert right["left"] - left["right"] > 16


def test_words_sort_as_their_numbers(browser, page):
    def ordered(words, column):
        return browser.run(f"""
            const table = [...document.querySelectorAll("table")].find(
              (one) => rowsOf(one).flat().includes("{words}"));
            table.rows[0].cells[{column}].querySelector("button").click();
            rowsOf(table).slice(1).map((row) => row[{column}])""")

    browser.open(page)
    assert ordered("baseline", 1) == ["0.500×", "baseline", "2.00×"]
    assert ordered("at once", 2) == ["at once", "10"]
    assert ordered("no effect", 1) == ["no effect", "20", "500"]
    assert ordered("yours today", 3)[:4] == ["−10.2%", "−9.9%", "0.0%", "+8.6%"]


def test_a_study_that_a_corpus_lacks_says_where_its_data_is(browser, page):
    browser.open(page)
    browser.pick(corpus="second")
    (note,) = browser.run('texts(".elsewhere")')
    assert note.endswith(f"The data is for: {NAME}.")
    browser.pick(corpus=NAME)
    assert "no advice" in browser.run('texts("#the_answer p")')[0]


def test_names_stay_text_and_the_theme_changes(browser, page):
    paper = "getComputedStyle(document.body).backgroundColor"
    browser.open(page)
    light = browser.run(paper)
    browser.pick(corpus=NAME, theme="dark")
    assert browser.run('[texts("h3"), document.images.length]') == [[NAME], 0]
    assert browser.run(paper) != light
