"""Catching the heap of a program on the JVM: however it is started, and however it ends."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

CURRENT = Path(os.environ["LOCBENCH"]).with_name("runtimes") / "bin/java"
NODES = 50000
PROGRAM = """package app;
import java.nio.file.*;
import java.util.*;
public class Main {
  record Position(int line, int column) {}
  record Node(int kind, Position start) {}
  static List<Node> kept;

  static List<Node> parse(int count) {
    List<Node> nodes = new ArrayList<>();
    while (nodes.size() < count) nodes.add(new Node(1, new Position(nodes.size(), 1)));
    return nodes;
  }

  // The switches have bytes that would be returns, if they were taken for instructions.
  static int compile(String mode) throws Exception {
    Files.readString(Path.of("a.js"));
    List<Node> trees = parse(%d - 1);
    trees.addAll(parse(1));
    switch (mode.length()) { case 175, 176, 177 -> System.gc(); default -> { } }
    switch (mode) {
      case "exit" -> System.exit(3);
      case "halt" -> Runtime.getRuntime().halt(3);
      case "keep" -> kept = trees;
      case "read" -> System.in.read();
      case "throw" -> throw new IllegalStateException();
      case "serve" -> { System.out.println("ready"); Thread.sleep(900000); }
      default -> { }
    }
    return trees.size();
  }

  static void load() {
    List<byte[]> tables = new ArrayList<>();
    while (tables.size() < 20000) tables.add(new byte[1000]);
  }

  public static void main(String[] words) throws Exception {
    if (words.length > 1) load();
    System.out.println(compile(words.length > 0 ? words[0] : ""));
  }
}""" % NODES


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classes")
    (folder / "Main.java").write_text(PROGRAM)
    (folder / "module-info.java").write_text("module app {}")
    if shutil.which("javac"):
        subprocess.run(["javac", "-d", "out", "Main.java", "module-info.java"], cwd=folder,
                       check=True)
        subprocess.run(["jar", "cfe", "app.jar", "app.Main", "-C", "out", "."], cwd=folder,
                       check=True)
    return folder


@pytest.fixture
def environment(needs, classes, folder):
    needs("java", "javac")
    shutil.copy(classes / "app.jar", folder)
    (folder / "scratch").mkdir()
    yield {**os.environ, "TMPDIR": str(folder / "scratch")}
    assert not os.listdir(folder / "scratch")


@pytest.fixture
def snapshot(locbench, environment):
    return lambda *words: locbench("snapshot", "-o", "a.hprof", *words, env=environment)


@pytest.fixture
def caught(locbench, folder):
    """The number of nodes with a position in the dump, and the facts of its run."""
    def read(done):
        assert done.returncode == 0, done.stderr
        answer = locbench("heap", "a.hprof", "-o", "-")
        assert answer.returncode == 0, answer.stderr
        holders = [row["value"] for row in json.loads(answer.stdout)["measurements"]
                   if (row["subject"], row["metric"]) == ("locations", "holders")]
        facts = (folder / "a.hprof").read_bytes().rpartition(b"locbench:")[2]
        return holders[0], json.loads(facts)

    return read


JAR = ["-jar", "app.jar"]


@pytest.mark.parametrize("command, status", [
    (["java", *JAR], 0),
    (["java", "-XX:+UseSerialGC", "-cp", "app.jar", "app.Main", "exit"], 3),
    (["java", "-XX:+UseParallelGC", "-p", "app.jar", "-m", "app/app.Main", "halt"], 3),
    (["java", "-XX:+UseZGC", "-XX:+DisableExplicitGC", *JAR], 0),
    (["./compile.sh"], 0),
])
def test_the_trees_of_a_short_run_are_caught(snapshot, caught, folder, command, status):
    (folder / "compile.sh").write_text("#!/bin/sh\njava --version >/dev/null; java -jar app.jar")
    (folder / "compile.sh").chmod(0o755)
    done = snapshot("--", *command)
    assert caught(done) == (NODES, {
        "moment": "peak", "exit_status": status, "files": 1, "lines": 6,
        "source_bytes": (folder / "a.js").stat().st_size})
    assert done.stdout == ("" if status else f"{NODES}\n") and done.stderr.count("\n") == 1
    assert (folder / "a.hprof").stat().st_mode & 0o77 == 0


def test_a_pipe_that_is_read_counts_beside_the_files(snapshot, caught):
    _, facts = caught(snapshot("--", "sh", "-c", "echo x | java -jar app.jar read"))
    assert (facts["files"], facts["gone_files"]) == (1, 1)


def test_a_tool_of_the_jdk_is_caught_and_its_dump_may_be_replaced(snapshot, caught, classes):
    assert snapshot("--", "java", *JAR).returncode == 0
    _, facts = caught(snapshot("--at", "peak", "--", "javac", "-d", "out", classes / "Main.java"))
    assert (facts["files"], facts["source_bytes"]) == (1, len(PROGRAM))


def test_a_peak_without_trees_is_taken_only_on_demand(snapshot, caught):
    command = ["--", "java", *JAR, "", "load"]
    nodes, facts = caught(snapshot(*command))
    assert nodes == NODES and "--at peak" in facts["warning"]
    assert caught(snapshot("--at", "peak", *command))[0] == 0


BRIEF = """import java.util.*;
public class App {
  record Position(int line, int column) {}
  record Node(int kind, Position start) {}
  static Object few, code;

