"""Recording native programs: when, which process, under which allocator, and what goes wrong."""

import gzip
import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from native_samples import EXACT, SAMPLES
from pytest import approx

C = "gcc -O2 -g"


def running(program):
    def is_it(process):
        try:
            return (process / "exe").readlink() == program
        except OSError:
            return False

    return [process.name for process in Path("/proc").iterdir() if is_it(process)]


@pytest.fixture
def own(build, folder):
    """A copy that no other test runs."""
    return Path(shutil.copy(build(C), folder / "own"))


def serving(locbench, *arguments):
    started = subprocess.Popen([locbench.path, *arguments], cwd=locbench.folder, text=True,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    while "in use" not in (line := started.stderr.readline()):
        assert line
    return started


def test_the_peak_is_recorded_and_not_the_end(build, heap, real):
    peak, end = heap("--", build(C), "frees"), heap("--at", "exit", "--", build(C), "frees")
    assert peak.heap == approx(real(build(C), "frees"), rel=0.003)
    assert peak["heap", "peak_bytes"] - end.heap == 5000 * 208
    assert "at its peak" in peak.answer and "at exit" in end.answer


def test_a_failing_child_of_a_driver_is_recorded_and_named(build, heap):
    found = heap("--", "bash", "-c",
                 f"exec 3>&1 4>&1; {build(C)} fails | cat; {build(C)} fails; exit $?")
    assert found["locations", "holders"] == 20000
    assert "that of `sample`" in found.answer and "ended with status 1" in found.answer


def test_threads_that_free_at_once_and_an_exec_lose_no_peak(build, heap):
    for _ in range(5):
        found = heap("--", build(C), "churn")
        assert found.heap >= 0.975 * found["heap", "peak_bytes"]
    assert heap("--", build(C), "exec")["locations", "holders"] == 20000


def test_a_worker_that_is_killed_once_it_has_answered_is_recorded(build, heap):
    assert heap("--", build(C), "worker")["locations", "holders"] == 20000


def test_no_mapping_is_dropped(build, heap):
    found = heap("--", build(C, "inputs.c"), "pages", "66000")
    assert found["heap", "mapped_bytes"] == 66000 * 4096


def test_only_files_that_were_read_or_mapped_are_source(build, heap, folder):
    ways = {"streams": 1, "preads": 10, "maps": 100, "opens": 1000}
    for way, lines in ways.items():
        (folder / way).write_text("line\n" * lines)
    found = heap("--", build(C, "inputs.c"), *(word for way in ways for word in (way, way)))
    assert (found["input", "files"], found["input", "lines"]) == (3, 111)


@pytest.mark.parametrize("arguments, is_known", [
    (["streams", "a.js"], True), ([], False), (["streams", "a.js", "stdin", "stream"], False),
    (["streams", "a.js", "stdin", "read"], False)])
def test_the_advice_for_an_unknown_source_says_how_far_it_holds(build, heap, locbench, folder,
                                                                arguments, is_known):
    found = heap("--", build(C, "inputs.c"), *arguments, input="line\n")
    assert locbench("report", "heap.json", "-o", "out").returncode == 0
    advice = json.loads((folder / "out/advice.json").read_text())
    bound = re.search(r"under about ([\d,]+) lines", " ".join(advice["cautions"]))
    assert advice["action"] == "switch" and bool(bound) != is_known
    if bound and not arguments:
        assert bound[0] in " ".join(found.answer.split())
        for share, words in (0.9, "The advice is"), (1.1, "keep yours"):
            (folder / "b.js").write_text("a\n" * int(share * int(bound[1].replace(",", ""))))
            assert words in heap("--corpus", "b.js", "--", build(C, "inputs.c")).answer


def test_several_threads_are_named_as_a_cause_of_an_unsteady_peak(build, heap, locbench):
    assert locbench("snapshot", "-o", "a.heap", "--", build(C), "threads").returncode == 0
    several, one = heap("a.heap"), heap("--", build(C))
    assert "peak may vary" in several.answer and '"allocating_threads":4' in several.results
    assert "may vary" not in one.answer and "allocating_threads" not in one.results


def test_jemalloc_stays_in_charge_and_rounds(build, heap):
    found = heap("--", "env", "-i", "LD_PRELOAD=libjemalloc.so.2", build(C))
    assert '"runtime":"jemalloc"' in found.results and "in use: 0" in found.errors
    assert found["heap", "shallow_bytes", "Token"] == 20000 * 48
    program = build("g++ -O2 -g -std=c++17 -Wl,--no-as-needed -l:libjemalloc.so.2",
                    "containers.cpp")
    assert heap("--", program)["locations", "holders"] == 24000


def test_debug_information_may_lie_in_other_files(build, heap, own, folder):
    for options in ("--only-keep-debug own own.debug",
                    "--strip-all --add-gnu-debuglink=own.debug own"):
        subprocess.run(["objcopy", *options.split()], cwd=folder, check=True)
    library = build(C + " -shared -fPIC")
    subprocess.run(["gcc", library, "-o", folder / "linked"], check=True)
    for program in own, folder / "linked", build(C + " -gsplit-dwarf"):
        assert heap("--", program)["locations", "holders"] == 20000


def test_a_recording_is_private_and_outlives_the_program(locbench, heap, own, folder):
    direct = heap("--", own)
    (folder / "a.heap").write_bytes(b"locbench heap recording\n")
    assert locbench("snapshot", "-o", "a.heap", "--", own, env=EXACT).returncode == 0
    assert (folder / "a.heap").stat().st_mode & 0o777 == 0o600
    own.unlink()
    (folder / "packed").write_bytes(gzip.compress((folder / "a.heap").read_bytes()))
    assert heap("a.heap") == heap("packed") == direct
    assert locbench("snapshot", "-o", "a.js", "--", "true").returncode == 2


def test_a_recording_of_the_first_version_opens(heap):
    found = heap(SAMPLES / "version-1.heap", "--replace", "Token.line+column=4")
    assert (found["locations", "holders"], found["replace", "freed_bytes"]) == (80, 80 * 16)


@pytest.mark.parametrize("change, words", [
    (lambda data: data[:-9], "larger than the file|cut short"),
    (lambda data: data[:40], "cut short"),
    (lambda data: data[:-99] + b"?" + data[-98:], "not those that were written"),
    (lambda data: data.replace(b"\n", b"\r\n"), "as a binary file"),
    (lambda data: data[:24] + b"\3" + data[25:], "version 3")])
def test_a_damaged_recording_is_refused(locbench, folder, change, words):
    (folder / "a.heap").write_bytes(change((SAMPLES / "version-1.heap").read_bytes()))
    done = locbench("heap", "a.heap")
    assert done.returncode == 2 and any(one in done.stderr for one in words.split("|"))


@pytest.mark.parametrize("compiler, mode, status, words", [
    ("gcc -O2", "", 2, "build it with -g"), ("gcc -O2 -g1", "", 2, "build it with -g"),
    (C + " -static", "", 2, "link it dynamically|linked dynamically"),
    (C + " -fsanitize=address", "", 2, "without -fsanitize"), (C, "crash", 1, "crashed")])
@pytest.mark.parametrize("driver", [[], ["sh", "-c", '"$@"; exit 1', "sh"]])
def test_what_cant_be_recorded_gets_its_remedy(build, locbench, folder, driver, compiler, mode,
                                               status, words):
    done = locbench("snapshot", "-o", "a.heap", "--", *driver, build(compiler), mode)
    assert done.returncode == status and any(one in done.stderr for one in words.split("|"))
    assert not (folder / "a.heap").exists()


@pytest.mark.parametrize("arguments, words", [
    (["--", "./missing"], "check the path"), (["--", "missing"], "no such program"),
    (["/bin/true"], "locbench heap -- /bin/true"), (["a", "b"], "put `--`"),
    (["--at", "soon", "--", "true"], "give peak, exit"),
    (["--at", "exit", "a.js"], "needs a command")])
def test_a_wrong_command_line_is_refused(locbench, arguments, words):
    done = locbench("heap", *arguments)
    assert done.returncode == 2 and words in done.stderr


def test_a_server_is_recorded_on_a_signal_or_after_some_seconds(locbench, heap, own):
    started = serving(locbench, "heap", "--at", "signal", "--", own, "serve")
    started.send_signal(signal.SIGUSR1)
    assert "20,000 `Token." in started.communicate(timeout=60)[0] and not running(own)
    assert heap("--at", "1.5", "--", own, "serve")["locations", "holders"] == 20000
    assert "ended before" in locbench("heap", "--at", "100", "--", own).stderr
    assert "--at signal" in locbench("heap", "--time-limit", "1", "--", own, "serve").stderr
    assert not running(own)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_process_and_no_file(locbench, own, folder, ending):
    # A job in the background of a shell starts with SIGINT ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    before = set(os.listdir(folder))
    started = serving(locbench, "snapshot", "-o", "a.heap", "--", "sh", "-c",
                      f"{own} frees 2>/dev/null; setsid {own} serve & wait")
    signal.signal(signal.SIGINT, earlier)
    time.sleep(0.05)
    assert len(running(own)) == 2
    started.send_signal(ending)
    started.communicate(timeout=60)
    assert started.returncode == -ending and not running(own) and set(os.listdir(folder)) == before
