"""The page for a real heap in a real browser, on each runtime and from stored results."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from .heap_answer_test import snapshot
from .page_test import BROKEN_WORDS, FAULTS, NAME
from .report_test import report
from .samples import main, row
from .text import shortened

STORED = Path(__file__).parents[2] / "reports/snapshot.json"
NODES = 20_000
# Each keeps so many nodes with a location. This one prints the size of a node.
NATIVE = """
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
struct Base { char kind; };
#ifdef SMALL
struct Location { int file, start, end; };
#else
struct Location { long line, column, end_line, end_column; };
#endif
template <class T> struct Node : Base { Location where; T* next; short flags; };
struct Word { std::string text = "a copy of a string that is too long to be inline"; };
std::vector<Word> words(500);
struct Token { int kind, line, column; };
std::vector<Token> tokens(500);
struct Comment { char text[200]; };
std::vector<Node<Base>*> nodes;
std::vector<Comment*> comments;
int main(int, char** arguments) {
  for (int at = 0; at < atoi(arguments[1]); ++at) nodes.push_back(new Node<Base>{{1}, {at, 2, 3}});
#ifdef SMALL
  for (int at = 0; at < 1000; ++at) comments.push_back(new Comment{});
#endif
  fprintf(stderr, "%zu", sizeof(Node<Base>));
}
"""
JAVA = """
public class Trees {
  static class Span { int line, column, endLine, endColumn; }
  static class Base { byte kind; }
  static class Node extends Base { Span where = new Span(); Node next; }
  static class Comment { java.util.List<Span> spans = new java.util.ArrayList<>(); }
  static Node[] nodes;
  static Comment comment = new Comment();
  public static void main(String[] words) {
    nodes = new Node[Integer.parseInt(words[0])];
    for (int at = 0; at < nodes.length; ++at) nodes[at] = new Node();
    for (int at = 0; at < 5000; ++at) comment.spans.add(new Span());
  }
}
"""
JAVASCRIPT = """
class Node {
  constructor(at) {
    this.kind = "name";
    this.where = {start: {line: at, column: 1}, end: {line: at, column: 2}};
  }
}
globalThis.nodes = Array.from({length: Number(process.argv[2])}, (_, at) => new Node(at));
"""
# With the smaller location, `Value` and `Tagged` have another largest variant.
SHAPES = """
#ifdef SMALL
struct Location { int start, end; };
#else
struct Location { long line, column, end_line, end_column; };
#endif
struct Located { Location where; int id; };
struct Visitable { virtual ~Visitable() = default; };
struct Leaf : virtual Located, virtual Visitable { int depth; };
union Value {
  struct { char arity; Location open; } call;
  struct { long low, high, base; } number;
};
struct Cell { enum { CALL, NUMBER } kind; Value as; };
Leaf* leaves[3000];
Cell* cells[3000];
int main() {
  for (Leaf*& leaf : leaves) leaf = new Leaf{};
  for (Cell*& cell : cells) cell = new Cell{Cell::CALL, {{1, {2, 3}}}};
}
"""
ENUMS = """
#![allow(dead_code)]
#[cfg(small)]
#[derive(Default)]
struct Span { lo: u32, hi: u32 }
#[cfg(not(small))]
#[derive(Default)]
struct Span { lo: u64, hi: u64 }
enum Tagged { Name { id: u16, span: Span }, Number { value: u32, base: u32, digits: u32 } }
enum Hidden { Nothing, Call { callee: Box<u64>, span: Span } }
static mut TAGGED: Vec<Tagged> = Vec::new();
static mut HIDDEN: Vec<Hidden> = Vec::new();
fn main() {
    let span = Span::default;
    unsafe {
        TAGGED = (0..3000).map(|id| Tagged::Name { id, span: span() }).collect();
        HIDDEN = (0..3000).map(|id| Hidden::Call { callee: Box::new(id), span: span() }).collect();
    }
}
"""
# The largest variant today and after the change, and today's parts.
VARIANTS = {"Leaf": ("", "", "_vptr depth where id allocator"),
            "Value": ("call", "number", "arity open"),
            "shapes::Tagged": ("Name", "Number", "(tag) id span"),
            "shapes::Hidden": ("Call", "Call", "callee span")}
HOLDERS = {"native": "Node<Base>.where", "jvm": "Trees$Node.where", "v8": "Node.where"}


def run(folder, *words):
    words = [os.environ["LOCBENCH"] if word == "locbench" else str(word) for word in words]
    done = subprocess.run(words, cwd=folder, text=True, capture_output=True, timeout=300)
    assert done.returncode == 0, (words, done.stderr)
    return done


def program(folder, runtime):
    """Builds it, and gives its command."""
    if runtime == "v8":
        (folder / "trees.js").write_text(JAVASCRIPT)
        return ["node", "trees.js", NODES]
    if runtime == "jvm":
        (folder / "Trees.java").write_text(JAVA)
        run(folder, "javac", "Trees.java")
        return ["java", "-Xmx256m", "Trees", 5 * NODES]
    (folder / "trees.cpp").write_text(NATIVE)
    run(folder, os.environ["CXX"], "-g", "-w", "-fpermissive", *["-DSMALL"] * (runtime == "small"),
        "trees.cpp", "-o", "trees")
    return ["./trees", NODES]


@pytest.fixture(scope="module")
def heaps(tmp_path_factory, needs_programs):
    """For a runtime: the folder with heap.json and its report, and what `heap` printed."""
    made = {}

    def heap(runtime):
        if runtime not in made:
            needs_programs(*{"jvm": ["javac"], "v8": ["node"]}.get(runtime, []))
            folder = tmp_path_factory.mktemp(runtime)
            done = run(folder, "locbench", "heap", "--at", "exit", "-o", "heap.json", "--tables",
                       "--", *program(folder, runtime))
            assert main([str(folder / "heap.json"), "-o", str(folder / "out")]) == 0
            made[runtime] = folder, done
        return made[runtime]

    return heap


def table(browser, title):
    return browser.run(f"const own = titled({json.dumps(title)}); [rowsOf(own), barsOf(own)]")


def marked(bars):
    return sum(width for bar in bars for colour, width, _ in bar if "location" in colour)


def test_stored_results_show_types_owners_and_savings(browser, tmp_path):
    report(tmp_path, json.loads(STORED.read_text()))
    browser.open(tmp_path / "out/index.html")
    rows, bars = table(browser, "Which types take the heap?")
    sizes = [float(own[2]) for own in rows[1:]]
    assert sizes == sorted(sizes, reverse=True) and marked(bars) > 0
    widths = [sum(width for _, width, _ in bar) for bar in bars]
    assert [width / widths[0] for width in widths] == pytest.approx(
        [size / sizes[0] for size in sizes], abs=0.01)
    rows, bars = table(browser, "What would each change save?")
    assert len(rows) > 3 and bars[0][0][1] > bars[-1][0][1] > 0
    rows, _ = table(browser, "Who keeps the heap alive?")
    assert rows[0] == ["Owner", "Size", "Share"] and 2 < len(rows) < 12
    assert rows[1][0].startswith("global > parsed") and rows[1][2].endswith("%")
    indents = browser.run('[...titled("Who keeps").tBodies[0].rows].map('
                          '(row) => parseFloat(getComputedStyle(row.cells[0]).paddingLeft))')
    assert indents[0] < indents[1] < indents[2]


def test_the_tables_of_a_heap_have_only_what_applies(browser, tmp_path):
    report(tmp_path, snapshot())
    browser.open(tmp_path / "out/index.html")
    assert "succinct" not in str(table(browser, "with each layout")[0])
    browser.run('for (const part of document.querySelectorAll("details")) part.open = true')
    tables = browser.run('shown("table.figures").map(rowsOf)')
    assert all(all(map(all, rows)) and len(set(rows[0])) == len(rows[0]) for rows in tables)
    assert any(own[0].startswith("succinct") and "no implementation" in own[1]
               for rows in tables for own in rows)
    assert "Corpora" not in browser.run('texts("h2")')


@pytest.mark.parametrize("runtime", HOLDERS)
def test_the_page_says_which_fields_hold_the_locations_and_marks_them(browser, heaps, runtime):
    folder, _ = heaps(runtime)
    browser.open(folder / "out/index.html", 390)
    figures = json.loads((folder / "out/advice.json").read_text())["heap"]
    assert sum(one["bytes"] for one in figures["held_by"]) == pytest.approx(
        figures["location_bytes"], rel=0.001)
    rows, _ = table(browser, "Which fields hold the locations?")
    assert rows[1][:2] == [HOLDERS[runtime], f"{NODES * (5 if runtime == 'jvm' else 1):,}"]
    assert runtime != "jvm" or rows[2][:2] == ["Trees$Comment.spans[]", "5,000"]
    rows, bars = table(browser, "Which types take the heap?")
    pixels_per_byte = sum(width for _, width, _ in bars[0]) / (1e6 * float(rows[1][2]))
    assert marked(bars) / pixels_per_byte == pytest.approx(figures["location_bytes"], rel=0.03)
    assert marked(table(browser, "Who keeps the heap alive?")[1]) > 0
    assert ("constructor" in browser.run("the_answer.textContent")) == (runtime == "v8")
    assert browser.run(FAULTS) == [] == browser.run(BROKEN_WORDS)


def test_a_native_type_is_drawn_as_the_compiler_lays_it_out_before_and_after(browser, heaps):
    (folder, before), (_, after) = heaps("native"), heaps("small")
    browser.open(folder / "out/index.html")
    rows, bars = table(browser, "Node<Base>")
    assert rows[0] == ["Fields", "Size", "Padding", "Size class"]
    assert rows[1] == ["Today", before.stderr, "13", "64"]
    assert [name for _, _, name in bars[0]] == [
        "kind", "padding", "where", "next", "flags", "padding", "allocator"]
    assert bars[0][2][1] == pytest.approx(4 * bars[0][3][1], abs=1)
    # The real change has 12 bytes and the advised one may have 8, which padding makes the same.
    assert rows[2][1::2] == [after.stderr, "48"]
    assert [name for colour, _, name in bars[1] if "location" in colour] == ["where"]
    rows, bars = table(browser, "Token")
    assert rows[:2] == [["Fields", "Size", "Padding"], ["Today", "12", "0"]]
    assert [name for _, _, name in bars[1]] == ["kind", "location"]


def test_a_class_is_drawn_with_its_header_and_its_bases_fields(browser, heaps):
    browser.open(heaps("jvm")[0] / "out/index.html")
    rows, bars = table(browser, "Trees$Node")
    assert [[name for _, _, name in bar if name != "padding"] for bar in bars] == [
        ["(header)", "kind", "where", "next"], ["(header)", "kind", "location", "next"]]
    assert [own[1] for own in rows[1:]] == ["24", "32"]
    # Only those in the list stay objects.
    rows, bars = table(browser, "Trees$Span")
    assert [[name for _, _, name in bar if name != "padding"] for bar in bars] == [
        ["(header)", "line", "column", "endLine", "endColumn"], ["(header)", "location"]]
    assert [own[1] for own in rows[1:]] == ["32", "24"]


def drawn(folder, *build):
    """By type and subject: its size, its largest variant, and the offset of each field."""
    run(folder, *build, "-g", "-o", "shapes")
    run(folder, "locbench", "heap", "--at", "exit", "-o", "heap.json", "--", "./shapes")
    return {(one["variant"]["class"], one["subject"]): (
        one["value"], one.get("largest_variant"),
        {line.split()[3]: int(line.split()[0]) for line in one["fields"].splitlines()})
        for one in json.loads((folder / "heap.json").read_text())["measurements"]
        if one["metric"] == "laid_out_bytes"}


@pytest.mark.parametrize("name, source, small", [("shapes.cpp", SHAPES, "-DSMALL"),
                                                 ("shapes.rs", ENUMS, "--cfg=small")],
                         ids=["c++", "rust"])
def test_variants_and_virtual_bases_are_drawn_as_the_compiler_lays_them_out(
        browser, tmp_path, needs_programs, name, source, small):
    compiler = os.environ["CXX"] if name.endswith("cpp") else "rustc"
    needs_programs(compiler)
    (tmp_path / name).write_text(source)
    real, modelled = drawn(tmp_path, compiler, name, small), drawn(tmp_path, compiler, name)
    types = {own for own, _ in modelled}
    assert types == ({"shapes::Tagged", "shapes::Hidden"} if compiler == "rustc" else
                     {"Leaf", "Value", "Cell"})
    for own in types:
        assert modelled[own, "offset-pair"] == real[own, "heap"] != modelled[own, "heap"]
    assert main([str(tmp_path / "heap.json"), "-o", str(tmp_path / "out")]) == 0
    browser.open(tmp_path / "out/index.html", 390)
    assert browser.run(FAULTS) == []
    for own, (today, after, fields) in VARIANTS.items():
        if own in types:
            rows, bars = table(browser, own)
            assert [line[0].partition("largest variant, ")[2] for line in rows[1:]] == [
                today, after]
            assert [name for _, _, name in bars[0] if name != "padding"] == fields.split()


def test_two_results_show_what_grew_and_what_shrank(browser, heaps, tmp_path):
    files = [str(heaps(name)[0] / "heap.json") for name in ("native", "small")]
    assert main([*files, "-o", str(tmp_path)]) == 0
    browser.open(tmp_path / "index.html", 390)
    tables = browser.run('[...growth.parentElement.querySelectorAll("table")].map(rowsOf)')
    changes = {own[0]: own[3] for rows in tables for own in rows}
    assert (changes["Comment"], changes["Node<Base>"], changes["Node<Base>.where"]) == (
        "+0.208", "−0.320", "−0.400")
    assert browser.run(FAULTS) == []


@pytest.mark.parametrize("key, change, words", [
    (("input", "source_bytes"), {"value": 999}, ""),
    (("items", "retained_blocks"), {"value": 100}, "Far fewer objects hold a location"),
    (("input", "source_bytes"), {"value": 500}, "1000 in the run before, 500 in the run after."),
    (("heap", "retained_bytes"), {"moment": "peak"}, "The heaps are from different moments"),
    (("heap", "retained_bytes"), {"exit_status": 1}, "different statuses: 0 in the run before"),
    (("heap", "retained_bytes"), {"partial": "sample"}, "run after has only a sample"),
    (("heap", "retained_bytes"), {"partial": "threads"}, "run after has one heap of several"),
    (None, {"runtime": "jemalloc"}, "is of glibc in the run before, and of jemalloc in")])
def test_the_page_refuses_the_pairs_that_the_gate_refuses(heaps, tmp_path, key, change, words):
    content = json.loads((heaps("native")[0] / "heap.json").read_text())
    rows = [one for one in content["measurements"] if one["subject"] != "input"]
    rows.append(row("input", "source_bytes", 1000, study="heap", corpus=rows[0]["corpus"]))
    changed = [one | change if key in (None, (one["subject"], one["metric"])) else one
               for one in rows]
    files = [str(tmp_path / name) for name in ("a;.json", "b.json")]
    for name, own in zip(files, (rows, changed)):
        Path(name).write_text(json.dumps(content | {"measurements": own}))
    gate = subprocess.run([os.environ["LOCBENCH"], "compare", *files], capture_output=True)
    assert main([*files, "-o", str(tmp_path / "out")]) == 0
    growth = (tmp_path / "out/report.md").read_text().partition("what shrank\n\n")[2]
    assert growth.startswith("**UNEQUAL") == (gate.returncode != 0) == bool(words)
    assert words in growth.partition("\n")[0] and "The whole heap" in growth


def partial_lists(folder):
    """Writes the results of two heaps, each with a class that the other doesn't list."""
    folder.mkdir(exist_ok=True)
    for name, sizes in (("results", {"Old": 5e6, "Small": 1e6}),
                        ("other", {"New": 4e6, "Old": 5e6})):
        content = snapshot(name)
        content["measurements"] += [
            row("heap", "shallow_bytes", size, study="heap", corpus=name, runtime="v8",
                variant={"class": own}) for own, size in (sizes | {"(other classes)": 9e6}).items()]
        del content["measurements"][1]
        (folder / f"{name}.json").write_text(json.dumps(content))
    return [str(folder / "results.json"), str(folder / "other.json")]


