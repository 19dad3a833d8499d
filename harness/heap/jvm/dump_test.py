"""`locbench heap` on the JVM's dumps: by hand, and against the JVM's own histogram."""

import gzip
import json
import os
import re
import struct
import subprocess
from pathlib import Path

import handmade
import pytest

SAMPLE = Path(__file__).with_name("samples") / "Compiler.java"
CURRENT = Path(os.environ["LOCBENCH"]).with_name("runtimes") / "bin/java"


def scan(locbench, name, *arguments, **options):
    done = locbench("heap", name, "-o", "heap.json", *arguments, **options)
    assert done.returncode == 0, done.stderr
    rows = json.loads((locbench.folder / "heap.json").read_text())["measurements"]
    return {"words": " ".join(done.stdout.split())} | {
        (row["subject"], row["metric"], *row["variant"].values()): row["value"] for row in rows}


def dumped(folder, *substitutions, java="java", options=""):
    """Writes a.hprof, and gives the histogram's bytes by class."""
    text = SAMPLE.read_text()
    for old, new in substitutions:
        text, count = re.subn(old, new, text)
        assert count, old
    (folder / SAMPLE.name).write_text(text)
    (folder / "a.hprof").unlink(missing_ok=True)
    quick = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
    subprocess.run(["javac", *quick, "-Xlint:all", "-Werror", SAMPLE.name], cwd=folder, check=True)
    printed = subprocess.check_output([java, "-XX:SoftRefLRUPolicyMSPerMB=0", *options.split(),
                                       "Compiler", "a.hprof"], cwd=folder, text=True)
    return {"": int(printed.split()[-1])} | {
        name: int(size) for size, name in re.findall(r"(\d+) +(Compiler\S+)", printed)}


@pytest.fixture
def java(needs):
    needs("javac", CURRENT)


def test_a_small_dump_comes_out_as_by_hand(locbench, folder):
    assert handmade.small() == (SAMPLE.parents[2] / "fuzz/seeds/small.hprof").read_bytes()
    (folder / "a.hprof").write_bytes(handmade.small())
    found = scan(locbench, "a.hprof", "--replace", "Position=4", "--without", "Name.text")
    assert found["heap", "shallow_bytes", "my.Tree$Name"] == 3 * 32
    assert found["heap", "retained_bytes", "java.util.ArrayList"] == 24 + 32 + 2 * (32 + 40 + 24)
    assert (found["locations", "retained_bytes"], found["locations", "holders"]) == (3 * 24, 3)
    assert found["replace", "freed_bytes"] == 3 * 24
    assert found["without", "freed_bytes"] == 3 * (40 + 8)
    assert locbench("report", "heap.json", "-o", "out").returncode == 0


def test_the_tables_that_hold_locations_bound_the_saving(locbench, folder):
    dump = handmade.Dump()
    dump.declare("Position", ("line", handmade.INT), ("column", handmade.INT))
    dump.declare("Table", ("keys", handmade.OBJECT), ("values", handmade.OBJECT))
    dump.declare("Node", ("table", handmade.OBJECT))
    dump.declare("Key")

    def node(value):
        return dump.new("Node", dump.new("Table", dump.array(dump.new("Key")), dump.array(value)))

    dump.root(dump.array(node(dump.new("Position", 1, 2)), node(dump.new("Key"))))
    (folder / "a.hprof").write_bytes(dump.file())
    found = scan(locbench, "a.hprof", "--replace", "Position=0")
    assert (found["replace", "freed_bytes"], found["heap", "container_bytes"]) == (24, 3 * 24 + 16)
    assert "lower bounds" in found["words"]


@pytest.mark.parametrize("upper, lower", [(["lineno"], ["position", "length"]),
                                          (["position", "length"], ["lineno"])])