  static List<Node> parse(int count) {
    List<Node> nodes = new ArrayList<>();
    while (nodes.size() < count) nodes.add(new Node(1, new Position(nodes.size(), 1)));
    return nodes;
  }

  static List<int[]> emit(int count) {
    List<int[]> words = new ArrayList<>();
    while (words.size() < count) words.add(new int[8]);
    return words;
  }

  public static void main(String[] words) {
    few = parse(9);
    parse(Integer.parseInt(words[0]));
    code = emit(Integer.parseInt(words[1]));
  }
}"""


@pytest.mark.parametrize("nodes, after", [(2000, 0), (NODES, NODES), (2000, 200000)])
def test_the_trees_of_a_brief_call_are_caught(snapshot, caught, folder, nodes, after):
    (folder / "App.java").write_text(BRIEF)
    subprocess.run(["javac", "App.java"], cwd=folder, check=True)
    assert caught(snapshot("--", "java", "App", nodes, after))[0] == nodes + 9


@pytest.mark.parametrize("before, after", [(400000, 0), (0, 400000)])
def test_trees_that_a_loop_makes_and_drops_are_sampled(snapshot, caught, folder, before, after):
    (folder / "App.java").write_text(BRIEF.replace("parse(Integer.parseInt(words[0]));", f"""
      emit({before});
      var trees = new java.util.ArrayList<Object>();
      while (trees.size() < {NODES}) trees.add(new Node(1, new Position(1, 1)));
      trees = null;"""))
    subprocess.run(["javac", "App.java"], cwd=folder, check=True)
    nodes, facts = caught(snapshot("--", "java", "App", 0, after))
    assert nodes > 0.7 * NODES and facts["partial"] == "sample"


@pytest.mark.parametrize("java", ["java", CURRENT])
def test_a_source_file_is_measured_and_not_its_launcher(snapshot, caught, needs, folder, java):
    needs(java)
    (folder / "App.java").write_text(BRIEF)
    done = snapshot("--", java, "App.java", NODES, 0)
    nodes, facts = caught(done)
    # The launcher keeps a node or two of javac's.
    assert nodes == pytest.approx(NODES + 9, abs=9) and "files" not in facts
    assert "of java App.java at the peak" in done.stderr


def test_strays_are_refused_if_trees_could_have_passed_unseen(snapshot, caught, folder):
    (folder / "App.java").write_text(BRIEF)
    command = ["--", "java", "App.java", 0, 200000]
    refused = snapshot(*command)
    assert refused.returncode == 1 and "unseen" in refused.stderr
    assert caught(snapshot("--at", "peak", *command))[0] == pytest.approx(9, abs=9)


def test_the_exit_is_refused_if_the_trees_are_gone(snapshot, caught):
    nodes, facts = caught(snapshot("--at", "exit", "--", "java", *JAR, "keep"))
    assert (nodes, facts["moment"]) == (NODES, "exit")
    lost = snapshot("--at", "exit", "--", "java", *JAR)
    assert lost.returncode == 1 and "lost its trees" in lost.stderr


def test_a_crash_gives_no_dump(snapshot, folder):
    done = snapshot("--", "java", *JAR, "throw")
    assert done.returncode == 1 and "an exception that nothing caught" in done.stderr
    assert not (folder / "a.hprof").exists()


@pytest.mark.parametrize("sent", [signal.SIGUSR1, signal.SIGTERM])
def test_a_server_is_caught_on_a_signal_or_stopped(locbench, environment, caught, folder, sent):
    moment = "signal" if sent == signal.SIGUSR1 else "peak"
    started = subprocess.Popen(
        [locbench.path, "snapshot", "-o", "a.hprof", "--at", moment, "--", "java", *JAR, "serve"],
        cwd=folder, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert started.stdout.readline() == "ready\n"
    started.send_signal(sent)
    # The pipes close only once the JVM has gone too.
    ended = started.communicate(timeout=60)
    if sent == signal.SIGTERM:
        assert started.returncode == -sent and not (folder / "a.hprof").exists()
    else:
        nodes, facts = caught(subprocess.CompletedProcess([], started.returncode, *ended))
        assert (nodes, facts["moment"]) == (NODES, "request")
