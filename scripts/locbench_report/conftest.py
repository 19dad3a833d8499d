"""Chromium for the tests, driven through its DevTools pipe so that keys and widths are real."""

import json
import os
import select
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

# Seconds after which the browser counts as hung.
PATIENCE = 120
KEYS = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowRight": 39}
HELPERS = """
var shown = (what) => [...document.querySelectorAll(what)].filter((one) => one.checkVisibility());
var texts = (what) => shown(what).map((one) => one.textContent);
var menu = (name) => document.querySelector(`select[name=${name}]`);
var titled = (words) => shown(".title").find(
  (one) => one.textContent.includes(words)).nextElementSibling.firstChild;
var rowsOf = (table) => [...table.rows].map(
  (row) => [...row.cells].map(
    (cell) => (cell.querySelector("button") ?? cell).firstChild?.textContent ?? ""));
var barsOf = (table) => [...table.tBodies[0].rows].map((row) => [...row.querySelectorAll("i")].map(
  (one) => [one.style.background, one.getBoundingClientRect().width, one.title]));
"""


class Browser:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self.orders, self.replies = process.stdin, process.stdout
        self.unread, self.count = b"", 0
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            assert select.select([self.replies], [], [], PATIENCE)[0], "Chromium hangs"
            more = os.read(self.replies.fileno(), 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def call(self, method: str, until: str = "", **params: Any) -> Any:
        """`until` is an event to wait for, besides the reply."""
        self.count += 1
        order = {"id": self.count, "method": method, "params": params} | self.session
        self.orders.write(json.dumps(order).encode() + b"\0")
        self.orders.flush()
        result = None
        while result is None or until:
            message = self.receive()
            assert "error" not in message, message
            result = message["result"] if message.get("id") == self.count else result
            until = "" if message.get("method") == until else until
        return result

    def open(self, page: Path, width: int = 1280, query: str = "") -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800,
                  deviceScaleFactor=1, mobile=False)
        self.call("Page.navigate", "Page.loadEventFired", url=page.as_uri() + query)

    def run(self, script: str) -> Any:
        done = self.call("Runtime.evaluate", expression=f"{HELPERS}{{{script}}}",
                         returnByValue=True)
        assert "exceptionDetails" not in done, done
        return done["result"].get("value")

    def pick(self, **choices: str) -> None:
        for name, value in choices.items():
            self.run(f"menu('{name}').value = {json.dumps(value)};"
                     f"menu('{name}').dispatchEvent(new Event('change'))")

    def press(self, *keys: str) -> None:
        for key in keys:
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key,
                          windowsVirtualKeyCode=KEYS[key], text="\r" * (key == "Enter"))


def require(*programs: str) -> None:
    for name in programs:
        if shutil.which(name) is None:
            assert os.environ.get("LOCBENCH_SKIP") != "never", f"{name} is missing"
            pytest.skip(f"{name} is missing; `make test-all` installs it")


@pytest.fixture(scope="session")
def needs_programs() -> Callable[..., None]:
    return require


@pytest.fixture(scope="session")
def browser(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Browser]:
    require("chromium")
    # It takes orders on descriptor 3, replies on 4, and ends when the first is closed.
    with subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh",
             "--headless", "--no-sandbox", "--disable-gpu", "--hide-scrollbars",
             "--remote-debugging-pipe", f"--user-data-dir={tmp_path_factory.mktemp('profile')}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Browser(process)