def test_a_line_in_another_class_is_part_of_the_span(locbench, folder, upper, lower):
    dump = handmade.Dump()
    dump.declare("Node", *((name, handmade.INT) for name in ["type", *upper]))
    dump.declare("Name", *((name, handmade.INT) for name in ["kind", *lower, "id"]), base="Node")
    dump.root(dump.array(*(dump.new("Name", *range(6)) for _ in range(1000))))
    (folder / "a.hprof").write_bytes(dump.file())
    found = scan(locbench, "a.hprof")
    assert found["locations", "holders"] == 1000 and ".lineno` (`offset-pair`)" in found["words"]
    assert found["heap", "retained_bytes"] - found["offset-pair", "projected_bytes"] == 1000 * 8


def test_the_offsets_of_a_subclass_count_and_stay_under_a_layout(locbench, folder):
    def numbers(*names):
        return [(name, handmade.INT) for name in names]

    dump = handmade.Dump()
    dump.declare("Node", *numbers("bits", "sourceStart", "sourceEnd"))
    dump.declare("Body", base="Node")
    dump.declare("Method", *numbers("bodyStart", "bodyEnd", "modifiersSourceStart", "loopEnd"),
                 base="Body")
    dump.declare("Timer", *numbers("runStart", "runEnd"))
    dump.root(dump.array(dump.new("Method", *range(7)), dump.new("Timer", 1, 2)))
    (folder / "a.hprof").write_bytes(dump.file())
    found = scan(locbench, "a.hprof")
    assert (found["locations", "retained_bytes"], found["locations", "holders"]) == (5 * 4, 1)
    assert found["locations", "freed_bytes"] == 40 - 24
    assert found["offset-pair", "projected_bytes"] == found["heap", "retained_bytes"]


@pytest.mark.parametrize("program, options", [
    ("java", ""), ("java", "-XX:-UseCompressedOops -XX:ObjectAlignmentInBytes=16"), (CURRENT, ""),
    (CURRENT, "-XX:-UseCompressedOops"), (CURRENT, "-XX:+UseCompactObjectHeaders")])
def test_the_sizes_are_the_histograms(locbench, java, folder, program, options):
    real = dumped(folder, java=program, options=options)
    found = scan(locbench, "a.hprof")
    assert found["heap", "retained_bytes"] == pytest.approx(real.pop(""), rel=0.01)
    assert {name: found["heap", "shallow_bytes", name] for name in real} == real and len(real) == 4
    assert (found["locations", "holders"], found["items", "retained_blocks"]) == (100000, 100000)


WEAK = (r"node\.range\)", "null)")
SET = r"node\.range = .*"


def test_predictions_come_true(locbench, java, folder):
    before = dumped(folder)[""]
    found = scan(locbench, "a.hprof", "--without", "Node.range", "--replace",
                 "Position.line+column=4")
    assert "Make `Compiler$Range` an 8-byte span (`offset-pair`)" in found["words"]
    assert "layouts/java/LineTable.java" in found["words"] and ".hpp" not in found["words"]
    found["four-ints"] = found["heap", "retained_bytes"] - found["four-ints", "projected_bytes"]
    gone = [("    Range range;", ""), (SET, ""), WEAK]
    assert found["locations", "freed_bytes"] == found["without", "freed_bytes"]
    for key, *substitutions in [
        (("without", "freed_bytes"), *gone),
        ("four-ints", ("    Range range;", "int a, b, c, d; Object file;"), (SET, ""), WEAK),
        (("replace", "freed_bytes"), ("int line, int column", "short line, short column"),
         (r"Position\(at, ", "Position((short) at, (short) ")),
        (("shared-strings", "avoidable_bytes", "Compiler$Node.name"),
         ('("name".*);', r"(\1).intern();")),
        (("empty-collections", "avoidable_bytes", "Compiler$Node.observers"),
         (r"new HashSet<>\(\)", "Set.of()")),
        (("spare-capacity", "avoidable_bytes", "Compiler$Node.children"),
         (r"(children.add\(node\);)", r"\1 node.children.trimToSize();")),
        (("boxed-numbers", "avoidable_bytes", "Compiler$Node.depth"), ("Integer", "int")),
    ]:
        real = before - dumped(folder, *substitutions)[""]
        assert found[key] == pytest.approx(real, rel=0.01), key


