"""Makes a change in a copy of a real parser, and holds the prediction against what it saves."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import median

from .costs import cost_of
from .figures import rows_in
from .parser_changes import CHEAP_WINS, LOCATION_CHANGES, Change, Edit
from .prediction import OF_CHEAP_WINS, OF_LOCATIONS, Prediction
from .snapshots import HERE, data_bytes, take_snapshot


def install_copy(folder: Path, package: str, edits: Iterable[Edit]) -> Path:
    """Gives a copy of parser_heap.mjs, which finds the edited package before the installed one."""
    installed = HERE.parent / "node_modules"
    copy = folder / "app/node_modules" / package
    shutil.copytree(installed / package, copy)
    (folder / "node_modules").symlink_to(installed.resolve())
    for file, pattern, replacement in edits:
        text, count = re.subn(pattern, replacement, (copy / file).read_text(encoding="utf-8"))
        if count == 0:
            raise SystemExit(f"{package}/{file} has nothing that matches {pattern}")
        (copy / file).write_text(text, encoding="utf-8")
    return Path(shutil.copy(HERE / "parser_heap.mjs", folder / "app"))


def scan_copy(program: Path, results: Path, change: Change, is_made: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        snapshot = Path(folder, "parser.heapsnapshot")
        script = install_copy(Path(folder), change.package, change.edits if is_made else [])
        take_snapshot(program, snapshot, script, change.parser, change.mode)
        cost_of(program, "heap", snapshot, "--layouts", "offset-pair,pos-end-source",
                "-o", results, *(() if is_made else change.options))


def predicted_in(results: Path, prediction: tuple[str, ...]) -> float:
    values = {(row.metric, row.subject, *dict(row.variant).values()): row.trusted.value
              for row in rows_in(results) if row.study == "heap" and row.trusted}
    if ("projected_bytes", *prediction) in values:
        return values["retained_bytes", "heap"] - values["projected_bytes", *prediction]
    return values.get(("freed_bytes", *prediction)) or values["avoidable_bytes", *prediction]


def predicted_and_real(program: Path, folder: Path, change: Change) -> tuple[float, float]:
    """Changes to one parser share the results of its unchanged run, which stay in `folder`."""
    def unchanged(run: int) -> Path:
        path = folder / "-".join((str(run), change.parser, change.mode, *change.options[:1]))
        if not path.exists():
            scan_copy(program, path, change, is_made=False)
        return path

    def saving(run: int) -> float:
        scan_copy(program, folder / "changed.json", change, is_made=True)
        return data_bytes(unchanged(run)) - data_bytes(folder / "changed.json")

    predicted = predicted_in(unchanged(0), change.prediction)
    # Node's own objects differ by up to some tens of kB between runs.
    return predicted, median(map(saving, range(3 if predicted < 1e6 else 1)))


def predictions(program: Path) -> Iterator[Prediction]:
    with tempfile.TemporaryDirectory() as folder:
        for changes, allowed in (LOCATION_CHANGES, OF_LOCATIONS), (CHEAP_WINS, OF_CHEAP_WINS):
            for change in changes:
                yield Prediction(change.package, change.words,
                                 " ".join(change.options) or change.prediction[0],
                                 *predicted_and_real(program, Path(folder), change), allowed)