def test_a_class_that_only_one_list_has_gets_a_bound_and_not_a_zero(tmp_path):
    assert main([*partial_lists(tmp_path), "-o", str(tmp_path / "out")]) == 0
    text = (tmp_path / "out/report.md").read_text().partition("## Where the heap goes")[0]
    assert "| New | 1.00<br><sub>at most</sub> | 4.00 | +3.00<br><sub>at least</sub> |" in text
    assert "grew or shrank by at least the amount shown" in text
    assert "| Small |" not in text and "| Old |" not in text


@pytest.mark.parametrize("runtime", HOLDERS)
def test_the_terminal_gets_the_same_answer_from_stored_results_and_no_table(heaps, runtime):
    folder, done = heaps(runtime)
    printed = run(folder, "locbench", "report", "heap.json", "-o", "again", "--print").stdout
    assert printed.startswith("Source locations take") and "by class" not in printed
    assert done.stdout.startswith(printed)


def test_the_terminals_tables_say_each_thing_once_and_have_the_present_layout(heaps):
    folder, done = heaps("native")
    rows = json.loads((folder / "heap.json").read_text())["measurements"]
    wins = [one["change"] for one in rows if one["metric"] == "avoidable_bytes"]
    assert wins and {" ".join(done.stdout.split()).count(win) for win in wins} == {1}
    whole = next(one["value"] for one in rows if one["metric"] == "retained_bytes")
    (present,) = (line for line in done.stdout.splitlines() if line.startswith("yours"))
    assert present.endswith(f" {whole:,}")
    owners = heaps("v8")[1].stdout.partition("by owner\n")[2].partition("\n\n")[0]
    assert owners.count("global") == 1 and "global > nodes" in owners


def test_long_names_full_of_markup_stay_text(browser, heaps, tmp_path):
    long = NAME + "<std::vector<`x`>>" * 300
    text = (heaps("native")[0] / "heap.json").read_text()
    for name in "Node<Base>", "where", "Location":
        text = text.replace(name, json.dumps(long + name)[1:-1])
    report(tmp_path, json.loads(text))
    browser.open(tmp_path / "out/index.html", 390)
    assert browser.run("[document.images.length, document.title === 'hit']") == [0, False]
    assert table(browser, "Which types take the heap?")[0][1][0].startswith(NAME)
    assert browser.run(FAULTS) == []


def test_long_names_that_differ_only_in_the_middle_stay_apart():
    names = [f"Node<{'B, ' * 200}{own}{', B' * 200}>" for own in ("Alpha", "Beta")]
    assert ["Alpha" in shortened(name, names) for name in names] == [True, False]
