"""Catching the heap of a program on Node: wherever it holds its trees, and however it ends."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

NODES = 12000
PARSER = """class Held {}
exports.parse = function (nodes) {
  return Array.from({length: nodes}, (_, i) => ({
    held: new Held(), loc: {start: {line: i, column: 1}, end: {line: i, column: 4}}}));
};
exports.scratch = (count) => Array.from({length: count}, (_, i) => [i, i, i]).length;
"""
IMPORT = "const {parse, scratch} = require('./parser.cjs');\n"
TREES = f"const trees = parse({NODES});\n"
# The last node is made after the parser has returned, and nothing pauses.
BODY = f"const trees = parse({NODES - 1}); trees.push(...parse(1));"
MAIN = f"function main() {{ {BODY} }}\n"
SERVER = IMPORT + TREES + "console.log('ready');\n"


class Caught:
    def __init__(self, done, path):
        assert done.returncode == 0, done.stderr
        self.output, self.errors = done.stdout, done.stderr
        snapshot = json.loads(path.read_text())
        meta = snapshot["snapshot"]["meta"]
        step, kind = len(meta["node_fields"]), meta["node_types"][0].index("object")
        pairs = list(zip(snapshot["nodes"][0::step], snapshot["nodes"][1::step]))
        self.nodes = pairs.count((kind, snapshot["strings"].index("Held")))
        self.facts = snapshot["locbench"]


@pytest.fixture
def snapshot(locbench, needs, folder):
    needs("node")
    (folder / "parser.cjs").write_text(PARSER)
    (folder / "scratch").mkdir()

    def run(script, *options, name="app.cjs", command=None):
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
        done = locbench("snapshot", "-o", "a.heapsnapshot", *options, "--",
                        *(command or ["node", name]),
                        env={**os.environ, "TMPDIR": str(folder / "scratch")})
        assert not os.listdir(folder / "scratch") and not processes_in(folder)
        return done

    return run


@pytest.fixture
def catch(snapshot, folder):
    return lambda *given, **named: Caught(snapshot(*given, **named), folder / "a.heapsnapshot")


def processes_in(folder):
    def works_there(process):
        try:
            return (process / "cwd").readlink() == folder
        except OSError:
            return False

    return [one for one in Path("/proc").glob("[0-9]*") if works_there(one)]


@pytest.mark.parametrize("script, moment", [
    ("class Symbol {}\n" + IMPORT + TREES + "// a last comment", "exit"),
    ("function first() { return 1; }" + IMPORT + TREES + "if (first()) return;\nfirst();", "exit"),
    (IMPORT + TREES + "setInterval(() => {}, 9); setTimeout(() => process.exit(), 20);", "exit"),
    (IMPORT + TREES + "parse(100);", "exit"),
    (IMPORT + f"function main() {{ {BODY} process.exit(); }}\nmain();", "exit"),
    (MAIN + IMPORT + "main();", "peak"),
    (IMPORT + f"function main() {{ try {{ {BODY} return 0; }} finally {{ Date(); }} }}\nmain();",
     "peak"),
    (IMPORT + """async function main() {
       const trees = [];
       while (trees.length < 12) trees.push(await Promise.resolve(1000).then(parse));
     }\nmain();""", "peak"),
    (IMPORT + f"for (const nodes of [6000, {NODES}, 9000]) parse(nodes);", "peak"),
    # V8's debugger can't stop safely in a function whose `arguments` a closure captures.
    (IMPORT + "function main() { let " + ", ".join(f"v{n}" for n in range(40))
     + f"; {TREES} return () => eval(''); }}\nmain();", "peak"),
])
def test_the_trees_are_caught_wherever_they_are_held(catch, script, moment):
    caught = catch(script)
    assert (caught.nodes, caught.facts) == (NODES, {"moment": moment, "exit_status": 0})


def test_a_module_keeps_its_variables(catch):
    caught = catch("import {parse} from './parser.cjs';\n" + TREES + "await 0;", name="app.mjs")
    assert (caught.nodes, caught.facts["moment"]) == (NODES, "exit")


@pytest.mark.parametrize("wrapper, command", [
    ("require('./real.cjs');", None),
    ("import('./real.cjs');", None),
    ("#!/usr/bin/env node\nrequire('./real.cjs');", ["./app.cjs"]),
    ("require('child_process').fork('real.cjs');", None),
    ("", ["sh", "-c", "node real.cjs; true"]),
])
def test_the_trees_are_caught_behind_a_wrapper(catch, folder, wrapper, command):
    (folder / "real.cjs").write_text(IMPORT + BODY)
    assert catch(wrapper, command=command).nodes == NODES


def test_a_worker_is_measured_or_named(catch, snapshot, folder):
    (folder / "real.cjs").write_text(IMPORT + MAIN + "main();")
    start = "new (require('worker_threads').Worker)('./real.cjs', {%s});"
    caught = catch(start % "execArgv: []")
    assert (caught.nodes, caught.facts["thread"]) == (NODES, "worker 1")
    assert "warning" not in caught.facts
    facts = catch(start % "" * 2).facts
    assert "leaves out 1 more" in facts["warning"] and facts["partial"] == "threads"
    # Whether a worker with an `env` of its own inherits Node's options depends on the version.
    done = snapshot(IMPORT + start % "env: {}")
    if done.returncode == 0:
        assert Caught(done, folder / "a.heapsnapshot").nodes == NODES
    else:
        assert done.returncode == 1 and "was not seen" in done.stderr


def test_a_worker_that_is_not_seen_is_refused_or_named(catch, snapshot):
    start = "new (require('worker_threads').Worker)('', {eval: true}).terminate();"
    refused = snapshot(start)
    assert refused.returncode == 1 and "was not seen" in refused.stderr
    assert "was not seen" in catch(IMPORT + TREES + start).facts["warning"]


def test_a_worker_that_is_terminated_is_measured(catch, folder):
    (folder / "real.cjs").write_text(
        IMPORT + TREES + "require('worker_threads').parentPort.postMessage(trees.length);")
    assert catch("""const worker = new (require('worker_threads').Worker)('./real.cjs');
      worker.on('message', () => worker.terminate());""").nodes == NODES


def test_a_peak_between_events_is_caught(catch):
    caught = catch(IMPORT + """let trees = [];
      (function step() {
        if (trees.length === 400) return void setTimeout(() => (trees = null), 200);
        trees.push(parse(100));
        setImmediate(step);
      })();""")
    assert caught.nodes > 0.85 * 40000


LOOP = """class Held {}
let trees = [], junk;
for (let i = 0; i < 61000; i++) {
  trees.push({held: new Held(), loc: {start: {line: i, column: 1}, end: {line: i, column: 4}}});
  for (let j = 0; j < 10; j++) junk = [i, j, i, j];
}
trees = null;
"""
LARGER = "(() => Array.from({length: 4e5}, (_, i) => ({name: 'm' + i})).length)();"


@pytest.mark.parametrize("script", [LOOP, LARGER + LOOP, LOOP + LARGER],
                         ids=["alone", "after a higher heap", "before a higher heap"])
def test_trees_that_a_loop_makes_and_drops_are_sampled(catch, script):
    caught = catch(IMPORT + "const few = parse(2000);" + script)
    assert caught.nodes > 0.8 * 61000 and "is a sample" in caught.facts["warning"]
    assert caught.facts["partial"] == "sample"


def test_a_higher_heap_without_trees_is_passed_over(catch):
    assert catch(IMPORT + MAIN + "scratch(150000); main();").nodes == NODES
    outgrown = catch(IMPORT + MAIN + "main(); const code = Array.from({length: 3e5}, () => [1]);")
    assert (outgrown.nodes, outgrown.facts["moment"]) == (NODES, "return")


def test_the_exit_stays_the_moment_when_its_locations_become_numbers(catch):
    found = catch(IMPORT + MAIN + f"const flat = Array.from({{length: {NODES}}}, (_, i) => "
                  "({type: 1, start: i, end: i})); main();")
    assert found.facts["moment"] == "exit"


@pytest.mark.parametrize("kept, passing, caught", [(16000, 8000, 16000), (6000, 18000, 24000)])
def test_the_exit_needs_enough_of_the_locations(catch, kept, passing, caught):
    found = catch(IMPORT + f"const trees = parse({kept});"
                  f"(function () {{ const tokens = parse({passing}); }})();")
    assert found.nodes == caught and ("Earlier" in str(found.facts)) == (caught == kept)


def test_each_moment_can_be_asked_for(catch, snapshot):
    script = IMPORT + "scratch(150000);" + TREES
    assert catch(script, "--at", "peak").nodes == 0
    for options in ((), ("--at", "exit")):
        caught = catch(script, *options)
        assert caught.nodes == NODES and "--at peak" in caught.facts["warning"]
    lost = snapshot(IMPORT + MAIN + "main();", "--at", "exit")
    assert lost.returncode == 1 and "lost its trees" in lost.stderr
    assert "ended before" in snapshot("", "--at", "100").stderr


BRIEF = "function front(nodes) { return parse(nodes).length; }\n"
CHURN = "for (let i = 0; i < 300; i++) scratch(1000);\n"


@pytest.mark.parametrize("nodes, before, after", [
    (500, "", ""),
    (3000, CHURN, ""),
    # What follows is as large as the trees were, or far larger.
    (NODES, "", f"const code = Array.from({{length: {3 * NODES}}}, (_, i) => [i]);"),
    (2000, "", "const code = Array.from({length: 1e5}, () => [1]);"),
])
def test_the_trees_of_a_brief_call_are_caught_beside_strays(catch, nodes, before, after):
    caught = catch(IMPORT + BRIEF + f"const few = parse(9); {before} front({nodes}); {after}")
    assert caught.nodes == nodes + 9


def test_strays_are_refused_if_trees_could_have_passed_unseen(snapshot, catch):
    few = IMPORT + "const few = parse(9);"
    small = catch(few)
    assert small.nodes == 9 and "kB of trees unseen" in small.facts["warning"]
    # These fill over 1% of the heap, but a tree that was missed may have been larger.
    for others in "", "const kinds = Array.from({length: 3000}, (_, kind) => ({kind}));":
        refused = snapshot(few + others + CHURN)
        assert refused.returncode == 1 and "unseen" in refused.stderr
        assert "--at exit" in refused.stderr
    assert catch(few + CHURN, "--at", "exit").nodes == 9


@pytest.mark.parametrize("grow", ["(tree.push({kind: i}), tree)", "{left: tree}"])
def test_trees_without_locations_are_no_strays(catch, grow):
    script = f"let tree = []; for (let i = 0; i < 10000; i++) tree = {grow};"
    assert catch(IMPORT + "const few = parse(9);" + script + CHURN).nodes == 9


def test_the_exit_may_have_trees_whose_locations_were_taken_off(catch):
    caught = catch(IMPORT + f"const trees = parse({3 * NODES}).slice(0, {NODES})"
                   ".map((node) => ({kind: node.held}));", "--at", "exit")
    assert caught.nodes == NODES and "Earlier" in caught.facts["warning"]


def test_garbage_is_no_peak(catch):
    caught = catch(IMPORT + TREES + "for (let i = 0; i < 500; i++) scratch(1000);", "--at", "exit")
    assert (caught.nodes, caught.facts) == (NODES, {"moment": "exit", "exit_status": 0})


def serve(locbench, folder, script, *options):
    (folder / "app.cjs").write_text(script)
    # A job in the background of a shell starts with SIGINT ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    started = subprocess.Popen(
        [locbench.path, "snapshot", "-o", "a.heapsnapshot", *options, "--", "node", "app.cjs"],
        cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
        env={**os.environ, "TMPDIR": str(folder / "scratch")})
    signal.signal(signal.SIGINT, earlier)
    assert started.stdout.readline() == "ready\n"
    return started


@pytest.mark.parametrize("rest", ["setInterval(() => {}, 1e6);", "for (;;);"])
def test_a_server_is_caught_on_a_signal(snapshot, locbench, folder, rest):
    started = serve(locbench, folder, SERVER + rest, "--at", "signal")
    started.send_signal(signal.SIGUSR1)
    ended = started.communicate(timeout=60)
    caught = Caught(subprocess.CompletedProcess([], started.returncode, *ended),
                    folder / "a.heapsnapshot")
    assert (caught.nodes, caught.facts) == (NODES, {"moment": "request"})
    assert not processes_in(folder)


def test_an_interrupt_leaves_no_process_and_no_file(snapshot, locbench, folder):
    started = serve(locbench, folder, SERVER + "for (;;);")
    (private,) = (folder / "scratch").iterdir()
    assert private.stat().st_mode & 0o77 == 0 and len(processes_in(folder)) > 2
    started.send_signal(signal.SIGINT)
    started.communicate(timeout=60)
    assert started.returncode == -signal.SIGINT and not processes_in(folder)
    assert not private.exists() and not (folder / "a.heapsnapshot").exists()


def test_the_program_runs_once_and_as_it_would_alone(catch, folder):
    script = IMPORT + """/(a)/.test('a');
      function main() { debugger; %s return new Error().stack.split('\\n')[1]; }
      console.log(JSON.stringify([main(), RegExp.$1, process.argv.slice(2), process.execArgv,
                                  typeof gc, Error.stackTraceLimit, Object.keys(globalThis)]));
      console.error('1 error');
      process.exitCode = 3;""" % BODY
    command = ["node", "--no-warnings", "app.cjs", "-o", "a b", "--help", "[x,y]", "--"]
    caught = catch(script, command=command)
    alone = subprocess.run(command, cwd=folder, text=True, capture_output=True, check=False)
    assert caught.output == alone.stdout and caught.errors.startswith("1 error\nlocbench: wrote")
    assert (caught.nodes, caught.facts["exit_status"]) == (NODES, 3)
    assert (folder / "a.heapsnapshot").stat().st_mode & 0o77 == 0


def test_its_input_is_counted_without_its_code(catch, folder):
    for name, content in (("b.txt", "1\n2\n3"), ("c.txt", "1"), ("d.bin", "\0"), ("e.json", "1"),
                          ("package.json", "{}")):
        (folder / name).write_text(content)
    facts = catch(IMPORT + """const fs = require('fs'); require('./e.json');
      for (const name of ['b.txt', './b.txt', 'd.bin', 'parser.cjs', 'package.json'])
        fs.readFileSync(name);
      fs.promises.readFile('c.txt');""").facts
    assert (facts["files"], facts["source_bytes"]) == (3, 6 + len(PARSER))
    assert facts["lines"] == 4 + len(PARSER.splitlines())


@pytest.mark.parametrize("command, files, pipes", [
    ("echo x | node app.cjs read", 1, 1), ("echo x | node app.cjs stream", 1, 1),
    ("node app.cjs read < parser.cjs", 2, 0), ("echo x | node app.cjs", 1, 0)])
def test_its_standard_input_counts_if_it_is_read(catch, command, files, pipes):
    facts = catch(IMPORT + TREES + """const fs = require('fs'); fs.readFileSync('a.js');
      if (process.argv[2] === 'read') fs.readFileSync(0);
      if (process.argv[2] === 'stream') process.stdin.resume();""",
                  command=["sh", "-c", command]).facts
    assert (facts["files"], facts.get("gone_files", 0)) == (files, pipes)


def test_trees_smaller_than_the_young_generation_are_caught(catch):
    assert catch(IMPORT + """function main() {
      require('fs').readFileSync('a.js');
      const trees = parse(1500);
    }\nmain();""").nodes == 1500


@pytest.mark.parametrize("script, words", [
    ("throw new Error('mine')", "an exception that nothing caught"),
    ("process.kill(process.pid, 'SIGKILL')", "crashed, with signal 9"),
    ("process.removeAllListeners('exit')", "skipped its exit handlers"),
    ("require('child_process').execSync('sleep 900', {stdio: 'inherit'})", "not end within 3 s"),
])
def test_a_failure_is_named_and_leaves_the_earlier_file(snapshot, folder, script, words):
    (folder / "a.heapsnapshot").write_text("earlier")
    done = snapshot(script, "--time-limit", 3, "--force")
    assert done.returncode == 1 and words in done.stderr
    assert (folder / "a.heapsnapshot").read_text() == "earlier"


def test_bad_usage_names_the_remedy(locbench, needs):
    needs("node")
    for arguments, words in ((["-o", "x", "--", "nodejs-0", "a.js"], "no such program"),
                             (["-o", "x", "--", "node", "--version"], "started no Node"),
                             (["-o", "a.js", "--", "node", "a.js"], "the same file")):
        done = locbench("snapshot", *arguments)
        assert done.returncode == 2 and words in done.stderr
