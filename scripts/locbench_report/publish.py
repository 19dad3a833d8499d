"""Puts a report's files in place: all of them, or none, and never over a user's own."""

import errno
import os
import re
import stat
import tempfile
import zlib
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from .choice import OPENING
from .render import PAGE_SIGNATURE
from .results import InputError
from .svg import SIGNATURE

FIXED_NAMES = ("index.html", "report.md", "summary.md", "advice.json")
# Those that not every report has.
OPTIONAL_NAMES = ("charts/*.svg", "report-*.md", "advice.json")
# People edit pages and charts, and paste them elsewhere, so each ends with its checksum.
SEAL = "\n<!-- Written by locbench, CRC-32 "
# The whole of each kind of file that has no seal, as any release wrote it.
UNSEALED = {
    "index.html": r"<!DOCTYPE html>\n<html .{,200}<title>locbench: what source .*</html>\n",
    "advice.json": re.escape(OPENING) + r".*\n}\n",
    "charts/*.svg": re.escape(SIGNATURE) + r".*</svg>\n",
    "report-*.md": re.escape(PAGE_SIGNATURE) + ".*",
    "report.md": r"# What source locations cost\n.*\n## Machine and settings\n\n(\|[^\n]*\n)+",
    "summary.md": r"### What source locations cost\n.*\nOf \d+ published claims, [^\n]*\n",
}


class DiskFailure(Exception):
    """No fault of the command line."""


def sealed(page: str) -> str:
    return f"{page}{SEAL}{zlib.crc32(page.encode()):08x} -->\n"


def text_of(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace") if path.is_file() else ""
    except OSError:
        return ""


def is_ours(path: Path) -> bool:
    text = text_of(path)
    if SEAL in text:
        return text == sealed(text.rpartition(SEAL)[0])
    # Nothing marks where this summary ends, but the report beside it starts with the same words.
    answer = text.removeprefix("### Which layout should store your source locations?\n")
    if path.name == "summary.md" and answer != text:
        report = text_of(path.with_name("report.md"))
        return report.startswith(f"# What source locations cost\n{answer}\n## ")
    return any(path.match(name) and re.fullmatch(whole, text, re.DOTALL)
               for name, whole in UNSEALED.items())


def earlier_files(folder: Path) -> list[Path]:
    return [path for name in OPTIONAL_NAMES for path in folder.glob(name) if is_ours(path)]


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
        path.write_bytes((text if target.suffix == ".json" else sealed(text)).encode())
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


def check_folder(folder: Path, force: bool, inputs: Sequence[Path] = (),
                 names: Iterable[str] = FIXED_NAMES) -> None:
    """Refuses a file of these names that is a user's own or, even with `force`, an input."""
    # Through a folder that isn't made yet, `new/..` leads to files that exist.
    real = Path(os.path.realpath(folder))
    # A rename replaces a link to a file, but goes through a link to a folder.
    if os.path.islink(real / "charts"):
        raise InputError(f"{folder / 'charts'}: is a symbolic link, and the report doesn't write "
                         "through one; remove it, or name another folder with -o")
    for name in names:
        if not os.path.isfile(target := real / name):
            continue
        for path in filter(os.path.exists, inputs):
            if path.samefile(target):
                raise InputError(f"{folder / name}: is the input file {path}, which the report "
                                 "would replace; name another folder with -o")
        if not (force or target.stat().st_size == 0 or is_ours(target)):
            raise InputError(f"{folder / name}: is not a report's file as locbench writes it, and "
                             "would be overwritten; give -o another folder, or add --force")


def publish(files: dict[str, str], folder: Path, force: bool = False,
            inputs: Sequence[Path] = ()) -> None:
    try:
        check_folder(folder, force, inputs, files)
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
