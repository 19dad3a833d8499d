"""The folders that a fetch writes to: the cache, and npm's own."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class FolderFailure(Exception):
    pass


@contextmanager
def staging_in(folder: Path) -> Iterator[Path]:
    """Enter it before any download, so that a folder that can't be written is named at once."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".new-", dir=folder) as staging:
            yield Path(staging)
    except OSError as error:
        raise FolderFailure(f"{folder}: can't write there ({error.strerror}); set LOCBENCH_CACHE "
                            "to a folder that is yours and has room") from error


def npm_environment(staging: Path) -> dict[str, str]:
    """npm keeps its cache in the home folder, and blames the network if it can't."""
    home = Path.home()
    if os.access(home / ".npm" if os.path.exists(home / ".npm") else home, os.W_OK):
        return dict(os.environ)
    return {"npm_config_cache": str(staging.absolute() / ".npm"), **os.environ}
