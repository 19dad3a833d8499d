"""How each runtime starts a worker for a subject, and what it tells that worker first."""

import re
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from .shapes import Classes, Json, javascript, struct_of
from .workers import V8_FLAGS, Chromium, Failure, Page, Process, Worker

HERE = Path(__file__).parent
KINDS = ("token", "node")
# The first version of rbs with each record, newest first. No layout has 16 bytes a child.
RBS_RECORDS = (
    ((4, 0), ""),
    ((3, 9), "children-compact"),
    ((3, 6), ""),
    ((3, 5), "children-array"),
    ((2, 0), "children-list"),
)

Launch = Callable[[Json], tuple[Worker, Json]]


class Unsupported(Exception):
    pass


def numbers_in(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def rbs_record(version: str) -> str:
    return next((name for first, name in RBS_RECORDS if numbers_in(version) >= first), "")


def refusing(reason: str) -> Launch:
    def launch(_subject: Json) -> tuple[Worker, Json]:
        raise Unsupported(reason)

    return launch


def v8_workers(job: Json, folder: Path, stack: ExitStack) -> Callable[[str], Worker]:
    """Starts a worker that serves one of the JavaScript modules in this folder."""
    if job["runtime"] == "v8":
        return lambda module: Process([job["program"], *V8_FLAGS, HERE / "node.mjs", module],
                                      job["seconds"])
    browser = Chromium(job["program"], folder, job["seconds"])
    stack.callback(browser.close)
    return lambda module: Page(browser, HERE / f"{module}.mjs")


def v8(job: Json, folder: Path, stack: ExitStack) -> Launch:
    open_worker = v8_workers(job, folder, stack)
    return lambda subject: (open_worker("shapes"),
                            {kind: javascript(subject[kind], subject["trap"]) for kind in KINDS})


def ruby(job: Json, _folder: Path, _stack: ExitStack) -> Launch:
    def open_worker() -> Worker:
        return Process([job["program"], HERE / "shapes.rb"], job["seconds"])

    asked = open_worker()
    version = asked.call("prepare", {})["version"]
    asked.close()
    ruby_version, _, rbs_version = version.partition(", rbs")
    own = "cruby-3.2" if numbers_in(ruby_version) >= (3, 2) else "cruby"
    if own != job["runtime"]:
        return refusing(f"the ruby on the PATH is {ruby_version}, whose model is {own}")
    installed = rbs_record(rbs_version)

    def launch(subject: Json) -> tuple[Worker, Json]:
        native = subject["node"]["native"]
        if native and subject["name"] != installed:
            raise Unsupported(f"its record isn't that of the rbs here ({version})")
        classes = Classes()
        location = f"rbs_location({subject['children']})" if native else ""
        makers = [
            f"->(i) {{ {classes.ruby(struct_of(subject[kind]), native=location)} }}"
            for kind in KINDS
        ]
        source = "\n".join([*classes.declarations, f"[{', '.join(makers)}]"])
        return open_worker(), {"source": source}

    return launch


def java(job: Json, folder: Path, _stack: ExitStack) -> Launch:
    compiler, compact = Path(job["program"]), job["runtime"] == "jvm-compact"
    said = subprocess.run([compiler, "-version"], capture_output=True, text=True, check=False)
    version = re.search(r"javac (\S+)", said.stdout + said.stderr)
    if compact and version and numbers_in(version[1]) < (24,):
        return refusing(f"compact headers need JDK 24 or later, and the PATH has {version[1]}")
    classes = Classes()
    makers = [classes.java(struct_of(one[kind])) for one in job["subjects"] for kind in KINDS]
    cases = "".join(f"case {number}: return {maker};\n" for number, maker in enumerate(makers))
    (folder / "Shapes.java").write_text(
        "\n".join(
            [
                *classes.declarations,
                "final class Shapes { static Object make(int maker, int i) {",
                f"switch (maker) {{ {cases} default: throw new AssertionError(); }} }} }}",
            ]
        )
    )
    done = subprocess.run(
        [
            compiler,
            "-Xlint:all,-auxiliaryclass",
            "-Werror",
            "-d",
            folder,
            folder / "Shapes.java",
            HERE / "Probe.java",
        ],
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise Failure(f"javac: {done.stderr}")
    # The serial collector, without buffers for threads or garbage left in place, counts every byte.
    flags = [
        "-XX:+UseSerialGC",
        "-XX:-UseTLAB",
        "-XX:MarkSweepDeadRatio=0",
        "-Xmx4g",
        "-XX:-UsePerfData",
        f"-XX:{'-' if job['runtime'] == 'jvm-uncompressed' else '+'}UseCompressedOops",
        # These pin an object's header and alignment, whatever the JDK's or the user's defaults.
        "-XX:+IgnoreUnrecognizedVMOptions",
        "-XX:+UnlockExperimentalVMOptions",
        "-XX:-PrintWarnings",
        "-XX:+UseCompressedClassPointers",
        f"-XX:{'+' if compact else '-'}UseCompactObjectHeaders",
        "-XX:ObjectAlignmentInBytes=8",
        "-Xshare:off",
    ]

    def launch(subject: Json) -> tuple[Worker, Json]:
        maker = 2 * job["subjects"].index(subject)
        return (
            Process(
                [
                    compiler.resolve().with_name("java"),
                    *flags,
                    "-cp",
                    folder,
                    "Probe",
                    str(maker),
                    str(job["items"]),
                ],
                job["seconds"],
            ),
            {},
        )

    return launch


RUNTIMES = {
    "v8": v8,
    "v8-compressed": v8,
    "cruby": ruby,
    "cruby-3.2": ruby,
    "jvm": java,
    "jvm-compact": java,
    "jvm-uncompressed": java,
}
