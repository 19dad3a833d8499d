"""Puts a report's files in place: all of them, or none."""

import errno
import os
import stat
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from .advice_file import OPENING
from .charts import SIGNATURE
from .render import PAGE_SIGNATURE
from .results import InputError


class DiskFailure(Exception):
    """No fault of the command line."""


def earlier_files(folder: Path) -> list[Path]:
    """Those that not every report has. They are known by how they start, so that a user's stay."""
    def starts_with(path: Path, opening: str) -> bool:
        with path.open("rb") as stream:
            return stream.read(len(opening)) == opening.encode()

    openings = {"charts/*.svg": SIGNATURE, "report-*.md": PAGE_SIGNATURE, "advice.json": OPENING}
    return [path for pattern, opening in openings.items() for path in folder.glob(pattern)
            if path.is_file() and starts_with(path, opening)]


def make_folder(folder: Path, undo: ExitStack) -> None:
    for part in (*reversed(folder.parents), folder):
        if not part.is_dir():
            part.mkdir()
            undo.callback(part.rmdir)


def swap(files: dict[str, str], folder: Path, stage: Path) -> None:
    """Writes all first. Then only renames remain, and each is undone if a later one fails."""
    staged = {folder / name: stage / f"new-{index}" for index, name in enumerate(files)}
    for (target, path), text in zip(staged.items(), files.values()):
        if target.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), str(target))
        path.write_bytes(text.encode())
        if target.is_file() and not target.is_symlink():
            mode = stat.S_IMODE(target.stat().st_mode)
            if not mode & 0o222 or not os.access(target, os.W_OK):
                raise InputError(f"{target}: is read-only; change its mode, or name another "
                                 "folder with -o")
            path.chmod(mode)
    with ExitStack() as undo:
        for index, target in enumerate(dict.fromkeys([*earlier_files(folder), *staged])):
            if os.path.lexists(target):
                undo.callback(target.replace(stage / f"old-{index}").replace, target)
            if target in staged:
                make_folder(target.parent, undo)
                undo.callback(staged[target].replace(target).unlink)
        undo.pop_all()


def check_targets(files: dict[str, str], folder: Path, inputs: Sequence[Path]) -> None:
    """A link to a file is safe, since a rename replaces the link. A link to a folder is not."""
    # Through a folder that isn't made yet, `new/..` leads to files that exist.
    real = Path(os.path.realpath(folder))
    if (real / "charts").is_symlink():
        raise InputError(f"{folder / 'charts'}: is a symbolic link, and the report doesn't write "
                         "through one; remove it, or name another folder with -o")
    for name in files:
        for path in filter(Path.exists, inputs):
            if (real / name).exists() and path.samefile(real / name):
                raise InputError(f"{folder / name}: is the input file {path}, which the report "
                                 "would replace; name another folder with -o")


def publish(files: dict[str, str], folder: Path, inputs: Sequence[Path] = ()) -> None:
    try:
        check_targets(files, folder, inputs)
        with ExitStack() as undo:
            make_folder(folder, undo)
            with tempfile.TemporaryDirectory(prefix=".report-", dir=folder) as stage:
                swap(files, folder, Path(stage))
            undo.pop_all()
    except OSError as error:
        place = error.filename2 or error.filename or folder
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
            raise DiskFailure(f"{folder}: can't write the report: {error.strerror}; free some "
                              "space, or name a folder on another disk with -o") from error
        raise InputError(
            f"{place}: can't write the report: {error.strerror}; name another folder with -o"
        ) from error
