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
# The first version of rbs with each record, newest first.
RBS_RECORDS = (
    ((3, 10), "children-compact"),
    ((3, 8), ""),
    ((3, 5), "children-array"),
    ((2, 0), "children-list"),
)

Launch = Callable[[Json], tuple[Worker, Json]]


class Unsupported(Exception):
    pass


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
    numbers = tuple(map(int, re.findall(r"\d+", version.partition("rbs")[2])))
    installed = next((name for first, name in RBS_RECORDS if numbers >= first), "")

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
    compiler = Path(job["program"])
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
        f"-XX:{'+' if job['runtime'] == 'jvm' else '-'}UseCompressedOops",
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
    "jvm": java,
    "jvm-uncompressed": java,
}
