"""What the published claims need beyond the pinned corpora and the probes."""

from pathlib import Path

from .costs import cost_of
from .parsers import rbs_signatures
from .snapshots import take_parse_snapshot

VOX = ("token-table,chunk-index,chunk-index-128,chunk-index-256,chunk-index-512,line-tokens-16,"
       "line-tokens-32,object-tree,four-ints,succinct")


def measure(program: Path, draft: Path) -> None:
    cost_of(program, "run", "vox-generated", "--layouts", VOX, "-o", draft / "vox.json")
    tape, snapshot = draft / "rbs-core.tape.jsonl", draft / "brighterscript.heapsnapshot"
    cost_of(program, "export", "rbs", rbs_signatures(), "-o", tape)
    cost_of(program, "run", tape, "--studies", "children", "--meters", "heap",
            "-o", draft / "rbs.json")
    take_parse_snapshot(snapshot, 1)
    cost_of(program, "heap", snapshot, "--corpus", "roku", "--top", 8, "--layouts",
            "four-ints,pos-end-source", "-o", draft / "snapshot.json")
