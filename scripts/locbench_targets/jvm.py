"""reports/jvm.md: what `heap` says of parsers on the JVM, beside the JVM's own counts."""

import re
import subprocess
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .figures import values_of
from .page import Cells, table, target
from .prediction import OF_CHEAP_WINS, OF_LOCATIONS, Prediction

DRIVERS = Path(__file__).parent / "jvm"
JARS = {"JavaParser": "/usr/share/java/javaparser-core.jar", "jsoup": "/usr/share/java/jsoup.jar"}
JAVASSIST = "/usr/share/java/javassist.jar"
VISUALVM = "/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar"
JDK_SOURCES = "/usr/lib/jvm/openjdk-17/lib/src.zip"
PAGES = Path("/usr/share/doc/valgrind/html")
SETTINGS = [(17, ""), (17, "-XX:-UseCompressedOops"), (17, "-XX:+UseParallelGC"),
            (17, "-XX:ObjectAlignmentInBytes=16"), (25, ""), (25, "-XX:-UseCompressedOops"),
            (25, "-XX:+UseCompactObjectHeaders"),
            (25, "-XX:+UseCompactObjectHeaders -XX:-UseCompressedOops"), (25, "-XX:+UseZGC")]

JP, JSOUP = "com.github.javaparser.", "org.jsoup.nodes.Range"


def four_ints(holder: str) -> list[str]:
    ends = [(f"{end}{part.title()}", f"{end}.{part}")
            for end in ("begin", "end") for part in ("line", "column")]
    return [JP + holder, "range", "".join(f"int {name};" for name, _ in ends),
            f"$_ = $0.beginLine == 0 ? null : {JP}Range.range("
            + ", ".join(f"$0.{name}" for name, _ in ends) + ");",
            "{" + "".join(f"$0.{name} = $1 == null ? 0 : $1.{value};" for name, value in ends)
            + "}"]


def short(name: str) -> list[str]:
    return [JP + "Position", name, f"short {name}16", f"$_ = $0.{name}16;",
            f"$0.{name}16 = (short) $1;"]


def inlined(end: str, *parts: str) -> list[str]:
    values = [f"$0.{end}_{part}" if part in parts else "0"
              for part in ("pos", "lineNumber", "columnNumber")]
    return [JSOUP, end, "".join(f"int {end}_{part};" for part in parts),
            f"$_ = new {JSOUP}$Position({', '.join(values)});",
            "{" + "".join(f"$0.{end}_{part} = $1.{part}();" for part in parts) + "}"]


@dataclass
class Change:
    parser: str
    words: str
    # Options of `heap` with their arguments, or a cheap win's subject with its property.
    asked: tuple[str, ...]
    # The arguments of Patch.java, or the mode of Trees.java.
    patch: list[str] | str


ALL_THREE = ("pos", "lineNumber", "columnNumber")
CHANGES = [
    Change("JavaParser", "Four ints on each node and token", ("--replace", "Range=16"),
           four_ints("ast.Node") + four_ints("JavaToken")),
    Change("JavaParser", "Two shorts in a position", ("--replace", "Position.line+column=4"),
           short("line") + short("column")),
    Change("JavaParser", "Ranges set to null",
           ("--replace", "Node.range=4", "--replace", "JavaToken.range=4"), "null *.range"),
    Change("JavaParser", "`setStoreTokens(false)`, which drops ranges and comments too",
           ("--replace", "Node.tokenRange+range+comment=12"), "off"),
    Change("JavaParser", "`intern()`", ("shared-strings", "JavaToken.text"),
           "shared-strings JavaToken.text"),
    Change("JavaParser", "Null if empty", ("empty-collections", "Node.observers"),
           "empty-collections Node.observers"),
    Change("jsoup", "Six ints in a range", ("--replace", "Range.start+end=24"),
           inlined("start", *ALL_THREE) + inlined("end", *ALL_THREE)),
    Change("jsoup", "Two offsets in a range", ("--replace", "Range=8"),
           inlined("start", "pos") + inlined("end", "pos")),
    Change("jsoup", "No end", ("--without", "Range.end"), inlined("end")),
    Change("jsoup", "`setTrackPosition(false)`", ("--replace", "Range=0"), "off"),
]


def output_of(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True)


