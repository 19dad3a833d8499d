"""Several results files side by side. Each stays a run of its own, so that no time is ever set
beside one from another run."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from .results import Results, read_results


def numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def renamed(run: Results, names: dict[str, str]) -> Results:
    return replace(
        run,
        corpora={names[name]: replace(one, name=names[name]) for name, one in run.corpora.items()},
        rows=[replace(row, corpus=names.get(row.corpus, row.corpus)) for row in run.rows])


def read_runs(paths: list[Path]) -> list[Results]:
    """A corpus keeps its name unless another text has taken it. A file counts once."""
    read: list[tuple[Path, Results]] = []
    for path in paths:
        run = read_results(path)
        if all(run != other for _, other in read):
            read.append((path, run))
    runs: list[Results] = []
    digests: dict[str, str] = {}
    for path, run in read:
        names = {}
        for name, corpus in run.corpora.items():
            free = (one for one in numbered(name) if one == name or one not in run.corpora)
            names[name] = next(one for one in free
                               if digests.setdefault(one, corpus.digest) == corpus.digest)
        taken = {other.name for other in runs}
        label = next(one for one in numbered(path.name) if one not in taken)
        runs.append(replace(renamed(run, names), name=label if len(read) > 1 else ""))
    return runs