def test_the_gate_fails_one_more_field_and_lost_trees(locbench, java, folder):
    dumped(folder)
    scan(locbench, "a.hprof")
    (folder / "heap.json").rename(folder / "base.json")
    for substitutions, words in [
        ([], ""), ([("byte kind;", "byte kind, flags;")], "WORSE  items fields"),
        ([("100000", "50000"), ("byte kind;", "byte kind; long more;")], "far fewer objects"),
    ]:
        dumped(folder, *substitutions)
        scan(locbench, "a.hprof")
        done = locbench("compare", "base.json", "heap.json")
        assert done.returncode == 3 * bool(words) and words in done.stdout, done.stdout
        assert re.search(r"the whole heap: [\d,]+ -> [\d,]+ B", done.stdout)


def test_a_dump_may_be_piped_or_packed_in_many_members(locbench, folder):
    data = handmade.small()
    (folder / "a.hprof").write_bytes(data)
    (folder / "b").write_bytes(b"".join(gzip.compress(data[at:at + 99])
                                        for at in range(0, len(data), 99)))
    plain = scan(locbench, "a.hprof")
    assert scan(locbench, "b") == plain
    with subprocess.Popen(["cat", "b"], cwd=folder, stdout=subprocess.PIPE) as pipe:
        assert scan(locbench, "/dev/stdin", stdin=pipe.stdout) == plain


def test_a_dump_may_pass_4_gib(locbench, folder):
    length, data = 560_000_000, handmade.small()
    with (folder / "a.hprof").open("wb") as sparse:
        sparse.write(data[:-9])
        for own in (1 << 33, 1 << 34):
            start = struct.pack(">BQBQIIB", 0xFF, own, 0x23, own, 0, length, handmade.INT)
            sparse.write(handmade.record(0x1C, start, 4 * length))
            sparse.seek(4 * length, os.SEEK_CUR)
        sparse.write(data[-9:])
    assert scan(locbench, "a.hprof")["heap", "shallow_bytes", "int[]"] == 2 * (16 + 4 * length)


@pytest.mark.parametrize("change, words", [
    (lambda data: data[:-9], "cut short"),
    (lambda data: data[:len(data) // 2], "cut short"),
    (lambda data: gzip.compress(data)[:-20], "cut short"),
    (lambda data: data.replace(b"\0\0\0\0\x08", b"\0\0\0\0\x04", 1), "32-bit"),
    (lambda data: data.replace(b"Unsafe", b"Secure"), "lacks the class Unsafe"),
    (lambda data: data[:-18] + b"\x77" + data[-17:], "unknown kind 119"),
])
def test_a_broken_dump_is_refused(locbench, folder, change, words):
    (folder / "a.hprof").write_bytes(change(handmade.small()))
    done = locbench("heap", "a.hprof")
    assert done.returncode == 2 and words in done.stderr and "a.hprof" in done.stderr


def test_a_dump_that_lacks_many_objects_is_refused(locbench, folder):
    dump = handmade.Dump()
    dump.declare("Node", ("next", handmade.OBJECT))
    dump.root(dump.array(*(dump.new("Node", 1 << 20) for _ in range(40))))
    (folder / "a.hprof").write_bytes(dump.file())
    assert "40 references lead to objects that it lacks" in locbench("heap", "a.hprof").stderr


def test_a_dump_past_the_limit_is_refused_for_its_size(locbench, folder):
    with (folder / "a.hprof").open("wb") as sparse:
        sparse.write(handmade.small())
        sparse.truncate(257 << 30)
    done = locbench("heap", "a.hprof")
    assert done.returncode == 2 and "256 GiB" in done.stderr