class Bench:
    def __init__(self, locbench: Path) -> None:
        folder = locbench.parent.absolute() / "jvm"
        self.locbench, self.folder = locbench, folder
        self.inputs = {"JavaParser": folder / "sources", "jsoup": folder / "pages"}
        for path in self.inputs.values():
            path.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(JDK_SOURCES) as sources:
            for name in sources.namelist():
                # Without its tokens, JavaParser fails on `Outer.this`.
                if (re.fullmatch(r"java\.base/java/util/concurrent/[A-Z]\w*\.java", name)
                        and not re.search(rb"\w\.(this|super)\b", sources.read(name))):
                    (folder / "sources" / Path(name).name).write_bytes(sources.read(name))
        for path in PAGES.glob("*.html"):
            (folder / "pages" / path.name).write_bytes(path.read_bytes())
        self.classes = ":".join([str(folder), *JARS.values(), JAVASSIST, VISUALVM])
        output_of("javac", "-Xlint:all,-path", "-Werror", "-cp", self.classes, "-d", folder,
                  *DRIVERS.glob("*.java"))

    def live_bytes(self, parser: str, dump: Path | None = None, *, mode: str = "on",
                   copies: int = 1, jdk: int = 17, options: str = "", patched: str = "") -> int:
        """By `GC.class_histogram`."""
        java = "java" if jdk == 17 else self.locbench.with_name("runtimes") / "bin/java"
        if dump:
            dump.unlink(missing_ok=True)
        histogram = output_of(java, "-Xmx12g", *options.split(), "-cp", f"{patched}:{self.classes}",
                              "Trees", parser, mode, self.inputs[parser], copies,
                              *[dump] * bool(dump))
        return int(histogram.split()[-1])

    def total_row(self, parser: str, jdk: int, options: str) -> Cells:
        dump = self.folder / "total.hprof"
        real = self.live_bytes(parser, dump, jdk=jdk, options=options)
        found = values_of(self.locbench, "heap", dump, "-o", "-")["heap", "retained_bytes"]
        error = 100 * (found / real - 1)
        return (parser, str(jdk), options and f"`{options}`", f"{real:,}", f"{found:,}",
                f"{error:+.2f}", target("", abs(error), most=1)[3])

    def predictions(self) -> Iterator[Prediction]:
        dumps = {parser: self.folder / f"{parser}.hprof" for parser in JARS}
        before = {parser: self.live_bytes(parser, dump) for parser, dump in dumps.items()}
        for number, change in enumerate(CHANGES):
            if isinstance(change.patch, str):
                after = self.live_bytes(change.parser, mode=change.patch)
            else:
                patched = str(self.folder / f"patched-{number}")
                output_of("java", "-cp", self.classes, "Patch", JARS[change.parser], patched,
                          *change.patch)
                after = self.live_bytes(change.parser, patched=patched)
            real = before[change.parser] - after
            is_named = change.asked[0].startswith("--")
            found = values_of(self.locbench, "heap", dumps[change.parser], "-o", "-",
                              *change.asked * is_named)
            predicted = found[(change.asked[0][2:], "freed_bytes") if is_named else
                              (change.asked[0], "avoidable_bytes", change.asked[1])]
            yield Prediction(change.parser, change.words, " ".join(change.asked), predicted, real,
                             OF_LOCATIONS if is_named else OF_CHEAP_WINS)

    def bounds_of_jsoup(self) -> str:
        dump = self.folder / "total.hprof"
        real = self.live_bytes("jsoup", dump) - self.live_bytes("jsoup", mode="off")
        found = values_of(self.locbench, "heap", dump, "--replace", "Range=0", "-o", "-")
        least = found["replace", "freed_bytes"]
        most = least + found["heap", "container_bytes"]
        return table(("At least, B", "At most, B", "`setTrackPosition(false)`, B", "Verdict"), [
            (f"{least:,}", f"{most:,}", f"{real:,}", target("", real, least, most)[3])])

    def javac_answer(self) -> str:
        (self.folder / "classes").mkdir(exist_ok=True)
        return output_of(self.locbench, "heap", "--", "java", "-m",
                         "jdk.compiler/com.sun.tools.javac.Main", "-nowarn", "--patch-module",
                         f"java.base={self.folder / 'sources'}", "-d", self.folder / "classes",
                         *sorted(self.inputs["JavaParser"].iterdir()))


def page(locbench: Path, _draft: Path) -> str:
    bench = Bench(locbench)
    totals = table(("Parser", "JDK", "Options", "Histogram, B", "`heap`, B", "Error, %",
                    "Within 1%"),
                   (bench.total_row(parser, *setting) for parser in JARS for setting in SETTINGS))
    return f"""# Compilers on the JVM

`make reference` measures and writes this page. It tests what [`locbench heap`](../docs/heap.md)
says of Debian's JavaParser and jsoup against the JVM's own `GC.class_histogram`. JavaParser parses
most of the JDK's `java.util.concurrent`, and jsoup parses Valgrind's manual. `heap` is given no
`--shape`. [Another page](predictions.md) tests the savings that it predicts.

## The heap's size

{totals}

What is left is the JVM's own objects, which no dump has. On JDK 25 the histogram also counts the
filler arrays with which G1 covers dead space, up to about 1 MB here, and `heap` doesn't.

## Locations in collections

jsoup keeps its ranges in tables of attributes, and its own switch drops many of those tables too.
`heap` gives a saving without them, and how much more they can add.

{bench.bounds_of_jsoup()}

## javac

This is all that `locbench heap --` prints for javac on those Java files.

```text
{bench.javac_answer()}```
"""
