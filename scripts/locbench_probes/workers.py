"""A heap of its own on a real runtime, which answers calls: a process, or a page of Chromium."""

import fcntl
import json
import os
import select
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, Protocol

from .shapes import Json

# With these, all of a collection is on the clock, and no compiler thread allocates meanwhile.
# The last two keep V8 from starting a major collection of its own within a sample.
V8_FLAGS = ["--expose-gc", "--single-threaded", "--max-old-space-size=4096",
            "--initial-old-space-size=512", "--heap-growing-percent=1000"]


class Failure(Exception):
    pass


class Worker(Protocol):
    def call(self, name: str, request: Json) -> Json: ...

    def cpu_ns(self) -> float: ...

    def close(self) -> None: ...


class Messages:
    """JSON to and from a program, each message ended by one byte."""

    def __init__(self, name: str, out: int, back: int, end: bytes, seconds: float) -> None:
        self.name, self.out, self.back, self.end, self.seconds = name, out, back, end, seconds
        self.unread = b""
        self.errors: IO[bytes] = tempfile.TemporaryFile()

    def ended(self) -> Failure:
        self.errors.seek(0)
        said = [line for line in self.errors.read().decode(errors="replace").splitlines() if line]
        cause = next((line for line in said if "error" in line.lower()), "".join(said[-1:]))
        return Failure(f"{self.name} ended early: {cause or 'perhaps for want of memory'}")

    def send(self, message: Json) -> None:
        data = memoryview(json.dumps(message).encode() + self.end)
        try:
            while data:
                data = data[os.write(self.out, data):]
        except BrokenPipeError as error:
            raise self.ended() from error

    def receive(self) -> Any:
        while self.end not in self.unread:
            if not select.select([self.back], [], [], self.seconds)[0]:
                raise Failure(f"{self.name} gave no answer in {self.seconds} s; "
                              "--time-limit allows more")
            if not (more := os.read(self.back, 1 << 16)):
                raise self.ended()
            self.unread += more
        message, _, self.unread = self.unread.partition(self.end)
        return json.loads(message)

    def close(self) -> None:
        os.close(self.out)
        os.close(self.back)
        self.errors.close()


class Process:
    def __init__(self, command: Sequence[str | Path], seconds: float) -> None:
        (its_input, out), (back, its_output) = os.pipe(), os.pipe()
        self.messages = Messages(Path(command[0]).name, out, back, b"\n", seconds)
        self.process = subprocess.Popen(command, stdin=its_input, stdout=its_output,
                                        stderr=self.messages.errors)
        os.close(its_input)
        os.close(its_output)

    def call(self, name: str, request: Json) -> Json:
        self.messages.send({"call": name, "request": request})
        return dict(self.messages.receive())

    def cpu_ns(self) -> float:
        """Of all its threads. The number is the one that clock_getcpuclockid gives on Linux."""
        return time.clock_gettime_ns(~self.process.pid << 3 | 2)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.messages.close()


class Chromium:
    """Driven over the DevTools protocol, on descriptors 3 and 4. It opens no port, and only
    local files."""

    def __init__(self, program: str, profile: Path, seconds: float) -> None:
        (its_input, out), (back, its_output) = os.pipe(), os.pipe()
        self.messages = Messages("chromium", out, back, b"\0", seconds)
        self.sent = 0
        # Only a page that is itself a file may import modules that are.
        self.blank_page = profile / "blank.html"
        self.blank_page.touch()

        def hand_over() -> None:
            spare = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (its_input, its_output)]
            for number, end in enumerate(spare, 3):
                os.dup2(end, number)

        self.process = subprocess.Popen(
            [program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
             "--disable-background-networking", "--disable-component-update", "--disable-sync",
             "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-renderer-backgrounding",
             "--remote-debugging-pipe", "--enable-precise-memory-info", "--no-startup-window",
             "--allow-file-access-from-files",
             f"--js-flags={' '.join(V8_FLAGS)}", f"--user-data-dir={profile}",
             *(["--no-sandbox"] if os.geteuid() == 0 else [])],
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=self.messages.errors,
            preexec_fn=hand_over, close_fds=False, start_new_session=True)
        os.close(its_input)
        os.close(its_output)

    def send(self, method: str, session: str = "", **params: Any) -> Any:
        self.sent += 1
        address = {"sessionId": session} if session else {}
        self.messages.send({"id": self.sent, "method": method, "params": params, **address})
        while (message := self.messages.receive()).get("id") != self.sent:
            if message.get("method") == "Inspector.targetCrashed":
                raise Failure("a page of chromium crashed, perhaps for want of memory")
        if "error" in message:
            raise Failure(f"chromium: {method}: {message['error']['message']}")
        return message["result"]

    def close(self) -> None:
        """It leaves when its pipe closes, and then takes its own files away."""
        self.messages.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()


class Page:
    """In a browser context of its own, and so in a process of its own."""

    def __init__(self, browser: Chromium, module: Path) -> None:
        self.browser = browser
        self.context = browser.send("Target.createBrowserContext")
        target = browser.send("Target.createTarget", url="about:blank", **self.context)
        self.session = browser.send("Target.attachToTarget", flatten=True, **target)["sessionId"]
        self.version = browser.send("Browser.getVersion")["product"].split("/")[1]
        browser.send("Page.navigate", self.session, url=browser.blank_page.as_uri())
        browser.send("Performance.enable", self.session)
        self.evaluate(f"import({json.dumps(module.as_uri())})"
                      ".then((module) => { globalThis.served = module; })")

    def evaluate(self, expression: str) -> Any:
        done = self.browser.send("Runtime.evaluate", self.session, expression=expression,
                                 awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in done:
            raise Failure(f"chromium: {done['result'].get('description')}".partition("\n")[0])
        return done["result"].get("value")

    def call(self, name: str, request: Json) -> Json:
        answer = self.evaluate(f"served.{name}(JSON.parse({json.dumps(json.dumps(request))}), "
                               "() => performance.memory.usedJSHeapSize)")
        return {"version": f"Chromium {self.version}", **answer}

    def cpu_ns(self) -> float:
        metrics = self.browser.send("Performance.getMetrics", self.session)["metrics"]
        return 1e9 * next(float(one["value"]) for one in metrics if one["name"] == "ThreadTime")

    def close(self) -> None:
        self.browser.send("Target.disposeBrowserContext", **self.context)
