"""Fetches the pinned corpora into the cache: all of them, or none.

python3 scripts/fetch_corpora.py PINS
"""

import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path, PurePosixPath
from typing import Any

from fetch_folders import FolderFailure, npm_environment, staging_in

Pin = dict[str, Any]
SECONDS_PER_PACKAGE = 300


class Refusal(Exception):
    pass


def cache_folder() -> Path:
    """As corpora/input/pinned.cpp finds it."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("LOCBENCH_CACHE") or caches / "locbench")


def is_fetched(pin: Pin, folder: Path) -> bool:
    try:
        return bool(json.loads((folder / "pin.json").read_bytes()) == pin)
    except (OSError, ValueError):
        return False


def download(package: Pin, folder: Path) -> Path:
    wanted = f"{package['name']}@{package['version']}"
    if shutil.which("npm") is None:
        raise Refusal("npm is missing; install Debian's npm")
    done = subprocess.run(
        ["npm", "pack", "--ignore-scripts", "--loglevel=error", "--fetch-retries=1", wanted],
        cwd=folder, capture_output=True, text=True, check=False, timeout=SECONDS_PER_PACKAGE,
        env=npm_environment(folder))
    if done.returncode != 0:
        said = next(iter(done.stderr.splitlines()), "")
        raise Refusal(f"{wanted}: can't be fetched ({said}); check the network and npm's registry")
    archive = folder / done.stdout.split()[-1]
    found = hashlib.sha256(archive.read_bytes()).hexdigest()
    if found != package["sha256"]:
        raise Refusal(f"{wanted}: its checksum is {found}, and {package['sha256']} is pinned; "
                      "check npm's registry")
    return archive


def unpack(package: Pin, archive: Path, corpus: Path, own_folder: bool) -> None:
    name = package["name"].rpartition("/")[2]
    with tarfile.open(archive) as members:
        for member in members:
            path = PurePosixPath(*PurePosixPath(member.name).parts[1:])
            if re.fullmatch(package["files"], str(path)):
                target = corpus / "files" / (name if own_folder else "") / path
            elif re.fullmatch(r"(?i)licen[cs]e[^/]*", str(path)):
                target = corpus / "licences" / name / path
            else:
                continue
            if member.isfile() and ".." not in path.parts and (data := members.extractfile(member)):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(data.read())


def fetch(pins: list[Pin], corpora: Path) -> None:
    missing = [pin for pin in pins if not is_fetched(pin, corpora / pin["name"])]
    if not missing:
        return
    with staging_in(corpora) as staging:
        packages = {package["sha256"]: package for pin in missing for package in pin["packages"]}
        archives = {key: download(package, staging) for key, package in packages.items()}
        for pin in missing:
            draft = staging / pin["name"]
            for package in pin["packages"]:
                unpack(package, archives[package["sha256"]], draft, len(pin["packages"]) > 1)
            (draft / "pin.json").write_text(json.dumps(pin, indent=2), encoding="utf-8")
        for pin in missing:
            folder = corpora / pin["name"]
            if folder.exists():
                folder.rename(staging / f"old {pin['name']}")
            (staging / pin["name"]).rename(folder)


def main(pins_path: str) -> int:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    pins = json.loads(Path(pins_path).read_bytes())
    corpora = cache_folder() / "corpora"
    try:
        fetch(pins, corpora)
    except (Refusal, FolderFailure, subprocess.TimeoutExpired) as error:
        print(f"corpora: {error}. The cache is as it was.", file=sys.stderr)
        return 1 if isinstance(error, FolderFailure) else 2
    for pin in pins:
        licences = ", ".join(sorted({package["licence"] for package in pin["packages"]}))
        print(f"{pin['name']:<16} {licences:<12} {corpora / pin['name'] / 'files'}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
