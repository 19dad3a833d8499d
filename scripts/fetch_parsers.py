"""Installs the real parsers beside a copy of the exporters, for a locbench without a checkout.

python3 scripts/fetch_parsers.py FOLDER
"""

import shutil
import subprocess
import sys
from pathlib import Path

from fetch_folders import FolderFailure, npm_environment, staging_in

HERE = Path(__file__).parent


def install(folder: Path) -> None:
    with staging_in(folder.parent) as staging:
        draft = Path(staging, "new")
        shutil.copytree(HERE / "exporters", draft / "exporters")
        for name in ("package.json", "package-lock.json", ".npmrc"):
            shutil.copy(HERE / name, draft)
        subprocess.run(["npm", "ci", "--omit=dev", "--loglevel=error"], cwd=draft, check=True,
                       env=npm_environment(staging))
        if folder.exists():
            folder.rename(Path(staging, "old"))
        draft.rename(folder)


def main(folder: str) -> int:
    try:
        install(Path(folder))
    except FolderFailure as error:
        print(f"parsers: {error}. The cache is as it was.", file=sys.stderr)
        return 1
    except subprocess.CalledProcessError as error:
        print(f"parsers: {error}; check npm and its registry. The cache is as it was.",
              file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
