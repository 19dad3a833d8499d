"""`locbench snapshot`: what the file holds, and that a failure leaves none."""

import json

import pytest

HELD = "class Held {}\nconst held = Array.from({length: 5000}, () => new Held());\n"


def count_of_held(path):
    snapshot = json.loads(path.read_text())
    meta = snapshot["snapshot"]["meta"]
    step, kind = len(meta["node_fields"]), meta["node_types"][0].index("object")
    pairs = list(zip(snapshot["nodes"][0::step], snapshot["nodes"][1::step]))
    return pairs.count((kind, snapshot["strings"].index("Held")))


@pytest.fixture
def snapshot(locbench, needs, folder):
    def run(script, *options, name="app.cjs", arguments=()):
        needs("node")
        (folder / name).write_text(script)
        return locbench("snapshot", "-o", "a.heapsnapshot", *options, "--", "node", name,
                        *arguments)

    return run


@pytest.mark.parametrize("name, rest", [
    ("app.cjs", "// a last comment"),
    ("app.mjs", "await 0;"),
    ("app.js", "(() => Array.from({length: 900}, () => new Held()))()"),
    ("app.js", "setInterval(() => {}, 9); setTimeout(() => process.exit(), 20)"),
    ("app.js", "if (process.send) held.pop(); else require('child_process').fork(__filename)"),
])
def test_it_holds_the_scripts_variables_and_no_garbage(snapshot, folder, name, rest):
    done = snapshot(HELD + rest, name=name)
    assert done.returncode == 0, done.stderr
    assert count_of_held(folder / "a.heapsnapshot") == 5000


def test_the_program_gets_its_arguments_and_its_output(snapshot):
    arguments = ["-o", "a b", "--help", "[x,y]", "--"]
    done = snapshot("console.log(JSON.stringify(process.argv.slice(2)))", arguments=arguments)
    assert json.loads(done.stdout) == arguments


@pytest.mark.parametrize("script, words", [
    ("throw new Error('mine')", "failed with status 1"),
    ("process.on('exit', () => { process.exitCode = 4; })", "failed with status 4"),
    ("process.kill(process.pid, 'SIGKILL')", "stopped by a signal"),
    ("process.removeAllListeners('exit')", "without running its exit handlers"),
    ("require('child_process').execSync('sleep 900', {stdio: 'inherit'})", "not end within 3 s"),
])
def test_a_failure_is_named_and_leaves_the_earlier_file(snapshot, folder, script, words):
    (folder / "a.heapsnapshot").write_text("earlier")
    done = snapshot(script, "--time-limit", 3, "--force")
    assert done.returncode == 1 and words in done.stderr
    assert (folder / "a.heapsnapshot").read_text() == "earlier"
    assert sorted(path.name for path in folder.iterdir()) == ["a.heapsnapshot", "a.js", "app.cjs"]


def test_bad_usage_names_the_remedy(locbench):
    for arguments, words in ((["-o", "x", "--", "/usr/bin/node"], "needs a script"),
                             (["-o", "x", "--", "node", "a.js"], "no such program"),
                             (["-o", "a.js", "--", "node", "a.js"], "the same file")):
        done = locbench("snapshot", *arguments, env={"PATH": ""})
        assert done.returncode == 2 and words in done.stderr
