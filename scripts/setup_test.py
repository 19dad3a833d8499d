"""setup.sh, against a package manager that only writes down what it is asked."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).with_name("setup.sh")


@pytest.fixture
def setup(tmp_path):
    for tool in ("bash", "env"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    log = tmp_path / "log"
    log.touch()

    def run(*groups, missing="", user=0, apt=True, **environment):
        tools = {"id": f"echo {user}", "sudo": f'echo sudo >>{log}; "$@"'}
        if apt:
            tools["apt-get"] = f'echo "$*" >>{log}'
            tools["dpkg-query"] = f'[[ " {missing} " == *" $3 "* ]] || echo installed'
        for name, body in tools.items():
            (tmp_path / name).write_text(f"#!{tmp_path}/bash\n{body}\n")
            (tmp_path / name).chmod(0o755)
        done = subprocess.run([SCRIPT, *groups], env={"PATH": str(tmp_path), **environment},
                              capture_output=True, text=True)
        return done.returncode, done.stdout, log.read_text().splitlines()

    return run


def test_does_nothing_when_all_is_there(setup):
    assert setup("build", "test") == (0, "", [])


def test_names_and_installs_only_what_is_missing(setup):
    status, said, calls = setup("build", missing="cmake libfmt-dev mypy")
    assert status == 0 and said.endswith(": cmake libfmt-dev\n")
    assert calls == ["-qq update", "-qq install --yes --no-install-recommends cmake libfmt-dev"]


def test_uses_sudo_when_not_root(setup):
    assert setup(missing="cmake", user=1000)[2].count("sudo") == 2


def test_can_be_switched_off(setup):
    assert setup(missing="cmake", LOCBENCH_SETUP="off") == (0, "", [])


def test_prints_the_list_where_there_is_no_apt(setup):
    status, said, calls = setup(apt=False)
    assert (status, calls) == (0, []) and "libbenchmark-dev" in said


def test_refuses_an_unknown_group(setup):
    assert setup("docs")[0] == 2
