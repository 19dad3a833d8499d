"""The gate on real runs, against the smallest exact regressions. `make calibrate` adds time."""

import os

import pytest


def measure(candidate, name, meters, **plants):
    run = candidate.run("vox-generated", "--layouts", "candidate", "--meters", meters,
                        env=os.environ | {key: str(amount) for key, amount in plants.items()})
    (candidate.folder / "results.json").rename(candidate.folder / name)
    return run


def worse(candidate):
    done = candidate("compare", "old.json", "new.json")
    metrics = {line.split()[2] for line in done.stdout.splitlines() if line.startswith("WORSE")}
    assert done.returncode == (3 if metrics else 0), done.stdout + done.stderr
    return metrics


@pytest.mark.parametrize("plant, metrics", [
    ("LOCBENCH_NOTHING", set()),
    ("LOCBENCH_MORE_ALLOCATIONS", {"allocations"}),
    ("LOCBENCH_MORE_BYTES", {"retained_bytes", "bytes_per_item", "footprint_bytes",
                             "allocated_bytes", "peak_bytes"}),
])
def test_one_more_byte_or_allocation_is_caught(candidate, plant, metrics):
    measure(candidate, "old.json", "heap")
    measure(candidate, "new.json", "heap", **{plant: 1})
    assert worse(candidate) == metrics


def test_one_percent_more_instructions_is_caught(candidate):
    metric = "convert_random_instructions"
    old = measure(candidate, "old.json", "instructions").value("candidate", metric)
    new = measure(candidate, "new.json", "instructions", LOCBENCH_MORE_INSTRUCTIONS=old / 100)
    assert new.value("candidate", metric) / old == pytest.approx(1.01, abs=0.0005)
    assert worse(candidate) == {metric}
