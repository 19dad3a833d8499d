"""What the reference report is drawn from."""

from pathlib import Path

RESULTS = ("results", "retention", "types", "probes", "peers", "vox", "rbs", "snapshot")
MOST_BYTES = 8_000_000


def report_arguments(results: Path, output: Path) -> list[str]:
    return [*(str(results / f"{name}.json") for name in RESULTS), "--corpus", "rxjs",
            "-o", str(output)]
