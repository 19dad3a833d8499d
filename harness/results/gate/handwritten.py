"""Results and rules in their least shape, as another tool would write them, for the tests."""

import json
from pathlib import Path

DOCS = Path(__file__).parents[3] / "docs"


def row(subject, value, metric="retained_bytes", **more):
    figure = {} if value is None else {"value": value}
    return {"study": "spans", "corpus": "app", "subject": subject, "runtime": "glibc",
            "variant": {}, "metric": metric, "unit": "B", "origin": "measured", "status": "ok",
            **figure, **more}


def timed(subject, value, reach, metric="lex_ns", **more):
    return row(subject, value, metric, low=value - reach, high=value + reach, unit="ns", **more)


def results(*rows, digest="d1", **context):
    names = sorted({each["corpus"] for each in rows})
    return {"schema": 1, "context": {"cpu": "one", "encoding": "utf-16", "seed": 1, **context},
            "corpora": [{"name": name, "digest": digest} for name in names],
            "measurements": list(rows)}


def rule(subject="a", metric="retained_bytes", **more):
    return {"subject": subject, "metric": metric, **more}


def rules(*each):
    return {"schema": 1, "rules": list(each)}


def save(program, name, content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    (program.folder / name).write_bytes(data)
    return name


def assert_refused(done, *words):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done
    for word in words:
        assert word in done.stderr
